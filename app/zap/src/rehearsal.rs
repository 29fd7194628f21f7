//! A draft's steps, filled in one by one for previews and tests.
//!
//! Unlike a walk, it takes a draft with problems, and goes on where the event or an earlier step's output is
//! not known. A field that reads something unknown is *pending*, and nothing is held against it.

use std::collections::BTreeSet;

use leadwire_expr::{Explanation, Reference, Scope, Verdict};
use serde_json::Value;

use crate::{
    Catalog, Document, Problem, StepRef,
    compile::compile_each,
    compiled::{CompiledStep, Kind},
    fill::Filled,
};

pub struct Rehearsal {
    steps: Vec<(CompiledStep, Vec<Problem>)>,
    scope: Scope,
    has_event: bool,
    /// The ids of the steps whose real output is in the scope.
    known: BTreeSet<String>,
}

/// One step, filled in. Pointers are within its `with`.
#[derive(Debug, Clone, PartialEq)]
pub struct Rehearsed {
    pub step: StepRef,
    pub input: Value,
    pub missing: Vec<String>,
    /// What is wrong with the step whatever the event. These pointers are within the document.
    pub problems: Vec<Problem>,
    /// What else would fail a run with this event.
    pub errors: Vec<Problem>,
    pub pending: Vec<Pending>,
    pub filter: Option<Explanation>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Pending {
    pub pointer: String,
    /// The step whose output it waits for, or none for the event.
    pub on: Option<StepRef>,
}

impl Rehearsal {
    /// Fails only for a draft with too many steps.
    pub fn new(
        document: &Document,
        catalog: &dyn Catalog,
        event: Option<Value>,
    ) -> Result<Self, Vec<Problem>> {
        let (mut scope, has_event) = (Scope::new(), event.is_some());
        scope.put("trigger", event.unwrap_or_default());
        Ok(Self { steps: compile_each(document, catalog)?, scope, has_event, known: BTreeSet::new() })
    }

    pub fn steps(&self) -> Vec<StepRef> {
        self.steps.iter().map(|(step, _)| step.info.clone()).collect()
    }

    /// Gives a step its real output.
    pub fn know(&mut self, id: &str, output: &Value) {
        self.scope.set_member("steps", id, output);
        self.known.insert(id.into());
    }

    /// Gives a step something to show in place of its output. What reads it stays pending.
    pub fn pretend(&mut self, id: &str, placeholder: &Value) {
        self.scope.set_member("steps", id, placeholder);
        self.known.remove(id);
    }

    /// # Panics
    /// If there is no step at `index`.
    pub fn fill(&self, index: usize) -> Rehearsed {
        let (step, problems) = &self.steps[index];
        let Filled { input, mut missing, mut errors } = step.fill(&self.scope);
        let pending = self.pending(index);
        missing.retain(|path| !pending.iter().any(|pending| pending.covers(path)));

        let with = format!("/steps/{index}/with");
        let faulty: Vec<&str> =
            problems.iter().filter_map(|problem| problem.pointer.strip_prefix(&with)).collect();
        let is_faulty = |at: &str| faulty.iter().any(|fault| is_within(at, fault) || is_within(fault, at));
        let waiting = |at: &str| pending.iter().find(|pending| pending.touches(at));
        errors.retain(|error| !is_faulty(&error.pointer) && waiting(&error.pointer).is_none());

        let doubt = |rule: &str| match waiting(rule) {
            _ if is_faulty(rule) || errors.iter().any(|error| is_within(&error.pointer, rule)) => {
                Some("A rule has a mistake".to_owned())
            }
            pending => pending.map(|pending| format!("A rule reads {}", pending.awaited())),
        };
        let filter = match &step.kind {
            Kind::Filter(condition) => Some(condition.explain(&input, &doubt)),
            _ => None,
        };
        if let Some(Verdict::Unclear { pointer, why }) = filter.as_ref().map(|filter| &filter.verdict)
            && doubt(pointer).is_none()
        {
            errors.push(Problem::new(pointer, why));
        }
        Rehearsed {
            step: step.info.clone(),
            input,
            missing,
            problems: problems.clone(),
            errors,
            pending,
            filter,
        }
    }

    fn pending(&self, index: usize) -> Vec<Pending> {
        let actions = self.steps[..index].iter().filter(|(step, _)| !matches!(step.kind, Kind::Filter(_)));
        let unknown: Vec<&StepRef> =
            actions.map(|(step, _)| &step.info).filter(|step| !self.known.contains(&step.id)).collect();
        let mut all = Vec::new();
        for (pointer, template) in self.steps[index].0.input.templates() {
            let pending = |on: Option<&StepRef>| Pending { pointer: pointer.into(), on: on.cloned() };
            for Reference { root, key } in template.references() {
                if root == "steps" {
                    let read = unknown.iter().filter(|step| key.as_ref().is_none_or(|id| *id == step.id));
                    all.extend(read.map(|step| pending(Some(step))));
                } else if !self.has_event {
                    all.push(pending(None));
                }
            }
        }
        all.dedup();
        all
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
                format!("the result of “{}”, which is not known yet", step.name.as_ref().unwrap_or(&step.id))
            }
            None => "the event, and there is no sample yet".into(),
        }
    }

    /// Whether a missing path leads into what it waits for.
    fn covers(&self, path: &str) -> bool {
        let root = self.on.as_ref().map_or("trigger".into(), |step| format!("steps.{}", step.id));
        path.strip_prefix(&root).is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
    }
}

fn is_within(pointer: &str, outer: &str) -> bool {
    pointer.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}
