//! A place is a step's id after its path through loops and sub-zaps, and is unique in a run.
//!
//! `each.3/lead` is in the third round of `each`, and `call:lead` is in the sub-zap that `call` runs.
//! A step's second effect has a suffix.

use crate::{StepRef, Zap, compiled::Kind, core_steps::LOOP};

/// Ends the place of a step's second write.
pub const FOLLOW_UP: &str = "/follow-up";
/// Ends the place at which a step is asked again, after the steps inside it.
pub const ANSWER: &str = "/answer";

pub fn of_round(a_loop: &str, number: usize) -> String {
    format!("{a_loop}.{number}/")
}

/// The place of the step that an effect belongs to.
pub fn of_step(effect: &str) -> &str {
    // After a round's number, `answer` is a step's own id.
    let owner = effect.strip_suffix(FOLLOW_UP).or_else(|| effect.strip_suffix(ANSWER));
    owner.filter(|owner| !id(owner).contains('.')).unwrap_or(effect)
}

/// The id in a step's place.
pub fn id(place: &str) -> &str {
    place.rsplit(['/', ':']).next().unwrap_or(place)
}

/// The place of the sub-zap step that this one is directly inside.
pub fn caller(place: &str) -> Option<&str> {
    place.rsplit_once(':').map(|(caller, _)| caller)
}

/// The id of the step in the run's own zap that an effect is, or is called by.
pub fn own_id(effect: &str) -> &str {
    id(of_step(effect).split(':').next().unwrap_or(effect))
}

/// The place of each enclosing loop, outermost first, with the round of it that this is in.
pub fn rounds(place: &str) -> impl Iterator<Item = (&str, usize)> {
    place.match_indices('.').filter_map(|(dot, _)| {
        let (number, _) = place[dot + 1..].split_once('/')?;
        Some((&place[..dot], number.parse().ok()?))
    })
}

/// What the places of one step have in common in all rounds, such as `each/lead`.
pub fn shape(effect: &str) -> String {
    let parts =
        of_step(effect).split('/').map(|part| part.split_once('.').map_or(part, |(a_loop, _)| a_loop));
    parts.collect::<Vec<_>>().join("/")
}

impl Zap {
    /// The steps inside the paths of the step with this id, each with its path's name.
    pub fn steps_in_paths(&self, id: &str) -> impl Iterator<Item = (&str, &StepRef)> {
        let branches = match self.steps.iter().find(|step| step.info.id == id).map(|step| &step.kind) {
            Some(Kind::Paths(paths)) => paths.branches.as_slice(),
            _ => &[],
        };
        branches.iter().flat_map(|path| {
            let inside = path.steps.iter().flat_map(|first| &self.steps[*first..self.steps[*first].end]);
            inside.map(|step| (path.name.as_str(), &step.info))
        })
    }

    /// The steps whose error paths hold the step with this id, each with whether the run goes on after it.
    pub fn failures_behind(&self, id: &str) -> impl Iterator<Item = (&StepRef, bool)> {
        let index = self.steps.iter().position(|step| step.info.id == id);
        self.steps.iter().filter_map(move |owner| {
            let error_path = *owner.on_error.steps.first()?..owner.end;
            error_path.contains(&index?).then_some((&owner.info, owner.on_error.goes_on))
        })
    }

    /// Whether it has a step with this [`shape`] and `use`.
    pub fn has_step(&self, shape: &str, uses: &str) -> bool {
        let find = |id: &str| self.steps.iter().map(|step| &step.info).find(|step| step.id == id);
        let Some(mut step) = find(id(shape)).filter(|step| step.uses == uses) else { return false };
        let mut own = step.id.clone();
        while let Some(parent) = step.parent.as_deref().and_then(find) {
            if parent.uses == LOOP && step.branch.is_none() {
                own = format!("{}/{own}", parent.id);
            }
            step = parent;
        }
        own == shape
    }
}
