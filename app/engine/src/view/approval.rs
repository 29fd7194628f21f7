use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// What an `approval` step asks. It holds nothing else of the run.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct ApprovalView {
    pub id: String,
    /// The page on which anyone can answer it.
    pub url: String,
    pub question: String,
    pub details: Vec<ApprovalDetail>,
    pub status: ApprovalStatus,
    pub expires_at: Timestamp,
    pub answer: Option<ApprovalAnswer>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct ApprovalDetail {
    pub label: String,
    pub value: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum ApprovalStatus {
    Open,
    Approved,
    Rejected,
    TimedOut,
    /// Its run ended without an answer.
    Withdrawn,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct ApprovalAnswer {
    pub decision: Decision,
    pub by: Option<String>,
    pub comment: Option<String>,
    pub at: Timestamp,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Decision {
    Approved,
    Rejected,
    TimedOut,
}

/// What may go with an answer to a run that is held for `approval`.
#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
pub struct Answering {
    /// The `id` of the run's `approval`. With it, a repeated request cannot answer the run's next question.
    pub approval: Option<String>,
    /// Who answers.
    pub by: Option<String>,
    pub comment: Option<String>,
}
