//! Trying a draft: previews and tests.

use leadwire_zap::{Document, Problem};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use utoipa::ToSchema;

use super::{ProblemSchema, StepError};

#[derive(Clone, Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct PreviewRequest {
    /// The document as the editor has it, saved or not.
    #[schema(value_type = Value)]
    pub zap: Document,
    /// Only the step at this index. A step comes before those inside it: its paths', its own, its error path's.
    pub step: Option<usize>,
    /// Use this run's event and results in place of the chosen sample.
    pub run: Option<String>,
    /// Steps' outputs from tests, by step id.
    #[serde(default)]
    #[schema(value_type = HashMap<String, Value>)]
    pub outputs: Map<String, Value>,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Preview {
    /// What would keep the document from being published.
    #[schema(value_type = Vec<ProblemSchema>)]
    pub problems: Vec<Problem>,
    pub steps: Vec<StepPreview>,
}

/// Pointers are within the step's `with`.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct StepPreview {
    pub index: usize,
    pub id: String,
    /// Its `with`, filled in, with secrets masked.
    pub input: Value,
    /// The paths that its templates read and the event does not have.
    pub missing: Vec<String>,
    /// What would fail a run with this event, apart from the `problems`.
    #[schema(value_type = Vec<ProblemSchema>)]
    pub errors: Vec<Problem>,
    /// The fields that read an output that is not known, or the event when there is no sample.
    pub pending: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub filter: Option<FilterPreview>,
    /// Of a `paths` step.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub branches: Option<Vec<PathPreview>>,
    /// Of a step that needs no test to have one. A loop's is its first round, with `count` and `results`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output: Option<Value>,
}

/// Pointers are within the path's `when`.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct PathPreview {
    pub name: String,
    /// Null if that cannot be told.
    #[schema(required)]
    pub taken: Option<bool>,
    /// Its `when`, filled in.
    pub input: Value,
    #[schema(value_type = Vec<ProblemSchema>)]
    pub errors: Vec<Problem>,
    pub pending: Vec<String>,
    /// The fallback has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub filter: Option<FilterPreview>,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct FilterPreview {
    /// Null if that cannot be told.
    #[schema(required)]
    pub passes: Option<bool>,
    pub why: String,
    pub rules: Vec<RulePreview>,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct RulePreview {
    pub pointer: String,
    /// Null if that cannot be told.
    #[schema(required)]
    pub passes: Option<bool>,
    pub why: String,
}

#[derive(Clone, Debug, Default, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct TestRequest {
    /// Only the step with this id, and those inside it.
    pub step: Option<String>,
    /// Use this run's event in place of the chosen sample, and take what it has done as done.
    pub run: Option<String>,
    /// Changes to the event, as values by JSON pointer.
    #[schema(value_type = HashMap<String, Value>)]
    pub set: Map<String, Value>,
    /// For a test of one step, the earlier steps' outputs by step id.
    #[schema(value_type = HashMap<String, Value>)]
    pub outputs: Map<String, Value>,
    /// Really write, as a run of the kind `test`.
    pub write: bool,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct TestReport {
    /// Empty for a test that writes.
    pub steps: Vec<TestedStep>,
    /// The run of a test that writes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub run: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum TestStatus {
    Succeeded,
    WouldWrite,
    Filtered,
    Failed,
    Skipped,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct TestedStep {
    pub id: String,
    #[serde(rename = "use")]
    pub uses: String,
    pub status: TestStatus,
    /// Its `with`, filled in, with secrets masked.
    pub input: Value,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub would_write: Option<WouldWrite>,
    /// A placeholder, if the step was not carried out.
    pub output: Value,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<StepError>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    pub missing: Vec<String>,
    /// The id of the step that it is in.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub parent: Option<String>,
    /// The name of the path that it is in, or `on_error`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub branch: Option<String>,
    /// It failed, and a run would go on.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[schema(required = false)]
    pub handled: bool,
}

/// A write as it would go out.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct WouldWrite {
    /// Such as "Create a new Lead".
    pub summary: String,
    pub values: Value,
}

/// What the draft would make of a group of runs in the inbox.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct InboxPreview {
    pub total: u64,
    /// The newest of them: at most 200, and fewer if that takes 20 reads or 5 seconds.
    pub checked: usize,
    pub passing: usize,
    /// Of the passing ones, those that a filter would stop.
    pub filtered: usize,
    /// Of the passing ones, those that would be sent just as they were when they failed.
    pub unchanged: usize,
    /// At most 10, with those that would still fail first, and then those that have a `why`.
    pub examples: Vec<InboxExample>,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct InboxExample {
    pub run: String,
    #[schema(required)]
    pub subject: Option<String>,
    /// Nothing that can be checked without writing would fail it.
    pub passes: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub why: Option<String>,
    /// The field at fault, as the run had it.
    pub before: Value,
    /// The same field, as the draft fills it in.
    pub after: Value,
}
