//! Which of a table's columns goes into which of a dataset's fields.

use std::collections::HashSet;

use leadwire_sdk::{Failure, Outcome, table::Shape};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::field::{Digits, Field, FieldType, api_name};

/// A dataset cannot gain a column, so one that is to grow gets this for the columns of later tables.
pub const SPARE: &str = "Other_Columns";

#[derive(Clone, Copy, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum NewColumns {
    #[default]
    Keep,
    Drop,
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Origin {
    Column(usize),
    /// These columns, as one JSON object.
    Spare(Vec<usize>),
    Nothing,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Layout {
    pub fields: Vec<Field>,
    /// One for each field.
    pub origins: Vec<Origin>,
}

impl Layout {
    /// `digits` has an item for each column.
    pub fn of_table(shape: &Shape, digits: &[Digits], key: Option<usize>) -> Self {
        let (mut layout, mut taken) = (Self { fields: Vec::new(), origins: Vec::new() }, HashSet::new());
        for (at, column) in shape.columns.iter().enumerate() {
            if shape.repeated.as_ref() == Some(&column.name) {
                continue;
            }
            let mut names = (1..).map(|n| {
                api_name(&if n == 1 { column.name.clone() } else { format!("{}_{n}", column.name) })
            });
            let name = names.find(|name| taken.insert(name.to_lowercase())).expect("there is no last number");
            let field = if key == Some(at) {
                Field {
                    is_unique_id: true,
                    ..Field::text(&name, column.label.as_ref().unwrap_or(&column.name))
                }
            } else {
                Field::of(column, &name, digits[at])
            };
            layout.fields.push(field);
            layout.origins.push(Origin::Column(at));
        }
        layout
    }

    pub fn with_spare(mut self) -> Self {
        if self.position(SPARE).is_none() {
            self.fields.push(Field::text(SPARE, "Other Columns"));
            self.origins.push(Origin::Spare(Vec::new()));
        }
        self
    }

    /// The same columns in the fields that the dataset has. It also gives the names of those that it lacks.
    pub fn fitted(&self, existing: &[Field], new_columns: NewColumns) -> Outcome<(Self, Vec<String>)> {
        let origin =
            |field: &Field| self.position(&field.name).map_or(Origin::Nothing, |at| self.origins[at].clone());
        let mut fitted = Self { fields: existing.to_vec(), origins: existing.iter().map(origin).collect() };
        let (mut names, mut columns) = (Vec::new(), Vec::new());
        for (field, origin) in self.fields.iter().zip(&self.origins) {
            if let (None, Origin::Column(at)) = (fitted.position(&field.name), origin) {
                names.push(field.name.clone());
                columns.push(*at);
            }
        }
        fitted.take_key(self.key().map(|at| self.fields[at].name.as_str()))?;
        match fitted.position(SPARE).filter(|at| matches!(fitted.origins[*at], Origin::Nothing)) {
            _ if names.is_empty() || new_columns == NewColumns::Drop && names.len() < self.fields.len() => {}
            Some(spare) if names.len() < self.fields.len() => fitted.origins[spare] = Origin::Spare(columns),
            _ => {
                let message = format!(
                    "The dataset lacks the columns {:.300}, and CRM Analytics cannot add any. Replace its rows once, \
                     use another dataset, or choose to leave new columns out.",
                    names.join(", ")
                );
                return Err(mismatch(message));
            }
        }
        Ok((fitted, names))
    }

    fn take_key(&mut self, wanted: Option<&str>) -> Outcome<()> {
        let own = self.key().map(|at| self.fields[at].name.clone());
        let problem = match (own, wanted, wanted.and_then(|name| self.position(name))) {
            (None, None, _) => return Ok(()),
            (Some(own), None, _) => {
                format!(
                    "The dataset's rows are identified by {own}, so CRM Analytics appends none. Choose to add and update rows."
                )
            }
            (Some(own), Some(wanted), _) if !own.eq_ignore_ascii_case(wanted) => {
                format!("The dataset's rows are identified by {own}, and not by {wanted}.")
            }
            (_, _, Some(at)) if self.fields[at].kind == FieldType::Text => {
                self.fields[at].is_unique_id = true;
                return Ok(());
            }
            (_, Some(wanted), _) => {
                format!("The dataset has no text field {wanted} to identify its rows by.")
            }
        };
        Err(mismatch(problem))
    }

    pub fn key(&self) -> Option<usize> {
        self.fields.iter().position(|field| field.is_unique_id)
    }

    /// One field as the key, which is all that a delete needs.
    pub fn only(&self, at: usize) -> Self {
        Self {
            fields: vec![Field { is_unique_id: true, ..self.fields[at].clone() }],
            origins: vec![self.origins[at].clone()],
        }
    }

    fn position(&self, name: &str) -> Option<usize> {
        self.fields.iter().position(|field| field.name.eq_ignore_ascii_case(name))
    }

    pub fn metadata(&self, dataset: &str) -> Value {
        json!({
            "fileFormat": {
                "charsetName": "UTF-8",
                "fieldsDelimitedBy": ",",
                "fieldsEnclosedBy": "\"",
                "numberOfLinesToIgnore": 1,
            },
            "objects": [{
                "connector": "Leadwire",
                "fullyQualifiedName": dataset,
                "name": dataset,
                "label": format!("{dataset:.40}"),
                "fields": self.fields,
            }],
        })
    }
}

fn mismatch(message: String) -> Failure {
    Failure::permanent("DATASET_MISMATCH", message).titled("The table does not fit the dataset")
}
