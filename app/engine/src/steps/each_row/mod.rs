//! One run for each row. The runs and the count of rows behind them are stored together, so no row starts twice.

mod calls;

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use leadwire_sdk::{
    Direct, Failure, LongAction, LongContext, Nature, Outcome, Preview, Rehearsal, Route, Stride,
    table::{BadRows, Failed, Table, blocking},
};
use leadwire_store::{NewRun, RunKind, RunStatus, Starts, State};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use self::calls::{Batch, Calls};
use super::{Callee, CoreStep, sub_zap::SubZap};
use crate::{long::Desk, sources::not_stored, zaps::Version};

/// Enough to fill a lane's batches. More would keep live events waiting, and leave nothing for a cancel to stop.
const MAX_UNDER_WAY: i64 = 1000;
const REST: Duration = Duration::from_millis(50);
/// After this long it gives its slot to the next table.
const TURN: Duration = Duration::from_secs(10);
/// How many zaps may start each other by rows.
const MAX_DEPTH: u64 = 3;

/// Start a run of another zap for each row of a table. Each has its own history and retries.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct ForEachRow {
    /// A table, or a list of records.
    #[schemars(title = "Table")]
    table: Table,
    /// A published zap that starts when another zap calls it.
    #[schemars(title = "Zap")]
    zap: String,
    /// An input that is left out takes the column of the same name.
    #[schemars(title = "Inputs", extend("x-per-row" = "table"))]
    #[serde(default)]
    inputs: Map<String, Value>,
    #[serde(default)]
    #[schemars(skip)]
    outside: Map<String, Value>,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Started {
    /// How many rows started a run. Those go on by themselves, and this run does not wait for them.
    row_count: u64,
    #[serde(flatten)]
    failed: Failed,
}

#[derive(Serialize, Deserialize)]
struct Place {
    /// Stands for the table's rows.
    rows: String,
    /// What the started runs are counted by.
    batch_id: i64,
    done: u64,
    bad: Option<Table>,
}

impl LongAction for ForEachRow {
    const KEY: &str = "table.for_each_row";
    const TITLE: &str = "Start a run for each row";

    type Client = Direct;
    type Output = Started;

    fn check(with: &Value) -> Outcome<()> {
        SubZap::check(with)
    }

    fn route(&self) -> Outcome<Route> {
        Ok(Route { nature: Nature::Message, origin: Some(Self::KEY.into()), ..Route::default() })
    }

    async fn rehearse(self, _: &Arc<Direct>, context: &LongContext) -> Outcome<Rehearsal<Started>> {
        let callee = self.callee(Desk::of(context)).await?;
        let mut calls = Calls::new(&self, callee.clone(), 0, 1)?;
        let first = self.table.first_rows(&context.files, 1).await?;
        let values = match first.part(&context.files, 0).await?.rows().read()?.map(|row| calls.event(&row)) {
            Some(Err(cause)) => return Err(Failure::invalid("/inputs", format!("Row 1: {cause}"))),
            Some(Ok(mut event)) => event["inputs"].take(),
            None => Value::Null,
        };
        let summary =
            format!("Start “{}” for each row. The first gives it these inputs", callee.document.name);
        Ok(Rehearsal::Write(Preview { summary, values }))
    }

