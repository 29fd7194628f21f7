//! Which of the values that a run's steps want to keep are stored at its end.
//!
//! Such a value is a cursor: storing it says that the rows before it need not be read again. So in doubt it stays.

use std::collections::{BTreeSet, HashMap};

use leadwire_sdk::{Kept, Nature};
use leadwire_store::{Cell, CellKey, CellWrite};
use leadwire_zap::place;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{KEPT, readers::Downstream};
use crate::{
    StepStatus,
    journal::{Journal, StepHistory},
    to_json,
};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Proposal {
    pub key: String,
    /// The cell as the step read it.
    pub found: Option<String>,
    /// The step did not read it.
    pub is_blind: bool,
    pub kept: Kept,
    pub needs_load: bool,
    pub downstream: Downstream,
}

/// What a cell holds.
#[derive(Serialize, Deserialize)]
pub(super) struct Stored {
    #[serde(flatten)]
    pub kept: Kept,
    /// The [copies](Downstream::copies) that have the rows so far.
    pub copies: Vec<String>,
    /// The ids of the steps that have done something with those rows that must not be done twice.
    pub acted_once: BTreeSet<String>,
}

impl Stored {
    pub fn read(text: Option<&str>) -> Option<Self> {
        serde_json::from_str(text?).ok()
    }

    fn after(proposal: &Proposal, later: &[StepHistory]) -> Self {
        let Downstream { ids, copies } = &proposal.downstream;
        let once = later.iter().filter(|step| step.start.is_long && step.start.nature == Nature::Message);
        // A run without rows may not have reached the step.
        let earlier = Self::read(proposal.found.as_deref()).into_iter().flat_map(|found| found.acted_once);
        let acted_once = earlier.chain(once.map(|step| place::id(&step.last.id).into()));
        let acted_once = acted_once.filter(|id| ids.contains(id)).collect();
        Self { kept: proposal.kept.clone(), copies: copies.clone(), acted_once }
    }
}

pub(super) fn address(zap_id: i64, key: &str) -> CellKey {
    CellKey { zap_id, kind: KEPT, key: key.into() }
}

/// For a run that has not failed.
pub(crate) fn due_cells(zap_id: i64, journal: &Journal) -> Vec<CellWrite> {
    let mut cells = Vec::new();
    for (index, step) in journal.steps.iter().enumerate().filter(|(_, step)| !step.last.proposals.is_empty())
    {
        let later = &journal.steps[index + 1..];
        let is_loaded = is_loaded(step, later);
        for proposal in step.last.proposals.iter().filter(|proposal| is_loaded || !proposal.needs_load) {
            let cell = Cell { value: Some(to_json(&Stored::after(proposal, later))), ..Cell::default() };
            let expected = (!proposal.is_blind).then(|| proposal.found.clone());
            cells.push(CellWrite { expected, ..CellWrite::new(address(zap_id, &proposal.key), cell) });
        }
    }
    cells
}

/// Whether the steps after this one have dealt with what it gave. Those in a loop's other rounds never saw that.
fn is_loaded(step: &StepHistory, later: &[StepHistory]) -> bool {
    let own: HashMap<&str, usize> = place::rounds(&step.last.id).collect();
    let is_elsewhere = |(a_loop, round)| own.get(a_loop).is_some_and(|own| *own != round);
    let (mut has_written, mut was_filtered) = (false, false);
    for StepHistory { start, last, .. } in later {
        if place::rounds(&last.id).any(is_elsewhere) {
            continue;
        }
        let is_write = start.nature != Nature::Read;
        // A re-run that read afresh has skipped a write that the earlier run made of other rows.
        if last.status == StepStatus::Failed || (is_write && last.is_reused && !step.last.is_reused) {
            return false;
        }
        if last.done.as_ref().is_some_and(|done| refused_every_row(&done.output)) {
            return false;
        }
        has_written |= is_write && last.done.is_some();
        was_filtered |= last.status == StepStatus::Filtered;
    }
    // A load in a path that was not taken is as one behind a filter.
    let has_load = step.last.proposals.iter().any(|proposal| !proposal.downstream.copies.is_empty());
    has_written || !(was_filtered || has_load)
}

/// The fault is then the destination's. A bad row among good ones holds nothing back, or one record would stall a mirror.
fn refused_every_row(output: &Value) -> bool {
    output["row_count"] == 0 && output["failed_count"].as_u64() > Some(0)
}
