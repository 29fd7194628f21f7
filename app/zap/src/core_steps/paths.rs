//! `paths`: choosing which lists of steps a run takes.

use leadwire_expr::{Condition, Scope, Verdict};
use serde_json::{Value, json};

use super::{CoreStep, PATHS};
use crate::{
    Problem,
    compiled::Block,
    input::{Input, Notes},
};

#[derive(Debug)]
pub(crate) struct Paths {
    pub takes_all: bool,
    pub branches: Vec<Path>,
}

#[derive(Debug)]
pub(crate) struct Path {
    pub name: String,
    /// Its rules, and their operands. The fallback has none.
    pub when: Option<(Condition, Input)>,
    pub steps: Block,
}

pub(crate) struct Choice {
    /// Positions in [`Paths::branches`], in order.
    pub taken: Vec<usize>,
    /// A line for each path that was looked at.
    pub why: String,
    pub missing: Vec<String>,
}

impl Paths {
    pub fn takes_all(with: &Value) -> bool {
        with["take"].as_str().is_some_and(|take| take.trim().eq_ignore_ascii_case("all"))
    }

    /// A rule with no clear answer is an error, since any path would be a guess. Its pointer is within the step.
    pub fn choose(&self, scope: &Scope) -> Result<Choice, Problem> {
        let (mut taken, mut lines, mut notes) = (Vec::new(), Vec::new(), Notes::default());
        for (number, path @ Path { name, when, .. }) in self.branches.iter().enumerate() {
            let Some((condition, operands)) = when else { continue };
            let operands = operands.render(scope, &mut notes);
            let verdict = match notes.failures.first() {
                Some(failure) => {
                    Verdict::Unclear { pointer: failure.pointer.clone(), why: failure.message.clone() }
                }
                None => condition.evaluate(&operands),
            };
            match verdict {
                Verdict::Yes(why) => {
                    lines.push(format!("Took “{name}”: {why}"));
                    taken.push(number);
                    if !self.takes_all {
                        break;
                    }
                }
                Verdict::No(why) => lines.push(format!("Not “{name}”: {why}")),
                Verdict::Unclear { pointer, why } => {
                    return Err(path.at_fault(number, &Problem::new(pointer, why)));
                }
            }
        }
        if taken.is_empty() {
            taken.extend(self.branches.iter().position(|path| path.when.is_none()));
            lines.push(match taken.first() {
                Some(fallback) => {
                    format!("Took “{}”, since no other path matched.", self.branches[*fallback].name)
                }
                None => "No path was taken.".into(),
            });
        }
        Ok(Choice { taken, why: lines.join("\n"), missing: notes.missing })
    }

    pub fn output(&self, taken: &[usize]) -> Value {
        json!({ "taken": taken.iter().map(|number| &self.branches[*number].name).collect::<Vec<_>>() })
    }
}

impl Path {
    /// An error in its rules, as one of the step.
    pub fn at_fault(&self, number: usize, Problem { pointer, message, .. }: &Problem) -> Problem {
        let message = format!("In the rules of the path “{}”: {message}", self.name);
        Problem::new(format!("/branches/{number}/when{pointer}"), message)
    }
}

pub(super) fn describe() -> CoreStep {
    let take = json!({
        "title": "If several paths match",
        "description": "Whether to take only the first path that matches, or each of them in turn.",
        "type": "string",
        "enum": ["first", "all"],
        "default": "first",
        "x-choices": [
            { "value": "first", "label": "Take only the first" },
            { "value": "all", "label": "Take all of them, in order" },
        ],
    });
    let taken = json!({
        "title": "Paths taken",
        "description": "The names of the paths that were taken.",
        "type": "array",
        "items": { "type": "string" },
    });
    CoreStep {
        key: PATHS,
        title: "Paths",
        description: "Take different steps depending on rules, with a fallback for when none match.",
        schema: json!({
            "title": "Paths",
            "type": "object",
            "properties": { "take": take },
            "additionalProperties": false,
        }),
        output: json!({ "type": "object", "properties": { "taken": taken } }),
    }
}
