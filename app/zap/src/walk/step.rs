//! What each kind of step does.

use leadwire_expr::{Condition, Verdict};
use serde_json::{Value, json};

use super::{
    Computation, Computed, Effect, Frame, Next, RETURN, Reached, Reply,
    block::{Context, Cursor, Exit, Within},
    place::{ANSWER, of_step},
    rounds::Rounds,
};
use crate::{Problem, compiled::Kind, fill::Filled};

/// A step that has begun and not ended.
#[derive(Debug)]
pub(super) struct Open {
    at: Reached,
    stage: Stage,
}

#[derive(Debug)]
enum Stage {
    /// Its effect was given in this pass.
    Asked(u64),
    /// An effect with steps of its own goes through them, and is then asked for its answer.
    Holding(Cursor),
    /// The paths that are left, last first.
    Paths(Vec<usize>, Cursor),
    Loop(Rounds),
    Call(Frame),
}

impl Context<'_> {
    /// Goes as far as it can in one step. Gives nothing while an effect is open.
    pub fn step(&mut self, index: usize, open: &mut Option<Box<Open>>, within: Within<'_>) -> Option<Exit> {
        let Open { at, stage } = match open {
            Some(open) => &mut **open,
            None => {
                let at = self.reached(index, within);
                match self.begin(index, &at) {
                    Ok(stage) => &mut **open.insert(Box::new(Open { at, stage })),
                    Err(exit) => return Some(exit),
                }
            }
        };
        let zap = self.zap;
        loop {
            *stage = match (&mut *stage, &zap.steps[index].kind) {
                (Stage::Asked(pass), _) => match self.shared.replies.remove(&at.place) {
                    Some(reply) => match self.take_reply(index, at, reply) {
                        Ok(stage) => stage,
                        Err(exit) => return Some(exit),
                    },
                    None if *pass == self.shared.pass => return None,
                    None => match self.begin(index, at) {
                        Ok(stage) => stage,
                        Err(exit) => return Some(exit),
                    },
                },
                (Stage::Holding(cursor), _) => match cursor.advance(&self.held_steps(index), self, within)? {
                    Exit::Finished | Exit::Stopped { .. } => {
                        at.place += ANSWER;
                        Stage::Asked(u64::MAX)
                    }
                    exit => return Some(self.pass_on(index, at, exit)),
                },
                (Stage::Paths(left, cursor), Kind::Paths(paths)) => {
                    while let Some(&path) = left.last() {
                        match cursor.advance(&paths.branches[path].steps, self, within)? {
                            Exit::Finished | Exit::Stopped { .. } => {
                                (left.pop(), *cursor = Cursor::default())
                            }
                            exit => return Some(self.pass_on(index, at, exit)),
                        };
                    }
                    return Some(Exit::Finished);
                }
                (Stage::Loop(rounds), Kind::Loop(a_loop)) => {
                    return rounds.advance(index, a_loop, at, self, within);
                }
                (Stage::Call(frame), _) => return self.call(index, at, frame, within),
                _ => unreachable!("a step's stage follows from its kind"),
            };
        }
    }

    /// Fills a step in. Gives its exit if that is all there is to it.
    fn begin(&mut self, index: usize, at: &Reached) -> Result<Stage, Exit> {
        let step = &self.zap.steps[index];
        let Filled { input, mut missing, errors } = step.fill(self.scope);
        let (mut stage, mut returned) = (None, None);
        let outcome = match (errors.into_iter().next(), &step.kind) {
            (Some(problem), _) => failed(problem),
            (None, Kind::Action) => {
                self.shared.found.push_back(Next::Effect(Effect { at: at.clone(), input, missing }));
                return Ok(Stage::Asked(self.shared.pass));
            }
            (None, Kind::Filter(condition)) => filter(condition, &input),
            (None, Kind::Compute(compute)) => compute(&input).map_or_else(failed, |output| {
                returned = (step.info.uses == RETURN).then(|| output.clone());
                Computation::Passed { why: None, output }
            }),
            (None, Kind::Paths(paths)) => paths.choose(self.scope).map_or_else(failed, |choice| {
                let output = paths.output(&choice.taken);
                missing = choice.missing;
                stage = Some(Stage::Paths(choice.taken.into_iter().rev().collect(), Cursor::default()));
                Computation::Passed { why: Some(choice.why), output }
            }),
            (None, Kind::Loop(_)) => {
                stage = Some(Stage::Loop(Rounds::new(&input)));
                Computation::Began
            }
        };
        let exit = self.report(index, Computed { at: at.clone(), input, missing, outcome });
        if let Some(Stage::Loop(rounds)) = &stage
            && let Some(exit) = self.spend(index, at, rounds.count())
        {
            return Err(exit);
        }
        stage.ok_or(returned.map_or(exit, Exit::Returned))
    }

    fn take_reply(&mut self, index: usize, at: &Reached, reply: Reply) -> Result<Stage, Exit> {
        match reply {
            Reply::Output(output) => {
                self.give(index, output);
                let is_answer = of_step(&at.place) != at.place;
                let is_holding = self.zap.steps[index].holds_steps && !is_answer;
                if is_holding { Ok(Stage::Holding(Cursor::default())) } else { Err(Exit::Finished) }
            }
            Reply::Failed(fault) => Err(Exit::Failed(fault)),
            Reply::Stop { why, is_success } => Err(Exit::Stopped { why, is_success }),
            Reply::Enter(zap, event) => match self.spend(index, at, 1) {
                Some(exit) => Err(exit),
                None => Ok(Stage::Call(Frame::new(zap, event, self.shared.started_at))),
            },
        }
    }

    fn held_steps(&self, index: usize) -> Vec<usize> {
        let (steps, holder) = (&self.zap.steps, &self.zap.steps[index]);
        let is_held = |inner: &usize| {
            let info = &steps[*inner].info;
            info.parent.as_ref() == Some(&holder.info.id) && info.branch.is_none()
        };
        (index + 1..holder.end).filter(is_held).collect()
    }

    fn call(&mut self, index: usize, at: &Reached, frame: &mut Frame, within: Within<'_>) -> Option<Exit> {
        let prefix = format!("{}:", at.place);
        let (why, output) = match frame.advance(self.shared, Within { prefix: &prefix, ..within })? {
            Exit::Returned(output) => (None, output),
            Exit::Finished => (None, json!({})),
            Exit::Stopped { why, .. } => (Some(format!("The sub-zap stopped early. {why}")), json!({})),
            exit => return Some(self.pass_on(index, at, exit)),
        };
        Some(self.conclude(index, at, Computation::Passed { why, output }))
    }
}

pub(super) fn failed(Problem { pointer, message, .. }: Problem) -> Computation {
    Computation::Failed { pointer, message }
}

/// An unclear answer fails the run: filtering it would be a guess, and one that nobody is told about.
fn filter(condition: &Condition, input: &Value) -> Computation {
    match condition.evaluate(input) {
        Verdict::Yes(why) => Computation::Passed { why: Some(why), output: Value::Null },
        Verdict::No(why) => Computation::Stopped { why },
        Verdict::Unclear { pointer, why } => Computation::Failed { pointer, message: why },
    }
}
