//! Writing the journal.

use std::sync::Arc;

use leadwire_sdk::{Done, Failure, Nature};
use leadwire_store::{Progress, State};
use leadwire_zap::{Computation, Computed, Fault, Reached, Reply, place};
use serde_json::Value;

use super::Run;
use crate::{
    Result, StepStatus,
    history::Cause,
    journal::{Entry, StepRecord, StepStart},
    reconcile::Sending,
    to_json,
    zaps::{mask_input, scrub, scrub_failure},
};

/// What goes into the run's next write.
#[derive(Default)]
pub(super) struct Unsaved {
    /// As JSON.
    pub entries: Vec<String>,
    pub progress: Progress,
    /// Some of the entries cannot be computed again, so they are stored before the next effect.
    pub has_result: bool,
    /// These keep the reconciler from looking until the results and their claims are stored.
    pub sendings: Vec<Arc<Sending>>,
}

impl Unsaved {
    pub fn is_urgent(&self) -> bool {
        self.has_result || !self.sendings.is_empty()
    }
}

impl Run {
    pub(super) fn note_computed(&mut self, Computed { at, input, missing, outcome }: Computed) {
        if let Computation::Passed { output, .. } = &outcome {
            self.check_paths(&at, output);
        }
        let known = self.course.journal.step(&at.place).map(|step| step.last.status);
        let is_news = match outcome {
            Computation::Began => known.is_none(),
            Computation::Passed { .. } | Computation::Stopped { .. } => {
                matches!(known, None | Some(StepStatus::Waiting))
            }
            Computation::Failed { .. } | Computation::FailedInside(_) => known != Some(StepStatus::Failed),
        };
        if !is_news {
            return;
        }
        let record = self.record(&at, Nature::Read, input, missing);
        let failed = |record| StepRecord { status: StepStatus::Failed, is_handled: at.is_handled, ..record };
        let record = match outcome {
            Computation::Began => record,
            Computation::Passed { why, mut output } => {
                self.scrub(&at.place, &mut output);
                StepRecord { status: StepStatus::Succeeded, note: why, output, ..record }
            }
            Computation::Stopped { why } => {
                StepRecord { status: StepStatus::Filtered, note: Some(why), ..record }
            }
            Computation::Failed { pointer, message } => {
                StepRecord { error: Some(Failure::invalid(pointer, message)), ..failed(record) }
            }
            Computation::FailedInside(fault) => StepRecord {
                note: Some(format!("A step inside it failed. {}", fault.message)),
                ..failed(record)
            },
        };
        self.note(record);
    }

    /// A record of a step that waits. It has the step's start, unless the journal has that already.
    pub(super) fn record(
        &self,
        at: &Reached,
        nature: Nature,
        mut input: Value,
        missing: Vec<String>,
    ) -> StepRecord {
        let record = StepRecord::new(&at.place, StepStatus::Waiting);
        if self.course.journal.step(&at.place).is_some() {
            return record;
        }
        let step = &at.step;
        let action = self.engine.registry.actions.get(step.uses.as_str());
        if let Some(action) = action {
            mask_input(&action.schema, &mut input);
        } else if let Some((core, settings)) =
            crate::steps::all().get(step.uses.as_str()).zip(input.as_object_mut())
        {
            settings.retain(|key, _| core.schema["properties"][key]["x-unrecorded"] != true);
        }
        let (name, parent, branch) = (step.name.clone(), step.parent.clone(), step.branch.clone());
        let start = StepStart {
            uses: step.uses.clone(),
            name,
            parent,
            branch,
            items: at.items,
            nature,
            is_long: action.is_some_and(|action| action.handler.long().is_some()),
            input,
            missing,
        };
        StepRecord { start: Some(start), ..record }
    }

    pub(super) fn note(&mut self, record: StepRecord) {
        self.add(Entry::Step(Box::new(record)));
    }

    pub(super) fn add(&mut self, mut entry: Entry) {
        self.unsaved.entries.push(to_json(&entry));
        if let Entry::Step(record) = &mut entry
            && let Some(start) = &mut record.start
        {
            // The walk makes it again whenever it is needed.
            start.input = Value::Null;
        }
        self.course.journal.add(entry);
    }

    /// Notes an effect's result. The caller tells the walk.
    pub(super) fn note_done(&mut self, record: StepRecord, mut done: Done) -> Done {
        self.scrub(&record.id, &mut done.output);
        self.note_own_write(&done);
        self.note(StepRecord { status: StepStatus::Succeeded, done: Some(done.clone()), ..record });
        self.unsaved.has_result = true;
        done
    }

    /// Notes that an effect has failed for good, and tells the walk.
    pub(super) fn fail(&mut self, at: &Reached, record: StepRecord, failure: Failure) {
        let failure = self.without_secrets(&at.place, failure);
        self.course.walk.complete(&at.place, failed(&record.id, &failure));
        self.note(StepRecord {
            status: StepStatus::Failed,
            error: Some(failure),
            is_handled: at.is_handled,
            ..record
        });
        self.unsaved.has_result = true;
    }

    /// Puts the run in the inbox, though it goes on.
    pub(super) fn flag(&mut self, place: &str, warning: Failure) {
        let warning = self.without_secrets(place, warning);
        let cause = Cause::of(Some(place), Some(&warning), None);
        self.unsaved.progress.flag = Some(Box::new((warning.message, cause)));
    }

    fn scrub(&self, place: &str, output: &mut Value) {
        scrub(&self.version_at(place).secrets, output);
    }

    pub(super) fn without_secrets(&self, place: &str, failure: Failure) -> Failure {
        scrub_failure(&self.version_at(place).secrets, failure)
    }

    /// The effect key.
    pub(super) fn key(&self, effect: &str) -> String {
        // A path has no limit on its length, and the places that a key is sent to have.
        let is_nested = place::of_step(effect).contains(['/', ':']);
        let name =
            if is_nested { crate::digest(place::of_step(effect)) } else { place::of_step(effect).into() };
        let suffix = &effect[place::of_step(effect).len()..];
        format!("{}-{}-{name}{suffix}", self.engine.installation, self.root_id)
    }

    /// Gives whether the run is still ours to go on with.
    pub(super) async fn save(&mut self, state: State, is_calling: bool) -> Result<bool> {
        let (progress, _sendings) = self.take_unsaved();
        Ok(self.engine.store.save(self.lease, Progress { state, is_calling, ..progress }).await?)
    }

    pub(super) fn take_unsaved(&mut self) -> (Progress, Vec<Arc<Sending>>) {
        let Unsaved { entries, mut progress, sendings, .. } = std::mem::take(&mut self.unsaved);
        self.unsaved.progress.has_turns = progress.has_turns;
        progress.root_id = Some(self.root_id).filter(|root_id| *root_id != self.lease.run_id);
        if !entries.is_empty() {
            let page = format!("[{}]", entries.join(","));
            self.course.bytes += page.len();
            if self.course.is_worth_keeping() {
                self.course.last_page.clone_from(&page);
            }
            progress.page = Some((self.course.next_page, page));
            self.course.next_page += 1;
            self.engine.indexer.note_activity();
        }
        (progress, sendings)
    }
}

pub(super) fn failed(place: &str, failure: &Failure) -> Reply {
    Reply::Failed(Fault {
        place: place.into(),
        code: failure.code.to_string(),
        message: failure.message.clone(),
    })
}
