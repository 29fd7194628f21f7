//! Filling the search index and the tallies behind the runs.

use std::{
    sync::atomic::{AtomicU64, Ordering},
    time::{Duration, Instant},
};

use leadwire_store::IndexedRun;

use super::words::Words;
use crate::{Engine, Result, journal::Journal};

const TICK: Duration = Duration::from_millis(250);
/// With more writes than this in a tick, a burst is on. Indexing then takes one batch a tick, and
/// catches up afterwards.
const BUSY_WRITES: u64 = 250;
/// Whoever reads the tallies brings them up to date. This only keeps that quick.
const TICKS_TO_TALLY: u64 = 8;
const BATCH_RUNS: u64 = 250;
const BATCH_BYTES: i64 = 4 * 1024 * 1024;

#[derive(Default)]
pub(crate) struct Indexer {
    writes: AtomicU64,
    one_batch_at_a_time: tokio::sync::Mutex<()>,
}

impl Indexer {
    /// A run's journal has grown, or is about to.
    pub fn note_activity(&self) {
        self.writes.fetch_add(1, Ordering::Relaxed);
    }
}

impl Engine {
    pub(crate) async fn keep_indexing(self) {
        let mut may_lag = true;
        for tick in 0_u64.. {
            tokio::time::sleep(TICK).await;
            let writes = self.indexer.writes.swap(0, Ordering::Relaxed);
            if may_lag || writes > 0 {
                let budget = if writes > BUSY_WRITES { Duration::ZERO } else { TICK * 4 };
                let caught_up = self.index_for(budget).await.unwrap_or_else(|error| {
                    tracing::error!(%error, "runs could not be indexed");
                    false
                });
                may_lag = !caught_up || writes > 0;
            }
            if tick % TICKS_TO_TALLY == 0
                && let Err(error) = self.store.tally().await
            {
                tracing::error!(%error, "runs could not be counted");
            }
        }
    }

    /// Indexes at least one batch, newest first. Gives whether the index has caught up.
    pub(super) async fn index_for(&self, budget: Duration) -> Result<bool> {
        let started = Instant::now();
        loop {
            let _alone = self.indexer.one_batch_at_a_time.lock().await;
            let journals = self.store.unindexed(BATCH_RUNS, BATCH_BYTES).await?;
            if journals.is_empty() {
                return Ok(true);
            }
            let bytes: usize = journals.iter().flat_map(|(_, pages)| pages).map(String::len).sum();
            let is_all = (journals.len() as u64) < BATCH_RUNS && (bytes as i64) < BATCH_BYTES;
            let split = tokio::task::spawn_blocking(|| journals.into_iter().map(indexed).collect());
            self.store.index(split.await?).await?;
            if is_all || started.elapsed() >= budget {
                return Ok(is_all);
            }
        }
    }
}

fn indexed((run_id, pages): (i64, Vec<String>)) -> IndexedRun {
    // A journal that cannot be read says so on its own page, and must not hold up the others.
    let journal = Journal::read(&pages).unwrap_or_default();
    let mut words = Words::default();
    words.add_values(&journal.event);
    for step in &journal.steps {
        words.add_values(&step.start.input);
        words.add_values(&step.last.output);
        if let Some(done) = &step.last.done {
            words.add_values(&done.output);
            words.add_text(done.written.as_ref().map_or("", |written| &written.record));
        }
        words.add_text(step.last.error.as_ref().map_or("", |failure| &failure.message));
    }
    IndexedRun { run_id, pages: pages.len(), words: words.finish() }
}
