use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::{
    Deserialize, Deserializer, Serialize,
    de::{Error, IgnoredAny},
};
use utoipa::ToSchema;

use super::{RerunFrom, RerunVersion, RunSearch};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum JobAction {
    /// Skips runs that are unfinished, have a re-run already, or are tests.
    Rerun,
    /// Skips runs that have finished.
    Cancel,
    /// Dismisses flags if the search asks for flagged runs or their cause, and otherwise failures.
    Dismiss,
    /// Skips all but the runs that are held as `paused`, `changed_steps`, `flood` or `ceiling`.
    Approve,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct JobRequest {
    pub action: JobAction,
    /// `{}` is every run.
    #[serde(deserialize_with = "without_unknown_filters")]
    pub search: RunSearch,
    #[serde(default)]
    pub from: RerunFrom,
    #[serde(default)]
    pub version: RerunVersion,
}

/// A misspelt filter would widen the job to runs that nobody meant.
fn without_unknown_filters<'de, D: Deserializer<'de>>(input: D) -> Result<RunSearch, D::Error> {
    #[derive(Deserialize)]
    struct Given {
        #[serde(flatten)]
        known: RunSearch,
        #[serde(flatten)]
        unknown: BTreeMap<String, IgnoredAny>,
    }
    let Given { known, unknown } = Given::deserialize(input)?;
    unknown
        .keys()
        .next()
        .map_or(Ok(known), |name| Err(D::Error::custom(format!("there is no filter `{name}`"))))
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct JobView {
    pub id: String,
    pub action: JobAction,
    pub search: RunSearch,
    /// The runs that matched when the job was made.
    pub total: u64,
    /// Those that it has acted on.
    pub done: u64,
    /// Those that were in no state for the action. `done + skipped` reaches `total` unless it is stopped.
    pub skipped: u64,
    /// How its re-runs stand.
    pub outcomes: JobOutcomes,
    /// It has nothing left to do, and none of its re-runs is `unfinished`.
    pub finished: bool,
    pub stopped: bool,
    pub created_at: Timestamp,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct JobPage {
    pub items: Vec<JobView>,
    pub next_cursor: Option<String>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
pub struct JobOutcomes {
    pub succeeded: u64,
    pub filtered: u64,
    pub failed: u64,
    pub held: u64,
    pub cancelled: u64,
    /// Queued, running or waiting.
    pub unfinished: u64,
}
