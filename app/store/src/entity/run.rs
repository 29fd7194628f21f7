use sea_orm::entity::prelude::*;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumIter, DeriveActiveEnum, Serialize, Deserialize, ToSchema)]
#[sea_orm(rs_type = "String", db_type = "Text", rename_all = "snake_case")]
#[serde(rename_all = "snake_case")]
pub enum RunStatus {
    Queued,
    Running,
    Waiting,
    Held,
    Succeeded,
    Filtered,
    Failed,
    Cancelled,
}

impl RunStatus {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Queued => "queued",
            Self::Running => "running",
            Self::Waiting => "waiting",
            Self::Held => "held",
            Self::Succeeded => "succeeded",
            Self::Filtered => "filtered",
            Self::Failed => "failed",
            Self::Cancelled => "cancelled",
        }
    }

    pub fn is_finished(self) -> bool {
        matches!(self, Self::Succeeded | Self::Filtered | Self::Failed | Self::Cancelled)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumIter, DeriveActiveEnum, Serialize, Deserialize, ToSchema)]
#[sea_orm(rs_type = "String", db_type = "Text", rename_all = "snake_case")]
#[serde(rename_all = "snake_case")]
pub enum RunKind {
    /// Started by its trigger.
    Live,
    /// Started by a person: the Run button or a re-run.
    Manual,
    /// A test of the draft that really writes.
    Test,
}

/// Why a run needs a person.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumIter, DeriveActiveEnum, Serialize, Deserialize, ToSchema)]
#[sea_orm(rs_type = "String", db_type = "Text", rename_all = "snake_case")]
#[serde(rename_all = "snake_case")]
pub enum Hold {
    /// Its zap is paused.
    Paused,
    /// A connection's credentials are refused.
    Connection,
    /// A step may or may not have been carried out.
    UnknownOutcome,
    /// It is a re-run, and its version lacks a step that has already written something.
    ChangedSteps,
    /// Its event is one of very many at once, as from a mass update.
    Flood,
    /// Its event came when its zap had reached its hourly ceiling.
    Ceiling,
    /// A step found several records, and needs to be told which to use.
    SeveralMatches,
    /// A step asks a person to approve or reject.
    Approval,
}

/// An unfinished run is leased (in memory), parked (it has a lane and a time), or has neither and
/// waits to be woken by a turn, a verdict or a person.
#[derive(Clone, Debug, PartialEq, DeriveEntityModel)]
#[sea_orm(table_name = "runs")]
pub struct Model {
    #[sea_orm(primary_key, auto_increment = false)]
    pub id: i64,
    pub zap_id: i64,
    pub version: i64,
    pub kind: RunKind,
    pub status: RunStatus,
    pub hold: Option<Hold>,
    pub reason: Option<String>,
    pub flag: Option<String>,
    pub subject: Option<String>,
    /// The first run of its re-run chain.
    pub root_id: i64,
    pub rerun_of: Option<i64>,
    pub rerun_as: Option<i64>,
    pub event_bytes: i64,
    pub dismissed: bool,
    /// It was cancelled while leased, and stops at its next write.
    pub stop_requested: bool,
    pub lease: Option<i64>,
    pub lane: Option<String>,
    pub wake_at: Option<i64>,
    pub created_at: i64,
    pub finished_at: Option<i64>,
    /// The two parts of its [`RunCause`], as of when it last failed or was held.
    pub cause_key: Option<String>,
    pub cause: Option<String>,
    /// The same for its flag.
    pub flag_cause_key: Option<String>,
    pub flag_cause: Option<String>,
    /// A later run of its chain has succeeded.
    pub mended: bool,
    /// The job that made this re-run, or the step that started it for a row.
    pub job_id: Option<i64>,
    /// When a person last told it to stop waiting.
    pub hurried_at: Option<i64>,
}

impl Model {
    /// It failed, and nobody has dealt with that.
    pub fn is_open_failure(&self) -> bool {
        self.status == RunStatus::Failed && !self.dismissed && self.rerun_as.is_none()
    }
}

/// Why a run failed, or is held or flagged. A zap's runs with one key are one group in the inbox.
#[derive(Clone, Debug, PartialEq)]
pub struct RunCause {
    pub key: String,
    pub detail: String,
}

#[derive(Clone, Copy, Debug, EnumIter, DeriveRelation)]
pub enum Relation {}

impl ActiveModelBehavior for ActiveModel {}
