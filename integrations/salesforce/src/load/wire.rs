//! The CSV of a bulk job and of its results. Results come in any order, so a row is known by its values.

use std::{collections::HashSet, sync::Arc};

use bytes::Bytes;
use leadwire_sdk::{
    Failure, Outcome,
    expr::as_text,
    table::{Rows, blocking},
};
use serde_json::Value;
use sha2::{Digest, Sha256};

use super::{
    Operation,
    plan::{Line, Plan},
};
use crate::{api::fault::Fault, describe::Object, values::stored, write::Row};

/// Empties a field, where an empty cell leaves it alone.
const NULL: &str = "#N/A";
/// The results repeat the rows, and must fit in one reply.
const MAX_BYTES: usize = 12 << 20;

pub struct Upload {
    pub names: Vec<String>,
    pub csv: Bytes,
    /// For each line. One without is left to Collections, which sends it after the job or says what is wrong with it.
    pub prints: Vec<Option<String>>,
}

pub enum Answer {
    Saved { id: String, created: bool },
    Refused(Fault),
    Unprocessed,
}

impl Upload {
    pub async fn of(plan: &Arc<Plan>, lines: &Arc<Vec<Line>>, has_rule: bool) -> Outcome<Self> {
        let (plan, lines) = (plan.clone(), lines.clone());
        blocking(move || Ok(Self::write(&plan, &lines, has_rule))).await
    }

    fn write(plan: &Plan, lines: &[Line], has_rule: bool) -> Self {
        let cleared =
            plan.step.clear.iter().filter_map(|name| plan.object.get(name)).map(|field| &field.name);
        let mut names: Vec<String> = plan.fields.keys().chain(cleared).cloned().collect();
        names.sort();
        names.dedup();
        let (mut csv, mut keys, mut size) = (Rows::default(), HashSet::new(), 0);
        csv.push(names.iter().map(Some));
        let mut add = |line: &Line| {
            let row = Row::read(&plan.object, &line.values.as_ref().ok()?.0, &plan.step.clear).ok()?;
            if let Some(key) = &plan.key {
                // Salesforce refuses a key that comes twice, or makes two records of it.
                keys.insert(stored(key, &row.cell(&key.name)?.value)?.to_lowercase()).then_some(())?;
            }
            let keeps_owner =
                has_rule && plan.step.assignment_rules.is_none() && row.cell("OwnerId").is_some();
            let lacks_a_field = plan.step.operation == Operation::Create && row.check_required().is_err();
            if keeps_owner || lacks_a_field || row.cells.iter().any(|cell| cell.value == NULL) {
                return None;
            }
            let text =
                |value: &Value| if value.is_null() { NULL.to_owned() } else { as_text(value).into_owned() };
            let cells: Vec<_> =
                names.iter().map(|name| row.cell(name).map(|cell| text(&cell.value))).collect();
            size += cells.iter().flatten().map(String::len).sum::<usize>();
            (size < MAX_BYTES).then_some(())?;
            csv.push(cells.iter().map(Option::as_ref));
            Some(print(&plan.object, &names, cells.iter().map(|cell| cell.as_deref().unwrap_or_default())))
        };
        let prints = lines.iter().map(&mut add).collect();
        Self { names, csv: csv.into_csv(), prints }
    }
}

/// The same for a row as it was sent and as the results spell it.
fn print<'a>(object: &Object, names: &[String], cells: impl Iterator<Item = &'a str>) -> String {
    let mut hash = Sha256::new();
    for (name, text) in names.iter().zip(cells) {
        let known = object.get(name).filter(|_| text != NULL).and_then(|field| {
            let number = text.parse::<f64>().ok().filter(|_| field.kind.is_number());
            stored(field, &number.map_or_else(|| text.into(), Value::from))
        });
        hash.update(known.unwrap_or_default() + "\n");
    }
    hex::encode(&hash.finalize()[..12])
}

/// Reads any of a job's three lists.
pub async fn answers(object: &Arc<Object>, names: &[String], csv: Vec<u8>) -> Outcome<Vec<(String, Answer)>> {
    let (object, names) = (object.clone(), names.to_vec());
    let unreadable =
        |error| Failure::retry("UNREADABLE_REPLY", format!("A bulk job's results cannot be read: {error}."));
    blocking(move || {
        let mut reader = csv::ReaderBuilder::new().flexible(true).from_reader(csv.as_slice());
        let header = reader.headers().map_err(unreadable)?.clone();
        let column = |name: &str| header.iter().position(|own| own.eq_ignore_ascii_case(name));
        let sent: Vec<_> = names.iter().map(|name| column(name)).collect();
        let [id, created, error] = ["sf__Id", "sf__Created", "sf__Error"].map(column);
        let read = |record: csv::Result<csv::StringRecord>| {
            let record = record.map_err(unreadable)?;
            let cell = |column: Option<usize>| column.and_then(|column| record.get(column));
            let answer = match (cell(error), cell(id)) {
                (Some(error), _) => Answer::Refused(fault(error)),
                (None, Some(id)) => Answer::Saved { id: id.into(), created: cell(created) == Some("true") },
                (None, None) => Answer::Unprocessed,
            };
            Ok((print(&object, &names, sent.iter().map(|column| cell(*column).unwrap_or_default())), answer))
        };
        reader.records().map(read).collect()
    })
    .await
}

/// Reads `CODE:message:Field1 Field2 --`.
fn fault(error: &str) -> Fault {
    let (code, rest) = error.split_once(':').unwrap_or(("", error));
    let message =
        rest.strip_suffix("--").and_then(|rest| rest.rsplit_once(':')).map_or(rest, |(message, _)| message);
    Fault { code: code.into(), message: Some(message.into()), fields: None }
}
