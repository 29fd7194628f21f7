//! What the walk and its caller tell each other.

use std::sync::Arc;

use serde_json::Value;

use crate::{StepRef, Zap};

#[derive(Debug, Clone, PartialEq)]
pub enum Next {
    Computed(Computed),
    Effect(Effect),
    /// Nothing can go on until an open effect is completed.
    Idle,
    End(Ending),
}

/// A step at one of the times that the walk comes to it.
#[derive(Debug, Clone, PartialEq)]
pub struct Reached {
    pub step: StepRef,
    /// See [`place`](super::place).
    pub place: String,
    /// If it fails, the run goes on.
    pub is_handled: bool,
    /// Other rounds may be under way beside it.
    pub has_siblings: bool,
    /// Stands for the items of the rounds that it is in, and is 0 outside a loop.
    pub items: u64,
}

/// What the walk has worked out itself. A step with steps inside it may come twice, the second time without its input.
#[derive(Debug, Clone, PartialEq)]
pub struct Computed {
    pub at: Reached,
    pub input: Value,
    pub missing: Vec<String>,
    pub outcome: Computation,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Computation {
    /// A loop, whose rounds follow.
    Began,
    Passed {
        why: Option<String>,
        output: Value,
    },
    Stopped {
        why: String,
    },
    /// The pointer is within the step's `with`.
    Failed {
        pointer: String,
        message: String,
    },
    FailedInside(Fault),
}

/// An action or a core step to carry out. Its input fits its schema.
#[derive(Debug, Clone, PartialEq)]
pub struct Effect {
    pub at: Reached,
    pub input: Value,
    pub missing: Vec<String>,
}

#[derive(Debug, Clone)]
pub enum Reply {
    Output(Value),
    Failed(Fault),
    /// As a filter: ends the path, the round or the sub-zap, or else the run.
    Stop {
        why: String,
        is_success: bool,
    },
    /// For a sub-zap: the zap to walk, and its event.
    Enter(Arc<Zap>, Value),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Fault {
    /// Of the step that failed first.
    pub place: String,
    pub code: String,
    pub message: String,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Ending {
    Finished,
    Stopped { why: String, is_success: bool },
    Failed(Fault),
}
