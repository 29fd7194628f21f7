//! A document's steps in one order: a step, its paths' steps, its loop's steps, and then its error path's.

use crate::{Document, OnError, Step};

/// Which of a step's lists another step is in.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Slot {
    Branch(usize),
    Body,
    OnError,
}

/// A step and where it is. A step's *index* is its position in [`Document::all_steps`].
#[derive(Debug, Clone)]
pub struct Placed<'a> {
    pub step: &'a Step,
    /// Such as `/steps/1/branches/0/steps/2`.
    pub pointer: String,
    /// The index of the enclosing step, and which of its lists this one is in.
    pub parent: Option<(usize, Slot)>,
}

impl Slot {
    fn pointer(self, owner: &str) -> String {
        match self {
            Self::Branch(index) => format!("{owner}/branches/{index}/steps"),
            Self::Body => format!("{owner}/steps"),
            Self::OnError => format!("{owner}/on_error/steps"),
        }
    }
}

impl Document {
    pub fn all_steps(&self) -> Vec<Placed<'_>> {
        let mut all = Vec::new();
        place(&self.steps, "/steps", None, &mut all);
        all
    }

    pub fn step_at(&self, index: usize) -> Option<Placed<'_>> {
        self.all_steps().into_iter().nth(index)
    }

    /// Gives `visit` each step with its pointer, in the order of [`Self::all_steps`].
    pub fn visit_steps_mut(&mut self, mut visit: impl FnMut(&str, &mut Step)) {
        visit_list(&mut self.steps, "/steps", &mut visit);
    }
}

fn place<'a>(steps: &'a [Step], at: &str, parent: Option<(usize, Slot)>, all: &mut Vec<Placed<'a>>) {
    for (position, step) in steps.iter().enumerate() {
        let (index, pointer) = (all.len(), format!("{at}/{position}"));
        all.push(Placed { step, pointer: pointer.clone(), parent });
        let branches =
            step.branches.iter().enumerate().map(|(n, branch)| (Slot::Branch(n), &branch.steps[..]));
        for (slot, inner) in
            branches.chain([(Slot::Body, &step.steps[..]), (Slot::OnError, step.on_error.steps())])
        {
            place(inner, &slot.pointer(&pointer), Some((index, slot)), all);
        }
    }
}

fn visit_list(steps: &mut [Step], at: &str, visit: &mut dyn FnMut(&str, &mut Step)) {
    for (position, step) in steps.iter_mut().enumerate() {
        let pointer = format!("{at}/{position}");
        visit(&pointer, step);
        for (index, branch) in step.branches.iter_mut().enumerate() {
            visit_list(&mut branch.steps, &Slot::Branch(index).pointer(&pointer), visit);
        }
        visit_list(&mut step.steps, &Slot::Body.pointer(&pointer), visit);
        if let OnError::Path { steps, .. } = &mut step.on_error {
            visit_list(steps, &Slot::OnError.pointer(&pointer), visit);
        }
    }
}

/// The lists that something in `place` is in, the innermost first.
pub(crate) fn enclosing<'a>(
    all: &'a [Placed],
    place: Option<(usize, Slot)>,
) -> impl Iterator<Item = (usize, Slot)> + 'a {
    std::iter::successors(place, |(owner, _)| all[*owner].parent)
}
