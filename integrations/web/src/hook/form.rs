//! Forms and query strings. Brackets in a name nest, a repeated name makes a list, and values stay text.

use encoding_rs::Encoding;
use leadwire_sdk::{Refusal, expr::describe};
use percent_encoding::percent_decode;
use serde_json::{Map, Value};

use super::body::decode;

/// A level can hold both a list and a group, and the result must stay within the nesting allowed in JSON.
const MAX_BRACKETS: usize = 30;

pub fn parse(bytes: &[u8], encoding: &'static Encoding) -> Result<Map<String, Value>, Refusal> {
    let unescape = |escaped: &[u8]| {
        let spaced: Vec<u8> = escaped.iter().map(|&byte| if byte == b'+' { b' ' } else { byte }).collect();
        let bytes: Vec<u8> = percent_decode(&spaced).collect();
        decode(&bytes, encoding).map(|(text, _)| text.into_owned())
    };
    let mut fields = Fields::default();
    for pair in bytes.split(|&byte| byte == b'&').filter(|pair| !pair.is_empty()) {
        let mut halves = pair.splitn(2, |&byte| byte == b'=');
        let mut next = || unescape(halves.next().unwrap_or_default());
        fields.add(&next()?, next()?.into())?;
    }
    Ok(fields.finish())
}

#[derive(Default)]
pub struct Fields(Map<String, Value>);

impl Fields {
    pub fn add(&mut self, name: &str, value: Value) -> Result<(), Refusal> {
        let (root, keys) = match name.strip_suffix(']').and_then(|open| open.split_once('[')) {
            Some((root, keys)) if !root.is_empty() => {
                (root, keys.split("][").take(MAX_BRACKETS + 1).collect())
            }
            _ => (name, Vec::new()),
        };
        if keys.len() > MAX_BRACKETS {
            let name = describe(&name.into());
            return Err(Refusal::malformed(format!(
                "The field {name} is nested more than {MAX_BRACKETS} levels deep."
            )));
        }
        place(self.0.entry(root).or_insert(Value::Null), &keys, value);
        Ok(())
    }

    pub fn finish(mut self) -> Map<String, Value> {
        self.0.values_mut().for_each(make_lists);
        self.0
    }
}

/// Nothing is overwritten: where two values meet in one place, they become a list.
fn place(slot: &mut Value, keys: &[&str], value: Value) {
    match (keys, &mut *slot) {
        ([], Value::Null) => *slot = value,
        ([] | [""], _) => as_list(slot).push(value),
        (["", rest @ ..], _) => {
            // `a[][x]` and `a[][y]` fill one item, until a name comes again.
            let items = as_list(slot);
            if items.last().and_then(Value::as_object).is_none_or(|item| item.contains_key(rest[0])) {
                items.push(Value::Null);
            }
            place(items.last_mut().expect("the list has an item"), rest, value);
        }
        ([key, rest @ ..], Value::Null | Value::Object(_)) => place(&mut slot[key], rest, value),
        (_, _) => {
            let items = as_list(slot);
            if !items.last().is_some_and(Value::is_object) {
                items.push(Value::Null);
            }
            place(items.last_mut().expect("the list has an item"), keys, value);
        }
    }
}

fn as_list(slot: &mut Value) -> &mut Vec<Value> {
    if !slot.is_array() {
        *slot = Value::Array(Some(slot.take()).into_iter().filter(|first| !first.is_null()).collect());
    }
    slot.as_array_mut().expect("it was just made a list")
}

/// Groups numbered from 0 without a gap are lists. Other numbers are ids, and stay names.
fn make_lists(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(make_lists),
        Value::Object(group) => {
            group.values_mut().for_each(make_lists);
            let indexes = (0..group.len()).map(|index| index.to_string());
            if indexes.clone().all(|index| group.contains_key(&index)) {
                *value = indexes.map(|index| group[&index].take()).collect();
            }
        }
        _ => {}
    }
}
