//! A re-run that goes another way than its chain did could do the same work twice, or skip it. It is held
//! before its next effect, until a person allows that.

use leadwire_sdk::Nature;
use leadwire_store::{Hold, State};
use leadwire_zap::{Reached, place};
use serde_json::Value;

use super::Run;

impl Run {
    /// `output` is what the step at `at` has just given. Only one with paths can diverge.
    pub(super) fn check_paths(&mut self, at: &Reached, output: &Value) {
        let journal = &self.course.journal;
        if journal.inherited.is_empty() {
            return;
        }
        let prefix = at.place.strip_suffix(&at.step.id).unwrap_or_default();
        let zap = &self.version_at(&at.place).zap;
        let is_taken =
            |name: &str| output["taken"].as_array().into_iter().flatten().any(|taken| taken == name);
        let left =
            zap.steps_in_paths(&at.step.id).filter(|(path, _)| !is_taken(path)).find_map(|(path, step)| {
                let place = format!("{prefix}{}", step.id);
                Some((path, journal.inherited_within(&place).find(|effect| effect.nature != Nature::Read)?))
            });
        let reason = left.map(|(path, effect)| {
            format!(
                "The step “{}” has already been carried out on the path “{path}”, which this run does not take. If \
                 another step does its work now, going on would do it twice.",
                place::id(place::of_step(&effect.id))
            )
        });
        self.course.diverged = self.course.diverged.take().or(reason);
    }

    /// An inherited write at `at` was made for another item.
    pub(super) fn note_other_item(&mut self, at: &Reached) {
        self.course.diverged.get_or_insert_with(|| {
            format!(
                "The loop's list has changed. The step “{}” has already been carried out in this round, for another \
                 item. Going on would take that as done for the item that the round has now.",
                at.step.label()
            )
        });
    }

    pub(super) fn divergence(&self) -> Option<State> {
        let reason = self.course.diverged.clone().filter(|_| !self.course.journal.may_differ)?;
        Some(State::Held { hold: Hold::ChangedSteps, reason })
    }
}
