//! The type of a field's column.

use leadwire_sdk::table::{Column, Kind};

use crate::describe::{self, Field};

pub fn column_of(name: &str, field: &Field) -> Column {
    let kind = kind_of(None, field);
    let size = |size: usize, applies: bool| u32::try_from(size).ok().filter(|_| applies);
    // A formula can outgrow its size, and so can what a lookup to several objects finds.
    let is_sized = !field.calculated && !name.contains('.');
    let has_digits = is_sized && kind == Kind::Decimal && field.precision > 0;
    Column {
        label: Some(match name.rsplit_once('.') {
            Some((parents, _)) => format!("{}: {}", parents.replace("__r", ""), field.label),
            None => field.label.clone(),
        }),
        length: size(field.length, kind.is_text() && field.length > 0 && is_sized),
        precision: size(field.precision, has_digits),
        scale: size(field.scale, has_digits),
        ..Column::new(name, kind)
    }
}

pub fn kind_of(function: Option<&str>, field: &Field) -> Kind {
    use describe::Kind::*;
    match (function, field.kind) {
        (Some("format"), _) => Kind::Text,
        (Some("tolabel"), _) => Kind::Choice,
        (Some("sum" | "avg"), _) => Kind::Decimal,
        (Some("day_only"), _) => Kind::Date,
        (Some(other), _) if !matches!(other, "min" | "max" | "convertcurrency") => Kind::Integer,
        (_, Picklist | Combobox | Id | Reference) => Kind::Choice,
        (_, Boolean) => Kind::Boolean,
        (_, Int | Long) => Kind::Integer,
        (_, Double | Currency | Percent) => Kind::Decimal,
        (_, Date) => Kind::Date,
        (_, Datetime) => Kind::DateTime,
        _ => Kind::Text,
    }
}
