//! `loop`: the same steps for each item of a list.

use leadwire_expr::Scope;
use serde_json::{Value, json};

use super::{CoreStep, LOOP};
use crate::{
    Problem,
    compiled::Block,
    input::{Input, Notes},
};

pub const MAX_ROUNDS: usize = 10_000;
/// As many as fill one batch of the largest kind.
pub(crate) const MAX_PARALLEL: usize = 200;

#[derive(Debug)]
pub(crate) struct Loop {
    pub body: Block,
    pub collect: Option<Input>,
}

impl Loop {
    /// What keeps a filled-in `over` from being looped over.
    pub fn refusal(over: &Value) -> Option<Problem> {
        let message = match over {
            Value::Array(items) if items.len() <= MAX_ROUNDS => return None,
            Value::Array(items) => {
                format!("A loop may have {MAX_ROUNDS} rounds, and this list has {} items.", items.len())
            }
            other => format!("A loop needs a list, not {}.", leadwire_expr::describe(other)),
        };
        Some(Problem::new("/over", message))
    }

    /// What the steps of one round read under the loop's id.
    pub fn round(items: &[Value], index: usize) -> Value {
        json!({ "item": items[index], "number": index + 1, "is_last": index + 1 == items.len() })
    }

    /// What the round that has just ended adds to `results`, if the loop collects.
    pub fn collect(&self, scope: &Scope) -> Result<Option<Value>, Problem> {
        let mut notes = Notes::default();
        let value = self.collect.as_ref().map(|collect| collect.render(scope, &mut notes));
        notes.failures.into_iter().next().map_or(Ok(value), Err)
    }
}

pub(super) fn describe() -> CoreStep {
    let settings = json!({
        "over": { "title": "List", "description": "The steps inside run once for each item of this list." },
        "collect": {
            "title": "Keep from each round",
            "description": "Later steps get these values as one list, the loop's results.",
        },
        "parallel": {
            "title": "Rounds at a time",
            "description": "With more than one, a long list goes faster, but rounds may finish out of order.",
            "type": "integer",
            "minimum": 1,
            "maximum": MAX_PARALLEL,
            "default": 1,
            "x-advanced": true,
        },
    });
    let gives = json!({
        "item": { "title": "Item", "description": "Inside the loop: this round's item." },
        "number": { "title": "Round number", "description": "Inside the loop: counted from 1.", "type": "integer" },
        "is_last": {
            "title": "Is the last round",
            "description": "Inside the loop: whether this is the last item.",
            "type": "boolean",
        },
        "count": { "title": "Number of rounds", "description": "After the loop: how many items there were.", "type": "integer" },
        "results": { "title": "Results", "description": "After the loop: what it kept from each round.", "type": "array" },
    });
    CoreStep {
        key: LOOP,
        title: "Loop",
        description: "Repeat some steps for each item of a list.",
        schema: json!({
            "title": "Loop",
            "type": "object",
            "properties": settings,
            "required": ["over"],
            "additionalProperties": false,
        }),
        output: json!({ "type": "object", "properties": gives, "x-answers-in": ["item"] }),
    }
}
