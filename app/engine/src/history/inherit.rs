//! What a re-run takes over from its chain.

use std::collections::{HashMap, HashSet};

use leadwire_sdk::{Done, Nature};
use leadwire_store::{IntentRow, IntentState};
use leadwire_zap::place::ANSWER;

use crate::{
    Rerun, RerunFrom, RunStatus, StepStatus,
    journal::{Entry, Inherited, Journal},
    steps::{CoreStep, approval::Approval},
};

/// Everything that the chain has done, up to and with the run whose journal is `parent`.
pub(crate) fn inherit(parent: Journal, how: &Rerun) -> Vec<Inherited> {
    let earlier = parent.inherited.into_iter().enumerate();
    let mut earlier: HashMap<_, _> =
        earlier.map(|(order, effect)| ((effect.id.clone(), effect.uses.clone()), (order, effect))).collect();
    let mut own = Vec::new();
    for step in parent.steps {
        let stop = step.last.note.filter(|_| step.last.stops && step.last.status == StepStatus::Filtered);
        let rejection = stop.as_ref().map(|_| Done { output: step.last.output, written: None });
        let Some(done) = step.last.done.or(rejection) else { continue };
        let key = (step.last.id, step.start.uses);
        let earlier = earlier.remove(&key).map(|(_, effect)| effect);
        let created = done.written.clone().filter(|written| written.claim.is_some());
        own.push(Inherited {
            id: key.0,
            uses: key.1,
            items: step.start.items,
            waited: step.state.is_some() || earlier.as_ref().is_some_and(|earlier| earlier.waited),
            nature: step.start.nature,
            is_long: step.start.is_long,
            done,
            stop,
            proposals: step.last.proposals,
            created: created.or(earlier.and_then(|earlier| earlier.created)),
            reuse: true,
        });
    }
    let mut unreached: Vec<_> = earlier.into_values().collect();
    unreached.sort_by_key(|(order, _)| *order);
    let mut effects: Vec<Inherited> = unreached.into_iter().map(|(_, effect)| effect).chain(own).collect();
    if how.from == RerunFrom::Start {
        for effect in &mut effects {
            effect.reuse = match effect.nature {
                Nature::Message => !how.repeat,
                // A person vouched for the record without naming it, so it could only be created again.
                Nature::Record => effect.done.written.is_none() && !effect.is_long,
                Nature::Read => false,
            };
        }
    }
    // A question that had no answer is opened again before its inner steps send the link.
    let answered: HashSet<String> =
        effects.iter().filter_map(|effect| effect.id.strip_suffix(ANSWER).map(String::from)).collect();
    for effect in effects.iter_mut().filter(|effect| effect.uses == Approval::KEY && !effect.waited) {
        effect.waited = effect.id.ends_with(ANSWER) || answered.contains(&effect.id);
        effect.reuse &= effect.waited;
    }
    if !how.set.is_empty() {
        // They may have looked for the wrong value. An earlier read stays, since a write has built on it.
        let last_reads = effects.iter_mut().rev().take_while(|effect| effect.nature == Nature::Read);
        last_reads.filter(|effect| !effect.waited).for_each(|effect| effect.reuse = false);
    }
    effects
}

/// A run that is taken up where it stopped keeps the failures that it went on from, or a finished round would
/// take another way. In a run that came to its end, those failures are what there is to try again.
pub(super) fn handled_failures(parent: &Journal, status: RunStatus, how: &Rerun) -> Vec<Entry> {
    if how.from == RerunFrom::Start || !matches!(status, RunStatus::Failed | RunStatus::Cancelled) {
        return Vec::new();
    }
    let own = parent.steps.iter().filter(|step| step.last.is_handled);
    let own = own.filter_map(|step| Some((&step.last.id, step.last.error.as_ref()?)));
    let unreached = parent.handled.iter().filter(|(place, _)| parent.step(place).is_none());
    unreached
        .chain(own)
        .map(|(place, failure)| Entry::Handled(place.clone(), Box::new(failure.clone())))
        .collect()
}

/// Which items the intents and handled failures that a re-run takes over were for, since its lists may differ.
pub(super) fn items_left_open(parent: &Journal, intents: &[IntentRow], handled: &[Entry]) -> Vec<Entry> {
    let sent = intents.iter().filter(|intent| intent.state != IntentState::NotApplied);
    let failed = handled.iter().filter_map(|entry| match entry {
        Entry::Handled(place, _) => Some(place),
        _ => None,
    });
    let entry = |place: &String| {
        let own = parent.step(place).map(|step| step.start.items);
        let items = own.or_else(|| parent.earlier_items.get(place).copied()).filter(|items| *items != 0)?;
        Some(Entry::Items(place.clone(), items))
    };
    sent.map(|intent| &intent.step).chain(failed).filter_map(entry).collect()
}
