//! Recipients, as an email's headers take them.

use leadwire_sdk::{Failure, Outcome, Recipient};
use lettre::message::Mailbox;
use serde_json::Value;

use crate::mail::squeeze;

/// What every mail server must take (RFC 5321).
pub(super) const MAX_RECIPIENTS: usize = 100;
const MAX_NAME_CHARS: usize = 100;

pub(crate) fn one(text: &str) -> Option<Mailbox> {
    mailbox(&Recipient::read(text, "").ok()?)
}

fn mailbox(Recipient { name, address }: &Recipient) -> Option<Mailbox> {
    let name: String = squeeze(&name.replace(char::is_control, " ")).chars().take(MAX_NAME_CHARS).collect();
    Some(Mailbox::new(Some(name.trim().to_owned()).filter(|name| !name.is_empty()), address.parse().ok()?))
}

pub(super) fn list(typed: &Value, pointer: &str, label: &str) -> Outcome<Vec<Mailbox>> {
    let mut found = Vec::new();
    let read = Recipient::each_in(typed, label, |recipient| {
        found.push(mailbox(&recipient).ok_or_else(|| Recipient::refusal(recipient.address.into(), label))?);
        if found.len() > MAX_RECIPIENTS { Err(too_many(pointer)) } else { Ok(()) }
    });
    read.map(|()| found).map_err(|failure| failure.at(pointer))
}

pub(super) fn too_many(pointer: &str) -> Failure {
    let message = format!("An email goes to at most {MAX_RECIPIENTS} people.");
    Failure::invalid(pointer, message).titled("There are too many recipients")
}
