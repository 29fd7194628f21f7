//! A zap as the interpreter walks it. Its steps lie in one list, in the document's order, and name each other by index.

use std::{ops::Range, sync::Arc};

use leadwire_expr::Condition;
use serde_json::{Map, Value};

use crate::{
    Compute, Trigger,
    core_steps::{Loop, Paths},
    input::Input,
};

/// A zap without problems, ready to be walked.
#[derive(Debug)]
pub struct Zap {
    pub(crate) trigger: Trigger,
    pub(crate) steps: Vec<CompiledStep>,
    pub(crate) top: Block,
    /// In a test of one step, the outputs of the steps that are left out.
    pub(crate) given: Map<String, Value>,
}

/// The indexes of steps that run one after another.
pub(crate) type Block = Vec<usize>;

pub type StepRef = Arc<StepInfo>;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct StepInfo {
    pub id: String,
    pub name: Option<String>,
    pub uses: String,
    pub connection: Option<String>,
    /// The id of the step that it is in.
    pub parent: Option<String>,
    /// The name of the path that it is in, or `on_error`.
    pub branch: Option<String>,
}

#[derive(Debug)]
pub(crate) struct CompiledStep {
    pub info: StepRef,
    pub input: Input,
    /// It checks only the settings that have templates in them.
    pub schema: Value,
    pub kind: Kind,
    /// It is an effect that is asked again after the steps inside it.
    pub holds_steps: bool,
    pub on_error: Recovery,
    /// The index after the last step that is inside this one.
    pub end: usize,
}

#[derive(Debug)]
pub(crate) enum Kind {
    Filter(Condition),
    /// The engine carries it out.
    Action,
    Compute(Compute),
    Paths(Paths),
    Loop(Loop),
}

/// What follows a failure: these steps, and then the next step or the end.
#[derive(Debug)]
pub(crate) struct Recovery {
    pub steps: Block,
    pub goes_on: bool,
}

impl Zap {
    /// The trigger, with its `with` coerced to its schema and not rendered.
    pub fn trigger(&self) -> &Trigger {
        &self.trigger
    }

    /// Every step, wherever it is nested.
    pub fn steps(&self) -> impl Iterator<Item = StepRef> + '_ {
        self.steps.iter().map(|step| step.info.clone())
    }
}

impl CompiledStep {
    /// The indexes of all steps in its error path, which come last among those inside it.
    pub fn error_path(&self) -> Range<usize> {
        self.on_error.steps.first().copied().unwrap_or(self.end)..self.end
    }
}

impl StepInfo {
    /// What a sentence calls it.
    pub fn label(&self) -> &str {
        self.name.as_ref().unwrap_or(&self.id)
    }
}
