//! What a template may read: only steps that can have run before it.

use leadwire_expr::{Reference, did_you_mean};

use crate::{
    Document, Placed, Slot,
    core_steps::{FILTER, LOOP, Paths},
    tree::enclosing,
};

/// Where a template is filled in.
#[derive(Clone, Copy)]
pub(super) struct Reader {
    /// The index of the first step that has not begun.
    pub before: usize,
    pub list: Option<(usize, Slot)>,
}

impl Reader {
    pub fn refusal(self, steps: &[Placed], reference: &Reference) -> Option<String> {
        let id = reference.key.as_deref().filter(|_| reference.root == "steps")?;
        let Some(index) = steps.iter().position(|placed| placed.step.id.as_deref() == Some(id)) else {
            let hint =
                did_you_mean(id, steps[..self.before].iter().filter_map(|placed| placed.step.id.as_deref()));
            return Some(format!("No step has the id `{id}`.{hint}"));
        };
        self.obstacle(steps, index).map(|obstacle| format!("`steps.{id}` {obstacle}"))
    }

    /// Why it cannot read the step at `index`, as the rest of a sentence about that step.
    fn obstacle(self, steps: &[Placed], index: usize) -> Option<String> {
        let Placed { step, parent, .. } = &steps[index];
        if index >= self.before {
            return Some("has not run yet. A step can read only the steps before it.".into());
        }
        if step.uses == FILTER && step.on_error.is_stop() {
            return Some("is a filter, which gives nothing to read.".into());
        }
        enclosing(steps, *parent).find_map(|(owner, slot)| {
            let own = enclosing(steps, self.list).find(|(other, _)| *other == owner).map(|(_, own)| own);
            let owner = steps[owner].step;
            match (slot, own) {
                _ if own == Some(slot) => None,
                (Slot::Body, _) if owner.uses == LOOP => Some(format!(
                    "is inside a loop, where it has a result for each round. Let the loop collect what you need, and read `steps.{}.results`.",
                    owner.id.as_deref().unwrap_or_default()
                )),
                (Slot::Branch(theirs), Some(Slot::Branch(ours))) => {
                    let [theirs, ours] = [theirs, ours].map(|number| &owner.branches[number]);
                    let may_share_a_run = Paths::takes_all(&owner.with) && !theirs.fallback && !ours.fallback;
                    (!may_share_a_run)
                        .then(|| format!("is in the path “{}”, which is never taken together with this one.", theirs.name))
                }
                _ => None,
            }
        })
    }
}

impl Document {
    /// The steps whose outputs the step at `index` may read, in order.
    pub fn readable_from(&self, index: usize) -> Vec<Placed<'_>> {
        let steps = self.all_steps();
        let Some(list) = steps.get(index).map(|placed| placed.parent) else { return Vec::new() };
        let is_readable = |other: &usize| Reader { before: index, list }.obstacle(&steps, *other).is_none();
        (0..index).filter(is_readable).map(|other| steps[other].clone()).collect()
    }
}
