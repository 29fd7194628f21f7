//! Makes lists of line items from parallel lists, and from CSV.

use std::collections::HashSet;

use serde_json::Value;

use super::{
    Applied, Arguments,
    parameter::{Choices, choice},
};
use crate::{as_text, describe, is_empty, template::check_length, value::quote};

pub(super) const SEPARATORS: Choices =
    &[("", "Work it out"), (",", "Comma"), (";", "Semicolon"), ("tab", "Tab"), ("|", "Bar")];
const MAX_CELLS: usize = 500_000;

/// Each row repeats the names, so a short input could stand for a huge list.
fn check_size(rows: usize, columns: usize, repeated_bytes: usize) -> Result<(), String> {
    if rows.saturating_mul(columns) > MAX_CELLS {
        return Err(format!("the list would have more than {MAX_CELLS} values"));
    }
    check_length(rows.saturating_mul(repeated_bytes))
}

pub(super) fn zip(input: &Value) -> Applied {
    let columns = input.as_object().ok_or_else(|| format!("{} is not a group of lists", describe(input)))?;
    let mut lists = columns.iter().filter_map(|(name, column)| Some((name, column.as_array()?.len())));
    let rows = match lists.next() {
        None => usize::from(!columns.is_empty()),
        Some((first, rows)) => match lists.find(|(_, length)| *length != rows) {
            None => rows,
            Some((other, length)) => {
                return Err(format!("{} has {rows} items and {} has {length}", quote(first), quote(other)));
            }
        },
    };
    let repeated = columns
        .iter()
        .map(|(name, column)| name.len() + if column.is_array() { 0 } else { as_text(column).len() });
    check_size(rows, columns.len(), repeated.sum())?;
    let row = |at: usize| -> Value {
        columns
            .iter()
            .map(|(name, column)| (name.clone(), column.get(at).unwrap_or(column).clone()))
            .collect()
    };
    Ok((0..rows).map(row).collect())
}

pub(super) fn from_csv(input: &Value, arguments: &Arguments) -> Applied {
    // The reader lets an open quote swallow the rest of the text. If it does, this last row is never seen.
    const END: &str = "\0end";
    let text = as_text(input);
    let text = text.trim_start_matches(['\u{feff}', '\r', '\n']);
    // Excel may name the separator on a line of its own.
    let text =
        text.split_once('\n').filter(|(first, _)| first.starts_with("sep=")).map_or(text, |(_, rest)| rest);
    if is_empty(input) || text.is_empty() {
        return Ok(Value::Array(Vec::new()));
    }
    let separator = match choice(&arguments[0], SEPARATORS, "separator")? {
        "" => {
            let unquoted: String = text.lines().next().unwrap_or_default().split('"').step_by(2).collect();
            let count = |mark: &u8| unquoted.bytes().filter(|byte| byte == mark).count();
            b"\t;,".iter().copied().max_by_key(count).unwrap_or(b',')
        }
        "tab" => b'\t',
        mark => mark.as_bytes()[0],
    };
    let text = format!("{text}\n{END}");
    let mut reader =
        csv::ReaderBuilder::new().delimiter(separator).flexible(true).from_reader(text.as_bytes());
    let mut names: Vec<String> = reader
        .headers()
        .map_err(|error| error.to_string())?
        .iter()
        .map(|name| name.trim().to_owned())
        .collect();
    names.truncate(names.iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1));
    let mut seen = HashSet::new();
    if let Some(twice) = names.iter().find(|name| !seen.insert(*name)) {
        return Err(format!("two columns are called {}", quote(twice)));
    }
    let (mut rows, name_bytes) = (Vec::new(), names.iter().map(String::len).sum());
    for record in reader.records() {
        let record = record.map_err(|error| error.to_string())?;
        if record.len() == 1 && &record[0] == END {
            return Ok(Value::Array(rows));
        }
        if record.iter().all(|cell| cell.trim().is_empty()) {
            continue;
        }
        if record.iter().skip(names.len()).any(|cell| !cell.trim().is_empty()) {
            return Err(format!(
                "row {} has {} values for {} columns",
                rows.len() + 2,
                record.len(),
                names.len()
            ));
        }
        check_size(rows.len() + 1, names.len(), name_bytes)?;
        let cells = record.iter().map(str::trim).chain(std::iter::repeat(""));
        rows.push(names.iter().cloned().zip(cells).collect::<Value>());
    }
    Err(format!("a quotation mark in row {} is not closed", rows.len() + 1))
}
