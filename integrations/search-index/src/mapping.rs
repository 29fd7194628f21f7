//! An index's name and its fields' types. Fields are mapped before any document has them, since a cluster
//! would guess each type from the first value.

use std::collections::HashMap;

use http::Method;
use leadwire_sdk::{Failure, Outcome, table::Kind};
use serde_json::{Map, Value, json};

use crate::{cluster::Cluster, refusal::NO_INDEX};

/// The origin and the source of the table that a document came from.
pub const SOURCE: &str = "leadwire_source";
/// The load that wrote it last.
pub const LOAD: &str = "leadwire_load";
/// When its source was known to have it.
pub const SEEN_AT: &str = "leadwire_seen_at";

/// An index takes this many fields unless it is told otherwise.
const USUAL_FIELD_LIMIT: usize = 1000;
/// With room for the prefix of its snapshots, within a cluster's 255.
const MAX_NAME_BYTES: usize = 240;

/// Fields' definitions by their names.
pub type Properties = Map<String, Value>;

/// In lower case, and of characters that mean nothing in a URL or a pattern.
pub fn index_name(given: &str) -> Outcome<String> {
    let name = given.trim().to_lowercase();
    let is_plain = name.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c));
    if is_plain && name.starts_with(char::is_alphanumeric) && name.len() <= MAX_NAME_BYTES {
        return Ok(name);
    }
    let message = format!(
        "“{given:.100}” cannot name an index. Begin with a letter or a digit, and use up to {MAX_NAME_BYTES} \
        letters, digits, dots, hyphens and underscores."
    );
    Err(Failure::invalid("/index", message).with_value(given).titled("An index's name is not valid"))
}

pub fn definition(kind: Kind) -> Value {
    match kind {
        Kind::Text => {
            json!({ "type": "text", "fields": { "keyword": { "type": "keyword", "ignore_above": 256 } } })
        }
        // A term may have 32,766 bytes, and a character four.
        Kind::Choice => json!({ "type": "keyword", "ignore_above": 8191 }),
        // Coercion would cut a fraction off silently.
        Kind::Integer => json!({ "type": "long", "coerce": false }),
        Kind::Decimal => json!({ "type": "double" }),
        Kind::Boolean => json!({ "type": "boolean" }),
        Kind::Date | Kind::DateTime => json!({ "type": "date" }),
    }
}

pub fn own_fields() -> Properties {
    let fields = [(SOURCE, Kind::Choice), (LOAD, Kind::Choice), (SEEN_AT, Kind::DateTime)];
    fields.into_iter().map(|(name, kind)| (name.into(), definition(kind))).collect()
}

#[derive(Default, serde::Deserialize)]
#[serde(default)]
pub struct Mapping {
    pub properties: Properties,
    #[serde(rename = "_meta")]
    pub meta: Map<String, Value>,
}

impl Cluster {
    /// `None` if there is no such index.
    pub async fn mapping(&self, index: &str) -> Outcome<Option<Mapping>> {
        #[derive(serde::Deserialize)]
        struct Index {
            mappings: Mapping,
        }
        let path = format!("{index}/_mapping");
        match self.call::<HashMap<String, Index>>(Method::GET, &path, &Value::Null).await {
            Ok(found) if found.len() == 1 => Ok(found.into_values().next().map(|index| index.mappings)),
            Ok(found) => {
                let message = format!(
                    "“{index}” stands for {} indexes, so a record could end up in two. Name one index.",
                    found.len()
                );
                Err(Failure::invalid("/index", message).titled("An alias stands for several indexes"))
            }
            Err(failure) if &*failure.code == NO_INDEX => Ok(None),
            Err(failure) => Err(failure),
        }
    }

    /// Makes the index, or adds the fields that it lacks. Gives the fields that it had.
    pub async fn provide(&self, index: &str, mut wanted: Properties) -> Outcome<Mapping> {
        let existing = self.mapping(index).await?;
        let had = existing.iter().flat_map(|mapping| &mapping.properties);
        wanted.retain(|name, _| existing.as_ref().is_none_or(|had| !had.properties.contains_key(name)));
        let needed: usize =
            had.chain(&wanted).map(|(_, field)| 1 + usize::from(field["fields"].is_object())).sum();
        let settings = if needed > USUAL_FIELD_LIMIT {
            json!({ "index.mapping.total_fields.limit": needed + USUAL_FIELD_LIMIT })
        } else {
            json!({})
        };
        if existing.is_none() {
            let body = json!({ "settings": settings, "mappings": { "properties": wanted } });
            self.call::<Value>(Method::PUT, index, &body).await?;
        } else if !wanted.is_empty() {
            if needed > USUAL_FIELD_LIMIT {
                self.call::<Value>(Method::PUT, &format!("{index}/_settings"), &settings).await?;
            }
            self.put_mapping(index, json!({ "properties": wanted })).await?;
        }
        Ok(existing.unwrap_or_default())
    }

    pub async fn put_mapping(&self, index: &str, mapping: Value) -> Outcome<()> {
        self.call::<Value>(Method::PUT, &format!("{index}/_mapping"), &mapping).await.map(drop)
    }

    /// Lets searches see what has been written.
    pub async fn refresh(&self, index: &str) -> Outcome<()> {
        self.call::<Value>(Method::POST, &format!("{index}/_refresh"), &Value::Null).await.map(drop)
    }
}
