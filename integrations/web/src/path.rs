//! Paths to a value, as admins write them.

use leadwire_sdk::{Failure, Outcome, expr::json::pointer};
use serde_json::Value;

/// The keys of a path such as `entry[0]['new leads'].items`.
pub fn keys(mut path: &str) -> Option<Vec<&str>> {
    let mut keys = Vec::new();
    while !path.is_empty() {
        let (key, rest) = match path.strip_prefix('[') {
            Some(bracketed) => bracketed.split_once(']')?,
            None => path.split_at(path.find(['.', '[']).unwrap_or(path.len())),
        };
        if key.is_empty() || key.contains("{{") {
            return None;
        }
        keys.push(key.trim_matches(['\'', '"']));
        path = rest.strip_prefix('.').unwrap_or(rest);
    }
    Some(keys)
}

pub fn check(written: &str, setting: &str) -> Outcome<()> {
    keys(written.trim()).map(drop).ok_or_else(|| {
        Failure::invalid(
            setting,
            format!("“{written}” is not a path. Write it like leads, data.items or data['new leads']."),
        )
    })
}

/// Its JSON pointer. A field's own name may have a dot, as `@odata.nextLink` does.
pub fn find(within: &Value, written: &str) -> Option<String> {
    let keys = if within.get(written).is_some() { vec![written] } else { keys(written)? };
    Some(keys.iter().fold(String::new(), |at, key| pointer(&at, key)))
}

pub fn read<'a>(within: &'a Value, written: &str) -> Option<&'a Value> {
    within.pointer(&find(within, written)?)
}
