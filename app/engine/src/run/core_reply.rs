//! Calling a core step, and what its replies mean.

use leadwire_sdk::Done;
use leadwire_store::{READY_LANE, RunStatus, State, now_ms};
use serde_json::Value;

use super::{
    Run,
    core::{self, CoreCall, Reply},
    effect::Task,
};
use crate::{
    Result, StepStatus,
    journal::{Attempt, StepRecord},
};

impl Run {
    pub(super) fn start_core(
        &self,
        task: &Task,
        input: Value,
    ) -> impl Future<Output = Result<Reply>> + use<> {
        let (engine, version) = (self.engine.clone(), self.version_at(&task.id).clone());
        let (lease, root_id, step) = (self.lease, self.root_id, task.at.step.clone());
        let (place, key) = (task.id.clone(), self.key(&task.id));
        let state = self.course.journal.step(&place).and_then(|past| past.state.clone());
        async move {
            let (engine, version, step, state) = (&engine, &*version, &*step, state.as_ref());
            let (place, key, input) = (&*place, &*key, &input);
            core::carry_out(CoreCall { engine, version, lease, root_id, step, place, key, input, state })
                .await
        }
    }

    pub(super) fn take_core_reply(&mut self, task: Task, record: StepRecord, reply: Reply) {
        let (output, why, is_success) = match reply {
            Reply::Done { output, note } => {
                return self.succeed(task, StepRecord { note, ..record }, Done { output, written: None });
            }
            Reply::Failed(failure) => {
                let attempt = Some(Attempt { at: now_ms(), ms: 0 });
                return self.take_failure(task, StepRecord { attempt, ..record }, failure, READY_LANE.into());
            }
            Reply::Warned(warning, reply) => {
                self.flag(&task.id, warning);
                return self.take_core_reply(task, record, *reply);
            }
            Reply::Wait { until, hold, reason, state } => {
                let past = self.course.journal.step(&task.id);
                let is_known = past.is_some_and(|past| {
                    past.state.as_ref() == Some(&state) && past.last.note.as_ref() == Some(&reason)
                });
                let status = if hold.is_some() { StepStatus::Held } else { StepStatus::Waiting };
                let record = StepRecord { status, state: Some(state), note: Some(reason.clone()), ..record };
                let asleep = State::Asleep { until, hold, reason };
                return if is_known { self.wait(record, asleep) } else { self.note_and_wait(record, asleep) };
            }
            Reply::Stop { output, why } => (output, why, false),
            Reply::End { output, status, why } => (output, why, status == RunStatus::Succeeded),
        };
        let status = if is_success { StepStatus::Succeeded } else { StepStatus::Filtered };
        self.note(StepRecord { status, output, stops: true, note: Some(why.clone()), ..record });
        self.unsaved.has_result = true;
        self.course.walk.complete(&task.at.place, leadwire_zap::Reply::Stop { why, is_success });
    }
}
