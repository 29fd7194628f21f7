use leadwire_sdk::{Failure, Nature};
use leadwire_store::{NEVER, RunRow, StoredRun, now_ms};

use super::{cause, resolve::first_unclear};
use crate::{
    CandidateView, Engine, RecordLink, Result, RunStatus, RunSummary, RunView, StepError, journal::Journal,
    reconcile::Unclear, timestamp,
};

impl Engine {
    pub async fn run(&self, id: &str) -> Result<RunView> {
        let StoredRun { row, pages, intents } = self.stored_run(id).await?;
        let journal = Journal::read(&pages)?;
        let mut candidates = journal.at_fault().map_or(&[][..], |step| step.matches()).to_vec();
        let mut takes_record = false;
        if let Some(intent) = first_unclear(&intents, &journal) {
            let unclear: Unclear = serde_json::from_str(intent.finding.as_deref().unwrap_or_default())?;
            candidates = unclear.candidates;
            takes_record = journal.step(&intent.step).is_none_or(|step| step.start.nature == Nature::Record);
        }
        let candidates = candidates.into_iter().map(|found| CandidateView {
            record: RecordLink { id: found.record, label: found.label, url: found.url },
            values: found.values,
        });
        let attention = self.store.attention_of(row.id).await?;
        Ok(RunView {
            trigger: journal.event,
            steps: self.with_progress(&row, self.first_steps(journal.steps, row.status)).await?,
            corrections: journal.corrections,
            cause: attention.map(|attention| cause::key(row.zap_id, &attention)),
            approval: self.open_approval(&row).await?,
            summary: self.run_summaries(vec![row]).await?.remove(0),
            candidates: candidates.collect(),
            takes_record,
        })
    }

    pub(super) async fn run_summaries(&self, rows: Vec<RunRow>) -> Result<Vec<RunSummary>> {
        let names = self.store.zap_names(rows.iter().map(|run| run.zap_id)).await?;
        let chains: Vec<i64> = rows.iter().filter_map(|run| run.rerun_as.and(Some(run.root_id))).collect();
        let ends = self.store.chain_ends(&chains).await?;
        let mut progress = self.progress_of(&rows).await?;
        let summary = |row: RunRow| {
            let zap = names.get(&row.zap_id).cloned().unwrap_or_default();
            let rerun_status = row.rerun_as.and(ends.get(&row.root_id).copied());
            let latest = progress.remove(&row.id).and_then(|mut steps| steps.pop());
            RunSummary {
                progress: latest.map(|(_, progress)| progress),
                ..self.run_summary(row, zap, rerun_status)
            }
        };
        Ok(rows.into_iter().map(summary).collect())
    }

    /// A run may have been parked for want of room, before its destination went down.
    pub(super) fn reason_of(&self, row: &RunRow) -> Option<String> {
        row.reason.clone().or_else(|| Some(self.lanes.get(row.lane.as_deref()?)?.closure()?.reason))
    }

    fn run_summary(
        &self,
        row: RunRow,
        (zap, zap_name): (String, String),
        rerun_status: Option<RunStatus>,
    ) -> RunSummary {
        RunSummary {
            id: row.id.to_string(),
            zap,
            zap_name,
            version: row.version.max(0),
            kind: row.kind,
            status: row.status,
            reason: self.reason_of(&row),
            hold: row.hold,
            flag: row.flag,
            subject: row.subject,
            rerun_of: row.rerun_of.map(|id| id.to_string()),
            rerun_as: row.rerun_as.map(|id| id.to_string()),
            rerun_status,
            mended: row.mended && row.status == RunStatus::Failed,
            dismissed: row.dismissed,
            created_at: timestamp(row.created_at),
            finished_at: row.finished_at.map(timestamp),
            wake_at: row.wake_at.filter(|at| (now_ms()..NEVER).contains(at)).map(timestamp),
            progress: None,
        }
    }
}

pub(crate) fn step_error(Failure { class, code, message, pointer, value, .. }: Failure) -> StepError {
    StepError { class, code: code.into(), message, pointer, value: value.map(|value| *value) }
}
