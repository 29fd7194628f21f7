//! A journal's steps as history shows them.

use std::collections::HashMap;

use leadwire_zap::place;

use super::step_error;
use crate::{
    AttemptView, Engine, RecordLink, RunStatus, StepStatus, StepView, journal::StepHistory, timestamp,
};

impl Engine {
    /// A step's second effect shows as part of the step.
    pub(super) fn step_views(
        &self,
        steps: impl Iterator<Item = StepHistory>,
        run: RunStatus,
    ) -> Vec<StepView> {
        let (mut views, mut positions) = (Vec::<StepView>::new(), HashMap::new());
        for step in steps {
            let action = self.registry.actions.get(step.start.uses.as_str());
            let remark =
                action.zip(step.last.done.as_ref()).and_then(|(action, done)| action.handler.remark(done));
            let mut view = step_view(step, run);
            view.note =
                view.note.into_iter().chain(remark).reduce(|first, second| format!("{first} {second}"));
            let Some(&position) = positions.get(place::of_step(&view.place)) else {
                positions.insert(view.place.clone(), views.len());
                views.push(view);
                continue;
            };
            let first: &mut StepView = &mut views[position];
            if view.place.ends_with(place::ANSWER) {
                first.note = view.note;
                if !view.output.is_null() {
                    first.output = view.output;
                }
            }
            (first.status, first.handled, first.error, first.also) =
                (view.status, view.handled, view.error, view.record);
            first.attempts.extend(view.attempts.into_iter().filter(|attempt| attempt.error.is_some()));
        }
        views
    }
}

fn step_view(StepHistory { start, last, attempts, .. }: StepHistory, run: RunStatus) -> StepView {
    let (output, written) = last.done.map_or((last.output, None), |done| (done.output, done.written));
    let attempts = attempts.into_iter().map(|(attempt, error)| AttemptView {
        started_at: timestamp(attempt.at),
        duration_ms: attempt.ms,
        error: error.map(step_error),
    });
    let rounds: Vec<usize> = place::rounds(&last.id).map(|(_, number)| number).collect();
    let round_count = start.input["over"].as_array().filter(|_| start.uses == "loop").map(Vec::len);
    StepView {
        id: place::id(place::of_step(&last.id)).into(),
        parent: start.parent.or_else(|| place::caller(&last.id).map(|caller| place::id(caller).into())),
        branch: start.branch,
        name: start.name,
        uses: start.uses,
        status: match (last.status, run) {
            (StepStatus::Waiting | StepStatus::Held, RunStatus::Cancelled) => StepStatus::Cancelled,
            (StepStatus::Waiting, RunStatus::Running) if start.is_long => StepStatus::Running,
            // In a loop, it may be another round that is held.
            (StepStatus::Waiting, RunStatus::Held) if !rounds.is_empty() => StepStatus::Waiting,
            (StepStatus::Waiting | StepStatus::Held, RunStatus::Held) => StepStatus::Held,
            (StepStatus::Held, _) => StepStatus::Waiting,
            (status, _) => status,
        },
        place: last.id,
        rounds,
        round_count,
        handled: last.is_handled,
        input: start.input,
        output,
        error: last.error.map(step_error),
        note: last.note,
        missing: start.missing,
        record: written.map(|written| RecordLink {
            id: written.record,
            label: written.label,
            url: written.url,
        }),
        also: None,
        attempts: attempts.collect(),
        progress: None,
    }
}
