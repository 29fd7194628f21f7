//! What the engine keeps for a source, beyond its cursor.

use jiff::Timestamp;
use serde_json::Value;

/// Something that a source remembers for one zap, for as long as the zap keeps its cursor.
#[derive(Clone, Debug, PartialEq)]
pub struct Note {
    /// Short, and not empty. A note replaces an earlier one with its key.
    pub key: String,
    pub value: Value,
    /// It is forgotten once [`crate::Cursor::rescan_from`] has passed this.
    pub until: Option<Timestamp>,
}

/// A run of the zap that is unfinished, or has failed.
#[derive(Debug)]
pub struct OpenRun {
    /// Its event's payload.
    pub trigger: Value,
    pub started: Timestamp,
    pub failed_at: Option<Timestamp>,
}

/// What a zap's own runs have written to some records.
#[derive(Debug, Default)]
pub struct OwnWrites {
    /// Oldest first.
    pub writes: Vec<OwnWrite>,
    /// The start of its oldest run that may have a write under way or unanswered, which `writes` lacks.
    pub busy_since: Option<Timestamp>,
}

#[derive(Debug)]
pub struct OwnWrite {
    pub record: String,
    pub run: String,
    /// When its result was journaled, by our clock.
    pub at: Timestamp,
    pub created: bool,
    /// See [`crate::Written::after`].
    pub after: Value,
}
