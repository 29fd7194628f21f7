//! The one set of columns that holds several log files.

use leadwire_sdk::table::{Column, Kind, Shape};

use super::file::Listed;

const ROW_ID: &str = "LOG_ROW_ID";
const FILE_CREATED: &str = "LOG_FILE_CREATED";
const REPEATED: &str = "LOG_ROW_REPEATED";
/// Ours come last, so that the first time in a row is the event's.
pub const OWN_COLUMNS: usize = 3;

pub fn shape_of(files: &[Listed], org: &str) -> Shape {
    let own = [(ROW_ID, Kind::Choice), (FILE_CREATED, Kind::DateTime), (REPEATED, Kind::Boolean)];
    let mut shape = Shape {
        key: vec![ROW_ID.into()],
        stamp: Some(FILE_CREATED.into()),
        repeated: Some(REPEATED.into()),
        source: files.first().map(|listed| listed.file.event_type.clone()),
        origin: Some(org.into()),
        ..Shape::new(own.map(|(name, kind)| Column::new(name, kind)).into())
    };
    for (name, stated) in files.iter().flat_map(|listed| &listed.columns) {
        add(&mut shape, name, stated);
    }
    shape
}

/// A column whose type differs between files is text.
pub fn add(shape: &mut Shape, name: &str, stated: &str) {
    let kind = kind_of(name, stated);
    match position(shape, name) {
        Some(at) if shape.columns[at].kind != kind => shape.columns[at].kind = Kind::Text,
        Some(_) => {}
        None => shape.columns.insert(shape.columns.len() - OWN_COLUMNS, Column::new(name, kind)),
    }
}

pub fn position(shape: &Shape, name: &str) -> Option<usize> {
    shape.names().take(shape.columns.len() - OWN_COLUMNS).position(|own| own.eq_ignore_ascii_case(name))
}

fn kind_of(name: &str, stated: &str) -> Kind {
    match stated.to_ascii_lowercase().as_str() {
        _ if matches!(name, "TIMESTAMP" | "TIMESTAMP_DERIVED") => Kind::DateTime,
        "datetime" => Kind::DateTime,
        "number" | "double" => Kind::Decimal,
        "boolean" => Kind::Boolean,
        "id" | "ip" => Kind::Choice,
        _ if ["_TYPE", "_STATUS", "_ID"].iter().any(|ending| name.ends_with(ending)) => Kind::Choice,
        _ => Kind::Text,
    }
}
