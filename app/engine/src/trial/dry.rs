//! A test that writes nothing.

use leadwire_expr::Verdict;
use leadwire_sdk::{Failure, FailureClass, Folder, Outcome, Preview};
use leadwire_store::ZapRow;
use leadwire_zap::{Document, Problem, Rehearsed};
use serde_json::{Map, Value};

use super::Case;
use crate::{
    Engine, Result, TestStatus, TestedStep, WouldWrite, contain,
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
    NotReached,
}

impl Engine {
    pub(super) async fn dry_test(
        &self,
        zap: &ZapRow,
        draft: &Document,
        mut case: Case,
        only: Option<usize>,
        outputs: &Map<String, Value>,
    ) -> Result<Vec<TestedStep>> {
        let revealed = self.reveal_secrets(zap.id, draft).await?;
        let mut rehearsal = self.rehearse(&revealed.document, &mut case, outputs)?;
        let (mut steps, mut has_ended) = (Vec::new(), false);
        for index in only.map_or(0..draft.steps.len(), |index| index..index + 1) {
            let rehearsed = rehearsal.fill(index);
            let tried =
                match (first_fault(index, &rehearsed, &revealed.problems), case.done.get(&rehearsed.step.id))
                {
                    _ if has_ended => Ok(Tried::NotReached),
                    (Some(fault), _) => Err(fault),
                    (None, Some(effect)) => Ok(Tried::Done {
                        output: effect.done.output.clone(),
                        note: Some("An earlier run already did this, so it would not be done again.".into()),
                    }),
                    (None, None) => self.try_step(&rehearsed, &case.files).await,
                };
            let step = self.report(rehearsed, tried, &revealed.secrets);
            match step.status {
                TestStatus::Succeeded => rehearsal.know(&step.id, &step.output),
                TestStatus::Filtered | TestStatus::Failed => has_ended = true,
                TestStatus::WouldWrite | TestStatus::Skipped => {}
            }
            steps.push(step);
        }
        Ok(steps)
    }

    async fn try_step(
        &self,
        Rehearsed { step, input, pending, filter, .. }: &Rehearsed,
        files: &Folder,
    ) -> Outcome<Tried> {
        match filter.as_ref().map(|filter| filter.verdict.clone()) {
            Some(Verdict::Yes(why)) => Ok(Tried::Done { output: Value::Null, note: Some(why) }),
            Some(Verdict::No(why)) => Ok(Tried::Stopped { why }),
            Some(Verdict::Unclear { why, .. }) => {
                Ok(Tried::Postponed { note: format!("{why} The test goes on as if the filter had passed.") })
            }
            None => contain(FailureClass::Permanent, self.try_action(step, input, pending, files)).await,
        }
    }

    fn report(&self, rehearsed: Rehearsed, tried: Outcome<Tried>, secrets: &[String]) -> TestedStep {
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
                    summary: self.registry.actions[step.uses.as_str()].title.into(),
                    values: blank.input.clone(),
                });
                let would_write = Some(WouldWrite { summary, values: clean(values) });
                TestedStep { status: TestStatus::WouldWrite, would_write, output: placeholder, note, ..blank }
            }
            Ok(Tried::Postponed { note }) => TestedStep { output: placeholder, note: Some(note), ..blank },
            Ok(Tried::NotReached) => {
                TestedStep { note: Some("A run would have ended before this step.".into()), ..blank }
            }
            Err(failure) => {
                let error = Some(step_error(scrub_failure(secrets, failure)));
                TestedStep { status: TestStatus::Failed, error, ..blank }
            }
        }
    }
}

/// What keeps a step from being tried at all. `of_secrets` are the problems of the whole draft's secrets.
fn first_fault(index: usize, rehearsed: &Rehearsed, of_secrets: &[Problem]) -> Option<Failure> {
    let with = format!("/steps/{index}/with");
    let of_secrets = of_secrets.iter().filter(|problem| problem.pointer.starts_with(&with));
    match rehearsed.problems.iter().chain(of_secrets).next() {
        Some(Problem { pointer, message, .. }) => Some(Failure {
            pointer: pointer.strip_prefix(&with).map(Into::into),
            ..Failure::invalid("", message)
        }),
        None => rehearsed.errors.first().map(|error| Failure::invalid(&error.pointer, &error.message)),
    }
}
