//! A statement's result, as a table has it.

use std::collections::HashSet;

use jiff::Timestamp;
use leadwire_sdk::table::{Column, Kind, Shape, instant_cell, plain_number};
use serde_json::{Map, Value};

use crate::session::Cells;

/// A join may give two columns one name, and the second becomes `name_2`.
pub fn shape_of(mut columns: Vec<Column>) -> Shape {
    let mut taken = HashSet::new();
    for column in &mut columns {
        let (name, mut number) = (column.name.clone(), 1);
        while !taken.insert(column.name.clone()) {
            number += 1;
            column.name = format!("{name}_{number}");
        }
    }
    Shape::new(columns)
}

/// What cannot be read as its column's kind, such as `infinity`, stays as the database wrote it.
pub fn tidy(shape: &Shape, cells: &mut Cells) {
    for (column, cell) in shape.columns.iter().zip(cells) {
        let Some(text) = cell else { continue };
        match (column.kind, text.as_str()) {
            (Kind::Boolean, "t" | "1") => *text = "true".into(),
            (Kind::Boolean, "f" | "0") => *text = "false".into(),
            (Kind::Decimal, _) => *text = plain_number(text).into_owned(),
            (Kind::DateTime, _) => {
                if let Some(instant) = instant(text) {
                    *text = instant_cell(instant);
                }
            }
            _ => {}
        }
    }
}

/// A time without a zone is taken as UTC.
pub fn instant(text: &str) -> Option<Timestamp> {
    text.parse().or_else(|_| format!("{text}Z").parse()).ok()
}

pub fn values<'a>(shape: &'a Shape, cells: &'a Cells) -> impl Iterator<Item = Value> + 'a {
    shape.columns.iter().zip(cells).map(|(column, cell)| column.kind.value(cell.as_deref()))
}

pub fn record(shape: &Shape, cells: &Cells) -> Map<String, Value> {
    shape.names().map(String::from).zip(values(shape, cells)).collect()
}

pub fn size(cells: &Cells) -> usize {
    cells.iter().map(|cell| cell.as_ref().map_or(0, String::len) + 16).sum()
}
