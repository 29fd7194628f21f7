//! When the tables of finished runs are deleted. They are large, so they go long before their runs do.

use std::{
    collections::{BTreeSet, HashMap, HashSet},
    time::{Duration, Instant},
};

use leadwire_sdk::{Folder, Nature, TableUsage};
use leadwire_store::{RunRow, now_ms};
use parking_lot::Mutex;
use tokio::sync::Notify;

use super::CHECKPOINT;
use crate::{Engine, Result, files::unusable, journal::Inherited};

const KEEP_MS: i64 = 7 * 24 * 60 * 60 * 1000;
/// After a sweep, the next waits this many times as long as it took.
const REST_FACTOR: u32 = 20;
const LEAST_REST: Duration = Duration::from_millis(200);

/// The zaps whose tables have grown.
#[derive(Default)]
pub(crate) struct Unswept {
    zaps: Mutex<BTreeSet<i64>>,
    added: Notify,
}

impl Unswept {
    pub fn add(&self, zap_id: i64) {
        self.zaps.lock().insert(zap_id);
        self.added.notify_one();
    }
}

/// What a chain of runs still wants of its tables.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Need {
    None,
    /// It waits in the inbox.
    Wanted,
    /// It is unfinished, or stopped inside a write that goes by row numbers.
    Needed,
}

impl Engine {
    pub(crate) async fn keep_sweeping_tables(self) {
        loop {
            self.unswept.added.notified().await;
            let (zaps, began) = (std::mem::take(&mut *self.unswept.zaps.lock()), Instant::now());
            for zap_id in zaps {
                if let Err(error) = self.sweep_tables(zap_id).await {
                    tracing::error!(%error, "old tables could not be deleted");
                }
            }
            tokio::time::sleep((began.elapsed() * REST_FACTOR).max(LEAST_REST)).await;
        }
    }

    async fn sweep_tables(&self, zap_id: i64) -> Result<()> {
        let usage = self.files.table_usage(zap_id).await.map_err(unusable)?;
        let owners: Vec<i64> = usage.iter().map(|usage| usage.owner).collect();
        let ends = self.store.last_of_chains(zap_id, &owners).await?;
        let ends: HashMap<i64, RunRow> = ends.into_iter().map(|run| (run.root_id, run)).collect();
        let failed = ends.values().filter(|run| run.is_open_failure()).map(|run| run.root_id).collect();
        let checkpoints = self.store.cells_of_chains(CHECKPOINT, failed).await?;
        let half_done: HashSet<i64> = checkpoints.into_iter().filter_map(|cell| cell.root_id).collect();
        let need = |owner| match ends.get(&owner) {
            Some(run) if !run.status.is_finished() || half_done.contains(&owner) => Need::Needed,
            Some(run) if run.is_open_failure() || run.flag.is_some() => Need::Wanted,
            _ => Need::None,
        };
        let all = usage.into_iter().map(|usage| (need(usage.owner), usage)).collect();
        for owner in doomed(all, self.config.table_space, now_ms() - KEEP_MS) {
            self.folder(zap_id, owner).delete_tables().await.map_err(unusable)?;
        }
        Ok(())
    }

    /// If a table that a re-run would take over is gone, it makes and loads its tables again.
    pub(crate) async fn redo_lost_tables(&self, run: &RunRow, effects: &mut [Inherited]) -> Result<()> {
        let mut reused: Vec<_> = effects.iter_mut().filter(|effect| effect.reuse && effect.is_long).collect();
        let tables: Vec<_> =
            reused.iter().flat_map(|effect| Folder::tables_within(&effect.done.output)).collect();
        if !tables.is_empty()
            && !self.folder(run.zap_id, run.root_id).has_all(&tables).await.map_err(unusable)?
        {
            reused.iter_mut().for_each(|effect| effect.reuse = effect.nature == Nature::Message);
        }
        Ok(())
    }
}

/// The owners whose tables go. The newest of each need stays whatever its size.
fn doomed(mut all: Vec<(Need, TableUsage)>, space: u64, expired_before: i64) -> Vec<i64> {
    all.retain(|(need, _)| *need != Need::Needed);
    all.sort_by_key(|(need, usage)| (*need != Need::Wanted, -usage.written_at, -usage.owner));
    let (mut doomed, mut bytes, mut last_need) = (Vec::new(), 0, None);
    for (need, usage) in all {
        let is_newest = last_need.replace(need) != Some(need);
        let is_expired = need == Need::None && usage.written_at < expired_before;
        bytes += usage.bytes;
        if is_expired || (bytes > space && !is_newest) {
            doomed.push(usage.owner);
        }
    }
    doomed
}

#[cfg(test)]
mod tests {
    use super::*;

    fn doomed_of(needs: &[Need], space: u64, expired_before: i64) -> Vec<i64> {
        let all =
            (1..).zip(needs).map(|(owner, need)| (*need, TableUsage { owner, bytes: 10, written_at: owner }));
        doomed(all.collect(), space, expired_before)
    }

    #[test]
    fn the_oldest_go_first_and_those_in_the_inbox_last() {
        let needs = [Need::Needed, Need::Wanted, Need::Wanted, Need::None, Need::None, Need::None];
        assert!(doomed_of(&needs, 50, 0).is_empty());
        assert_eq!(doomed_of(&needs, 45, 0), [4]);
        assert_eq!(doomed_of(&needs, 20, 0), [5, 4]);
        assert_eq!(doomed_of(&needs, 0, 0), [2, 5, 4]);
    }

    #[test]
    fn age_takes_only_what_nobody_waits_for() {
        assert_eq!(doomed_of(&[Need::Needed, Need::Wanted, Need::None], 100, 9), [3]);
    }
}
