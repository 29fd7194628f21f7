//! Which paths a rehearsal takes, as far as that can be told.

use leadwire_expr::{Explanation, Scope, Verdict};
use serde_json::Value;

use super::{Pending, Rehearsal};
use crate::{Problem, core_steps::Paths, fill::Filled, input::Notes};

/// One path's rules, filled in. Pointers are within its `when`.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct RehearsedPath {
    pub name: String,
    /// None if that cannot be told.
    pub taken: Option<bool>,
    pub input: Value,
    pub errors: Vec<Problem>,
    pub pending: Vec<Pending>,
    /// The fallback has none.
    pub rules: Option<Explanation>,
}

impl Rehearsal {
    /// Adds to `step` what the paths that a run would look at find missing or wrong.
    pub(super) fn paths(
        &self,
        index: usize,
        all: &Paths,
        scope: &Scope,
        step: &mut Filled,
    ) -> Vec<RehearsedPath> {
        let (mut paths, mut has_matched) = (Vec::new(), Some(false));
        for (number, path) in all.branches.iter().enumerate() {
            let name = path.name.clone();
            let Some((condition, operands)) = &path.when else {
                paths.push(RehearsedPath { name, ..RehearsedPath::default() });
                continue;
            };
            let (mut notes, pending) = (Notes::default(), self.pending(index, operands));
            let input = operands.render(scope, &mut notes);
            let mut filled = Filled { input, missing: notes.missing, errors: notes.failures };
            let rules = self.judge(
                index,
                &format!("/branches/{number}/when"),
                &mut filled,
                &pending,
                Some(condition),
            );
            let matches = match rules.as_ref().map(|rules| &rules.verdict) {
                Some(Verdict::Yes(_)) => Some(true),
                Some(Verdict::No(_)) => Some(false),
                _ => None,
            };
            let is_reached = if all.takes_all { Some(true) } else { has_matched.map(|matched| !matched) };
            if is_reached == Some(true) {
                filled.missing.retain(|path| !step.missing.contains(path));
                step.missing.append(&mut filled.missing);
                step.errors.extend(filled.errors.iter().map(|error| path.at_fault(number, error)));
            }
            let taken = [is_reached, matches];
            let taken = if taken.contains(&Some(false)) { Some(false) } else { is_reached.and(matches) };
            has_matched = if [has_matched, matches].contains(&Some(true)) {
                Some(true)
            } else {
                has_matched.and(matches)
            };
            paths.push(RehearsedPath {
                name,
                taken,
                input: filled.input,
                errors: filled.errors,
                pending,
                rules,
            });
        }
        for fallback in paths.iter_mut().filter(|path| path.rules.is_none()) {
            fallback.taken = has_matched.map(|matched| !matched);
        }
        paths
    }
}
