//! Long steps: their checkpoints, their progress, and what they keep between runs. All three are cells.

mod call;
mod desk;
mod kept;
mod readers;
mod show;
mod tables;

pub(crate) use call::{Called, call};
pub(crate) use desk::{Desk, Findings};
pub(crate) use kept::{Proposal, due_cells};
pub(crate) use tables::Unswept;

const CHECKPOINT: &str = "checkpoint";
const HEADWAY: &str = "headway";
const KEPT: &str = "kept";
