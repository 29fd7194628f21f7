//! Addresses, as people and events give them.

use leadwire_sdk::{
    Failure, Outcome,
    expr::{as_text, describe},
};
use lettre::{Address, message::Mailbox};
use serde_json::Value;

use crate::mail::squeeze;

/// What every mail server must take (RFC 5321).
pub(super) const MAX_RECIPIENTS: usize = 100;
const MAX_NAME_CHARS: usize = 100;

/// Reads `ann@example.com` or `Ann Lee <ann@example.com>`.
pub(crate) fn one(text: &str) -> Option<Mailbox> {
    match text.trim().strip_suffix('>').and_then(|text| text.rsplit_once('<')) {
        // Outlook repeats the address as the name. Another one there is a second address, with no comma.
        Some((name, address)) if name.contains('@') && !name.starts_with('"') => {
            mailbox("", address).filter(|_| name.trim().eq_ignore_ascii_case(address.trim()))
        }
        Some((name, address)) => mailbox(name.trim().trim_matches('"'), address),
        None => mailbox("", text),
    }
}

fn mailbox(name: &str, address: &str) -> Option<Mailbox> {
    let (user, domain) = address.trim().trim_start_matches("mailto:").split_once('@')?;
    let is_plain = pattern!(r"^[\w.!#$%&'*/=?^+`{|}~-]+$").is_match(user);
    let domain = url::Host::parse(domain).ok().filter(|_| is_plain)?.to_string();
    let address = Address::new(user, &domain)
        .ok()
        .filter(|_| pattern!(r"^([a-z0-9-]+\.)+[a-z][a-z0-9-]+$").is_match(&domain))?;
    let name: String = squeeze(&name.replace(char::is_control, " ")).chars().take(MAX_NAME_CHARS).collect();
    Some(Mailbox::new(Some(name.trim().to_owned()).filter(|name| !name.is_empty()), address))
}

/// Takes text with commas, an email's `{name, address}`, or a list of either.
pub(super) fn list(typed: &Value, pointer: &str, label: &str) -> Outcome<Vec<Mailbox>> {
    let bad = |value: Value| {
        let message = format!("{label} has {}, which is not an email address.", describe(&value));
        let failure = Failure::permanent("INVALID_EMAIL_ADDRESS", message).at(pointer);
        failure.with_value(value).titled(format!("{label} is not an email address"))
    };
    let mut found = Vec::new();
    for item in typed.as_array().map_or(std::slice::from_ref(typed), Vec::as_slice) {
        if item.is_object() {
            let person = mailbox(&as_text(&item["name"]), &as_text(&item["address"]));
            found.push(person.ok_or_else(|| bad(item.clone()))?);
        } else {
            let text = as_text(item);
            // A quoted name may have a comma of its own.
            let parts = pattern!(r#"("[^"\n]*"|[^,;\n])+"#).find_iter(&text).map(|part| part.as_str().trim());
            for part in parts.filter(|part| !part.is_empty()).take(MAX_RECIPIENTS + 1) {
                found.push(one(part).ok_or_else(|| bad(part.into()))?);
            }
        }
        if found.len() > MAX_RECIPIENTS {
            return Err(too_many(pointer));
        }
    }
    Ok(found)
}

pub(super) fn too_many(pointer: &str) -> Failure {
    let message = format!("An email goes to at most {MAX_RECIPIENTS} people.");
    Failure::invalid(pointer, message).titled("There are too many recipients")
}
