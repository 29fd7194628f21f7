//! The database: entities, the writer and queries. No other crate knows our tables.
//!
//! A method that writes joins the writer's queue when it is called, not when it is awaited. So
//! writes apply in the order of the calls, and dropping the future cancels nothing.

mod accept;
mod accounts;
mod approvals;
mod ceiling;
mod cells;
mod connections;
mod digests;
mod entity;
mod find;
mod history;
mod intents;
mod intervene;
mod jobs;
mod memory;
mod open;
mod owners;
mod progress;
mod prune;
mod queue;
mod refusals;
mod samples;
mod search;
mod secrets;
mod snapshots;
mod state;
mod tallies;
mod transaction;
mod turns;
mod waits;
mod writer;
mod zaps;

use std::sync::{
    Arc,
    atomic::{AtomicI64, Ordering},
};

pub use accept::{Admission, CursorMove, Intake, NewRun, Offer};
pub use accounts::{TokenRow, User};
pub use cells::{ALL_ZAPS, Cell, CellKey, CellWrite};
pub use digests::{Contribution, Gathered, MAX_DIGEST_ENTRIES};
pub use entity::{
    approval::Model as ApprovalRow,
    cell::Model as CellRow,
    connection::Model as ConnectionRow,
    cursor::Model as CursorRow,
    intent::{IntentState, Model as IntentRow},
    job::Model as JobRow,
    note::Model as NoteRow,
    own_write::Model as OwnWriteRow,
    refusal::Model as RefusalRow,
    run::{Hold, Model as RunRow, RunCause, RunKind, RunStatus},
    sample::{Model as SampleRow, SampleOrigin},
    state_tally::Model as StateTally,
    time_tally::Model as TimeTally,
    zap::Model as ZapRow,
    zap_version::Model as VersionRow,
};
pub use find::RunFilter;
pub use history::StoredRun;
pub use intents::{Finding, NewIntent};
pub use intervene::NewRerun;
pub use jobs::Deed;
pub use open::{Location, Opener};
pub use progress::{Lease, Progress, Starts};
pub use queue::{Claimed, READY_LANE, Wake};
use sea_orm::DatabaseConnection;
pub use search::IndexedRun;
pub use state::State;
use transaction::Tx;
pub use turns::BEHIND_ANOTHER;
pub use waits::{NEVER, WAIT_LANE};
pub use writer::Pending;
pub use zaps::Draft;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("The database failed: {0}")]
    Orm(#[from] sea_orm::DbErr),
    #[error("The database failed: {0}")]
    Sqlite(#[from] rusqlite::Error),
    #[error("Another Leadwire server is using it. Stop that one first.")]
    Taken(#[source] sea_orm::DbErr),
    #[error("The database is closed.")]
    Closed,
}

#[derive(Clone)]
pub struct Store {
    readers: DatabaseConnection,
    writer: writer::Writer,
    last_id: Arc<AtomicI64>,
}

impl Store {
    /// A number that only grows and is never used twice: the time in microseconds, or just past
    /// the last one. Even a restored backup won't hand out a run's id again.
    pub fn next_id(&self) -> i64 {
        id_after(&self.last_id)
    }

    /// Runs `change` in the next group's transaction. It runs again, alone, if that group fails.
    fn write<T: Send + 'static>(
        &self,
        change: impl AsyncFn(&Tx<'_>) -> Result<T> + Send + 'static,
    ) -> Pending<T> {
        self.writer.submit(change)
    }

    /// Succeeds when the database can be read and the writer answers.
    pub async fn ping(&self) -> Result<()> {
        self.readers.ping().await?;
        self.flush().await
    }

    /// Resolves once all earlier writes have been applied.
    pub fn flush(&self) -> Pending<()> {
        self.write(async |_| Ok(()))
    }
}

fn id_after(last_id: &AtomicI64) -> i64 {
    last_id.fetch_max(jiff::Timestamp::now().as_microsecond(), Ordering::Relaxed);
    last_id.fetch_add(1, Ordering::Relaxed) + 1
}

pub fn now_ms() -> i64 {
    jiff::Timestamp::now().as_millisecond()
}

/// Keeps a list of bound values well under both databases' limits.
const MAX_LIST: usize = 1000;
