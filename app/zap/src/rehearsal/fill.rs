//! Filling in one step of a rehearsal.

use leadwire_expr::{Condition, Explanation, Verdict};
use serde_json::{Value, json};

use super::{Pending, Rehearsal, RehearsedPath, pending::is_within};
use crate::{Problem, StepRef, compiled::Kind, core_steps::Loop, fill::Filled};

/// One step, filled in. Pointers are within its `with`.
#[derive(Debug, Clone, PartialEq)]
pub struct Rehearsed {
    pub step: StepRef,
    /// Where the step is in the document.
    pub pointer: String,
    pub input: Value,
    pub missing: Vec<String>,
    /// What is wrong with the step whatever the event. These pointers are within the document.
    pub problems: Vec<Problem>,
    /// What else would fail a run with this event.
    pub errors: Vec<Problem>,
    pub pending: Vec<Pending>,
    pub filter: Option<Explanation>,
    pub paths: Vec<RehearsedPath>,
    /// Of a step that is computed. A loop's is what its one round reads, and its `count`.
    pub output: Option<Value>,
}

impl Rehearsed {
    /// Nothing that it reads is unknown, and nothing in it is wrong.
    pub fn is_certain(&self) -> bool {
        self.pending.is_empty()
            && self.errors.is_empty()
            && self.paths.iter().all(|path| path.taken.is_some())
    }
}

impl Rehearsal {
    /// # Panics
    /// If there is no step at `index`.
    pub fn fill(&self, index: usize) -> Rehearsed {
        let (step, (pointer, problems), scope) =
            (&self.steps[index], &self.written[index], self.scope_of(index));
        let (mut filled, pending) = (step.fill(&scope), self.pending(index, &step.input));
        let mut output = None;
        match &step.kind {
            Kind::Compute(compute) if filled.errors.is_empty() => match compute(&filled.input) {
                Ok(computed) => output = Some(computed),
                Err(error) => filled.errors.push(error),
            },
            Kind::Loop(_) => {
                let number = self.rounds.get(&step.info.id).copied();
                output = filled.input["over"].as_array().map(|items| one_round(items, number));
            }
            _ => {}
        }
        let condition = if let Kind::Filter(condition) = &step.kind { Some(condition) } else { None };
        let filter = self.judge(index, "/with", &mut filled, &pending, condition);
        let mut paths = Vec::new();
        if let Kind::Paths(all) = &step.kind {
            paths = self.paths(index, all, &scope, &mut filled);
            let taken: Vec<usize> =
                (0..paths.len()).filter(|number| paths[*number].taken == Some(true)).collect();
            output = Some(all.output(&taken));
        }
        let Filled { input, missing, errors } = filled;
        let (step, pointer, problems) = (step.info.clone(), pointer.clone(), problems.clone());
        Rehearsed { step, pointer, input, missing, problems, errors, pending, filter, paths, output }
    }

    /// Drops the complaints about what is pending or known to be wrong, and explains the condition if there is one.
    /// `part` is where `filled` is within the step.
    pub(super) fn judge(
        &self,
        index: usize,
        part: &str,
        Filled { input, missing, errors }: &mut Filled,
        pending: &[Pending],
        condition: Option<&Condition>,
    ) -> Option<Explanation> {
        missing.retain(|path| !pending.iter().any(|pending| pending.covers(path)));
        let (pointer, problems) = &self.written[index];
        let base = format!("{pointer}{part}");
        let faulty: Vec<&str> =
            problems.iter().filter_map(|problem| problem.pointer.strip_prefix(&base)).collect();
        let is_faulty = |at: &str| faulty.iter().any(|fault| is_within(at, fault) || is_within(fault, at));
        let waiting = |at: &str| pending.iter().find(|pending| pending.touches(at));
        errors.retain(|error| !is_faulty(&error.pointer) && waiting(&error.pointer).is_none());

        let doubt = |rule: &str| match waiting(rule) {
            _ if is_faulty(rule) || errors.iter().any(|error| is_within(&error.pointer, rule)) => {
                Some("A rule has a mistake".to_owned())
            }
            pending => pending.map(|pending| format!("A rule reads {}", pending.awaited())),
        };
        let explanation = condition?.explain(input, &doubt);
        if let Verdict::Unclear { pointer, why } = &explanation.verdict
            && doubt(pointer).is_none()
        {
            errors.push(Problem::new(pointer, why));
        }
        Some(explanation)
    }
}

fn one_round(items: &[Value], number: Option<usize>) -> Value {
    let number = number.filter(|number| (1..=items.len()).contains(number)).unwrap_or(1);
    let mut round = if items.is_empty() { json!({}) } else { Loop::round(items, number - 1) };
    round["count"] = items.len().into();
    round
}
