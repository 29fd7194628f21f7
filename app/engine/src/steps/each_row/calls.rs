//! Making a row into the event of the zap that it starts.

use std::sync::Arc;

use leadwire_sdk::{
    Failure, Outcome,
    table::{BadRows, Kind, Row, RowReader, RowScope, RowTemplates, Rows},
};
use serde_json::{Value, json};

use super::ForEachRow;
use crate::{
    steps::called::{called_with, input_names},
    to_json,
    zaps::Version,
};

const BATCH_ROWS: u64 = 200;
const BATCH_BYTES: usize = 2 << 20;

pub(super) struct Calls {
    callee: Arc<Version>,
    scope: RowScope,
    templates: RowTemplates,
    /// The inputs that take a column as it is.
    columns: Vec<(String, usize, Kind)>,
    run_id: i64,
    depth: u64,
}

#[derive(Default)]
pub(super) struct Batch {
    /// Each with its row's number.
    pub events: Vec<(u64, String)>,
    pub bad: Rows,
    pub last_row: u64,
}

impl Calls {
    /// Fails for what would be wrong with every row.
    pub fn new(step: &ForEachRow, callee: Arc<Version>, run_id: i64, depth: u64) -> Outcome<Self> {
        let shape = &step.table.shape;
        let column_for = |name: String| {
            let is_named =
                |label: &Option<String>| label.as_deref().is_some_and(|label| plain(label) == plain(&name));
            let alike = || {
                shape.columns.iter().position(|one| plain(&one.name) == plain(&name) || is_named(&one.label))
            };
            let index = shape.index_of(&name).or_else(alike)?;
            Some((name, index, shape.columns[index].kind))
        };
        let left_out = input_names(&callee)?.into_iter().filter(|name| !step.inputs.contains_key(name));
        let columns: Vec<_> = left_out.filter_map(column_for).collect();
        let filled = step.inputs.keys().chain(columns.iter().map(|(name, ..)| name));
        let filled: Value = filled.map(|name| (name.clone(), true)).collect();
        // An empty list has no columns to check.
        if !shape.columns.is_empty() {
            called_with(&callee, &json!({ "inputs": filled }))?;
            if step.inputs.is_empty() && columns.is_empty() {
                let zap = &callee.document.name;
                let message = format!(
                    "“{zap}” would get nothing of a row: none of its inputs has a value or a column's name."
                );
                return Err(Failure::invalid("/inputs", message));
            }
        }
        let mut scope = RowScope::new(&step.outside);
        let templates = scope.compile(shape, "/inputs", &step.inputs.clone().into())?;
        Ok(Self { callee, scope, templates, columns, run_id, depth })
    }

    /// Or why the row can start no run.
    pub fn event(&mut self, row: &Row<'_>) -> Result<Value, String> {
        self.scope.set(row);
        let mut inputs = self.templates.render(&self.scope)?.clone();
        for (name, column, kind) in &self.columns {
            inputs[name] = kind.value(row.get(*column));
        }
        let mut event =
            called_with(&self.callee, &json!({ "inputs": inputs })).map_err(|failure| failure.message)?;
        event["started_by"] =
            json!({ "run": self.run_id.to_string(), "row": row.number, "depth": self.depth });
        Ok(event)
    }

    /// The next rows after the one numbered `done`.
    pub fn batch(mut self, rows: &mut RowReader, done: u64) -> Outcome<Batch> {
        let (mut batch, mut bytes) = (Batch::default(), 0);
        while batch.last_row < done + BATCH_ROWS
            && bytes < BATCH_BYTES
            && let Some(row) = rows.read()?
        {
            batch.last_row = row.number;
            if row.number <= done {
                continue;
            }
            match self.event(&row).map(|event| to_json(&event)) {
                Ok(event) => {
                    bytes += event.len();
                    batch.events.push((row.number, event));
                }
                Err(cause) => BadRows::note(&mut batch.bad, &row, &cause),
            }
        }
        Ok(batch)
    }
}

/// So that "Last name", `last_name` and `LastName` are one.
fn plain(name: &str) -> String {
    name.chars().filter(|letter| !matches!(letter, ' ' | '_' | '-')).flat_map(char::to_lowercase).collect()
}
