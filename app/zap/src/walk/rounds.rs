//! A loop's rounds. They go in groups, and a group begins when the one before it has ended. So which
//! rounds have run by the time that one fails does not depend on which answers came first.

use leadwire_expr::Scope;
use serde_json::{Map, Value, json};

use super::{
    Computation, Reached,
    block::{Context, Cursor, Exit, Within},
    place,
    step::failed,
};
use crate::{
    Problem,
    core_steps::{Loop, MAX_PARALLEL},
};

/// With this many steps to tell of, the walk begins no group until its caller has taken them.
const BREATHER: usize = 256;

#[derive(Debug)]
pub(super) struct Rounds {
    items: Vec<Value>,
    parallel: usize,
    begun: usize,
    group: Vec<Round>,
    results: Vec<Value>,
}

#[derive(Debug)]
struct Round {
    prefix: String,
    items: u64,
    /// Its steps' outputs. They are in the scope only while it advances, so that no round needs a copy of the rest.
    outputs: Map<String, Value>,
    cursor: Cursor,
    /// The pass in which it last went as far as it could.
    idle_in: Option<u64>,
    end: Option<End>,
}

#[derive(Debug)]
enum End {
    Collected(Result<Option<Value>, Problem>),
    Left(Exit),
}

impl Rounds {
    pub fn new(input: &Value) -> Self {
        Self {
            items: input["over"].as_array().cloned().unwrap_or_default(),
            parallel: input["parallel"].as_u64().unwrap_or(1) as usize,
            begun: 0,
            group: Vec::new(),
            results: Vec::new(),
        }
    }

    pub fn count(&self) -> usize {
        self.items.len()
    }

    pub fn advance(
        &mut self,
        index: usize,
        a_loop: &Loop,
        at: &Reached,
        context: &mut Context<'_>,
        within: Within<'_>,
    ) -> Option<Exit> {
        let outer = within.side_by_side.unwrap_or(1);
        let size = self.parallel.min(MAX_PARALLEL / outer).min(self.count()).max(1);
        let within = Within { side_by_side: Some(outer * size).filter(|rounds| *rounds > 1), ..within };
        loop {
            for round in self.group.iter_mut().filter(|round| round.end.is_none()) {
                round.advance(index, a_loop, context, within);
            }
            if self.group.iter().any(|round| round.end.is_none()) {
                return None;
            }
            let ends: Vec<End> = self.group.drain(..).filter_map(|round| round.end).collect();
            for (number, end) in (self.begun + 1 - ends.len()..).zip(ends) {
                match end {
                    End::Collected(Ok(result)) => self.results.extend(result),
                    End::Collected(Err(problem)) => {
                        let message = format!("In round {number}: {}", problem.message);
                        return Some(context.conclude(index, at, failed(Problem { message, ..problem })));
                    }
                    End::Left(Exit::Stopped { .. }) => {}
                    End::Left(exit @ Exit::Returned(_)) => {
                        return Some(self.finish(index, at, context, exit));
                    }
                    End::Left(exit) => return Some(context.pass_on(index, at, exit)),
                }
            }
            if self.begun == self.count() {
                return Some(self.finish(index, at, context, Exit::Finished));
            }
            if context.shared.found.len() >= BREATHER {
                return None;
            }
            let numbers = self.begun..self.count().min(self.begun + size);
            self.begun = numbers.end;
            self.group.extend(numbers.map(|number| Round::new(&self.items, number, at)));
        }
    }

    fn finish(&mut self, index: usize, at: &Reached, context: &mut Context<'_>, exit: Exit) -> Exit {
        let output = json!({ "count": self.begun, "results": std::mem::take(&mut self.results) });
        context.conclude(index, at, Computation::Passed { why: None, output });
        exit
    }
}

impl Round {
    fn new(items: &[Value], index: usize, a_loop: &Reached) -> Self {
        Self {
            prefix: place::of_round(&a_loop.place, index + 1),
            items: fingerprint(a_loop.items, &items[index]),
            outputs: Map::from_iter([(a_loop.step.id.clone(), Loop::round(items, index))]),
            cursor: Cursor::default(),
            idle_in: None,
            end: None,
        }
    }

    fn advance(&mut self, index: usize, a_loop: &Loop, context: &mut Context<'_>, within: Within<'_>) {
        let first_reply = context.shared.replies.range::<String, _>(&self.prefix..).next();
        let has_reply = first_reply.is_some_and(|(place, _)| place.starts_with(&self.prefix));
        if !has_reply && self.idle_in == Some(context.shared.pass) {
            return;
        }
        steps(context.scope).append(&mut self.outputs);
        let within = Within { prefix: &self.prefix, items: self.items, ..within };
        self.end = self.cursor.advance(&a_loop.body, context, within).map(|exit| match exit {
            Exit::Finished => End::Collected(a_loop.collect(context.scope)),
            exit => End::Left(exit),
        });
        for step in &context.zap.steps[index..context.zap.steps[index].end] {
            self.outputs.extend(steps(context.scope).remove_entry(&step.info.id));
        }
        self.idle_in = (context.shared.found.len() < BREATHER).then_some(context.shared.pass);
    }
}

fn steps(scope: &mut Scope) -> &mut Map<String, Value> {
    scope.members("steps")
}

/// FNV-1a, since the value is stored. A record is known by its id, as its other values may change.
fn fingerprint(outer: u64, item: &Value) -> u64 {
    let known_by = item.get("Id").or(item.get("id")).unwrap_or(item).to_string();
    let bytes = outer.to_le_bytes().into_iter().chain(known_by.bytes());
    bytes.fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3))
}
