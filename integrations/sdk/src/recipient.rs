//! Email addresses, as people and events give them.

use std::sync::LazyLock;

use leadwire_expr::{as_text, describe};
use regex::Regex;
use serde_json::Value;

use crate::{Failure, Outcome};

static USER: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"^[\w.!#$%&'*/=?^+`{|}~-]+$").expect("valid"));
static DOMAIN: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^([a-z0-9-]+\.)+[a-z][a-z0-9-]+$").expect("valid"));
/// A quoted name may have a comma of its own.
static PART: LazyLock<Regex> = LazyLock::new(|| Regex::new(r#"("[^"\n]*"|[^,;\n])+"#).expect("valid"));

pub struct Recipient {
    /// As it was written, or empty.
    pub name: String,
    /// With its domain in lower case and in ASCII.
    pub address: String,
}

impl Recipient {
    /// Reads `ann@example.com` or `Ann Lee <ann@example.com>`. `label` names the setting.
    pub fn read(typed: &str, label: &str) -> Outcome<Self> {
        let text = typed.trim();
        let found = match text.strip_suffix('>').and_then(|text| text.rsplit_once('<')) {
            // Outlook repeats the address as the name. Another one there is a second address, with no comma.
            Some((name, address)) if name.contains('@') && !name.starts_with('"') => {
                Self::new("", address).filter(|_| name.trim().eq_ignore_ascii_case(address.trim()))
            }
            Some((name, address)) => Self::new(name.trim().trim_matches('"'), address),
            None => Self::new("", text),
        };
        found.ok_or_else(|| Self::refusal(text.into(), label))
    }

    /// Reads text with commas, an email's `{name, address}`, or a list of either, until `take` fails.
    pub fn each_in(typed: &Value, label: &str, mut take: impl FnMut(Self) -> Outcome<()>) -> Outcome<()> {
        for item in typed.as_array().map_or(std::slice::from_ref(typed), Vec::as_slice) {
            if item.is_object() {
                let person = Self::new(&as_text(&item["name"]), &as_text(&item["address"]));
                take(person.ok_or_else(|| Self::refusal(item.clone(), label))?)?;
            } else {
                for part in PART.find_iter(&as_text(item)).filter(|part| !part.as_str().trim().is_empty()) {
                    take(Self::read(part.as_str(), label)?)?;
                }
            }
        }
        Ok(())
    }

    pub fn refusal(value: Value, label: &str) -> Failure {
        let message = format!("{label} has {}, which is not an email address.", describe(&value));
        let failure = Failure::permanent("INVALID_EMAIL_ADDRESS", message);
        failure.with_value(value).titled(format!("{label} is not an email address"))
    }

    fn new(name: &str, address: &str) -> Option<Self> {
        let (user, domain) = address.trim().trim_start_matches("mailto:").split_once('@')?;
        let domain = url::Host::parse(domain).ok()?.to_string();
        (USER.is_match(user) && DOMAIN.is_match(&domain))
            .then(|| Self { name: name.into(), address: format!("{user}@{domain}") })
    }
}
