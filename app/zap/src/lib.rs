//! The zap document, its validation and the interpreter. No I/O and no clock.

pub mod automap;
mod catalog;
mod compile;
mod compiled;
mod core_steps;
mod document;
mod fields;
mod fill;
mod ids;
mod input;
mod nesting;
mod problem;
mod rehearsal;
pub mod schema;
mod tree;
mod walk;
mod yaml;

pub use catalog::{Catalog, Compute, ConnectionLookup, Spec, Traits};
pub use compile::MAX_STEPS;
pub use compiled::{StepInfo, StepRef, Zap};
pub use core_steps::{CoreStep, MAX_ROUNDS, core_steps, is_structural};
pub use document::{Document, Overlap, Step, Trigger};
pub use ids::assign_ids;
pub use nesting::{Branch, OnError, Then};
pub use problem::Problem;
pub use rehearsal::{Pending, Rehearsal, Rehearsed, RehearsedPath};
pub use tree::{Placed, Slot};
pub use walk::{Computation, Computed, Effect, Ending, Fault, Next, RETURN, Reached, Reply, Walk, place};
pub use yaml::locate;
