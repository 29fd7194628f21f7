//! Re-runs: a new run that inherits what its chain has already done.

use std::{collections::HashMap, sync::Arc};

use leadwire_store::{Hold, NewRerun, NewRun, RunKind, RunRow, RunStatus, State, StoredRun};

use super::{
    correct::{accumulate, correct},
    inherit::{handled_failures, inherit, items_left_open},
};
use crate::{
    Engine, Error, Rerun, RerunVersion, Result,
    journal::{Entry, Journal},
    to_json,
    zaps::Version,
};

/// The live versions that have been looked up, by zap.
type LiveVersions = HashMap<i64, Arc<Version>>;

impl Engine {
    /// Gives the id of the run's one re-run, which is made now unless there is one.
    pub async fn rerun(&self, id: &str, how: Rerun) -> Result<String> {
        let parent = self.stored_run(id).await?;
        let rerun_id = match parent.row.rerun_as {
            Some(earlier) => Some(earlier),
            None => self.store.rerun(self.plan_rerun(parent, &how, &mut LiveVersions::new()).await?).await?,
        };
        let rerun_id =
            rerun_id.ok_or_else(|| Error::NotFound("The run has been deleted.".into()))?.to_string();
        if !how.set.is_empty() {
            // If that is an earlier re-run, giving its id would drop the correction unseen.
            let mut event = Journal::read(&self.stored_run(&rerun_id).await?.pages)?.event;
            if !correct(&mut event, &how.set)?.is_empty() {
                return Err(Error::Conflict(format!(
                    "This run has been re-run already, without these values. Correct run {rerun_id} instead."
                )));
            }
        }
        Ok(rerun_id)
    }

    pub(super) async fn plan_rerun(
        &self,
        parent: StoredRun,
        how: &Rerun,
        live: &mut LiveVersions,
    ) -> Result<NewRerun> {
        let StoredRun { row, pages, intents } = parent;
        if row.kind == RunKind::Test {
            return Err(Error::Conflict("A test cannot be re-run. Test the draft again.".into()));
        }
        if !row.status.is_finished() {
            return Err(Error::Conflict("This run has not finished. Resolve or cancel it first.".into()));
        }
        let version = self.rerun_version(&row, how.version, live).await?;
        let mut journal = Journal::read(&pages)?;
        let (mut event, mut corrections) = (journal.event.take(), std::mem::take(&mut journal.corrections));
        accumulate(&mut corrections, correct(&mut event, &how.set)?);
        let handled = handled_failures(&journal, row.status, how);
        let items = items_left_open(&journal, &intents, &handled);
        // The rejection that stopped the whole run is what there is to try again.
        journal.steps.pop_if(|step| step.last.stops && row.status == RunStatus::Filtered);
        let mut inherited = inherit(journal, how);
        self.redo_lost_tables(&row, &mut inherited).await?;

        let risk = self.risk_of_twice(&version, &inherited, &intents, !handled.is_empty()).await?;
        let state = risk.map_or_else(State::ready, |reason| State::Held { hold: Hold::ChangedSteps, reason });

        let entries = inherited.into_iter().map(|effect| Entry::Inherited(Box::new(effect)));
        let entries: Vec<Entry> = entries
            .chain(handled)
            .chain(items)
            .chain(corrections.into_iter().map(Entry::Corrected))
            .collect();
        let run = NewRun {
            id: self.store.next_id(),
            version: version.number,
            kind: RunKind::Manual,
            subject: row.subject.clone(),
            event: to_json(&event),
            state,
            cause: None,
        };
        self.indexer.note_activity();
        Ok(NewRerun { parent: row, run, inheritance: to_json(&entries) })
    }

    async fn rerun_version(
        &self,
        run: &RunRow,
        which: RerunVersion,
        live: &mut LiveVersions,
    ) -> Result<Arc<Version>> {
        match (which, live.get(&run.zap_id)) {
            (RerunVersion::Same, _) => self.version(run.zap_id, run.version).await,
            (RerunVersion::Latest, Some(version)) => Ok(version.clone()),
            (RerunVersion::Latest, None) => {
                let (slug, _) =
                    self.store.zap_names([run.zap_id]).await?.remove(&run.zap_id).unwrap_or_default();
                let version = self.live_version(&self.zap_row(&slug).await?).await?;
                live.insert(run.zap_id, version.clone());
                Ok(version)
            }
        }
    }
}
