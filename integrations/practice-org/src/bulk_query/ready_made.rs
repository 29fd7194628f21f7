//! Made-up rows, written once, so that a benchmark times its client and not this org.

use std::sync::Arc;

use jiff::{SignedDuration, Timestamp, tz::TimeZone};
use serde::Deserialize;

use super::Results;
use crate::data::{IdSource, Value};
use crate::fault::{Fault, Outcome};
use crate::schema::{Field, FieldType};
use crate::soql;
use crate::state::State;

const MAX_CELLS: usize = 100_000_000;
const WORDS: [&str; 8] =
    ["Harbor", "Zürich", "renewal", "Nord, West", "pilot", "\"Atlas\"", "expansion", "Kestrel"];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Order {
    /// Only its object and columns count.
    query: String,
    rows: usize,
}

pub fn make_ready(state: &mut State, order: &Order) -> Outcome<()> {
    let found = soql::run_in_bulk(&state.org, state.viewer(), &order.query, false)?;
    let fields: Vec<_> = found.fields().collect();
    if order.rows.saturating_mul(fields.len()) > MAX_CELLS {
        return Err(Fault::request("LIMIT_EXCEEDED", format!("That is more than {MAX_CELLS} cells.")));
    }
    let prefix = state.org.tables[state.org.require(found.object())?].object.prefix;
    let mut maker =
        Maker { ids: IdSource::random(), prefix, latest: state.now() - SignedDuration::from_hours(1) };
    let mut results = Results::new(found.headers());
    for row in 0..order.rows {
        let cells = fields.iter().enumerate();
        results.push(cells.map(|(column, &field)| (field, maker.value(field, scatter(row, column)))));
    }
    state.bulk_queries.ready_made.insert(found.object(), Arc::new(results));
    Ok(())
}

/// Looks random, and is the same each time.
fn scatter(row: usize, column: usize) -> usize {
    let mixed = (row as u64 * 1000 + column as u64 + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    ((mixed ^ mixed >> 29).wrapping_mul(0xBF58_476D_1CE4_E5B9) >> 32) as usize
}

struct Maker {
    ids: IdSource,
    prefix: &'static str,
    latest: Timestamp,
}

impl Maker {
    fn value(&mut self, field: &Field, dice: usize) -> Option<Value> {
        if field.nillable && dice.is_multiple_of(7) {
            return None;
        }
        let time = self.latest - SignedDuration::from_secs((dice % 100_000_000) as i64);
        Some(match field.kind {
            FieldType::Id => Value::Id(self.ids.issue(self.prefix)),
            FieldType::Reference => Value::Id(self.ids.issue("001")),
            FieldType::Boolean => Value::Bool(field.name != "IsDeleted" && dice.is_multiple_of(3)),
            FieldType::Currency => Value::Number((dice % 1_100_000_000) as f64 / 100.0),
            kind if kind.is_number() => Value::Number((dice % 100) as f64),
            FieldType::Date => Value::Date(TimeZone::UTC.to_datetime(time).date()),
            FieldType::Datetime => Value::instant(time),
            FieldType::Email => Value::text(&format!("person{dice}@example.com")),
            _ if !field.values.is_empty() => Value::text(&field.values[dice % field.values.len()]),
            _ => {
                let text = format!("{} {} {}", WORDS[dice % 8], WORDS[dice / 8 % 8], dice % 100_000);
                Value::text(&text.chars().take(field.length).collect::<String>())
            }
        })
    }
}
