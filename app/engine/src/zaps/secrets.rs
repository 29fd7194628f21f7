//! Keeping the secrets that are typed into a zap out of its versions and its history.

use std::{collections::BTreeMap, sync::Arc};

use leadwire_expr::{is_template, json::pointer, to_text};
use leadwire_sdk::{Entry, Failure, Registry};
use leadwire_zap::{
    Document, Placed, Problem, Step, Trigger, core_steps,
    schema::{address, visit_secrets},
};
use serde_json::Value;

use crate::{Engine, Result, steps};

const REFERENCE_PREFIX: &str = "secret:";
/// What stands around braces that are meant as text.
const RAW: &str = "{% raw %}";
const END_RAW: &str = "{% endraw %}";
const MASK: &str = "••••••";
/// Shorter text could be an ordinary word, and masking that would change a step's output.
const MIN_SCRUBBED_LENGTH: usize = 16;

pub(crate) struct Revealed {
    pub document: Document,
    /// What must not show in history.
    pub secrets: Vec<String>,
    /// References that stand for no secret of this zap, or are out of place.
    pub problems: Vec<Problem>,
}

impl Engine {
    /// Puts references in place of the secrets, and gives each with its sealed secret.
    pub(super) fn lift_secrets(&self, document: &mut Document) -> Vec<(String, Vec<u8>)> {
        let key = &self.config.secret_key;
        let mut lifted = Vec::new();
        each_secret(&self.registry, document, |at, server, value| {
            let text = to_text(value);
            let is_readable = at.starts_with("/steps") && reads_a_field(&text) && !holds_token(&text);
            if !is_reference(&text) && !is_readable {
                let reference = self.reference_to(&text, server);
                lifted.push((reference.clone(), key.seal(&text)));
                *value = reference.into();
            }
        });
        lifted
    }

    /// It stands for the secret at one server, so the secret does not follow an edited URL to another.
    fn reference_to(&self, secret: &str, server: &str) -> String {
        let both = Value::from([server, secret].as_slice()).to_string();
        format!("{REFERENCE_PREFIX}{}", self.config.secret_key.fingerprint(&both))
    }

    pub(crate) async fn reveal_secrets(&self, zap_id: i64, document: &Document) -> Result<Revealed> {
        let sealed = self.store.zap_secrets(zap_id).await?;
        let (mut document, mut secrets, mut problems) = (document.clone(), Vec::new(), Vec::new());
        let mut report = |pointer: String, message| {
            if problems.iter().all(|problem: &Problem| problem.pointer != pointer) {
                problems.push(Problem::new(pointer, message));
            }
        };
        each_secret(&self.registry, &mut document, |pointer, server, value| {
            let Some(reference) = value.as_str().filter(|text| is_reference(text)) else { return };
            match sealed.get(reference).and_then(|sealed| self.config.secret_key.open(sealed).ok()) {
                Some(secret) if self.reference_to(&secret, server) != reference => report(
                    pointer,
                    "Type this secret in again, since the URL now leads to another server. \
                     A stored secret goes only where it was meant to.",
                ),
                Some(secret) => {
                    let sent = secret.replace(RAW, "").replace(END_RAW, "");
                    let words = sent.split_whitespace().filter(|word| word.len() >= MIN_SCRUBBED_LENGTH);
                    secrets.extend(words.map(String::from));
                    *value = secret.into();
                }
                None => report(pointer, "This zap does not have this secret. Type it in again."),
            }
        });
        // Renaming a header can leave a reference where it would be sent as it stands.
        for Placed { step, pointer: at, .. } in document.all_steps() {
            each_reference(&step.with, format!("{at}/with"), &mut |pointer| {
                report(
                    pointer,
                    "This field is not kept secret, so it cannot hold a stored secret. Type the value in again.",
                );
            });
        }
        Ok(Revealed { document, secrets, problems })
    }
}

fn is_reference(text: &str) -> bool {
    text.strip_prefix(REFERENCE_PREFIX).is_some_and(|rest| rest.len() == 16 && hex::decode(rest).is_ok())
}

/// A secret may have braces of its own.
fn reads_a_field(text: &str) -> bool {
    let outside_raw = text.split(RAW).map(|part| part.split_once(END_RAW).map_or(part, |(_, after)| after));
    let text: String = outside_raw.collect();
    is_template(&text) && (text.contains("trigger") || text.contains("steps"))
}

