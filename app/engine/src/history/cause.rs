//! What a failed, held or flagged run has in common with others that need the same fix.

use leadwire_sdk::{Failure, FailureClass};
use leadwire_store::RunCause;
use serde::{Deserialize, Serialize};

use crate::{digest, journal::short_label, to_json};

/// Stored with the run, so that the inbox reads no journal. It holds none of the run's values.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Cause {
    pub step: Option<String>,
    pub code: Option<String>,
    pub pointer: Option<String>,
    pub title: Option<String>,
    pub noun: Option<String>,
}

impl Cause {
    /// Without a step, it is the trigger's failure. Without a failure, the step is held.
    pub fn of(step: Option<&str>, failure: Option<&Failure>, noun: Option<&str>) -> RunCause {
        let cause = Self {
            step: step.map(|step| leadwire_zap::place::own_id(step).into()),
            code: failure.map(|failure| failure.code.to_string()),
            pointer: failure.and_then(|failure| failure.pointer.clone()),
            title: failure.map(|failure| short_label(&title(failure))),
            noun: noun.map(short_label),
        };
        let key = digest(&to_json(&(&cause.step, &cause.code, &cause.pointer)))[..16].to_owned();
        RunCause { key, detail: to_json(&cause) }
    }
}

/// What the API calls a cause: a zap and one of its groups.
pub(super) fn key(zap_id: i64, attention: &str) -> String {
    format!("{zap_id}-{attention}")
}

pub(super) fn split_key(key: &str) -> Option<(i64, &str)> {
    let (zap_id, attention) = key.split_once('-')?;
    let is_plain = attention.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
    Some((zap_id.parse().ok()?, attention)).filter(|_| is_plain && !attention.is_empty())
}

pub(super) fn is_of_flags(key: &str) -> bool {
    split_key(key).is_some_and(|(_, attention)| attention.starts_with("flagged"))
}

fn title(failure: &Failure) -> String {
    let field = failure.pointer.as_deref().and_then(field_name);
    let title = match (&failure.title, &*failure.code, field) {
        (Some(title), ..) => title.to_string(),
        (None, Failure::INVALID_INPUT, Some(field)) => format!("“{field}” has a value that cannot be used"),
        (None, code, Some(field)) => format!("{}: “{field}”", in_words(code)),
        (None, code, None) => in_words(code),
    };
    if failure.class == FailureClass::Permanent { title } else { format!("Gave up retrying: {title}") }
}

/// The last part of a pointer that is no position in a list.
fn field_name(pointer: &str) -> Option<String> {
    let name = pointer.rsplit('/').find(|part| !part.bytes().all(|byte| byte.is_ascii_digit()))?;
    Some(name.replace("~1", "/").replace("~0", "~"))
}

fn in_words(code: &str) -> String {
    let words = code.replace('_', " ");
    words.chars().take(1).chain(words.to_lowercase().chars().skip(1)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failure_without_a_title_is_named_by_its_code_and_field() {
        for (failure, expected) in [
            (Failure::permanent("REPLY_TOO_LARGE", "26 MB"), "Reply too large"),
            (Failure::invalid("/json/a~1b/0", "“x” is no date."), "“a/b” has a value that cannot be used"),
            (Failure::permanent("NOT_A_LIST", "It is 7.").at("/split"), "Not a list: “split”"),
            (Failure::retry("UNREACHABLE", "No route."), "Gave up retrying: Unreachable"),
        ] {
            assert_eq!(title(&failure), expected);
        }
    }
}
