//! The interpreter: a pure function of a zap, an event and the outputs of finished effects.
//!
//! To resume or replay a run, walk it again and complete each effect with its output from the journal.

use std::sync::Arc;

use leadwire_expr::{Condition, Scope, Verdict};
use serde_json::Value;

use crate::{Problem, StepRef, Zap, compiled::Kind, fill::Filled};

#[derive(Debug, Clone, PartialEq)]
pub enum Next {
    Computed(Computed),
    Effect(Effect),
    End,
}

/// A core step, or any step whose input could not be made.
#[derive(Debug, Clone, PartialEq)]
pub struct Computed {
    pub step: StepRef,
    pub input: Value,
    pub missing: Vec<String>,
    pub outcome: Computation,
}

/// After `Stopped` or `Failed`, the walk is at its end.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Computation {
    Passed {
        why: String,
    },
    Stopped {
        why: String,
    },
    /// The pointer is within the step's `with`.
    Failed {
        pointer: String,
        message: String,
    },
}

/// An action to carry out. Its input fits the action's schema.
#[derive(Debug, Clone, PartialEq)]
pub struct Effect {
    pub step: StepRef,
    pub input: Value,
    pub missing: Vec<String>,
}

#[derive(Debug, Clone)]
pub struct Walk {
    zap: Arc<Zap>,
    scope: Scope,
    position: usize,
    awaits_output: bool,
}

impl Walk {
    pub fn new(zap: Arc<Zap>, trigger: &Value) -> Self {
        let mut scope = Scope::new();
        scope.set("trigger", trigger);
        zap.given.iter().for_each(|(id, output)| scope.set_member("steps", id, output));
        Self { zap, scope, position: 0, awaits_output: false }
    }

    /// Takes the next step. An effect is returned again until it is completed.
    pub fn advance(&mut self) -> Next {
        let Some(current) = self.zap.steps.get(self.position) else { return Next::End };
        let (step, Filled { input, missing, errors }) = (current.info.clone(), current.fill(&self.scope));
        let outcome = match (errors.into_iter().next(), &current.kind) {
            (Some(Problem { pointer, message, .. }), _) => Computation::Failed { pointer, message },
            (None, Kind::Filter(condition)) => filter(condition, &input),
            (None, _) => {
                self.awaits_output = true;
                return Next::Effect(Effect { step, input, missing });
            }
        };
        let goes_on = matches!(outcome, Computation::Passed { .. });
        self.position = if goes_on { self.position + 1 } else { self.zap.steps.len() };
        Next::Computed(Computed { step, input, missing, outcome })
    }

    /// Finishes the effect that [`Walk::advance`] returned, and makes its output readable as `steps.<id>`.
    ///
    /// # Panics
    /// If there is no such effect, since going on would skip a step.
    pub fn complete(&mut self, output: &Value) {
        assert!(std::mem::take(&mut self.awaits_output), "no effect is waiting for an output");
        self.scope.set_member("steps", &self.zap.steps[self.position].info.id, output);
        self.position += 1;
    }
}

/// An unclear answer fails the run: filtering it would be a guess, and one that nobody is told about.
fn filter(condition: &Condition, input: &Value) -> Computation {
    match condition.evaluate(input) {
        Verdict::Yes(why) => Computation::Passed { why },
        Verdict::No(why) => Computation::Stopped { why },
        Verdict::Unclear { pointer, why } => Computation::Failed { pointer, message: why },
    }
}
