//! A re-run that goes another way than its chain did could do the same work twice, or skip it. It is held
//! before its next effect, until a person allows that.

use leadwire_sdk::Nature;
use leadwire_store::{Hold, IntentState, State};
use leadwire_zap::{Reached, place};
use serde_json::Value;

use super::{
    Run,
    effect::{Due, Work},
};
use crate::steps::storage;

impl Run {
    /// `output` is what the step at `at` has just given. Only one with paths can diverge.
    pub(super) fn check_paths(&mut self, at: &Reached, output: &Value) {
        let journal = &self.course.journal;
        if self.root_id == self.lease.run_id {
            return;
        }
        let prefix = at.place.strip_suffix(&at.step.id).unwrap_or_default();
        let zap = &self.version_at(&at.place).zap;
        let is_taken =
            |name: &str| output["taken"].as_array().into_iter().flatten().any(|taken| taken == name);
        let left =
            zap.steps_in_paths(&at.step.id).filter(|(path, _)| !is_taken(path)).find_map(|(path, step)| {
                let place = format!("{prefix}{}", step.id);
                let wrote = journal.inherited_within(&place).find(|effect| effect.nature != Nature::Read);
                let sent = self.intents.iter().filter(|intent| intent.state != IntentState::NotApplied);
                let mut sent = sent.map(|intent| &intent.step);
                let is_within = |effect: &&String| {
                    effect
                        .strip_prefix(&place)
                        .is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '/', ':']))
                };
                Some((path, wrote.map(|effect| &effect.id).or_else(|| sent.find(is_within))?))
            });
        let reason = left.map(|(path, effect)| {
            format!(
                "The step “{}” has already been carried out on the path “{path}”, which this run does not take. If \
                 another step does its work now, going on would do it twice.",
                place::id(place::of_step(effect))
            )
        });
        self.course.diverged = self.course.diverged.take().or(reason);
    }

    /// Gives whether all that the chain has left at this place was for the round's present item.
    pub(super) fn check_item(&mut self, Due { task, work, .. }: &Due) -> bool {
        let (journal, at) = (&self.course.journal, &task.at);
        let is_left_open = journal.earlier_items.get(&task.id).is_some_and(|items| *items != at.items);
        let other = journal.inherited(&task.id, &at.step.uses).filter(|effect| effect.items != at.items);
        let is_stored = matches!(work, Work::Core(input) if storage::is_change(&at.step.uses, input));
        if is_left_open || other.is_some_and(|effect| effect.nature != Nature::Read || is_stored) {
            self.course.diverged.get_or_insert_with(|| {
                format!(
                    "The loop's list has changed. The step “{}” has already run in this round, for another item. \
                     Going on could take that as done for the item that the round has now.",
                    at.step.label()
                )
            });
        }
        !is_left_open && other.is_none()
    }

    pub(super) fn divergence(&self) -> Option<State> {
        let reason = self.course.diverged.clone().filter(|_| !self.course.journal.may_differ)?;
        Some(State::Held { hold: Hold::ChangedSteps, reason })
    }
}
