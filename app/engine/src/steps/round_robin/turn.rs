//! Whose turn it is.

use std::time::Duration;

use leadwire_sdk::{Failure, Outcome};
use leadwire_store::{Cell, CellKey};
use serde_json::json;

use super::{
    Assigned,
    roster::{Owner, Roster},
};
use crate::{
    steps::once::{Change, Receipt, content, from_now},
    to_json,
};

/// A list of owners may come from the event, so those who are not in it now keep their credit for a while.
const MAX_REMEMBERED: usize = 1000;

pub(super) struct Turn {
    pub roster: Roster,
    pub credits: CellKey,
    pub visitor: Option<CellKey>,
    pub remember_for: Duration,
}

/// By owner's id, the latest to take part last.
type Credits = Vec<(String, i64)>;

impl Change for Turn {
    fn cells(&self) -> Vec<CellKey> {
        [&self.credits].into_iter().chain(&self.visitor).cloned().collect()
    }

    fn apply(&self, cells: &mut [Cell]) -> Outcome<Receipt> {
        let earlier = cells.get(1).map(content).unwrap_or_default();
        let same = earlier.as_str().and_then(|id| self.roster.find(id));
        let mut credits: Credits = serde_json::from_value(content(&cells[0])).unwrap_or_default();
        let Some(owner) = same.or_else(|| next(&self.roster.active, &mut credits)) else {
            return self.fall_back();
        };
        cells[0].value = Some(to_json(&credits));
        if let Some(visitor) = cells.get_mut(1) {
            visitor.value = Some(to_json(&owner.id));
            visitor.expires_at = Some(from_now(self.remember_for));
        }
        let why = match same {
            Some(_) => "who had this visitor before",
            None if earlier.is_string() => {
                "whose turn it is, since this visitor's earlier owner is not active"
            }
            None => "whose turn it is",
        };
        Ok(self.receipt(owner, same.is_some(), why))
    }

    /// A re-run must not be stuck with an owner who has left since.
    fn stands(&self, earlier: &Receipt) -> bool {
        earlier.output["owner"].as_str().is_some_and(|id| self.roster.find(id).is_some())
    }
}

impl Turn {
    fn fall_back(&self) -> Outcome<Receipt> {
        let Some(owner) = &self.roster.fallback else {
            let message = self.with_skipped("Nobody can take this: no owner is active.".into());
            return Err(Failure::permanent("NO_ACTIVE_OWNER", message)
                .titled("No owner is active")
                .at("/owners"));
        };
        Ok(self.receipt(owner, false, "since nobody else is active"))
    }

    fn receipt(&self, owner: &Owner, returning: bool, why: &str) -> Receipt {
        let Owner { id, name, email } = owner.clone();
        let note = self.with_skipped(format!("It goes to {name}, {why}."));
        Receipt { output: json!(Assigned { owner: id, name, email, returning }), note }
    }

    fn with_skipped(&self, sentence: String) -> String {
        self.roster.skipped.iter().fold(sentence, |text, skipped| format!("{text} {skipped}"))
    }
}

/// Each owner earns their weight, and the richest pays the total. So the shares are exact, and evenly spread.
fn next<'a>(active: &'a [(Owner, i64)], credits: &mut Credits) -> Option<&'a Owner> {
    let total: i64 = active.iter().map(|(_, weight)| weight).sum();
    for (owner, weight) in active {
        let held =
            credits.iter().position(|(id, _)| *id == owner.id).map_or(0, |index| credits.remove(index).1);
        // Credit from much larger weights would starve the others.
        credits.push((owner.id.clone(), held.clamp(-total, 2 * total) + weight));
    }
    let is_active = |id: &String| active.iter().any(|(owner, _)| owner.id == *id);
    let (id, credit) = credits
        .iter_mut()
        .rev()
        .take(active.len())
        .filter(|(id, _)| is_active(id))
        .max_by_key(|(_, credit)| *credit)?;
    *credit -= total;
    let chosen = active.iter().map(|(owner, _)| owner).find(|owner| owner.id == *id);
    credits.drain(..credits.len().saturating_sub(MAX_REMEMBERED));
    chosen
}

#[cfg(test)]
mod tests {
    use super::*;

    fn turns(weights: &[(&str, i64)], count: usize, credits: &mut Credits) -> String {
        let owner = |id: &str| Owner { id: id.into(), name: id.into(), email: None };
        let active: Vec<_> = weights.iter().map(|(id, weight)| (owner(id), *weight)).collect();
        (0..count).map(|_| next(&active, credits).unwrap().id.clone()).collect()
    }

    #[test]
    fn shares_are_exact_and_spread() {
        assert_eq!(turns(&[("a", 1), ("b", 1), ("c", 1)], 6, &mut Credits::new()), "abcabc");
        assert_eq!(turns(&[("a", 5), ("b", 1), ("c", 1)], 14, &mut Credits::new()), "aabacaaaabacaa");
    }

    #[test]
    fn lists_that_alternate_each_keep_their_place() {
        let credits = &mut Credits::new();
        let lists = [[("a", 1), ("b", 1)], [("x", 1), ("y", 1)]];
        let taken: String = lists.iter().cycle().take(4).map(|list| turns(list, 1, credits)).collect();
        assert_eq!(taken, "axby");
    }

    #[test]
    fn smaller_weights_take_effect_soon() {
        let credits = &mut Credits::new();
        turns(&[("a", 1000), ("b", 1000)], 1, credits);
        assert!(turns(&[("a", 1), ("b", 1)], 5, credits).contains('a'));
    }
}
