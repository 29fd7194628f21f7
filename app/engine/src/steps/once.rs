//! Changing what steps keep between runs, once for each effect.

use std::time::Duration;

use leadwire_sdk::{Failure, Outcome};
use leadwire_store::{Cell, CellKey, now_ms};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Trial, Tried};
use crate::{
    Engine, Error, Result, digest,
    run::core::{CoreCall, Reply},
    to_json,
};

/// What a change gave. It is stored with the change, and answers the same effect after a crash or in a re-run.
#[derive(Serialize, Deserialize)]
pub(super) struct Receipt {
    pub output: Value,
    pub note: String,
}

pub(super) trait Change: Send + 'static {
    fn cells(&self) -> Vec<CellKey>;

    /// `cells` are those that it named, in order. If it fails, it leaves them alone.
    fn apply(&self, cells: &mut [Cell]) -> Outcome<Receipt>;

    /// Whether the receipt of an earlier try still answers it.
    fn stands(&self, _earlier: &Receipt) -> bool {
        true
    }
}

pub(super) async fn apply(call: &CoreCall<'_>, change: impl Change) -> Result<Reply> {
    let key = digest(&format!("{}/{}", call.key, call.step.uses));
    let mut keys = vec![CellKey { zap_id: call.lease.zap_id, kind: "receipt", key }];
    keys.extend(change.cells());
    let root_id = Some(call.root_id);
    let applied = call.engine.store.change_cells(keys, move |cells| {
        let earlier = cells[0].value.as_deref().and_then(|receipt| serde_json::from_str(receipt).ok());
        if let Some(Receipt { output, note }) = earlier.filter(|earlier| change.stands(earlier)) {
            return Ok(Receipt { output, note: format!("{note} This was done earlier, and not again.") });
        }
        let receipt = change.apply(&mut cells[1..])?;
        cells[0] = Cell { value: Some(to_json(&receipt)), expires_at: None, root_id };
        Ok(receipt)
    });
    Ok(reply(applied.await?))
}

pub(super) fn reply(outcome: Outcome<Receipt>) -> Reply {
    outcome.map_or_else(Reply::Failed, |Receipt { output, note }| Reply::Done { output, note: Some(note) })
}

/// What the change would give now. It is made on copies.
pub(super) async fn on_copies(engine: &Engine, change: &(impl Change + Sync)) -> Result<Outcome<Receipt>> {
    let mut cells = Vec::new();
    for key in change.cells() {
        cells.push(engine.store.cell(&key).await?);
    }
    Ok(change.apply(&mut cells))
}

pub(super) async fn rehearse(trial: &Trial<'_>, change: impl Change + Sync, remark: &str) -> Outcome<Tried> {
    if let Some(postponed) = postponed(trial) {
        return Ok(postponed);
    }
    let unreadable = |error: Error| Failure::retry("DATABASE", error.to_string());
    let Receipt { output, note } = on_copies(trial.engine, &change).await.map_err(unreadable)??;
    Ok(Tried::Done { output, note: Some(format!("{note} {remark}").trim_end().into()) })
}

pub(super) fn postponed(trial: &Trial<'_>) -> Option<Tried> {
    trial.pending.first().map(Tried::awaiting)
}

/// A cell's JSON, or null.
pub(super) fn content(cell: &Cell) -> Value {
    cell.value.as_deref().and_then(|text| serde_json::from_str(text).ok()).unwrap_or_default()
}

pub(super) fn from_now(span: Duration) -> i64 {
    const CENTURY: Duration = Duration::from_hours(100 * 365 * 24);
    now_ms() + span.min(CENTURY).as_millis() as i64
}
