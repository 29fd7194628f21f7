//! What a run does with an effect's answer: the engine's response to each class of failure.

use leadwire_sdk::{Failure, FailureClass};
use leadwire_store::{Hold, READY_LANE, RunStatus, State, now_ms};

use super::{Run, backoff, core::Reply, effect::Task};
use crate::{
    Result, StepStatus,
    journal::StepRecord,
    lane::{Answer, Closure},
    millis,
};

pub(super) struct Answered {
    pub task: Task,
    pub record: StepRecord,
    pub given: Given,
}

pub(super) enum Given {
    /// `due_since` is for how long the run had been ready in this lane's backlog.
    Lane {
        answer: Answer,
        lane: String,
        due_since: Option<i64>,
    },
    Core(Result<Reply>),
}

impl Run {
    pub(super) fn take_answer(&mut self, Answered { task, record, given }: Answered) -> Result<()> {
        match given {
            Given::Lane { answer, lane, due_since } => {
                self.take_lane_answer(task, record, answer, lane, due_since)
            }
            Given::Core(reply) => self.take_core_reply(task, record, reply?),
        }
        Ok(())
    }

    fn take_lane_answer(
        &mut self,
        task: Task,
        record: StepRecord,
        answer: Answer,
        lane: String,
        due_since: Option<i64>,
    ) {
        let wake_at = due_since.unwrap_or_else(now_ms);
        let (result, attempt, once) = match answer {
            Answer::Called { result, attempt, once } => (result, attempt, once),
            Answer::Long { called, attempt } => {
                return self.take_long_answer(task, record, *called, attempt, lane);
            }
            Answer::NoRoom => {
                return self
                    .wait(record, State::Parked { lane, wake_at, status: RunStatus::Queued, reason: None });
            }
            Answer::Closed(Closure { status, reason, is_lasting }) => {
                if is_lasting && due_since.is_some_and(backoff::is_over) {
                    return self.give_up(
                        task,
                        record,
                        backoff::give_up(Failure::retry("UNREACHABLE", reason)),
                    );
                }
                let state = State::Parked { lane, wake_at, status, reason: Some(reason) };
                return if record.start.is_some() {
                    self.note_and_wait(record, state)
                } else {
                    self.wait(record, state)
                };
            }
        };
        let record = StepRecord { attempt: Some(attempt), ..record };
        let (intent_key, sending) = once.unzip();
        let is_unknown = result.as_ref().is_err_and(|failure| failure.class == FailureClass::Unknown);
        // A second sending leaves the first to be looked for once more.
        if let Some(sending) = sending.as_ref().filter(|_| is_unknown || !self.intents.is_empty()) {
            sending.scope.nudge();
        }
        self.unsaved.sendings.extend(sending);
        match (result, intent_key) {
            (Err(failure), Some(_)) if is_unknown => {
                self.await_verdict(record, self.without_secrets(&task.id, failure));
            }
            (Ok(done), key) => {
                self.unsaved.progress.close_intents.extend(key);
                self.unsaved
                    .progress
                    .claims
                    .extend(done.written.as_ref().and_then(|written| written.claim.clone()));
                self.succeed(task, record, done);
            }
            (Err(failure), key) => {
                self.unsaved.progress.close_intents.extend(key);
                self.take_failure(task, record, failure, lane);
            }
        }
    }

    pub(super) fn take_failure(&mut self, task: Task, record: StepRecord, failure: Failure, lane: String) {
        let failure = self.without_secrets(&task.id, failure);
        let past = self.course.journal.step(&record.id).into_iter();
        let spent: Vec<i64> = past.flat_map(|past| past.spent_attempts()).map(|spent| spent.at).collect();
        let delay = match failure.class {
            FailureClass::Permanent if failure.asks_for_choice() => {
                let state = State::Held { hold: Hold::SeveralMatches, reason: failure.message.clone() };
                let record = StepRecord { status: StepStatus::Held, error: Some(failure), ..record };
                return self.note_and_wait(record, state);
            }
            FailureClass::Permanent => return self.give_up(task, record, failure),
            // The lane has closed, and keeps the run until it opens. A core step has no such lane.
            FailureClass::Throttled | FailureClass::Auth if lane != READY_LANE => 0,
            FailureClass::Throttled | FailureClass::Auth => millis(backoff::delay(5, failure.retry_after)),
            _ if spent.first().copied().is_some_and(backoff::is_over) => {
                return self.give_up(task, record, backoff::give_up(failure));
            }
            _ => millis(backoff::delay(spent.len(), failure.retry_after)),
        };
        let (Closure { status, reason, .. }, wake_at) = (Closure::of(&failure), now_ms() + delay);
        let record = StepRecord { error: Some(failure), retry_at: Some(wake_at), ..record };
        self.note_and_wait(record, State::Parked { lane, wake_at, status, reason: Some(reason) });
    }

    fn give_up(&mut self, task: Task, record: StepRecord, failure: Failure) {
        self.give_up_turn(task.turn);
        self.fail(&task.at, record, failure);
    }
}
