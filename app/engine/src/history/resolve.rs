//! A person's answers to a run.

use leadwire_sdk::FailureClass;
use leadwire_store::{Hold, IntentRow, IntentState, StoredRun};

use crate::{
    Answering, Engine, Error, Resolution, Result, RunView,
    error::problem_at,
    journal::{Choice, Entry, Journal},
    reconcile::{applied, not_applied},
    to_json,
};

impl Engine {
    pub async fn resolve(&self, id: &str, resolution: Resolution) -> Result<RunView> {
        let run = self.stored_run(id).await?;
        let (run_id, hold) = (run.row.id, run.row.hold);
        let resolved = match (resolution, hold, unclear_intent(&run)?) {
            (Resolution::Dismiss, ..) => self.store.dismiss(run_id).await?,
            (
                Resolution::Approve(Answering { approval: None, .. }),
                Some(hold @ (Hold::Paused | Hold::ChangedSteps | Hold::Flood | Hold::Ceiling)),
                _,
            ) => self.store.release(run_id, hold, None).await?,
            (Resolution::SendAgain, Some(hold), Some(intent)) => {
                self.store.release(run_id, hold, Some(not_applied(intent.key))).await?
            }
            (Resolution::Adopt { record }, _, Some(intent)) => self.adopt(intent, record).await?,
            (Resolution::Adopt { record }, Some(Hold::SeveralMatches), _) => {
                self.choose(&run, record).await?
            }
            (Resolution::SendAgain, Some(hold @ Hold::SeveralMatches), _) => {
                self.store.release(run_id, hold, None).await?
            }
            (Resolution::Approve(answer), ..) => self.answer_run(run_id, true, answer).await?,
            (Resolution::Reject(answer), ..) => self.answer_run(run_id, false, answer).await?,
            (Resolution::StopWaiting, ..) => self.store.hurry(run_id).await?,
            _ => false,
        };
        if resolved {
            return self.run(id).await;
        }
        Err(Error::Conflict(String::from(match hold {
            Some(Hold::Paused | Hold::ChangedSteps | Hold::Flood | Hold::Ceiling) => {
                "This run can be approved or cancelled."
            }
            Some(Hold::UnknownOutcome) => {
                "This run needs to be told whether to adopt a record or to send again."
            }
            Some(Hold::SeveralMatches) => {
                "This run needs to be told which record to adopt, or to send again."
            }
            Some(Hold::Approval) => "This run can be approved, rejected or cancelled.",
            Some(Hold::Connection) => "This run goes on by itself when its connection works again.",
            None => {
                "This run is not held. Only a failure or a flag can be dismissed, and only a delay or a digest ended early."
            }
        })))
    }

    /// Stops a run. An ordinary step that is under way is not called back.
    pub async fn cancel(&self, id: &str) -> Result<RunView> {
        if !self.store.cancel(self.stored_run(id).await?.row.id).await? {
            return Err(Error::Conflict("This run has already finished.".into()));
        }
        self.lanes.turn_away_long_steps();
        self.run(id).await
    }

    async fn choose(&self, run: &StoredRun, record: Option<String>) -> Result<bool> {
        let journal = Journal::read(&run.pages)?;
        let step = journal.at_fault();
        let mut matches = step.into_iter().flat_map(|step| step.matches());
        let chosen = matches.find(|found| Some(&*found.record) == record.as_deref().map(str::trim));
        let (Some(chosen), Some(step)) = (chosen, step) else {
            return Err(Error::invalid("/record", "Give the id of one of the run's candidates."));
        };
        let choice = Choice { step: step.last.id.clone(), record: chosen.record.clone() };
        let (seq, page) = (run.pages.len() as i64, to_json(&[Entry::Chosen(choice)]));
        Ok(self.store.answer(run.row.id, Hold::SeveralMatches, seq, page).await?)
    }

    async fn adopt(&self, intent: IntentRow, record: Option<String>) -> Result<bool> {
        let scope = self.scope(&intent.scope);
        let _alone = scope.alone().await;
        let mut written = None;
        if let Some(record) = record {
            let client = self.connections.client(intent.connection.as_deref()).map_err(Error::Upstream)?;
            let (action, sent) =
                (&self.registry.actions[intent.action.as_str()], serde_json::from_str(&intent.intent)?);
            let found =
                action.handler.inspect(&client, &sent, record.trim()).await.map_err(
                    |failure| match failure.class {
                        FailureClass::Permanent => {
                            Error::Invalid(vec![problem_at("", failure.at("/record"))])
                        }
                        _ => Error::Upstream(failure),
                    },
                )?;
            if !self.store.taken_claims(found.claim.as_slice()).await?.is_empty() {
                return Err(Error::Conflict(format!(
                    "{} is already the result of another run.",
                    found.label
                )));
            }
            written = Some(found);
        }
        let finding = applied(
            intent.key,
            written,
            "The reply was lost, and a person confirmed that it was carried out.",
        );
        Ok(self.store.release(intent.run_id, Hold::UnknownOutcome, Some(finding)).await?)
    }
}

/// The intent that a run is held for.
fn unclear_intent(run: &StoredRun) -> Result<Option<IntentRow>> {
    if run.row.hold != Some(Hold::UnknownOutcome) {
        return Ok(None);
    }
    Ok(first_unclear(&run.intents, &Journal::read(&run.pages)?).cloned())
}

/// Of the intents that a person has to decide on, the one whose step was reached first.
pub(super) fn first_unclear<'a>(intents: &'a [IntentRow], journal: &Journal) -> Option<&'a IntentRow> {
    let is_held = |intent: &&IntentRow| {
        let step = journal.step(&intent.step);
        intent.state == IntentState::Unclear && step.is_some_and(|step| step.start.uses == intent.action)
    };
    intents.iter().filter(is_held).min_by_key(|intent| journal.position(&intent.step))
}
