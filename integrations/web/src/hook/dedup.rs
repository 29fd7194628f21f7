//! Gives each event its dedup key. Where there is doubt it gives none: a twin can be mended, a lost lead not.

use leadwire_sdk::{
    Failure, Outcome,
    expr::{self, Options, Rendered, Scope, Template},
};
use serde_json::{Map, Value};
use sha2::{Digest, Sha256};

use super::{
    Received,
    signature::{ItemKey, Sender},
};

pub enum Dedup {
    /// The zap's own.
    Template(Template),
    /// What the sender is known to repeat, or else the `Idempotency-Key` header.
    Sender { delivery: Option<Template>, item: Option<ItemKey> },
}

/// The keys of one delivery.
pub enum Keys<'a> {
    Sender { delivery: Option<String>, item: Option<&'a ItemKey> },
    Template(&'a Template, Scope),
}

impl Dedup {
    pub fn new(source: &str, sender: Option<&Sender>) -> Outcome<Self> {
        let invalid = |message: String| Failure::invalid("/dedup_key", message).with_value(source);
        let compile = |source: &str| {
            Template::compile_with(source, Options { roots: &["trigger"], escape: None })
                .map_err(|error| invalid(error.message))
        };
        if source.is_empty() {
            let delivery =
                sender.and_then(|sender| sender.delivery_key.as_deref()).map(compile).transpose()?;
            return Ok(Self::Sender { delivery, item: sender.and_then(|sender| sender.item_key.clone()) });
        }
        let template = compile(source)?;
        if template.references().is_empty() {
            return Err(invalid(format!(
                "“{source}” is the same for every event, so only the first would run. \
                 Insert a value, such as {{{{ trigger.body.id }}}}."
            )));
        }
        Ok(Self::Template(template))
    }

    pub fn keys(&self, Received { body, query, headers }: &Received) -> Keys<'_> {
        let scope = || {
            let mut scope = Scope::new();
            scope.set_member("trigger", "body", &without_blanks(body));
            scope.set_member("trigger", "query", &filled_fields(query));
            scope.set_member("trigger", "headers", &filled_fields(headers));
            scope
        };
        match self {
            Self::Template(template) => Keys::Template(template, scope()),
            Self::Sender { delivery, item } => {
                let known = delivery.as_ref().and_then(|template| render(template, &scope()));
                let delivery = known.or_else(|| key_of(headers.get("idempotency-key")?));
                Keys::Sender { delivery, item: item.as_ref() }
            }
        }
    }
}

impl Keys<'_> {
    pub fn of_delivery(&self) -> Option<String> {
        match self {
            Self::Sender { delivery, .. } => delivery.clone(),
            Self::Template(template, scope) => render(template, scope),
        }
    }

    /// A key that an item gives stands alone. One that the delivery gives is told apart by the item's place.
    pub fn of_items(self, items: &[Value]) -> Vec<Option<String>> {
        let delivery = self.of_delivery();
        let (template, mut scope) = match self {
            Self::Template(template, scope) => (template, scope),
            Self::Sender { item: known, .. } => {
                let key = |(index, item): (usize, &Value)| {
                    let own = known.and_then(|known| item_key(known, item));
                    own.or_else(|| Some(format!("{}/{index}", delivery.as_ref()?)))
                };
                return items.iter().enumerate().map(key).collect();
            }
        };
        let mut key_for = |body: &Value| {
            scope.set_member("trigger", "body", &without_blanks(body));
            render(template, &scope)
        };
        let without_body = key_for(&Value::Null);
        let key = |(index, item): (usize, &Value)| match key_for(item) {
            Some(key) if Some(&key) == without_body.as_ref() => Some(format!("{key}/{index}")),
            Some(key) => Some(key),
            // A value from around the list may be no id at all, so it drops only an identical item.
            None => Some(digest(&format!("{}/{index}/{item}", delivery.as_ref()?))),
        };
        items.iter().enumerate().map(key).collect()
    }
}

fn item_key(known: &ItemKey, item: &Value) -> Option<String> {
    match known {
        ItemKey::At(pointer) => key_of(item.pointer(pointer)?),
        ItemKey::AllBut(field) => {
            let mut rest = item.clone();
            rest.as_object_mut()?.remove(field)?;
            rest.sort_all_objects();
            key_of(&rest)
        }
    }
}

fn key_of(value: &Value) -> Option<String> {
    (!expr::is_empty(value)).then(|| digest(&expr::as_text(value)))
}

fn render(template: &Template, scope: &Scope) -> Option<String> {
    let Rendered { value, missing } = template.render(scope).ok()?;
    (missing.is_empty() && !expr::is_empty(&value)).then(|| digest(expr::as_text(&value).trim()))
}

/// A blank field must count as missing, or all events without an id would share the rest of their key.
fn without_blanks(value: &Value) -> Value {
    match value {
        Value::Object(fields) => filled_fields(fields),
        Value::Array(items) => items.iter().map(without_blanks).collect(),
        other => other.clone(),
    }
}

fn filled_fields(fields: &Map<String, Value>) -> Value {
    let filled = fields.iter().filter(|(_, value)| !expr::is_empty(value));
    filled.map(|(name, value)| (name, without_blanks(value))).collect()
}

/// A key may be long or come from a credential, so only its digest is kept.
fn digest(key: &str) -> String {
    hex::encode(&Sha256::digest(key)[..16])
}