/// A template in a secret's place stays readable, unless a key is typed into it.
fn holds_token(template: &str) -> bool {
    let mut words = template.split(|c: char| !c.is_ascii_alphanumeric() && !"-_".contains(c));
    words.any(|word| word.len() >= MIN_SCRUBBED_LENGTH && word.contains(|c: char| c.is_ascii_digit()))
}

fn each_reference(value: &Value, at: String, visit: &mut impl FnMut(String)) {
    match value {
        Value::String(text) if text.split(['=', '&']).any(is_reference) => visit(at),
        Value::Array(items) => {
            items
                .iter()
                .enumerate()
                .for_each(|(index, item)| each_reference(item, format!("{at}/{index}"), visit));
        }
        Value::Object(fields) => {
            fields.iter().for_each(|(key, field)| each_reference(field, pointer(&at, key), visit));
        }
        _ => {}
    }
}

/// The schemas that say where a step's or a trigger's secrets are. A draft's `use` may be misspelt, and then
/// any schema's marks count.
fn marked_by<'a, Handler>(
    entries: &'a BTreeMap<&'static str, Arc<Entry<Handler>>>,
    uses: &'a str,
) -> impl Iterator<Item = &'a Value> {
    let is_known = entries.contains_key(uses);
    entries.values().filter(move |entry| !is_known || entry.key == uses).map(|entry| &entry.schema)
}

/// No core step has a secret, unless it still has the settings of an action that it was before.
pub(crate) fn step_marked_by<'a>(
    registry: &'a Registry,
    uses: &'a str,
    with: &Value,
) -> impl Iterator<Item = &'a Value> + use<'a> {
    let structural = || core_steps().iter().find(|core| core.key == uses).map(|core| &core.schema);
    let core = steps::all().get(uses).map(|core| &core.schema).or_else(structural);
    let mut settings = with.as_object().into_iter().flat_map(|with| with.keys());
    let has_none = core.is_some_and(|schema| settings.all(|key| schema["properties"].get(key).is_some()));
    marked_by(&registry.actions, uses).filter(move |_| !has_none)
}

/// `visit` is given each secret's pointer, and the server that it would go to.
fn each_secret(
    registry: &Registry,
    document: &mut Document,
    mut visit: impl FnMut(String, &str, &mut Value),
) {
    let mut within = |base: &str, with: &mut Value, connection: &Option<String>, schema: &Value| {
        let server = address(schema, with).map(|(_, url)| server_of(url, connection)).unwrap_or_default();
        visit_secrets(schema, with, &mut |at, secret| visit(format!("{base}/with{at}"), &server, secret));
    };
    let Trigger { uses, with, connection, .. } = &mut document.trigger;
    marked_by(&registry.triggers, uses).for_each(|schema| within("/trigger", with, connection, schema));
    document.visit_steps_mut(|at, Step { uses, with, connection, .. }| {
        step_marked_by(registry, uses, with).for_each(|schema| within(at, with, connection, schema));
    });
}

/// As much of a written URL as decides where it leads. A path leads where its connection does.
fn server_of(url: &str, connection: &Option<String>) -> String {
    let url = url.trim().split('?').next().unwrap_or_default();
    let start = url.splitn(4, '/').take(3).collect::<Vec<_>>().join("/");
    match url {
        _ if url.starts_with('/') => format!("/{}", connection.as_deref().unwrap_or_default()),
        _ if is_template(&start) || start.ends_with('/') => url.into(),
        _ => start.to_lowercase(),
    }
}

pub(crate) fn mask_input(schema: &Value, input: &mut Value) {
    visit_secrets(schema, input, &mut |_, secret| *secret = MASK.into());
}

/// Masks secrets that a destination has echoed.
pub(crate) fn scrub(secrets: &[String], value: &mut Value) {
    match value {
        _ if secrets.is_empty() => {}
        Value::String(text) => {
            *text = secrets.iter().fold(std::mem::take(text), |text, secret| text.replace(secret, MASK))
        }
        Value::Array(items) => items.iter_mut().for_each(|item| scrub(secrets, item)),
        Value::Object(fields) => fields.values_mut().for_each(|field| scrub(secrets, field)),
        _ => {}
    }
}

pub(crate) fn scrub_failure(secrets: &[String], mut failure: Failure) -> Failure {
    let mut message = Value::from(failure.message);
    scrub(secrets, &mut message);
    if let Some(value) = &mut failure.value {
        scrub(secrets, value);
    }
    Failure { message: to_text(&message), ..failure }
}
