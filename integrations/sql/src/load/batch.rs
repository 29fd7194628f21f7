//! One part of a table, checked and written as its database takes it.

use std::{
    borrow::Cow,
    collections::{BTreeMap, HashMap, hash_map::Entry},
};

use leadwire_sdk::{
    Outcome,
    table::{Kind, Part, Row},
};

use super::plan::{Field, Plan};
use crate::{dialect::Dialect, session::Record};

type Cell<'a> = Option<Cow<'a, str>>;

/// Causes, by the numbers of their rows.
pub type Faults = BTreeMap<u64, String>;

#[derive(Default)]
pub struct Batch {
    /// No key is in the two more than once.
    pub live: Vec<Record>,
    /// Only their keys and stamps.
    pub gone: Vec<Record>,
    pub faults: Faults,
    /// For each field, the most digits that follow a point.
    pub scales: Vec<u32>,
}

/// `only` has the numbers of the rows to take, in order.
pub fn read(plan: &Plan, part: &Part, only: Option<&[u64]>) -> Outcome<Batch> {
    let mut batch = Batch { scales: vec![0; plan.fields.len()], ..Batch::default() };
    let (mut taken, mut places) = (Vec::<(Record, bool)>::new(), HashMap::new());
    let mut rows = part.rows();
    while let Some(row) = rows.read()? {
        if only.is_some_and(|numbers| numbers.binary_search(&row.number).is_err()) {
            continue;
        }
        let (cells, is_gone) = match cells_of(plan, &row) {
            Ok(read) => read,
            Err(cause) => {
                batch.faults.insert(row.number, cause);
                continue;
            }
        };
        for ((field, cell), scale) in plan.fields.iter().zip(&cells).zip(&mut batch.scales) {
            let number = cell.as_deref().filter(|_| field.kind == Some(Kind::Decimal));
            if let Some((_, fraction)) = number.and_then(|number| number.split_once('.')) {
                *scale =
                    (*scale).max(u32::try_from(fraction.trim_end_matches('0').len()).unwrap_or(u32::MAX));
            }
        }
        let record = Record::new(row.number, cells.iter().map(Option::as_deref));
        if plan.key_width == 0 {
            taken.push((record, is_gone));
            continue;
        }
        let key: Vec<String> =
            cells[..plan.key_width].iter().flatten().map(|cell| cell.to_string()).collect();
        match places.entry(key) {
            Entry::Occupied(place) => {
                let earlier: &mut (Record, bool) = &mut taken[*place.get()];
                if !is_older(plan, &record, &earlier.0) {
                    *earlier = (record, is_gone);
                }
            }
            Entry::Vacant(place) => {
                place.insert(taken.len());
                taken.push((record, is_gone));
            }
        }
    }
    for (record, is_gone) in taken {
        if is_gone { &mut batch.gone } else { &mut batch.live }.push(record);
    }
    Ok(batch)
}

/// The key of every row that has one, whatever else is wrong with it.
pub fn keys(plan: &Plan, part: &Part) -> Outcome<Vec<Record>> {
    let (mut keys, mut rows) = (Vec::new(), part.rows());
    while let Some(row) = rows.read()? {
        if let Ok(cells) = converted(plan, plan.key(), &row) {
            keys.push(Record::new(row.number, cells.iter().map(Option::as_deref)));
        }
    }
    Ok(keys)
}

fn cells_of<'a>(plan: &Plan, row: &Row<'a>) -> Result<(Vec<Cell<'a>>, bool), String> {
    let is_gone = match plan.deleted.and_then(|column| row.get(column)) {
        None | Some("false") => false,
        Some(mark) => {
            let mark =
                Kind::Boolean.cell(&mark.into()).map_err(|why| format!("The deleted column: {why}."))?;
            mark.as_deref() == Some("true")
        }
    };
    Ok((converted(plan, if is_gone { plan.key_and_stamp() } else { &plan.fields }, row)?, is_gone))
}

fn converted<'a>(plan: &Plan, fields: &[Field], row: &Row<'a>) -> Result<Vec<Cell<'a>>, String> {
    let convert = |(index, field): (usize, &Field)| {
        let cell = row.get(field.source).map_or(Ok(None), |text| cell(plan.dialect, field, text));
        match cell.map_err(|why| format!("{}: {why}.", field.name))? {
            None if index < plan.key_width => {
                Err(format!("{} is empty, so the row cannot be matched.", field.name))
            }
            cell => Ok(cell),
        }
    };
    fields.iter().enumerate().map(convert).collect()
}

/// We convert it ourselves, since each database guesses differently at what is not quite a number or a date.
fn cell<'a>(dialect: Dialect, field: &Field, text: &'a str) -> Result<Cell<'a>, String> {
    let digit = |text: &str| Some(if text == "true" { "1" } else { "0" }.into());
    let text: Cow<'a, str> = match (field.source_kind, field.kind) {
        (Kind::Boolean, Some(Kind::Integer | Kind::Decimal)) => return Ok(digit(text)),
        (Kind::Integer, Some(Kind::Decimal)) => text.into(),
        (own, Some(kind)) if own != kind && !kind.is_text() => match kind.cell(&own.value(Some(text)))? {
            Some(text) => text.into(),
            None => return Ok(None),
        },
        _ => text.into(),
    };
    Ok(Some(match (dialect, field.kind) {
        (Dialect::MySql | Dialect::Sqlite, Some(Kind::Boolean)) => return Ok(digit(&text)),
        (Dialect::MySql, Some(Kind::DateTime)) => text.trim_end_matches('Z').replacen('T', " ", 1).into(),
        (Dialect::Postgres, _) if text.contains('\0') => text.replace('\0', "\u{fffd}").into(),
        _ => text,
    }))
}

fn is_older(plan: &Plan, record: &Record, other: &Record) -> bool {
    let Some(field) = plan.stamp() else { return false };
    let [own, other] =
        [record, other].map(|record| record.cells().nth(plan.key_width).flatten().unwrap_or_default());
    // Digits without a sign, and times, are in order by the length of their whole part and then as text.
    let rank = |text: &str| {
        let whole = if field.stamp_kind().is_number() { text.find('.').unwrap_or(text.len()) } else { 0 };
        (whole, text.trim_end_matches('Z').to_owned())
    };
    rank(own) < rank(other)
}
