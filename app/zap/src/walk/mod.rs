//! The interpreter: a pure function of a zap, an event and the results of finished effects.
//!
//! To resume or replay a run, walk it again and complete each effect with its result from the journal.
//! The order in which parallel rounds are completed changes nothing but the order of their steps.

mod block;
mod next;
pub mod place;
mod rounds;
mod step;

use std::{
    collections::{BTreeMap, VecDeque},
    sync::Arc,
};

use jiff::Timestamp;
use leadwire_expr::Scope;
pub use next::{Computation, Computed, Effect, Ending, Fault, Next, Reached, Reply};
use serde_json::Value;

use self::block::{Context, Cursor, Exit, Within};
use crate::Zap;

/// The step that ends a sub-zap, and whose output is the sub-zap's.
pub const RETURN: &str = "return";
/// The rounds and sub-zap calls of one run, however they are nested.
const MAX_ROUNDS_IN_ALL: usize = 100_000;

#[derive(Debug)]
pub struct Walk {
    frame: Frame,
    shared: Shared,
    ending: Option<Ending>,
}

/// One zap's part of the walk: the run's own, or a sub-zap's.
#[derive(Debug)]
struct Frame {
    zap: Arc<Zap>,
    scope: Scope,
    cursor: Cursor,
}

#[derive(Debug)]
struct Shared {
    started_at: Timestamp,
    found: VecDeque<Next>,
    /// By place.
    replies: BTreeMap<String, Reply>,
    /// An effect is given once in each pass.
    pass: u64,
    rounds_left: usize,
}

impl Walk {
    pub fn new(zap: Arc<Zap>, trigger: &Value, started_at: Timestamp) -> Self {
        let (found, replies) = Default::default();
        Self {
            frame: Frame::new(zap, trigger.clone(), started_at),
            shared: Shared { started_at, found, replies, pass: 0, rounds_left: MAX_ROUNDS_IN_ALL },
            ending: None,
        }
    }

    /// Takes the next step. Several effects may be open at once, and the walk ends only when none is.
    pub fn advance(&mut self) -> Next {
        if self.shared.found.is_empty() && self.ending.is_none() {
            self.ending = self.frame.advance(&mut self.shared, Within::default()).map(|exit| match exit {
                Exit::Finished | Exit::Returned(_) => Ending::Finished,
                Exit::Stopped { why, is_success } => Ending::Stopped { why, is_success },
                Exit::Failed(fault) | Exit::Aborted(fault) => Ending::Failed(fault),
            });
        }
        self.shared.found.pop_front().unwrap_or_else(|| self.ending.clone().map_or(Next::Idle, Next::End))
    }

    /// Gives the result of the open effect at `place`.
    pub fn complete(&mut self, place: &str, reply: Reply) {
        self.shared.replies.insert(place.into(), reply);
    }

    /// Has [`Walk::advance`] give the open effects once more.
    pub fn ask_again(&mut self) {
        self.shared.pass += 1;
    }
}

impl Frame {
    fn new(zap: Arc<Zap>, trigger: Value, started_at: Timestamp) -> Self {
        let mut scope = Scope::new();
        scope.put("trigger", trigger);
        scope.set_run(started_at);
        zap.given.iter().for_each(|(id, output)| scope.set_member("steps", id, output));
        Self { zap, scope, cursor: Cursor::default() }
    }

    fn advance(&mut self, shared: &mut Shared, within: Within<'_>) -> Option<Exit> {
        let mut context = Context { zap: &self.zap, scope: &mut self.scope, shared };
        self.cursor.advance(&self.zap.top, &mut context, within)
    }
}
