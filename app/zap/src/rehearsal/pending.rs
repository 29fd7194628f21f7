//! Fields that read something which a rehearsal does not know.

use leadwire_expr::Reference;

use super::Rehearsal;
use crate::{StepRef, compiled::Kind, input::Input};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Pending {
    pub pointer: String,
    /// The step whose output it waits for, or none for the event.
    pub on: Option<StepRef>,
}

impl Rehearsal {
    /// `input` is filled in before the step at `reader` begins.
    pub(super) fn pending(&self, reader: usize, input: &Input) -> Vec<Pending> {
        let unknown = (0..reader).filter(|index| self.is_unknown(*index, reader));
        let unknown: Vec<&StepRef> = unknown.map(|index| &self.steps[index].info).collect();
        let mut all = Vec::new();
        for (pointer, template) in input.templates() {
            let pending = |on: Option<&StepRef>| Pending { pointer: pointer.into(), on: on.cloned() };
            for Reference { root, key } in template.references() {
                if root == "steps" {
                    let read = unknown.iter().filter(|step| key.as_ref().is_none_or(|id| *id == step.id));
                    all.extend(read.map(|step| pending(Some(step))));
                } else if root == "trigger" && !self.has_event {
                    all.push(pending(None));
                }
            }
        }
        all.dedup();
        all
    }

    /// The first unknown thing that the step at `index`, or one inside it, reads from outside itself.
    pub fn awaited_from_outside(&self, index: usize) -> Option<Pending> {
        let mut fields = (index..self.steps[index].end).map(|inner| self.fill(inner)).flat_map(|step| {
            step.pending.into_iter().chain(step.paths.into_iter().flat_map(|path| path.pending))
        });
        let is_outside = |on: &StepRef| self.steps[..index].iter().any(|step| step.info == *on);
        fields.find(|field| field.on.as_ref().is_none_or(is_outside))
    }

    fn is_unknown(&self, index: usize, reader: usize) -> bool {
        let step = &self.steps[index];
        match &step.kind {
            _ if step.error_path().contains(&reader) => false,
            Kind::Filter(_) => false,
            // Only one round is rehearsed.
            Kind::Loop(repeat) if repeat.collect.is_some() && reader >= step.end => {
                !self.has_results.contains(&step.info.id)
            }
            _ => !self.known.contains(&step.info.id),
        }
    }
}

impl Pending {
    /// Whether a complaint about the value at `pointer` may be this field's doing.
    pub fn touches(&self, pointer: &str) -> bool {
        is_within(pointer, &self.pointer) || is_within(&self.pointer, pointer)
    }

    /// What it waits for, to end a sentence.
    pub fn awaited(&self) -> String {
        match &self.on {
            Some(step) => {
                format!("the result of “{}”, which is not known yet", step.label())
            }
            None => "the event, and there is no sample yet".into(),
        }
    }

    /// Whether a missing path leads into what it waits for.
    pub(super) fn covers(&self, path: &str) -> bool {
        let root = self.on.as_ref().map_or("trigger".into(), |step| format!("steps.{}", step.id));
        path.strip_prefix(&root).is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
    }
}

pub(super) fn is_within(pointer: &str, outer: &str) -> bool {
    pointer.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}
