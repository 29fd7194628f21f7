//! Trying one step, of whatever kind.

use leadwire_expr::Verdict;
use leadwire_sdk::{Failure, FailureClass, Outcome};
use leadwire_zap::{Rehearsed, RehearsedPath, is_structural};
use serde_json::Value;

use super::{Case, Tried};
use crate::{
    Engine, contain,
    steps::{self, Trial},
};

impl Engine {
    pub(super) async fn try_step(&self, zap_id: i64, rehearsed: &Rehearsed, case: &Case) -> Outcome<Tried> {
        let Rehearsed { step, input, errors, pending, filter, output, .. } = rehearsed;
        if let Some(error) = errors.first() {
            return Err(Failure::invalid(&error.pointer, &error.message));
        }
        if let Some(filter) = filter {
            return Ok(filtered(filter.verdict.clone()));
        }
        if let Some(output) = output {
            return Ok(Tried::Done { output: output.clone(), note: remark(rehearsed, output) });
        }
        if let Some(effect) = case.done.get(&step.id) {
            let note = Some("An earlier run already did this, so it would not be done again.".into());
            return Ok(Tried::Done { output: effect.done.output.clone(), note });
        }
        let core = steps::all().get(step.uses.as_str());
        let tried = match core {
            Some(core) => {
                contain(
                    FailureClass::Permanent,
                    (core.rehearse)(input, Trial { engine: self, zap_id, step, pending }),
                )
                .await
            }
            None if is_structural(&step.uses) => Err(Failure::invalid("", "This step cannot be filled in.")),
            None => {
                return contain(
                    FailureClass::Permanent,
                    self.try_action(zap_id, step, input, pending, &case.files),
                )
                .await;
            }
        };
        tried.or_else(|failure| {
            let field =
                pending.iter().find(|field| failure.pointer.as_ref().is_some_and(|at| field.touches(at)));
            field.map(Tried::awaiting).ok_or(failure)
        })
    }
}

fn filtered(verdict: Verdict) -> Tried {
    match verdict {
        Verdict::Yes(why) => Tried::Done { output: Value::Null, note: Some(why) },
        Verdict::No(why) => Tried::Stopped { why },
        Verdict::Unclear { why, .. } => {
            Tried::Postponed { note: format!("{why} The test goes on as if the filter had passed.") }
        }
    }
}

/// What there is to say about a computed step.
fn remark(Rehearsed { step, pending, paths, .. }: &Rehearsed, output: &Value) -> Option<String> {
    if !paths.is_empty() {
        return Some(paths.iter().filter_map(path_remark).collect::<Vec<_>>().join("\n"));
    }
    if let Some(field) = pending.first() {
        return Some(format!("This step reads {}, so it holds a placeholder.", field.awaited()));
    }
    let count = output["count"].as_u64().filter(|count| is_structural(&step.uses) && *count > 1)?;
    Some(format!("A run would have {count} rounds. The test tries round {}.", output["number"]))
}

fn path_remark(RehearsedPath { name, taken, rules, .. }: &RehearsedPath) -> Option<String> {
    Some(match (taken, rules.as_ref().map(|rules| &rules.verdict)) {
        (Some(true), Some(Verdict::Yes(why))) => format!("Would take “{name}”: {why}"),
        (Some(true), _) => format!("Would take “{name}”, since no other path matches."),
        (Some(false), Some(Verdict::No(why))) => format!("Not “{name}”: {why}"),
        (Some(false), _) => return None,
        (None, Some(Verdict::Unclear { why, .. })) => {
            format!("Might take “{name}”, so the test tries it. {why}")
        }
        (None, _) => format!("Might take “{name}”, so the test tries it."),
    })
}
