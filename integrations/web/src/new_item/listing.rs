//! Which list a zap reads, and how its items are told apart. It is the zap's cursor.

use std::collections::HashMap;

use leadwire_sdk::{
    Failure, Outcome,
    expr::{is_empty, to_text},
};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::{list::items::named, path};

#[derive(PartialEq, Serialize, Deserialize)]
pub struct Listing {
    /// Stands for whatever could bring old items into view, or give them other keys.
    pub view: String,
    /// Stands for the URL up to its question mark.
    pub address: String,
    pub id: String,
    pub changed: String,
}

pub struct Item {
    pub key: String,
    pub value: Value,
    /// Why it does not run.
    pub fault: Option<Failure>,
}

impl Listing {
    pub fn identify(&self, values: Vec<Value>) -> Vec<Item> {
        let faults = self.faults(&values);
        let item = |(value, fault): (Value, Option<Failure>)| Item {
            key: self.key_of(&value, fault.is_some()),
            value,
            fault,
        };
        values.into_iter().zip(faults).map(item).collect()
    }

    /// An item with no id of its own is known by its content, so that it fails once and in plain sight.
    pub fn key_of(&self, item: &Value, by_content: bool) -> String {
        digest(&match self.id_of(item).filter(|_| !by_content) {
            Some(id) => json!([self.view, id, self.version_of(item)]),
            None => json!([self.view, item]),
        })
    }

    fn faults(&self, items: &[Value]) -> Vec<Option<Failure>> {
        let field = &self.id;
        let mut first_with = HashMap::new();
        let fault = |item| {
            let Some(id) = self.id_of(item) else {
                let message =
                    format!("An item has no “{field}”, so it cannot be told from others.{}", fields_of(item));
                return Some(Failure::permanent("NO_ITEM_ID", message).at("/id").titled("An item has no id"));
            };
            (*first_with.entry((id, self.version_of(item))).or_insert(item) != item).then(|| {
                let message =
                    format!("Two different items have the same “{field}”. Choose a field that is unique.");
                Failure::permanent("SAME_ITEM_ID", message).at("/id").titled("Two items have the same id")
            })
        };
        items.iter().map(fault).collect()
    }

    /// Refuses settings that fit none of the items.
    pub fn check_ids(&self, items: &[Value]) -> Outcome<()> {
        let Some(first) = items.first() else { return Ok(()) };
        let faults: Vec<_> = self.faults(items).into_iter().flatten().collect();
        if faults.len() * 2 > items.len() {
            return faults.into_iter().next().map_or(Ok(()), Err);
        }
        if !self.changed.is_empty() && items.iter().all(|item| self.version_of(item).is_none()) {
            let message = format!("No item has “{}”.{}", self.changed, fields_of(first));
            return Err(Failure::invalid("/changed", message));
        }
        Ok(())
    }

    /// As text, so that 7 and "7" are one item. A plain value is its own id.
    pub fn id_of(&self, item: &Value) -> Option<String> {
        let id = if item.is_object() || item.is_array() { path::read(item, &self.id)? } else { item };
        (!is_empty(id)).then(|| to_text(id))
    }

    fn version_of(&self, item: &Value) -> Option<String> {
        Some(&self.changed)
            .filter(|field| !field.is_empty())
            .and_then(|field| path::read(item, field))
            .map(to_text)
    }
}

fn fields_of(item: &Value) -> String {
    let names = item.as_object().map(|fields| named(fields.keys().cloned())).unwrap_or_default();
    if names.is_empty() { names } else { format!(" Its fields are: {names}.") }
}

pub fn digest(value: &Value) -> String {
    hex::encode(&Sha256::digest(value.to_string())[..16])
}
