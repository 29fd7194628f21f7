//! How far long steps have come, within a run and between runs.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct ProgressView {
    /// Such as "Reading Account".
    pub doing: String,
    pub done: u64,
    /// Null while it is not known.
    pub total: Option<u64>,
    /// What it counts, such as "rows". It may be empty.
    pub unit: String,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Positions {
    pub items: Vec<Position>,
}

/// Where a step left off, and its next run goes on.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Position {
    pub id: String,
    /// The id of the step, or of the one that calls its sub-zap.
    pub step: String,
    /// What it is a position in, such as an object of an org.
    pub label: String,
    pub summary: String,
    pub changed_at: Timestamp,
}
