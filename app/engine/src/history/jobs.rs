//! Jobs: re-running, cancelling, dismissing or approving all the runs of a search.

use std::{collections::HashMap, time::Duration};

use leadwire_store::{Deed, JobRow, RunRow, StoredRun};
use tokio::time::sleep;

use super::{cause, search::cut_page};
use crate::{
    Engine, Error, Hold, JobAction, JobOutcomes, JobPage, JobRequest, JobView, Paging, Rerun, Result,
    RunSearch, RunStatus, timestamp, to_json,
};

const PAGE_RUNS: u64 = 200;
const PAGE_BYTES: i64 = 4 * 1024 * 1024;
/// Enough to fill a lane's batches. More would keep live events waiting, and leave nothing to stop.
const MAX_UNDER_WAY: i64 = 1000;
const REST: Duration = Duration::from_millis(50);
const RETRY_DELAY: Duration = Duration::from_secs(5);
/// How long a new job waits for the search index.
const CATCH_UP: Duration = Duration::from_secs(10);

impl Engine {
    pub async fn start_job(&self, request: JobRequest) -> Result<JobView> {
        let RunSearch { zap, q, cause, .. } = &request.search;
        // A script's unset variable would otherwise widen the job to every run.
        for (name, text) in [("zap", zap), ("q", q), ("cause", cause)] {
            if text.as_ref().is_some_and(|text| text.trim().is_empty()) {
                return Err(Error::invalid(
                    &format!("/search/{name}"),
                    format!("`{name}` is empty. Fill it in, or leave it out."),
                ));
            }
        }
        let filter = self.run_filter(&request.search, "/search").await?;
        if let unindexed @ 1.. = self.unindexed_after(&filter, CATCH_UP).await? {
            return Err(Error::Conflict(format!(
                "The search has yet to reach {unindexed} runs, which this job would miss. Try again shortly."
            )));
        }
        let engine = self.clone();
        self.to_the_end(async move {
            let job = engine.store.add_job(to_json(&request), &filter).await?;
            engine.background(engine.clone().work_on(job.id));
            engine.job_view(job).await
        })
        .await
    }

    pub async fn job(&self, id: &str) -> Result<JobView> {
        self.job_view(self.job_row(id).await?).await
    }

    /// Newest first.
    pub async fn jobs(&self, paging: &Paging) -> Result<JobPage> {
        let (limit, cursor) = paging.bounds()?;
        let mut jobs = self.store.jobs().await?;
        jobs.retain(|job| cursor.is_none_or(|before| job.id < before));
        let next_cursor = cut_page(&mut jobs, limit, |job| job.id);
        let mut items = Vec::new();
        for job in jobs {
            items.push(self.job_view(job).await?);
        }
        Ok(JobPage { items, next_cursor })
    }

    /// The runs that it has not reached stay as they are. Re-runs that it has started go on.
    pub async fn stop_job(&self, id: &str) -> Result<JobView> {
        self.store.stop_job(self.job_row(id).await?.id).await?;
        self.job(id).await
    }

    pub(crate) async fn resume_jobs(&self) -> Result<()> {
        for job in self.store.jobs().await?.into_iter().filter(JobRow::has_work) {
            self.background(self.clone().work_on(job.id));
        }
        Ok(())
    }

    async fn work_on(self, job_id: i64) {
        while let Err(error) = self.work_through(job_id).await {
            tracing::error!(job = job_id, %error, "a job cannot go on yet");
            sleep(RETRY_DELAY).await;
        }
    }

    async fn work_through(&self, job_id: i64) -> Result<()> {
        while let Some(job) = self.store.job(job_id).await?.filter(JobRow::has_work) {
            let under_way = self.store.job_outcomes(job_id, &[RunStatus::Queued, RunStatus::Running]).await?;
            if under_way.iter().map(|(_, runs)| runs).sum::<i64>() >= MAX_UNDER_WAY {
                sleep(REST).await;
                continue;
            }
            let deeds = self.next_deeds(job_id, &serde_json::from_str(&job.request)?).await?;
            let cancels = deeds.iter().any(|(_, deed)| matches!(deed, Deed::Cancel));
            self.store.advance_job(job_id, deeds).await?;
            if cancels {
                self.lanes.turn_away_long_steps();
            }
        }
        Ok(())
    }

