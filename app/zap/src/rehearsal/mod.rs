//! A draft's steps, filled in one by one for previews and tests.
//!
//! Unlike a walk, it takes a draft with problems, and goes on where the event or an earlier step's output is
//! not known. A field that reads something unknown is *pending*, and nothing is held against it.
//! A loop has one round only.

mod fill;
mod paths;
mod pending;

use std::{
    borrow::Cow,
    collections::{BTreeSet, HashMap},
};

use leadwire_expr::Scope;
use serde_json::{Map, Value, json};

pub use self::{fill::Rehearsed, paths::RehearsedPath, pending::Pending};
use crate::{
    Catalog, Document, Problem, StepInfo, StepRef,
    compile::compile_each,
    compiled::{CompiledStep, Kind},
};

pub struct Rehearsal {
    steps: Vec<CompiledStep>,
    /// For each step, its pointer and its problems.
    written: Vec<(String, Vec<Problem>)>,
    scope: Scope,
    has_event: bool,
    /// The ids of the steps whose real output is in the scope.
    known: BTreeSet<String>,
    /// The ids of the loops whose results are those of all their rounds.
    has_results: BTreeSet<String>,
    /// By a loop's id, the number of the round to take instead of the first.
    pub rounds: HashMap<String, usize>,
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
        let (steps, problems): (_, Vec<_>) = compile_each(document, catalog)?.into_iter().unzip();
        let written = document.all_steps().into_iter().map(|placed| placed.pointer).zip(problems).collect();
        Ok(Self {
            steps,
            written,
            scope,
            has_event,
            known: BTreeSet::new(),
            has_results: BTreeSet::new(),
            rounds: HashMap::new(),
        })
    }

    pub fn start_at(&mut self, time: jiff::Timestamp) {
        self.scope.set_run(time);
    }

    /// In the document's order.
    pub fn steps(&self) -> Vec<StepRef> {
        self.steps.iter().map(|step| step.info.clone()).collect()
    }

    /// Gives every step an output: the one that can be computed, else the `real` one, else a placeholder.
    pub fn prime<'a>(
        &mut self,
        real: impl Fn(&StepInfo) -> Option<&'a Value>,
        placeholder: impl Fn(&StepInfo) -> Value,
    ) {
        for (index, step) in self.steps().into_iter().enumerate() {
            match real(&step).filter(|_| !self.computes(index)) {
                Some(output) => self.know(&step.id, output),
                None => self.pretend(&step.id, &placeholder(&step)),
            }
            if self.computes(index) {
                self.keep(&self.fill(index));
            }
            for owner in (0..=index).rev() {
                if self.steps[owner].error_path().start == index + 1 {
                    let results = real(&self.steps[owner].info).and_then(|output| output.get("results"));
                    // A test reports what cannot be collected.
                    self.end_loop(owner, results).ok();
                }
            }
        }
    }

    /// Whether the rehearsal works out this step's output itself.
    pub fn computes(&self, index: usize) -> bool {
        matches!(self.steps[index].kind, Kind::Compute(_) | Kind::Paths(_) | Kind::Loop(_))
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

    /// Takes a step as one that a run would not reach.
    pub fn skip(&mut self, id: &str) {
        self.know(id, &Value::Null);
        self.has_results.insert(id.into());
    }

    /// Keeps the output that filling in a step has worked out.
    pub fn keep(&mut self, rehearsed: &Rehearsed) {
        match &rehearsed.output {
            Some(output) if rehearsed.is_certain() => self.know(&rehearsed.step.id, output),
            Some(output) => self.pretend(&rehearsed.step.id, output),
            None => {}
        }
    }

    /// Ends the loop at `index` once its steps have their outputs. Without `real` results, it collects one round.
    pub fn end_loop(&mut self, index: usize, real: Option<&Value>) -> Result<(), Problem> {
        let CompiledStep { info, kind: Kind::Loop(repeat), .. } = &self.steps[index] else { return Ok(()) };
        let Some(mut output) = self.output(&info.id).filter(|output| output.is_object()).cloned() else {
            return Ok(());
        };
        let (none, reader) = (json!([]), self.steps[index].error_path().start);
        let real = real.or((output["count"] == 0 && self.known.contains(&info.id)).then_some(&none));
        let collected = if real.is_some() { Ok(None) } else { repeat.collect(&self.scope) };
        let is_pending = repeat.collect.as_ref().is_some_and(|collect| {
            !self.known.contains(&info.id)
                || self.pending(reader, collect).iter().any(|field| field.on.as_ref() != Some(info))
        });
        output["results"] = real.cloned().unwrap_or_else(|| collected.iter().flatten().cloned().collect());
        self.scope.set_member("steps", &info.id, &output);
        if real.is_some() {
            self.has_results.insert(info.id.clone());
        }
        if is_pending { Ok(()) } else { collected.map(drop) }
    }

    pub fn output(&self, id: &str) -> Option<&Value> {
        self.scope.get("steps")?.get(id)
    }

    /// The outputs that the step at `index` reads, by id, as far as they are no placeholders.
    pub fn given_to(&self, index: usize) -> Map<String, Value> {
        let scope = self.scope_of(index);
        let earlier = self.steps[..index].iter();
        let real =
            earlier.filter(|step| self.known.contains(&step.info.id) || step.error_path().contains(&index));
        real.filter_map(|step| Some((step.info.id.clone(), scope.get("steps")?.get(&step.info.id)?.clone())))
            .collect()
    }

    /// An error path runs only after a failure, so its steps read an example where there has been none.
    fn scope_of(&self, index: usize) -> Cow<'_, Scope> {
        let mut scope = Cow::Borrowed(&self.scope);
        for owner in self.steps[..index].iter().filter(|step| step.error_path().contains(&index)) {
            if self.output(&owner.info.id).is_none_or(|output| output["failed"] != true) {
                let message = format!("An example of why “{}” failed.", owner.info.label());
                let example = json!({ "failed": true, "error": { "code": "EXAMPLE", "message": message } });
                scope.to_mut().set_member("steps", &owner.info.id, &example);
            }
        }
        scope
    }
}
