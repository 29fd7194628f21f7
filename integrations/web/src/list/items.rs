//! Finds the list in a reply.

use leadwire_sdk::{
    Failure, Outcome,
    expr::{describe, json},
};
use serde_json::{Map, Value};

use crate::{media::looks_like_json, path};

const USUAL_NAMES: [&str; 5] = ["items", "data", "results", "records", "value"];
const MAX_NAMED: usize = 12;

/// Takes the list out of `body`. Without a path it must be plain which list is meant.
pub fn take(body: &mut Value, written: &str) -> Outcome<Vec<Value>> {
    // Some services leave an empty list out.
    if body.as_object().is_some_and(Map::is_empty) {
        return Ok(Vec::new());
    }
    let pointer = if written.is_empty() { guess(body) } else { path::find(body, written) };
    match pointer.and_then(|pointer| body.pointer_mut(&pointer)) {
        Some(Value::Array(items)) => return Ok(std::mem::take(items)),
        Some(Value::Null) => return Ok(Vec::new()),
        _ => {}
    }
    let place = if written.is_empty() { String::new() } else { format!(" at “{written}”") };
    let lists = lists_in(body, "", 2);
    let message = match (&*body, lists.len()) {
        (Value::String(text), _) if let (true, Err(error)) = (looks_like_json(text), json::parse(text)) => {
            format!("The reply's JSON cannot be read: {error}")
        }
        (Value::String(_), _) => "The reply is not JSON, so it has no list of items.".into(),
        (Value::Array(_), _) => {
            format!("The reply has no list{place}. It is a list itself, so leave this empty.")
        }
        (_, 0) => format!("The reply is {}, and has no list{place}.", describe(body)),
        _ if written.is_empty() => {
            format!("Say which list holds the items. The reply has: {}.", named(lists))
        }
        _ => format!("The reply has no list{place}. It has: {}.", named(lists)),
    };
    Err(Failure::permanent("NOT_A_LIST", message).at("/items").titled("The reply has no list of items"))
}

fn guess(body: &Value) -> Option<String> {
    let Some(fields) = body.as_object() else { return body.is_array().then(String::new) };
    // A refusal may come with 200, and its list of errors is not a list of items.
    let is_list = |(name, value): &(&String, &Value)| {
        value.is_array() && !["errors", "warnings"].contains(&name.as_str())
    };
    let mut lists: Vec<_> = fields.iter().filter(is_list).map(|(name, _)| name).collect();
    if lists.len() > 1 {
        lists.retain(|name| USUAL_NAMES.contains(&name.as_str()));
    }
    let [only] = lists[..] else { return None };
    Some(json::pointer("", only))
}

fn lists_in(value: &Value, prefix: &str, depth: usize) -> Vec<String> {
    let within = |(name, inner): (&String, &Value)| match inner {
        Value::Array(_) => vec![format!("{prefix}{name}")],
        _ if depth > 0 => lists_in(inner, &format!("{prefix}{name}."), depth - 1),
        _ => Vec::new(),
    };
    value.as_object().into_iter().flatten().take(100).flat_map(within).collect()
}

pub fn named(names: impl IntoIterator<Item = String>) -> String {
    let short = |name: String| name.chars().take(60).collect::<String>();
    names.into_iter().take(MAX_NAMED).map(short).collect::<Vec<_>>().join(", ")
}
