use jiff::Timestamp;
pub use leadwire_store::{Hold, RunKind, RunStatus};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use utoipa::{IntoParams, ToSchema};

use super::{Answering, ApprovalView, ProgressView};

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct RunSummary {
    pub id: String,
    /// The zap's slug.
    pub zap: String,
    pub zap_name: String,
    /// 0 for a test, which runs on the draft as it was.
    pub version: i64,
    pub kind: RunKind,
    pub status: RunStatus,
    /// Why it failed, was filtered, waits or is held.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// What a held run is waiting for.
    pub hold: Option<Hold>,
    /// Something that a person should look at, such as a possible twin of a record.
    pub flag: Option<String>,
    /// The person or record that it is about.
    pub subject: Option<String>,
    pub rerun_of: Option<String>,
    /// The run that took over from this one.
    pub rerun_as: Option<String>,
    /// If it has been re-run, the status of the last run of its chain.
    pub rerun_status: Option<RunStatus>,
    /// It failed, and a re-run has succeeded.
    pub mended: bool,
    /// A person has marked its failure as dealt with.
    pub dismissed: bool,
    pub created_at: Timestamp,
    pub finished_at: Option<Timestamp>,
    /// When a waiting run goes on or tries again, if that time is still to come.
    pub wake_at: Option<Timestamp>,
    /// The latest from a long step of an unfinished run.
    pub progress: Option<ProgressView>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct RunView {
    #[serde(flatten)]
    pub summary: RunSummary,
    /// The event.
    pub trigger: Value,
    /// The steps that the run has reached, in order. Of each loop it has the first 20 rounds, and up to 20 more that
    /// failed or wait.
    pub steps: Vec<StepView>,
    /// For an `unknown_outcome` hold, the records that may be the step's result. For `several_matches`, those to
    /// choose from. For a failure, those that a duplicate rule matched.
    pub candidates: Vec<CandidateView>,
    /// For an `unknown_outcome` hold, whether the step writes a record, which `adopt` can then name.
    pub takes_record: bool,
    /// How `trigger` differs from the event as it arrived, which the chain's first run keeps.
    pub corrections: Vec<Correction>,
    /// Its item in the inbox, if it needs a person.
    pub cause: Option<String>,
    /// The oldest of its questions that waits for an answer.
    pub approval: Option<ApprovalView>,
}

/// A value in an event that a person has changed.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Correction {
    /// A JSON pointer into the event.
    pub pointer: String,
    pub before: Value,
    pub after: Value,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum StepStatus {
    Succeeded,
    Filtered,
    Failed,
    /// A long step is at work.
    Running,
    Waiting,
    Held,
    Cancelled,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct StepView {
    pub id: String,
    /// Its id after its path through loops and sub-zaps, such as `each.3/lead` or `call:lead`. Unique in the run.
    pub place: String,
    /// The id of the step that it is inside, or of the step that called its sub-zap.
    pub parent: Option<String>,
    /// The name of its path, or `on_error`.
    pub branch: Option<String>,
    /// Its round in each loop that it is inside, outermost first and counted from 1.
    pub rounds: Vec<usize>,
    /// For a loop, how many items its list has.
    pub round_count: Option<usize>,
    /// It failed, and the run went on.
    pub handled: bool,
    pub name: Option<String>,
    #[serde(rename = "use")]
    pub uses: String,
    pub status: StepStatus,
    /// Its `with`, filled in, with secrets masked.
    pub input: Value,
    pub output: Value,
    pub error: Option<StepError>,
    /// Why a filter decided as it did, or how the result was come by.
    pub note: Option<String>,
    /// The paths that its templates read and the event did not have.
    pub missing: Vec<String>,
    /// The record that it wrote.
    pub record: Option<RecordLink>,
    /// A second record that it wrote, such as the task that logs an enquiry.
    pub also: Option<RecordLink>,
    pub attempts: Vec<AttemptView>,
    /// How far an unfinished long step has come.
    pub progress: Option<ProgressView>,
}

#[derive(Clone, Debug, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct RoundSearch {
    /// The loop's `place`.
    #[serde(rename = "loop")]
    pub a_loop: String,
    /// The number of the first round.
    pub from: Option<usize>,
    /// In rounds: 50 by default, and 200 at most.
    pub limit: Option<usize>,
    /// Only rounds in which a step failed, waits or is held.
    pub troubled: Option<bool>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct RoundPage {
    pub steps: Vec<StepView>,
    /// The next page's `from`.
    pub next: Option<usize>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct StepError {
    /// `retry`, `throttled`, `auth`, `permanent` or `unknown`.
    #[schema(value_type = String)]
    pub class: leadwire_sdk::FailureClass,
    pub code: String,
    pub message: String,
    /// The field at fault, within the step's `with`.
    pub pointer: Option<String>,
    pub value: Option<Value>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct AttemptView {
    pub started_at: Timestamp,
    pub duration_ms: u64,
    pub error: Option<StepError>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct RecordLink {
    pub id: String,
    pub label: String,
    pub url: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct CandidateView {
    #[serde(flatten)]
    pub record: RecordLink,
    /// What it holds in the fields that were sent, or in those that tell matches apart.
    pub values: Value,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, IntoParams, ToSchema)]
#[into_params(parameter_in = Query)]
pub struct RunSearch {
    /// A zap's slug.
    pub zap: Option<String>,
    pub status: Option<RunStatus>,
    /// Only runs that have a `flag`.
    pub flagged: Option<bool>,
    /// Email addresses, record ids or words, all of which a run must hold.
    pub q: Option<String>,
    /// Only runs that began at this time or later.
    pub since: Option<Timestamp>,
    /// Only runs that began before this time.
    pub until: Option<Timestamp>,
    /// Only the runs of this item of the inbox.
    pub cause: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct RunCount {
    pub count: u64,
    /// There are more. A search by words, time or flag is counted up to 1,000.
    pub capped: bool,
}

#[derive(Clone, Debug, Default, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Paging {
    /// 50 by default, and 200 at most.
    pub limit: Option<u64>,
    /// The `next_cursor` of the page before.
    pub cursor: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct RunPage {
    pub items: Vec<RunSummary>,
    pub next_cursor: Option<String>,
    /// How many recent runs a search may have missed, because the index has yet to reach them.
    pub unindexed: u64,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Rerun {
    pub from: RerunFrom,
    pub version: RerunVersion,
    /// From the start, send again the messages and requests that were already sent.
    pub repeat: bool,
    /// Corrects the event for the re-run: values by JSON pointer, such as `{"/body/company": "Acme"}`.
    pub set: Map<String, Value>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum RerunFrom {
    #[default]
    FailedStep,
    Start,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum RerunVersion {
    #[default]
    Latest,
    Same,
}

/// A person's answer to a run that needs one.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(tag = "action", rename_all = "snake_case")]
pub enum Resolution {
    /// For `unknown_outcome`: it was carried out, and this record is its result. Leave `record`
    /// out for a step that makes none. For `several_matches`: use this candidate.
    Adopt { record: Option<String> },
    /// For `unknown_outcome`: it was not carried out. For `several_matches`: look again.
    SendAgain,
    /// For `changed_steps`, `flood`, `ceiling` and `paused`: go ahead. For `approval`: approve.
    Approve(Answering),
    /// For `approval`.
    Reject(Answering),
    /// For a run in a delay: go on now. For one in a digest: release that now.
    StopWaiting,
    /// For a failed or flagged run: it has been dealt with.
    Dismiss,
}
