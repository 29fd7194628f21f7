//! How a run leaves memory: at its end, or when all its open effects wait.

use leadwire_sdk::Failure;
use leadwire_store::{Hold, RunCause, RunStatus, State, now_ms};
use leadwire_zap::Ending;

use super::{Leaving, Run};
use crate::{
    Error, Result,
    history::Cause,
    journal::{Entry, StepRecord},
};

/// While one round is held, another whose destination takes nothing is looked at this often.
const LOOK_AGAIN_MS: i64 = 60_000;

pub(super) struct Wait {
    /// The effect's.
    id: String,
    /// What the run would be in if this were its only effect.
    state: State,
}

impl Run {
    pub(super) fn wait(&mut self, record: StepRecord, state: State) {
        self.waits.push(Wait { id: record.id, state });
    }

    pub(super) fn note_and_wait(&mut self, record: StepRecord, state: State) {
        self.waits.push(Wait { id: record.id.clone(), state });
        self.note(record);
        self.unsaved.has_result = true;
    }

    pub(super) async fn rest(&mut self) -> Result<Leaving> {
        let mut waits = std::mem::take(&mut self.waits);
        waits.sort_by_key(|wait| (urgency(&wait.state), self.course.journal.position(&wait.id)));
        let mut waits = waits.into_iter();
        let nothing = || Error::Internal("A run has nothing to wait for.".into());
        let Wait { id, state } = waits.next().ok_or_else(nothing)?;
        let soonest_other = waits.filter_map(|wait| next_look(&wait.state)).min();
        let state = match (state, soonest_other) {
            (state @ State::Held { hold: Hold::ChangedSteps, .. }, _) => {
                self.add(Entry::MayDiffer);
                state
            }
            (State::Held { hold, reason }, until @ Some(_)) => {
                State::Asleep { until, hold: Some(hold), reason }
            }
            (State::Asleep { until, hold: hold @ Some(_), reason }, other) => {
                State::Asleep { until: until.into_iter().chain(other).min(), hold, reason }
            }
            (state, _) => state,
        };
        if matches!(state, State::Held { .. } | State::Asleep { hold: Some(_), .. }) {
            self.unsaved.progress.cause = Some(self.cause(&id));
        }
        let is_queued = matches!(state, State::Parked { status: RunStatus::Queued, .. });
        let is_kept = self.course.is_worth_keeping();
        if is_queued && !is_kept && !self.unsaved.is_urgent() {
            // Nothing here is worth a page, since the walk computes it again.
            self.unsaved.entries.clear();
            return self.save(state, false).await.map(|_| Leaving::Gone);
        }
        self.save(state, false).await.map(|_| Leaving::Rests)
    }

    pub(super) fn end(&mut self, ending: Ending) -> State {
        if !matches!(ending, Ending::Failed(_)) {
            self.keep_for_later();
        }
        let (status, reason) = match ending {
            Ending::Finished => (RunStatus::Succeeded, self.handled_failures()),
            Ending::Stopped { why, is_success: true } => (RunStatus::Succeeded, Some(why)),
            Ending::Stopped { why, .. } => (RunStatus::Filtered, Some(why)),
            Ending::Failed(fault) => {
                tracing::warn!(
                    run = self.lease.run_id,
                    step = fault.place,
                    code = fault.code,
                    "a run failed"
                );
                self.unsaved.progress.cause = Some(self.cause(&fault.place));
                (RunStatus::Failed, Some(fault.message))
            }
        };
        State::Finished { status, reason }
    }

    fn handled_failures(&self) -> Option<String> {
        let records = self.course.journal.steps.iter().map(|step| &step.last);
        let mut handled = records.filter(|last| last.is_handled).filter_map(|last| last.error.as_ref());
        let Failure { message, .. } = handled.next()?;
        Some(match handled.count() {
            0 => format!("A step failed, and the run went on. {message}"),
            more => format!("Steps failed {} times, and the run went on. The first: {message}", more + 1),
        })
    }

    fn cause(&self, id: &str) -> RunCause {
        let last = self.course.journal.step(id).map(|step| &step.last);
        Cause::of(
            Some(id),
            last.and_then(|last| last.error.as_ref()),
            last.and_then(|last| last.noun.as_deref()),
        )
    }
}

/// The run takes the state of the wait that comes first by this. A turn or a verdict wakes it from any.
fn urgency(state: &State) -> (u8, i64) {
    match state {
        State::Held { hold: Hold::ChangedSteps, .. } => (0, 0),
        State::Parked { status: RunStatus::Queued, wake_at, .. } => (1, *wake_at),
        State::Held { .. } | State::Asleep { hold: Some(_), .. } => (2, 0),
        State::Parked { wake_at, .. } | State::Asleep { until: Some(wake_at), .. } => (3, *wake_at),
        State::Asleep { .. } => (4, 0),
        _ => (5, 0),
    }
}

fn next_look(state: &State) -> Option<i64> {
    match state {
        State::Parked { wake_at, .. } if *wake_at <= now_ms() => Some(now_ms() + LOOK_AGAIN_MS),
        State::Parked { wake_at, .. } => Some(*wake_at),
        State::Asleep { until, .. } => *until,
        _ => None,
    }
}
