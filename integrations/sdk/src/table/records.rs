//! A list of records, or one record, as a table.

use std::collections::HashMap;

use leadwire_expr::{Moment, describe};
use serde_json::{Map, Value};

use super::{Column, Kind, Rows, Shape, Table};

/// Records that share no fields would otherwise make a table far larger than they are.
const MAX_CELLS: usize = 20_000_000;

pub(super) fn table_of(value: &Value) -> Result<Table, String> {
    let items = match value {
        Value::Array(items) => items.as_slice(),
        Value::Object(_) => std::slice::from_ref(value),
        other => return Err(format!("This is {}, not a table or a list of records.", describe(other))),
    };
    let (mut found, mut records) = (Found::default(), Vec::with_capacity(items.len()));
    for (index, item) in items.iter().enumerate() {
        let Value::Object(record) = item else {
            return Err(format!("Item {} of the list is {}, not a record.", index + 1, describe(item)));
        };
        let mut cells = Vec::with_capacity(record.len());
        found.flatten("", record, &mut cells)?;
        records.push(cells);
    }
    if found.columns.is_empty() && !items.is_empty() {
        return Err("These records have no fields.".into());
    }
    if found.columns.len() * items.len() > MAX_CELLS {
        return Err(format!("These records make more than {MAX_CELLS} cells."));
    }
    let shown = found.shown();
    let mut rows = Rows::default();
    for cells in records {
        let mut row = vec![None; found.columns.len()];
        for (column, value) in cells {
            row[column] = found.columns[column].1.unwrap_or_default().cell(value)?;
        }
        rows.push(shown.iter().map(|column| row[*column].as_ref()));
    }
    let columns = shown.iter().map(|index| &found.columns[*index]);
    let columns = columns.map(|(name, kind)| Column::new(name, kind.unwrap_or_default())).collect();
    Ok(Table::inline(Shape { guessed: true, ..Shape::new(columns) }, rows))
}

#[derive(Default)]
struct Found {
    /// A column has no kind while it has only been empty.
    columns: Vec<(String, Option<Kind>)>,
    index: HashMap<String, usize>,
}

impl Found {
    fn flatten<'a>(
        &mut self,
        prefix: &str,
        record: &'a Map<String, Value>,
        cells: &mut Vec<(usize, &'a Value)>,
    ) -> Result<(), String> {
        for (key, value) in record {
            let name = format!("{prefix}{key}");
            if name.len() > 1000 {
                return Err(format!("A field's name is longer than 1000 characters: {name:.40}…"));
            }
            if Table::is_reference(value) {
                return Err(format!("This has a table inside it. Choose its `{name}` instead."));
            }
            if let Value::Object(inner) = value {
                self.flatten(&format!("{name}."), inner, cells)?;
                continue;
            }
            let column = *self.index.entry(name).or_insert_with_key(|name| {
                self.columns.push((name.clone(), None));
                self.columns.len() - 1
            });
            if column >= Table::MAX_COLUMNS {
                return Err(format!("These records have more than {} fields.", Table::MAX_COLUMNS));
            }
            self.columns[column].1 = Kind::widen(self.columns[column].1, value);
            cells.push((column, value));
        }
        Ok(())
    }

    /// Leaves out an `Account` that is only ever null, where other records have `Account.Name`.
    fn shown(&self) -> Vec<usize> {
        let is_group = |name: &str| {
            self.columns
                .iter()
                .any(|(other, _)| other.strip_prefix(name).is_some_and(|rest| rest.starts_with('.')))
        };
        let columns = self.columns.iter().enumerate();
        columns
            .filter(|(_, (name, kind))| kind.is_some() || !is_group(name))
            .map(|(index, _)| index)
            .collect()
    }
}

impl Kind {
    /// The kind that holds `value` and all that `so_far` held. Any number is a decimal, since the next may have a
    /// fraction, and text is a date only in ISO's spelling.
    pub fn widen(so_far: Option<Self>, value: &Value) -> Option<Self> {
        let own = match value {
            _ if so_far == Some(Self::Text) => return so_far,
            Value::Null => return so_far,
            Value::String(text) if text.is_empty() => return so_far,
            Value::Number(_) => Self::Decimal,
            Value::Bool(_) => Self::Boolean,
            Value::String(text)
                if matches!(text.as_bytes(), [b'1'..=b'8', _, _, _, b'-', _, _, b'-', _, _, ..]) =>
            {
                match Moment::read(value, None) {
                    Ok(_) if text.len() == 10 => Self::Date,
                    Ok(moment) if moment.time().is_some() && moment.offset().is_some() => Self::DateTime,
                    _ => Self::Text,
                }
            }
            _ => Self::Text,
        };
        Some(if so_far.is_none_or(|kind| kind == own) { own } else { Self::Text })
    }
}
