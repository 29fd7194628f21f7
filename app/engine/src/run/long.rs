//! A long step's part in its run.

use leadwire_sdk::{Done, Folder, Stride};
use leadwire_store::{RunStatus, State, now_ms};

use super::{Run, effect::Task};
use crate::{
    StepStatus,
    journal::{Attempt, StepRecord},
    long::{self, Called, Findings},
    millis,
};

impl Run {
    /// Stores the step's start before it is called, so that the run's page shows it at work.
    pub(super) fn begin_long(&mut self, record: StepRecord) -> StepRecord {
        if !record.start.as_ref().is_some_and(|start| start.is_long) {
            return record;
        }
        let rest =
            StepRecord { noun: record.noun.clone(), ..StepRecord::new(&record.id, StepStatus::Waiting) };
        self.note(record);
        self.unsaved.has_result = true;
        rest
    }

    pub(super) fn take_long_answer(
        &mut self,
        task: Task,
        record: StepRecord,
        Called { result, findings, cells }: Called,
        attempt: Attempt,
        lane: String,
    ) {
        self.unsaved.progress.cells.extend(cells);
        let attempt = Some(attempt);
        match result {
            Ok(Stride::Done(output)) => {
                let Findings { note, warning, proposals } = findings;
                if let Some(warning) = warning {
                    self.flag(&task.id, warning);
                }
                let record = StepRecord { attempt, note, proposals, ..record };
                self.succeed(task, record, Done { output, written: None });
            }
            Ok(Stride::Pending { wait, reason }) => {
                let past = self.course.journal.step(&task.id);
                let is_known = past.is_some_and(|past| past.last.note.as_ref() == Some(&reason));
                let record = StepRecord { note: Some(reason.clone()), ..record };
                let (wake_at, status) = (now_ms() + millis(wait), RunStatus::Waiting);
                let state = State::Parked { lane, wake_at, status, reason: Some(reason) };
                if is_known { self.wait(record, state) } else { self.note_and_wait(record, state) }
            }
            Err(failure) => self.take_failure(task, StepRecord { attempt, ..record }, failure, lane),
        }
    }

    /// The run has ended, so its tables now count against its zap's space.
    pub(super) fn leave_tables(&self) {
        let mut long = self.course.journal.steps.iter().filter(|step| step.start.is_long);
        let is_stored = |done: &Done| !Folder::tables_within(&done.output).is_empty();
        if long.any(|step| step.last.done.as_ref().is_none_or(is_stored)) {
            self.engine.unswept.add(self.lease.zap_id);
        }
    }

    /// With the run's end, stores what its steps keep for later runs. A test moves no cursor.
    pub(super) fn keep_for_later(&mut self) {
        if self.version.number > 0 {
            self.unsaved.progress.cells.extend(long::due_cells(self.lease.zap_id, &self.course.journal));
        }
    }
}
