//! History: finding runs, showing them, and what a person can do to one.

mod cause;
mod correct;
mod inbox;
mod index;
mod inherit;
mod jobs;
mod overview;
mod rerun;
mod resolve;
mod rounds;
mod search;
mod show;
mod step_views;
mod tables;
mod twice;
mod words;

use std::time::Duration;

pub(crate) use cause::Cause;
pub(crate) use correct::correct;
pub(crate) use index::Indexer;
pub(crate) use inherit::inherit;
use leadwire_store::{StoredRun, now_ms};
pub(crate) use show::step_error;
pub use tables::Download;

use crate::{Engine, Error, Result, millis};

const PRUNE_INTERVAL: Duration = Duration::from_secs(60 * 60);

impl Engine {
    pub(crate) async fn stored_run(&self, id: &str) -> Result<StoredRun> {
        let ids: Vec<i64> = id.parse().into_iter().collect();
        self.store.load(&ids).await?.pop().ok_or_else(|| Error::NotFound(format!("There is no run “{id}”.")))
    }

    pub(crate) async fn keep_pruning(self) {
        loop {
            match self.store.prune(now_ms(), millis(self.config.retention)).await {
                Ok(0) => {}
                Ok(runs) => tracing::info!(runs, "pruned old runs"),
                Err(error) => tracing::error!(%error, "old runs could not be pruned"),
            }
            if let Err(error) = self.sweep_files().await {
                tracing::error!(%error, "old files could not be deleted");
            }
            tokio::time::sleep(PRUNE_INTERVAL).await;
        }
    }
}
