//! Compiling the steps that hold others.

use leadwire_expr::{describe, is_empty, is_template};
use serde_json::Value;

use super::{Compiler, reach::Reader};
use crate::{
    Branch, Placed, Slot,
    core_steps::{LOOP, Loop, PATHS, Path, Paths},
    tree::enclosing,
};

const MAX_NESTING: usize = 8;
const MAX_PATHS: usize = 100;

impl Compiler<'_> {
    pub(super) fn nesting(&mut self, index: usize) {
        let Placed { step, pointer: at, parent } = self.steps[index].clone();
        let traits = self.traits(&step.uses);
        if step.uses != PATHS && !step.branches.is_empty() {
            self.report(format!("{at}/branches"), "Only a `paths` step has `branches`.");
        }
        if step.uses != LOOP && !traits.holds_steps && !step.steps.is_empty() {
            let hint = if step.uses == PATHS { " Put each path's steps under `branches`." } else { "" };
            self.report(format!("{at}/steps"), format!("`{}` has no `steps` of its own.{hint}", step.uses));
        }
        let is_loop =
            |(owner, slot): (usize, Slot)| slot == Slot::Body && self.steps[owner].step.uses == LOOP;
        if let Some(why) = traits.not_in_loop.filter(|_| enclosing(&self.steps, parent).any(is_loop)) {
            self.report(format!("{at}/use"), why);
        }
        if enclosing(&self.steps, parent).count() == MAX_NESTING + 1 {
            let message =
                format!("Steps may be nested {MAX_NESTING} deep. Move this one out, or into a sub-zap.");
            self.report(format!("{at}/use"), message);
        }
    }

    pub(super) fn paths(&mut self, index: usize, with: &Value) -> Paths {
        let Placed { step, pointer: at, parent } = self.steps[index].clone();
        if with["take"].as_str().is_some_and(is_template) {
            self.report(format!("{at}/with/take"), "`take` is `first` or `all`, and not a template.");
        }
        match step.branches.len() {
            0 => self.report(format!("{at}/branches"), "Add at least one path."),
            1..=MAX_PATHS => {}
            count => self.report(
                format!("{at}/branches"),
                format!("A step may have {MAX_PATHS} paths, and this one has {count}."),
            ),
        }
        let path = |(number, branch): (usize, &Branch)| {
            let at = format!("{at}/branches/{number}");
            self.check_path(&at, branch, &step.branches[..number]);
            let when = (!branch.fallback).then(|| {
                let (at, reader) = (format!("{at}/when"), Reader { before: index, list: parent });
                (self.condition(&at, &branch.when), self.input(reader, &at, "", &branch.when, &Value::Null))
            });
            Path {
                name: branch.name.trim().into(),
                when,
                steps: self.block(Some((index, Slot::Branch(number)))),
            }
        };
        let branches = step.branches.iter().take(MAX_PATHS).enumerate().map(path).collect();
        Paths { takes_all: Paths::takes_all(with), branches }
    }

    fn check_path(&mut self, at: &str, branch: &Branch, earlier: &[Branch]) {
        let name = branch.name.trim();
        if name.is_empty() {
            self.report(format!("{at}/name"), "Give the path a name.");
        } else if name == "on_error" {
            self.report(
                format!("{at}/name"),
                "`on_error` is the name of a step's error path. Choose another.",
            );
        } else if earlier.iter().any(|other| other.name.trim().to_lowercase() == name.to_lowercase()) {
            self.report(format!("{at}/name"), format!("Another path is already called “{name}”."));
        }
        if branch.fallback && earlier.iter().any(|other| other.fallback) {
            self.report(format!("{at}/fallback"), "Only one path can be the fallback.");
        }
        if branch.fallback && !branch.when.is_null() {
            self.report(
                format!("{at}/when"),
                "The fallback has no rules: it is taken when no other path is.",
            );
        }
    }

    /// Takes `collect` out of `with`, since it is filled in after each round and not before the first.
    pub(super) fn repeat(&mut self, index: usize, with: &mut Value) -> Loop {
        let (at, list) = (self.steps[index].pointer.clone(), Some((index, Slot::Body)));
        let over = &with["over"];
        if !is_empty(over) && !over.is_array() && !over.as_str().is_some_and(is_template) {
            self.report(format!("{at}/with/over"), format!("`over` must be a list, not {}.", describe(over)));
        }
        let is_inside =
            |inner: &Placed| enclosing(&self.steps, inner.parent).any(|outer| Some(outer) == list);
        let reader = Reader { before: self.steps.iter().rposition(is_inside).unwrap_or(index) + 1, list };
        let collect = with.as_object_mut().and_then(|with| with.shift_remove("collect"));
        let collect = collect
            .filter(|collect| !is_empty(collect))
            .map(|collect| self.input(reader, &format!("{at}/with"), "/collect", &collect, &Value::Null));
        let body = self.block(list);
        if body.is_empty() && collect.is_none() {
            self.report(format!("{at}/steps"), "Add at least one step to the loop.");
        }
        Loop { body, collect }
    }
}
