//! Says what a reply means.

use std::borrow::Cow;

use leadwire_sdk::{Failure, FailureClass, Reply, expr::json};
use serde_json::Value;

use super::call::Call;
use crate::{
    credential::{MASK, secret_parts},
    media::{MediaType, looks_like_json},
};

const EXCERPT_CHARS: usize = 300;
const COMPLAINT_KEYS: [&str; 6] = ["message", "error_description", "detail", "error", "errors", "title"];

/// The reply's JSON, or else its text.
pub fn body_of(reply: &Reply) -> Value {
    let media = MediaType::of(&reply.headers);
    let text = text(&media, reply);
    let parsed = (media.is_json() || looks_like_json(&text)).then(|| json::parse(&text).ok()).flatten();
    parsed.unwrap_or_else(|| text.into())
}

impl Call {
    /// `is_connected`: the request had a connection's credentials, which a person can mend for all its runs.
    pub fn refusal(&self, reply: &Reply, is_connected: bool) -> Failure {
        let class = match reply.status.as_u16() {
            401 if is_connected => FailureClass::Auth,
            408 => FailureClass::Retry,
            429 => FailureClass::Throttled,
            // A gateway may say so after the server behind it has done the work.
            500..=599 => FailureClass::Unknown,
            _ => FailureClass::Permanent,
        };
        let (host, status) = (self.url.authority(), reply.status);
        let body = text(&MediaType::of(&reply.headers), reply);
        let is_prose = !body.trim_start().starts_with(['{', '[', '<']);
        let said = if is_prose {
            Some(body.to_string())
        } else {
            json::parse(&body).ok().as_ref().and_then(complaint)
        };
        let message = match (excerpt(self, &said.unwrap_or_default()), class) {
            (said, FailureClass::Auth) if said.is_empty() => format!("{host} refused the credentials."),
            (said, FailureClass::Auth) => {
                format!("{host} refused the credentials ({}).", said.trim_end_matches('.'))
            }
            (said, _) if said.is_empty() => format!("{host} answered {status}."),
            (said, _) => format!("{host} answered {status}: {said}"),
        };
        let value = (!is_prose).then(|| Box::new(excerpt(self, &body).into()));
        let failure = Failure::new(class, &format!("HTTP_{}", status.as_u16()), message)
            .titled(format!("The server answered {status}"));
        Failure { retry_after: reply.retry_after(), value, ..failure }
    }
}

/// The words for people in a reply of JSON.
fn complaint(body: &Value) -> Option<String> {
    match body {
        Value::String(text) => Some(text.clone()),
        Value::Array(items) => complaint(items.first()?),
        _ => COMPLAINT_KEYS.iter().find_map(|key| complaint(body.get(key)?)),
    }
}

fn text<'a>(media: &MediaType, reply: &'a Reply) -> Cow<'a, str> {
    media.encoding().decode(&reply.body).0
}

/// The start of a text on one line, without any credential that the server has quoted back.
fn excerpt(call: &Call, text: &str) -> String {
    let sent = call.headers.values().filter(|value| value.is_sensitive());
    let secrets = sent.filter_map(|value| value.to_str().ok()).flat_map(secret_parts);
    let text = secrets.fold(text.to_owned(), |text, secret| text.replace(secret, MASK));
    let words = text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty());
    let mut chars = words.flat_map(|word| std::iter::once(' ').chain(word.chars())).skip(1);
    let mut excerpt: String = chars.by_ref().take(EXCERPT_CHARS).collect();
    excerpt.extend(chars.next().map(|_| '…'));
    excerpt
}
