//! Going through a list of steps, and what follows a failure.

use leadwire_expr::Scope;
use serde_json::{Value, json};

use super::{Computation, Computed, Fault, Next, Reached, Shared, step::Open};
use crate::Zap;

/// The code that actions, too, give a value that cannot be used.
const INVALID_INPUT: &str = "INVALID_INPUT";

pub(super) struct Context<'a> {
    pub zap: &'a Zap,
    pub scope: &'a mut Scope,
    pub shared: &'a mut Shared,
}

/// What the enclosing steps mean for those inside.
#[derive(Clone, Copy, Default)]
pub(super) struct Within<'a> {
    pub prefix: &'a str,
    pub is_handled: bool,
    /// How many rounds of the enclosing loops go at once, if any go beside each other.
    pub side_by_side: Option<usize>,
    pub items: u64,
}

/// How a step or a list of steps ends.
#[derive(Debug)]
pub(super) enum Exit {
    Finished,
    Stopped {
        why: String,
        is_success: bool,
    },
    Returned(Value),
    Failed(Fault),
    /// A failure that no step can handle.
    Aborted(Fault),
}

#[derive(Debug, Default)]
pub(super) struct Cursor {
    position: usize,
    open: Option<Box<Open>>,
    /// The step has failed, and this is the way through its error path.
    recovery: Option<Box<(Fault, Cursor)>>,
}

impl Cursor {
    /// Goes as far as it can. Gives nothing while an effect is open.
    pub fn advance(
        &mut self,
        block: &[usize],
        context: &mut Context<'_>,
        within: Within<'_>,
    ) -> Option<Exit> {
        while let Some(&index) = block.get(self.position) {
            match self.step(index, context, within)? {
                Exit::Finished => *self = Self { position: self.position + 1, ..Self::default() },
                exit => return Some(exit),
            }
        }
        Some(Exit::Finished)
    }

    fn step(&mut self, index: usize, context: &mut Context<'_>, within: Within<'_>) -> Option<Exit> {
        let step = &context.zap.steps[index];
        if self.recovery.is_none() {
            let inside = Within { is_handled: within.is_handled || step.on_error.goes_on, ..within };
            let fault = match context.step(index, &mut self.open, inside)? {
                Exit::Failed(fault) => fault,
                exit => return Some(exit),
            };
            let error = json!({ "code": fault.code, "message": fault.message });
            context.give(index, json!({ "failed": true, "error": error }));
            self.recovery = Some(Box::new((fault, Self::default())));
        }
        let (fault, cursor) = self.recovery.as_deref_mut()?;
        Some(match cursor.advance(&step.on_error.steps, context, within)? {
            Exit::Finished | Exit::Stopped { .. } if step.on_error.goes_on => Exit::Finished,
            Exit::Finished | Exit::Stopped { .. } => Exit::Failed(fault.clone()),
            exit => exit,
        })
    }
}

impl Context<'_> {
    pub fn reached(&self, index: usize, within: Within<'_>) -> Reached {
        let step = self.zap.steps[index].info.clone();
        Reached {
            place: format!("{}{}", within.prefix, step.id),
            step,
            is_handled: within.is_handled,
            has_siblings: within.side_by_side.is_some(),
            items: within.items,
        }
    }

    /// Makes `output` readable as `steps.<id>`.
    pub fn give(&mut self, index: usize, output: Value) {
        self.scope.members("steps").insert(self.zap.steps[index].info.id.clone(), output);
    }

    /// Tells the caller what came of a step, and gives what that means for the steps after it.
    pub fn report(&mut self, index: usize, computed: Computed) -> Exit {
        let exit = match &computed.outcome {
            Computation::Began => Exit::Finished,
            Computation::Passed { output, .. } => {
                self.give(index, output.clone());
                Exit::Finished
            }
            Computation::Stopped { why } => Exit::Stopped { why: why.clone(), is_success: false },
            Computation::Failed { message, .. } => Exit::Failed(Fault {
                place: computed.at.place.clone(),
                code: INVALID_INPUT.into(),
                message: message.clone(),
            }),
            Computation::FailedInside(fault) => Exit::Failed(fault.clone()),
        };
        self.shared.found.push_back(Next::Computed(computed));
        exit
    }

    /// [`Self::report`] for a step that has begun already.
    pub fn conclude(&mut self, index: usize, at: &Reached, outcome: Computation) -> Exit {
        self.report(index, Computed { at: at.clone(), input: Value::Null, missing: Vec::new(), outcome })
    }

    /// Passes on the exit of a step inside this one.
    pub fn pass_on(&mut self, index: usize, at: &Reached, exit: Exit) -> Exit {
        if let Exit::Failed(fault) | Exit::Aborted(fault) = &exit {
            let at = Reached { is_handled: at.is_handled && matches!(exit, Exit::Failed(_)), ..at.clone() };
            self.conclude(index, &at, Computation::FailedInside(fault.clone()));
        }
        exit
    }

    /// Counts rounds or a call toward the run's limit, and gives the step's exit if they are past it.
    pub fn spend(&mut self, index: usize, at: &Reached, rounds: usize) -> Option<Exit> {
        if let Some(left) = self.shared.rounds_left.checked_sub(rounds) {
            self.shared.rounds_left = left;
            return None;
        }
        let message = format!(
            "A run may have {} rounds and sub-zap calls in all, and this one needs more.",
            super::MAX_ROUNDS_IN_ALL
        );
        let at = Reached { is_handled: false, ..at.clone() };
        Some(match self.conclude(index, &at, Computation::Failed { pointer: String::new(), message }) {
            Exit::Failed(fault) => Exit::Aborted(fault),
            exit => exit,
        })
    }
}
