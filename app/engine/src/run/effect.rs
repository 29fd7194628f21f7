//! Starting the effects that are due, unless a verdict on an earlier sending settles them.

use futures_util::FutureExt;
use leadwire_sdk::{Done, EffectContext, Failure, Nature, Route, erased::Opaque};
use leadwire_store::{Hold, IntentRow, IntentState, RunStatus, State, now_ms};
use leadwire_zap::Reached;
use serde_json::Value;

use super::{
    Calls, Leaving, Run,
    answer::{Answered, Given},
    backoff,
};
use crate::{
    Result, StepStatus,
    journal::StepRecord,
    lane::{Job, Ticket},
    reconcile::{Applied, CHECKING, Unclear},
};

/// One effect of a step.
pub(super) struct Task {
    /// The step's place, with a suffix for its second write.
    pub id: String,
    pub at: Reached,
    /// The second write that follows this one, and the step's input.
    pub second: Option<Box<(Route, Value)>>,
    /// The write that this one follows.
    pub first: Option<Done>,
    pub turn: Option<String>,
}

pub(super) struct Due {
    pub task: Task,
    pub record: StepRecord,
    pub work: Work,
}

pub(super) enum Work {
    Action { lane: String, batch_key: String, input: Opaque },
    Core(Value),
}

impl Run {
    /// Gives how the run leaves, if it may not go on.
    pub(super) async fn start_due(&mut self, calls: &mut Calls) -> Result<Option<Leaving>> {
        let Some(due) = self.line_up(!calls.is_empty()).await? else { return Ok(Some(Leaving::Rests)) };
        for due in due {
            let Some(Due { task, record, work }) = self.still_to_send(due)? else { continue };
            let given = match work {
                Work::Core(input) => self.start_core(&task, input).map(Given::Core).boxed(),
                Work::Action { lane, batch_key, input } => {
                    let due_since = self.due_since(&lane);
                    // The rounds share the run's event, so only one counts it.
                    let bytes = if calls.is_empty() { self.event_bytes } else { 0 };
                    let job =
                        Job { bytes, from_backlog: due_since.is_some(), ..self.job(&task, batch_key, input) };
                    let answer = self.engine.lane(&lane).submit(job);
                    answer.map(move |answer| Given::Lane { answer, lane, due_since }).boxed()
                }
            };
            calls.push(given.map(|given| Answered { task, record, given }).boxed());
        }
        if !calls.is_empty() {
            self.fed_by = None;
        }
        Ok(None)
    }

    fn due_since(&self, lane: &str) -> Option<i64> {
        self.fed_by.as_ref().filter(|(fed_by, _)| fed_by == lane).map(|(_, since)| *since)
    }

    pub(super) fn intent_of(&self, task: &Task) -> Option<&IntentRow> {
        self.intents.iter().find(|intent| intent.step == task.id && intent.action == task.at.step.uses)
    }

    fn still_to_send(&mut self, due: Due) -> Result<Option<Due>> {
        let past = self.course.journal.step(&due.task.id);
        if let Some(intent) = self.intent_of(&due.task) {
            if intent.state != IntentState::NotApplied {
                return self.follow_verdict(due.task, due.record, intent.clone()).map(|()| None);
            }
            if let Some(failure) = past.and_then(backoff::give_up_resending) {
                self.give_up_turn(due.task.turn);
                self.fail(&due.task.at, due.record, failure);
                return Ok(None);
            }
        }
        // Another round may be why the run was woken.
        if let (Work::Action { lane, .. }, Some(last)) = (&due.work, past.map(|past| &past.last))
            && let Some(wake_at) = last.retry_at.filter(|at| *at > now_ms())
            && due.task.at.has_siblings
            && self.due_since(lane).is_none()
        {
            let reason = last.error.as_ref().map(|failure| failure.message.clone());
            let state = State::Parked { lane: lane.clone(), wake_at, status: RunStatus::Waiting, reason };
            self.wait(due.record, state);
            return Ok(None);
        }
        Ok(Some(due))
    }

    fn job(&self, task: &Task, batch_key: String, input: Opaque) -> Job {
        let (journal, step) = (&self.course.journal, &task.at.step);
        let inherited = journal.inherited(&task.id, &step.uses);
        let choice = journal.choices.get(&task.id);
        let used = inherited.and_then(|effect| Some(&effect.done.written.as_ref()?.record));
        let effect = EffectContext {
            key: self.key(&task.id),
            files: self.engine.folder(self.version.zap_id, self.root_id),
            earlier: inherited.and_then(|effect| effect.created.clone()),
            found: Value::Null,
            chosen: choice.or(used).cloned(),
            follows: task.first.clone(),
        };
        let tries = journal.step(&task.id).map_or(0, |past| past.attempts.len());
        let batch_key = match self.intent_of(task) {
            Some(_) if tries > 0 => {
                let row = self.lease.run_id.wrapping_add((task.at.items >> 32) as i64);
                format!("{batch_key}/{}", backoff::company(row, tries))
            }
            _ => batch_key,
        };
        let ticket = Ticket {
            lease: self.lease,
            root_id: self.root_id,
            nature: journal.step(&task.id).map_or(Nature::Read, |past| past.start.nature),
            // It names the action too, so that a step that a re-run has replaced inherits no intent.
            intent_key: format!("{}/{}", effect.key, step.uses),
            is_retry: tries > 0,
            has_siblings: task.at.has_siblings,
            place: task.id.clone(),
            step: step.clone(),
            version: self.version_at(&task.id).clone(),
        };
        let action = self.engine.registry.actions[step.uses.as_str()].clone();
        Job { ticket, action, input, effect, batch_key, bytes: 0, from_backlog: false }
    }

    /// The effect was sent before and never answered.
    fn follow_verdict(&mut self, task: Task, record: StepRecord, intent: IntentRow) -> Result<()> {
        let finding = intent.finding.as_deref().unwrap_or_default();
        match intent.state {
            IntentState::Applied => {
                let Applied { written, note } = serde_json::from_str(finding)?;
                let action = &self.engine.registry.actions[intent.action.as_str()].handler;
                let nothing = Done { output: Value::Null, written: None };
                let done = written.map_or(nothing, |written| action.adopted(written));
                self.unsaved.progress.close_intents.push(intent.key);
                self.succeed(task, StepRecord { note: Some(note), ..record }, done);
            }
            IntentState::Unclear => {
                let Unclear { reason, .. } = serde_json::from_str(finding)?;
                tracing::warn!(
                    run = self.lease.run_id,
                    step = record.id,
                    "a run is held for a person to resolve"
                );
                let record = StepRecord { status: StepStatus::Held, note: Some(reason.clone()), ..record };
                self.note_and_wait(record, State::Held { hold: Hold::UnknownOutcome, reason });
            }
            _ => {
                self.engine.scope(&intent.scope).nudge();
                let failure = Failure::unknown(
                    "INTERRUPTED",
                    "Leadwire stopped before it had the answer to this step.",
                );
                self.await_verdict(record, failure);
            }
        }
        Ok(())
    }

    pub(super) fn await_verdict(&mut self, record: StepRecord, failure: Failure) {
        let state = State::Blocked { reason: format!("{} {CHECKING}", failure.message) };
        if record.attempt.is_some() || record.start.is_some() {
            self.note_and_wait(StepRecord { error: Some(failure), ..record }, state);
        } else {
            self.wait(record, state);
        }
    }

    pub(super) fn succeed(&mut self, mut task: Task, record: StepRecord, done: Done) {
        self.give_up_turn(task.turn.take());
        let done = self.note_done(record, done);
        self.go_on(task, done);
    }
}