    async fn run(self, _: &Arc<Direct>, context: &LongContext) -> Outcome<Stride<Started>> {
        let (desk, table, began) = (Desk::of(context), &self.table, Instant::now());
        let (store, depth) = (&desk.engine.store, depth_of(desk).await? + 1);
        let mut place = self.place(context).await?;
        let mut bad = match place.bad.take() {
            Some(saved) => BadRows::resume(&context.files, saved),
            None => BadRows::new(&context.files, &table.shape),
        };
        let mut callee = self.callee(desk).await?;
        let doing = format!("Starting runs of “{}”", callee.document.name);
        for index in 0..table.part_count() {
            let end = table.rows_before(index + 1);
            if place.done >= end {
                continue;
            }
            let mut rows = table.part(&context.files, index).await?.rows();
            while place.done < end {
                context.progress(&doing, place.done, Some(table.row_count), "rows");
                if began.elapsed() > TURN {
                    return Ok(Stride::pending(REST, "It starts more runs as earlier ones end."));
                }
                let busy = store.job_outcomes(place.batch_id, &[RunStatus::Queued, RunStatus::Running]).await;
                if busy.map_err(not_stored)?.iter().map(|(_, runs)| runs).sum::<i64>() >= MAX_UNDER_WAY {
                    tokio::time::sleep(REST).await;
                    continue;
                }
                // So that pausing that zap stops the rest, and a correction to it reaches them.
                callee = self.callee(desk).await?;
                let (calls, done) = (Calls::new(&self, callee.clone(), desk.run_id(), depth)?, place.done);
                let batch: Batch;
                (batch, rows) = blocking(move || Ok((calls.batch(&mut rows, done)?, rows))).await?;
                bad.append(batch.bad).await?;
                (place.done, place.bad) = (batch.last_row, Some(bad.checkpoint().await?));
                let runs = batch.events.into_iter().map(|(row, event)| new_run(desk, &callee, row, event));
                let starts = Starts { zap_id: callee.zap_id, job_id: place.batch_id, runs: runs.collect() };
                desk.save_starting(serde_json::json!(place), Some(Box::new(starts))).await?;
            }
        }
        let failed = bad.finish().await?;
        if let Some(warning) = failed.warning("run") {
            context.warn(warning);
        }
        Ok(Stride::Done(Started { row_count: table.row_count - failed.failed_count, failed }))
    }
}

impl ForEachRow {
    async fn callee(&self, desk: &Desk) -> Outcome<Arc<Version>> {
        Callee(&self.zap).find(&desk.engine).await.map_err(not_stored)?
    }

    async fn place(&self, context: &LongContext) -> Outcome<Place> {
        // A list of records is made into a table again for each call, so its id says nothing.
        let rows = match self.table.is_stored() {
            true => self.table.id.clone(),
            false => crate::digest(&String::from_utf8_lossy(&self.table.part(&context.files, 0).await?.csv)),
        };
        match context.checkpoint::<Place>()? {
            None => {
                Ok(Place { rows, batch_id: Desk::of(context).engine.store.next_id(), done: 0, bad: None })
            }
            Some(place) if place.rows == rows => Ok(place),
            Some(Place { done, .. }) => {
                let message = format!(
                    "An earlier run got as far as row {done} of a table that has been made afresh since, so the rows \
                     that are left cannot be told. Run the zap anew, with only the rows that still need a run."
                );
                Err(Failure::permanent("OTHER_TABLE", message)
                    .titled("The table changed half-way")
                    .at("/table"))
            }
        }
    }
}

/// How many tables lie behind this run's own event.
async fn depth_of(desk: &Desk) -> Outcome<u64> {
    let event = desk.engine.store.event(desk.run_id()).await.map_err(not_stored)?.unwrap_or_default();
    let event: Value = serde_json::from_str(&event).unwrap_or_default();
    let depth = event["started_by"]["depth"].as_u64().unwrap_or_default();
    if depth < MAX_DEPTH {
        return Ok(depth);
    }
    let message = format!("Rows may start runs {MAX_DEPTH} zaps deep. Does one of them start itself?");
    Err(Failure::permanent("TOO_DEEP", message).titled("Zaps start each other too deeply"))
}

fn new_run(desk: &Desk, callee: &Version, row: u64, event: String) -> NewRun {
    desk.engine.indexer.note_activity();
    NewRun {
        id: desk.engine.store.next_id(),
        version: callee.number,
        kind: RunKind::Live,
        subject: Some(format!("Row {row}")),
        event,
        state: State::ready(),
        cause: None,
    }
}
