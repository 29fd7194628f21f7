//! How a dry test shows a step.

use leadwire_expr::to_text;
use leadwire_sdk::{Outcome, Preview};
use leadwire_zap::{Catalog, Pending, Rehearsed};
use serde_json::Value;

use crate::{
    Engine, TestStatus, TestedStep, WouldWrite,
    history::step_error,
    zaps::{scrub, scrub_failure},
};

/// What became of a step that did not fail.
pub(crate) enum Tried {
    Done {
        output: Value,
        note: Option<String>,
    },
    Stopped {
        why: String,
    },
    /// A write that was checked, as far as its pending fields allow.
    Unsent {
        preview: Option<Preview>,
        note: Option<String>,
    },
    /// A read or a filter that needs something that is pending.
    Postponed {
        note: String,
    },
    NotReached {
        why: String,
    },
}

impl Tried {
    pub fn awaiting(field: &Pending) -> Self {
        Self::Postponed { note: format!("This step could not be tried: it needs {}.", field.awaited()) }
    }
}

impl Engine {
    pub(super) fn report(
        &self,
        rehearsed: Rehearsed,
        tried: Outcome<Tried>,
        secrets: &[String],
    ) -> TestedStep {
        let Rehearsed { step, input, missing, .. } = rehearsed;
        let clean = |mut value: Value| {
            scrub(secrets, &mut value);
            value
        };
        let blank = TestedStep {
            id: step.id.clone(),
            uses: step.uses.clone(),
            status: TestStatus::Skipped,
            input: self.masked(&step, input),
            would_write: None,
            output: Value::Null,
            error: None,
            note: None,
            missing,
            parent: step.parent.clone(),
            branch: step.branch.clone(),
            handled: false,
        };
        let placeholder = self.placeholder(&step);
        match tried {
            Ok(Tried::Done { output, note }) => {
                TestedStep { status: TestStatus::Succeeded, output: clean(output), note, ..blank }
            }
            Ok(Tried::Stopped { why }) => {
                TestedStep { status: TestStatus::Filtered, note: Some(why), ..blank }
            }
            Ok(Tried::Unsent { preview, note }) => {
                let Preview { summary, values } = preview.unwrap_or_else(|| Preview {
                    summary: to_text(
                        self.offered().action(&step.uses).map_or(&Value::Null, |spec| &spec.schema["title"]),
                    ),
                    values: blank.input.clone(),
                });
                let would_write = Some(WouldWrite { summary, values: clean(values) });
                TestedStep { status: TestStatus::WouldWrite, would_write, output: placeholder, note, ..blank }
            }
            Ok(Tried::Postponed { note }) => TestedStep { output: placeholder, note: Some(note), ..blank },
            Ok(Tried::NotReached { why }) => TestedStep { note: Some(why), ..blank },
            Err(failure) => {
                let error = Some(step_error(scrub_failure(secrets, failure)));
                TestedStep { status: TestStatus::Failed, error, ..blank }
            }
        }
    }
}
