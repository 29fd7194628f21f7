use std::collections::BTreeMap;

use jiff::Timestamp;
use leadwire_zap::{Document, Problem};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::Misfit;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum ZapState {
    /// Never published.
    Draft,
    On,
    Paused,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct ZapSummary {
    pub slug: String,
    pub name: String,
    pub state: ZapState,
    /// The trigger's `use`.
    pub trigger: String,
    /// Each step's `use`.
    pub steps: Vec<String>,
    /// The live version.
    pub version: Option<i64>,
    /// The draft differs from the live version.
    pub unpublished_changes: bool,
    /// Where to send events, if the trigger is a webhook.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub webhook_url: Option<String>,
    /// How its mailbox or schedule is doing, or why the live version cannot run.
    pub health: Option<TriggerHealth>,
    /// What the last check found in the live version, or in the draft if there is none.
    pub misfits: Vec<Misfit>,
    /// The deliveries that its URL has refused, by reason, until they are dismissed.
    pub refusals: Vec<Refused>,
    pub next_run_at: Option<Timestamp>,
    pub last_run_at: Option<Timestamp>,
    /// Events that the pause has held. Resuming runs them.
    pub held_by_pause: u64,
    pub updated_at: Timestamp,
}

/// The deliveries that were refused for one reason.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Refused {
    pub reason: String,
    /// The HTTP status that the latest one got.
    pub status: i64,
    /// What its sender was told.
    pub message: String,
    pub count: i64,
    pub first_at: Timestamp,
    pub last_at: Timestamp,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct TriggerHealth {
    pub ok: bool,
    /// What is wrong.
    pub message: Option<String>,
    /// The last check that succeeded.
    pub checked_at: Option<Timestamp>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct ZapView {
    #[serde(flatten)]
    pub summary: ZapSummary,
    /// The draft, with references in place of its secrets.
    #[schema(value_type = Value)]
    pub draft: Document,
    /// The draft as YAML.
    pub yaml: String,
    /// Counts changes to the draft. It is the `ETag`.
    pub revision: i64,
    /// What keeps the draft from being published.
    #[schema(value_type = Vec<ProblemSchema>)]
    pub problems: Vec<Problem>,
}

/// Something that is wrong, and where.
#[derive(ToSchema)]
#[schema(as = Problem)]
pub struct ProblemSchema {
    /// A JSON pointer to the field at fault.
    pub pointer: String,
    pub message: String,
    /// The line of the text that was sent, counted from 1.
    pub line: Option<u32>,
}

/// A published version. It never changes.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct VersionView {
    pub version: i64,
    #[schema(value_type = Value)]
    pub document: Document,
    /// The document as YAML.
    pub yaml: String,
    pub published_at: Timestamp,
}

/// The figures behind `/metrics`.
#[derive(Clone, Debug)]
pub struct Metrics {
    /// Runs in history by status, with every status present.
    pub runs: BTreeMap<&'static str, u64>,
    pub unindexed_runs: u64,
    pub failing_triggers: u64,
    pub closed_lanes: u64,
}
