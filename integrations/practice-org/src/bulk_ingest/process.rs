//! Reads an ingest job's CSV, and writes its rows.

use std::collections::HashMap;
use std::sync::Arc;

use super::{BulkIngestSwitches, Job, Operation, Results};
use crate::data::{Id, Value};
use crate::fault::{Fault, Outcome};
use crate::schema::Field;
use crate::write::input::{self, Changes};
use crate::write::{Writer, several_matches};

const NULL: &str = "#N/A";

pub fn process(job: &Job, writer: &mut Writer, switches: &BulkIngestSwitches) -> Results {
    let mut results = Results::default();
    results.failure = write_all(job, writer, switches, &mut results).err();
    results
}

fn write_all(
    job: &Job,
    writer: &mut Writer,
    switches: &BulkIngestSwitches,
    results: &mut Results,
) -> Result<(), String> {
    let text = job.csv.as_deref().unwrap_or_default();
    if text.lines().count() > 1
        && text.split('\n').next().is_some_and(|header| header.ends_with('\r')) != job.crlf
    {
        let ending = if job.crlf { "CRLF" } else { "LF" };
        return Err(format!(
            "ClientInputError : LineEnding is invalid on user data. Current LineEnding setting is {ending}"
        ));
    }
    let invalid = |why: String| format!("InvalidBatch : {why}");
    let mut reader = csv::ReaderBuilder::new().from_reader(text.as_bytes());
    results.names =
        reader.headers().map_err(|error| invalid(error.to_string()))?.iter().map(String::from).collect();
    for record in reader.records() {
        let cells = record.map_err(|error| invalid(error.to_string()))?.iter().map(String::from).collect();
        results.rows.push((cells, None));
    }
    let at = writer.org.require(job.object)?;
    let field = |(index, name): (usize, &String)| {
        let has_mark = index == 0 && text.starts_with('\u{feff}');
        let found = writer.org.tables[at].object.field(name).filter(|_| !has_mark).cloned();
        found.ok_or_else(|| invalid(format!("Field name not found : {name}")))
    };
    let fields = results.names.iter().enumerate().map(field).collect::<Result<Vec<_>, _>>()?;
    if job.operation == Operation::Delete && results.names != ["Id"] {
        return Err(invalid("The 'delete' batch must contain only ids".into()));
    }
    let key = job.key.as_ref().and_then(|key| fields.iter().position(|field| field.name == *key));
    let mut uses = HashMap::<String, usize>::new();
    for (cells, _) in &results.rows {
        key.into_iter().for_each(|key| *uses.entry(cells[key].to_lowercase()).or_default() += 1);
    }
    for (index, (cells, verdict)) in results.rows.iter_mut().enumerate() {
        if switches.fail_after_rows == Some(index) {
            return Err("InternalServerError : An unexpected error occurred.".into());
        }
        let repeated = key.map(|key| &cells[key]).filter(|value| uses[&value.to_lowercase()] > 1);
        *verdict = Some(match repeated {
            _ if switches.lock_every > 0 && (index + 1) % switches.lock_every == 0 => Err(Fault::record(
                "UNABLE_TO_LOCK_ROW",
                "unable to obtain exclusive access to this record",
                &[],
            )),
            Some(value) => Err(Fault::record(
                "DUPLICATE_VALUE",
                format!("Duplicate external id specified: {value}"),
                &[],
            )),
            None => changes(&fields, cells)
                .and_then(|changes| write(job, writer, at, key.map(|key| &fields[key]), changes)),
        });
    }
    Ok(())
}

/// An empty cell leaves its field alone.
fn changes(fields: &[Arc<Field>], cells: &[String]) -> Outcome<Changes> {
    let read = |(field, text): (&Arc<Field>, &String)| {
        let value = if text == NULL { Ok(None) } else { input::from_text(field, text) };
        let mistyped = |_| {
            let message = format!("Failed to deserialize field at col {}. Value: {text}", field.name);
            Fault::record("INVALID_FIELD", message, &[&field.name])
        };
        Ok((field.clone(), value.map_err(mistyped)?))
    };
    fields.iter().zip(cells).filter(|(_, text)| !text.is_empty()).map(read).collect()
}

fn write(
    job: &Job,
    writer: &mut Writer,
    at: usize,
    key: Option<&Arc<Field>>,
    mut changes: Changes,
) -> Outcome<(Id, bool)> {
    if job.operation == Operation::Insert {
        return Ok((writer.create(at, &changes)?, true));
    }
    let name = job.key.as_deref().unwrap_or("Id");
    let missing = || Fault::record("MISSING_ARGUMENT", format!("{name} not specified"), &[]);
    let value: Value = input::take(&mut changes, name).ok_or_else(missing)?;
    let Some(key) = key else {
        let (_, id) = writer.org.parse_id(&value.to_string())?;
        let done = if job.operation == Operation::Delete {
            writer.delete(at, id)
        } else {
            writer.update(at, id, &changes)
        };
        return Ok((done?, false));
    };
    let targets = writer.targets(at, key, &value)?;
    if targets.len() > 1 {
        return Err(several_matches(key, &targets));
    }
    Ok((writer.upsert(at, targets.first().copied(), (key.clone(), value), changes)?, targets.is_empty()))
}