    async fn next_deeds(&self, job_id: i64, request: &JobRequest) -> Result<Vec<(i64, Deed)>> {
        let ids = self.store.next_of_job(job_id, PAGE_RUNS).await?;
        let rows: HashMap<_, _> = self.store.rows(&ids).await?.into_iter().map(|row| (row.id, row)).collect();
        if request.action != JobAction::Rerun {
            let deed = |id| (id, rows.get(&id).map_or(Deed::Skip, |row| plain_deed(request, row)));
            return Ok(ids.into_iter().map(deed).collect());
        }
        let mut bytes = 0;
        let fits = |id: &i64| {
            let has_room = bytes < PAGE_BYTES;
            bytes += rows.get(id).map_or(0, |row| row.event_bytes);
            has_room
        };
        let ids: Vec<i64> = ids.into_iter().take_while(fits).collect();
        let mut runs: HashMap<i64, StoredRun> =
            self.store.load(&ids).await?.into_iter().map(|run| (run.row.id, run)).collect();
        let how = Rerun { from: request.from, version: request.version, ..Rerun::default() };
        let (mut deeds, mut live) = (Vec::new(), HashMap::new());
        for id in ids {
            let planned = match runs.remove(&id).filter(|run| run.row.rerun_as.is_none()) {
                Some(run) => Some(self.plan_rerun(run, &how, &mut live).await),
                None => None,
            };
            deeds.push(match planned {
                Some(Ok(rerun)) => (id, Deed::Rerun(Box::new(rerun))),
                Some(Err(error @ Error::Store(_))) => return Err(error),
                _ => (id, Deed::Skip),
            });
        }
        Ok(deeds)
    }

    async fn job_row(&self, id: &str) -> Result<JobRow> {
        let missing = || Error::NotFound(format!("There is no job “{id}”."));
        self.store.job(id.parse().map_err(|_| missing())?).await?.ok_or_else(missing)
    }

    /// The job was read before its re-runs are, so it never seems finished too soon.
    async fn job_view(&self, job: JobRow) -> Result<JobView> {
        let JobRequest { action, search, .. } = serde_json::from_str(&job.request)?;
        let mut outcomes = JobOutcomes::default();
        for (status, runs) in self.store.job_outcomes(job.id, &[]).await? {
            *match status {
                RunStatus::Succeeded => &mut outcomes.succeeded,
                RunStatus::Filtered => &mut outcomes.filtered,
                RunStatus::Failed => &mut outcomes.failed,
                RunStatus::Held => &mut outcomes.held,
                RunStatus::Cancelled => &mut outcomes.cancelled,
                RunStatus::Queued | RunStatus::Running | RunStatus::Waiting => &mut outcomes.unfinished,
            } += runs.unsigned_abs();
        }
        Ok(JobView {
            id: job.id.to_string(),
            action,
            search,
            total: job.total.unsigned_abs(),
            done: job.done.unsigned_abs(),
            skipped: job.skipped.unsigned_abs(),
            finished: !job.has_work() && outcomes.unfinished == 0,
            outcomes,
            stopped: job.stopped,
            created_at: timestamp(job.id / 1000),
        })
    }
}

/// The store checks again that the run is in a state to take it.
fn plain_deed(request: &JobRequest, run: &RunRow) -> Deed {
    let RunSearch { flagged, cause, .. } = &request.search;
    let asks_for_flags = *flagged == Some(true) || cause.as_deref().is_some_and(cause::is_of_flags);
    match (request.action, run.hold) {
        (JobAction::Cancel, _) => Deed::Cancel,
        (
            JobAction::Approve,
            Some(hold @ (Hold::Paused | Hold::ChangedSteps | Hold::Flood | Hold::Ceiling)),
        ) => Deed::Release(hold),
        (JobAction::Dismiss, _) if asks_for_flags => Deed::DismissFlag,
        // A flag that such a run has too then comes up in the inbox, instead of going unseen.
        (JobAction::Dismiss, _) => Deed::DismissFailure,
        _ => Deed::Skip,
    }
}
