//! A row as a document.

use std::{collections::BTreeMap, fmt::Write};

use jiff::Timestamp;
use leadwire_sdk::table::{Row, Shape, cell_instant, instant_cell};
use serde_json::{Value, value::RawValue};
use sha2::{Digest, Sha256};

use crate::{
    bulk::Change,
    fields::Fields,
    mapping::{LOAD, SEEN_AT, SOURCE},
};

const MAX_ID_BYTES: usize = 512;

/// A stored document, whose numbers keep every digit.
pub type Source = BTreeMap<String, Box<RawValue>>;

pub struct Layout {
    pub fields: Fields,
    /// The same for every attempt and re-run of the step.
    pub load: String,
    pub source: Option<String>,
    shape: Shape,
    /// Each stored field's name as JSON has it, with its comma and colon.
    names: Vec<String>,
    /// How every document begins.
    opening: String,
}

impl Layout {
    pub fn new(fields: Fields, shape: &Shape, effect_key: &str) -> Self {
        let load = hex::encode(&Sha256::digest(effect_key)[..10]);
        let source = shape.source.as_ref().map(|source| match &shape.origin {
            Some(origin) => format!("{origin}/{source}"),
            None => source.clone(),
        });
        let seen_at = instant_cell(shape.whole_as_of.unwrap_or_else(Timestamp::now));
        let mut opening = format!(r#"{{"{LOAD}":"{load}","{SEEN_AT}":"{seen_at}""#);
        if let Some(source) = &source {
            add_member(&mut opening, SOURCE, Value::from(&**source));
        }
        let names = fields.stored.iter().map(|field| format!(",{}:", Value::from(&*field.name))).collect();
        Self { fields, load, source, shape: shape.clone(), names, opening }
    }

    /// Whether a load decides this field's value, though it may be to leave it empty.
    pub fn covers(&self, name: &str) -> bool {
        let is_own = name == LOAD || name == SEEN_AT || name == SOURCE && self.source.is_some();
        is_own || self.fields.stored.iter().any(|field| field.name == name)
    }

    /// The error is the cause of a bad row.
    pub fn change(&self, row: &Row<'_>) -> Result<Change, String> {
        let is_deleted = self.fields.deleted.is_some_and(|column| row.get(column) == Some("true"));
        let body = (!is_deleted).then(|| self.body(row));
        Ok(Change { id: self.id(row)?, version: self.version(row)?, body })
    }

    /// Without a key it is made of the row's number, so that a repeat adds nothing.
    pub fn id(&self, row: &Row<'_>) -> Result<String, String> {
        let cell = |column: &usize| {
            row.get(*column)
                .ok_or_else(|| format!("Its key, {}, is empty.", self.shape.columns[*column].name))
        };
        let id = match self.fields.key.as_slice() {
            [] => format!("{}-{}", self.load, row.number),
            [only] => cell(only)?.to_owned(),
            several => Value::from(several.iter().map(cell).collect::<Result<Vec<_>, _>>()?).to_string(),
        };
        Ok(if id.len() > MAX_ID_BYTES { hex::encode(Sha256::digest(id)) } else { id })
    }

    /// The stamp in microseconds, or as it is if it is a whole number.
    fn version(&self, row: &Row<'_>) -> Result<Option<i64>, String> {
        let Some((column, text)) = self.fields.stamp.and_then(|column| Some((column, row.get(column)?)))
        else {
            return Ok(None);
        };
        let version = text.parse().ok().or_else(|| cell_instant(text).map(Timestamp::as_microsecond));
        version.map(|version| Some(version.max(0))).ok_or_else(|| {
            format!(
                "Its {}, “{text:.100}”, is neither a time nor a whole number.",
                self.shape.columns[column].name
            )
        })
    }

    fn body(&self, row: &Row<'_>) -> String {
        let mut body = self.opening.clone();
        for (field, name) in self.fields.stored.iter().zip(&self.names) {
            if let Some(cell) = row.get(field.column) {
                body.push_str(name);
                field.kind.push_json(&mut body, Some(cell));
            }
        }
        body + "}"
    }
}

/// Adds to an object that has a member already, and is not closed yet. Someone else's document may have line
/// breaks between its values, which a bulk request cannot carry.
pub fn add_member(object: &mut String, name: &str, value: impl ToString) {
    let value = value.to_string().replace(['\n', '\r'], " ");
    write!(object, ",{}:{value}", Value::from(name)).expect("a string takes any text");
}
