//! Rows that pass between steps by reference.
//!
//! A table's rows lie in immutable parts in its run's [`Folder`], so a writer can checkpoint after any part and a
//! reader can resume at any. A small table carries its rows itself, and touches no file.

mod bad_rows;
mod cell;
mod cutter;
mod format;
mod part;
mod per_row;
mod records;
mod shape;
mod writer;

use std::borrow::Cow;

pub use bad_rows::{BadRows, Failed};
use bytes::Bytes;
pub use cell::{cell_instant, instant_cell, plain_number};
pub use format::{Format, Headings};
pub use part::{Part, Row, RowReader, Rows};
pub use per_row::{RowScope, RowTemplates, templates_within};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};
use serde_json::Value;
pub use shape::{Column, Kind, Shape};
pub use writer::TableWriter;

use self::cutter::row_ends;
use crate::{Failure, Folder, Outcome};

/// How the names of all parts begin.
pub(crate) const PART_PREFIX: &str = "table-";

/// As a step's setting, it also takes a list of records or one record.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub struct Table {
    #[serde(rename = "table_id")]
    pub id: String,
    pub row_count: u64,
    #[serde(flatten)]
    pub shape: Shape,
    /// How many rows each stored part has.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    parts: Vec<u64>,
    /// All the rows, if there are no stored parts.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    inline: String,
    /// A copy of the first few stored rows, for pages and previews.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    head: String,
}

impl Table {
    pub const GONE: &str = "TABLE_GONE";
    pub const MAX_COLUMNS: usize = 2000;

    /// A table that needs no folder. It goes whole into the run's history, so it is for a few rows.
    pub fn inline(shape: Shape, rows: Rows) -> Self {
        let (id, row_count) = (hex::encode(rand::random::<[u8; 16]>()), rows.count);
        Self {
            id,
            row_count,
            shape,
            parts: Vec::new(),
            head: String::new(),
            inline: String::from_utf8_lossy(&rows.csv).into_owned(),
        }
    }

    /// Reads a table, a list of records or one record.
    pub fn from_value(value: &Value) -> Result<Self, String> {
        if !Self::is_reference(value) {
            return records::table_of(value);
        }
        let table = Self::deserialize(value).map_err(|error| format!("This table is damaged: {error}."))?;
        let stored = table.parts.iter().try_fold(0, |sum: u64, rows| sum.checked_add(*rows));
        let adds_up =
            if table.inline.is_empty() { stored == Some(table.row_count) } else { table.parts.is_empty() };
        if !adds_up || table.shape.columns.len() > Self::MAX_COLUMNS {
            return Err("This table is damaged: its rows or columns do not add up.".into());
        }
        Ok(table)
    }

    pub fn is_reference(value: &Value) -> bool {
        value["table_id"].is_string() && value["columns"].is_array()
    }

    /// The references in a step's output.
    pub fn all_within(output: &Value) -> Vec<Self> {
        match output {
            _ if Self::is_reference(output) => Self::from_value(output).into_iter().collect(),
            Value::Array(items) => items.iter().flat_map(Self::all_within).collect(),
            Value::Object(members) => members.values().flat_map(Self::all_within).collect(),
            _ => Vec::new(),
        }
    }

    pub fn is_stored(&self) -> bool {
        !self.parts.is_empty()
    }

    pub fn part_count(&self) -> usize {
        self.parts.len() + usize::from(!self.inline.is_empty())
    }

    /// How many rows lie in the parts before this one.
    pub fn rows_before(&self, index: usize) -> u64 {
        if index >= self.part_count() { self.row_count } else { self.parts[..index].iter().sum() }
    }

    /// `index` is below [`Self::part_count`].
    pub async fn part(&self, folder: &Folder, index: usize) -> Outcome<Part> {
        let (csv, row_count) = match self.parts.get(index) {
            Some(rows) => (folder.get(&self.part_name(index)).await.map_err(explain_gone)?, *rows),
            None => (Bytes::from(self.inline.clone()), self.row_count),
        };
        Ok(Part { csv, row_count, first_row: self.rows_before(index) + 1, width: self.shape.columns.len() })
    }

    /// The rows that the reference itself carries: all of a small table's, or the first few.
    pub fn first_part(&self) -> Part {
        let (csv, row_count) = if self.is_stored() {
            (&self.head, row_ends(self.head.as_bytes()).count() as u64)
        } else {
            (&self.inline, self.row_count)
        };
        Part { csv: csv.clone().into(), row_count, first_row: 1, width: self.shape.columns.len() }
    }

    /// [`Self::first_part`] as a table.
    pub fn sample(&self) -> Self {
        let Part { csv, row_count: count, .. } = self.first_part();
        Self::inline(Shape { whole_as_of: None, ..self.shape.clone() }, Rows { csv: csv.into(), count })
    }

    /// An inline table of the first rows, for a test or a page.
    pub async fn first_rows(&self, folder: &Folder, most: u64) -> Outcome<Self> {
        let mut first = Rows::default();
        for index in (0..self.part_count()).take_while(|index| self.rows_before(*index) < most) {
            let mut rows = self.part(folder, index).await?.rows();
            while let Some(row) = rows.read()?.filter(|row| row.number <= most) {
                first.push(row.cells());
            }
        }
        let whole_as_of = self.shape.whole_as_of.filter(|_| first.count == self.row_count);
        Ok(Self::inline(Shape { whole_as_of, ..self.shape.clone() }, first))
    }

    pub(crate) fn part_name(&self, index: usize) -> String {
        format!("{PART_PREFIX}{}-{index}", self.id)
    }
}

fn explain_gone(failure: Failure) -> Failure {
    if &*failure.code != Folder::MISSING {
        return failure;
    }
    let message =
        "This table's rows are no longer kept, or belong to another run. Run the zap again from the start.";
    Failure::permanent(Table::GONE, message).titled("A table's rows are gone")
}

/// Does heavy work away from the async threads.
pub async fn blocking<T: Send + 'static>(work: impl FnOnce() -> Outcome<T> + Send + 'static) -> Outcome<T> {
    match tokio::task::spawn_blocking(work).await.map_err(tokio::task::JoinError::try_into_panic) {
        Ok(outcome) => outcome,
        Err(Ok(panic)) => std::panic::resume_unwind(panic),
        Err(Err(_)) => Err(Failure::retry("STOPPING", "The server is stopping.")),
    }
}

impl Serialize for Table {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Self::serialize(self, serializer)
    }
}

impl<'de> Deserialize<'de> for Table {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::from_value(&Value::deserialize(deserializer)?).map_err(D::Error::custom)
    }
}

impl JsonSchema for Table {
    fn schema_name() -> Cow<'static, str> {
        "Table".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "x-table": true })
    }
}
