//! Where a load goes on from after a kill.

use std::collections::VecDeque;

use leadwire_sdk::{Outcome, table::Table};
use serde::{Deserialize, Serialize};

use super::{Counts, ledger::Ledger};
use crate::session::Session;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Progress {
    pub parts_left: VecDeque<usize>,
    pub counts: Counts,
    pub bad_rows: Option<Table>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Checkpoint {
    pub progress: Progress,
    pub added_columns: Vec<String>,
    pub appending: Option<Appending>,
}

/// Rows without a key would be added again by a repeat, so each commit is counted in the database.
#[derive(Serialize, Deserialize)]
pub struct Appending {
    pub receipt: String,
    /// A re-run finishes with these rows, whatever its own input.
    pub table: Table,
    /// The progress if the commit that was about to be sent went through.
    pub if_committed: Option<Progress>,
}

/// Finds out whether the last commit of an append went through. One with none committed starts afresh.
pub async fn settle(
    saved: Option<Checkpoint>,
    ledger: &Ledger,
    session: &mut Session,
) -> Outcome<Option<Checkpoint>> {
    let Some(mut saved) = saved else { return Ok(None) };
    let Some(appending) = &mut saved.appending else { return Ok(Some(saved)) };
    let committed = ledger.parts_committed(session, &appending.receipt).await?;
    let is_reached =
        |progress: &Progress| progress.parts_left.len() + committed == appending.table.part_count();
    if let Some(progress) = appending.if_committed.take().filter(is_reached) {
        saved.progress = progress;
    }
    Ok((committed > 0).then_some(saved))
}
