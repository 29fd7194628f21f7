//! A table's columns, and what they mean to a load.

use jiff::Timestamp;
use leadwire_expr::did_you_mean;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::Row;
use crate::{Failure, Outcome};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(extend("x-choices" = [
    { "value": "text", "label": "Text" },
    { "value": "choice", "label": "Choice" },
    { "value": "integer", "label": "Whole number" },
    { "value": "decimal", "label": "Decimal number" },
    { "value": "boolean", "label": "Yes or no" },
    { "value": "date", "label": "Date" },
    { "value": "date_time", "label": "Date and time" },
]))]
pub enum Kind {
    #[default]
    Text,
    // Short text from a list, or an id: to group by, not to search in.
    Choice,
    Integer,
    Decimal,
    Boolean,
    Date,
    DateTime,
}

impl Kind {
    pub fn is_number(self) -> bool {
        matches!(self, Self::Integer | Self::Decimal)
    }

    pub fn is_text(self) -> bool {
        matches!(self, Self::Text | Self::Choice)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Column {
    pub name: String,
    #[serde(rename = "type")]
    pub kind: Kind,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    /// The most characters that its text has.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub length: Option<u32>,
    /// The most digits that its numbers have, of which `scale` follow the point.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub precision: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub scale: Option<u32>,
}

impl Column {
    pub fn new(name: impl Into<String>, kind: Kind) -> Self {
        Self { name: name.into(), kind, ..Self::default() }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Shape {
    pub columns: Vec<Column>,
    /// The columns that identify a row.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub key: Vec<String>,
    /// The column that says when a row last changed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stamp: Option<String>,
    /// The column that is true for a deleted row.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub deleted: Option<String>,
    /// The column that is true for a row that the zap has already been given. A load that can only add skips it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub repeated: Option<String>,
    /// Set if the table has every row that its source had at this time. A step that drops rows clears it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub whole_as_of: Option<Timestamp>,
    /// What the rows are, such as `Opportunity`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
    /// Which account the rows come from, such as an org's id.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub origin: Option<String>,
    /// The types were guessed from values, so a destination's own types count for more.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub guessed: bool,
}

impl Shape {
    /// The column that has a row's number in the spreadsheet that it was read from.
    pub const SHEET_ROW: &str = "sheet_row";

    pub fn new(columns: Vec<Column>) -> Self {
        Self { columns, ..Self::default() }
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.columns.iter().map(|column| column.name.as_str())
    }

    /// Case matters only between columns that differ in nothing else.
    pub fn index_of(&self, name: &str) -> Option<usize> {
        let exact = self.names().position(|own| own == name);
        exact.or_else(|| self.names().position(|own| own.eq_ignore_ascii_case(name.trim())))
    }

    pub fn require(&self, name: &str) -> Outcome<usize> {
        self.index_of(name).ok_or_else(|| {
            let message =
                format!("The table has no column `{name:.100}`.{}", did_you_mean(name, self.names()));
            Failure::permanent("NO_SUCH_COLUMN", message).titled("The table lacks a column").with_value(name)
        })
    }

    /// A row as templates and JSON have it.
    pub fn record(&self, row: &Row<'_>) -> Map<String, Value> {
        let cells = self.columns.iter().zip(row.cells());
        cells.map(|(column, cell)| (column.name.clone(), column.kind.value(cell))).collect()
    }
}
