//! Finds the list whose items each start a run.

use leadwire_sdk::{
    Failure, Outcome, Refusal,
    expr::{describe, json},
};
use serde_json::{Map, Value};

use super::{Received, signature::Sender};
use crate::{media::looks_like_json, path::keys};

const MAX_ITEMS: usize = 10_000;
/// Each item's run gets its own copy of the query and the headers. This bounds all the copies together.
const MAX_COPIED_BYTES: usize = 64 << 20;
const BYTES_PER_VALUE: usize = 100;

/// In a path, each item of the list that has been reached.
const EACH: &str = "[]";

pub struct Split {
    /// Empty if the zap names no list, and then a body without one is one event.
    written: String,
    /// Paths into the body. `body.leads` has two readings, since a body may have a field named `body`.
    readings: Vec<Vec<String>>,
}

impl Split {
    pub fn new(written: &str, sender: Option<&Sender>) -> Outcome<Self> {
        let usual = sender.and_then(|sender| sender.split.as_deref()).filter(|_| written.is_empty());
        let parts = usual.unwrap_or(written).split(EACH).map(|part| keys(part.trim_start_matches('.')));
        let parts: Vec<_> = parts.collect::<Option<_>>().ok_or_else(|| {
            let message =
                format!("“{written}” is not a path. Write it like leads, data.items or data['new leads'].");
            Failure::invalid("/split", message).with_value(written)
        })?;
        let keys = parts.join(&EACH);
        let prefixes: [&[&str]; 3] = [&["trigger", "body"], &["body"], &[]];
        let readings = prefixes.into_iter().filter_map(|prefix| keys.strip_prefix(prefix));
        let readings = readings.map(|keys| keys.iter().map(|key| key.to_string()).collect()).collect();
        Ok(Self { written: written.to_owned(), readings })
    }

    /// Moves the items out of the body. Gives `None` for a body that is one event.
    pub fn take_items(&self, body: &mut Value, is_xml: bool) -> Outcome<Option<Vec<Value>>> {
        let items = self.readings.iter().find_map(|keys| take(body, keys, is_xml && !keys.is_empty()));
        if items.is_some() || self.written.is_empty() {
            return Ok(items);
        }
        let pointer = |keys: &Vec<String>| keys.iter().fold(String::new(), |at, key| json::pointer(&at, key));
        let found = self.readings.iter().find_map(|keys| body.pointer(&pointer(keys)));
        let found = found.map_or("nothing".into(), describe);
        let message =
            format!("The zap splits the list at `{}`, but this delivery has {found} there.", self.written);
        Err(Failure::permanent("NOT_A_LIST", message).at("/split"))
    }
}

/// Leaves `value` as it is unless it finds a list.
fn take(value: &mut Value, keys: &[String], is_xml: bool) -> Option<Vec<Value>> {
    match (keys, value) {
        ([], Value::Array(items)) => Some(std::mem::take(items)),
        ([_], Value::String(text)) if is_xml && text.is_empty() => Some(Vec::new()),
        ([], only) if is_xml => Some(vec![only.take()]),
        (_, Value::String(text)) if looks_like_json(text) => take(&mut json::parse(text).ok()?, keys, false),
        ([], _) => None,
        ([key, rest @ ..], Value::Array(entries)) if key == EACH => {
            let lists: Vec<_> = entries.iter_mut().map(|entry| take(entry, rest, is_xml)).collect();
            let has_list = lists.is_empty() || lists.iter().any(Option::is_some);
            // An entry without the list is an item itself, so that nothing is dropped.
            let items = lists
                .into_iter()
                .zip(entries)
                .flat_map(|(list, entry)| list.unwrap_or_else(|| vec![entry.take()]));
            has_list.then(|| items.collect())
        }
        ([key, rest @ ..], only) if is_xml && key == EACH => take(only, rest, is_xml),
        ([key, rest @ ..], Value::Array(items)) => {
            take(items.get_mut(key.parse::<usize>().ok()?)?, rest, is_xml)
        }
        ([key, rest @ ..], group) => take(group.get_mut(key)?, rest, is_xml),
    }
}

pub fn check_size(items: usize, received: &Received) -> Result<(), Refusal> {
    let most = MAX_COPIED_BYTES / (weight(&received.query) + weight(&received.headers)).max(1);
    if items > MAX_ITEMS {
        Err(Refusal::too_large(format!("The list has {items} items, and a delivery may have {MAX_ITEMS}.")))
    } else if items > most {
        Err(Refusal::too_large(format!(
            "The list has {items} items. With a query and headers this long, it may have {most}."
        )))
    } else {
        Ok(())
    }
}

fn weight(fields: &Map<String, Value>) -> usize {
    fields.iter().map(|(name, value)| name.len() + value_weight(value)).sum()
}

fn value_weight(value: &Value) -> usize {
    let inner = match value {
        Value::String(text) => text.len(),
        Value::Array(items) => items.iter().map(value_weight).sum(),
        Value::Object(fields) => weight(fields),
        _ => 0,
    };
    BYTES_PER_VALUE + inner
}
