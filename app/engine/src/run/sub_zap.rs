//! A sub-zap's steps are walked as part of the run that calls it, on the version that was live at the call.

use std::sync::Arc;

use leadwire_sdk::{Failure, Nature, Outcome};
use leadwire_zap::{Effect, Reply, place};
use serde_json::{Value, json};

use super::{Run, record::failed};
use crate::{
    Error, Result, StepStatus,
    journal::StepRecord,
    steps::{Callee, called_with},
    zaps::Version,
};

/// How many sub-zaps may be inside one another.
const MAX_DEPTH: usize = 5;

impl Run {
    pub(super) async fn call_sub_zap(&mut self, Effect { at, input, missing }: Effect) -> Result<()> {
        let past = self.course.journal.step(&at.place);
        let recalled = past.and_then(|past| match (past.last.status, &past.last.error) {
            (StepStatus::Succeeded, _) => Some(Reply::Output(past.last.output.clone())),
            (StepStatus::Failed, Some(failure)) => Some(failed(&at.place, failure)),
            _ => None,
        });
        if let Some(reply) = recalled {
            self.course.walk.complete(&at.place, reply);
            return Ok(());
        }
        let pinned = past.and_then(|past| past.state.clone()).map(serde_json::from_value).transpose()?;
        let is_new = pinned.is_none();
        let callee = self.callee(&at.place, &input, pinned).await?;
        let entry = callee.and_then(|version| Ok((called_with(&version, &input)?, version)));
        let record = self.record(&at, Nature::Read, input, missing);
        match entry {
            Ok((event, version)) => {
                if is_new {
                    let state = Some(json!((version.zap_id, version.number)));
                    self.note(StepRecord { state, ..record });
                    self.unsaved.has_result = true;
                }
                self.course.walk.complete(&at.place, Reply::Enter(version.zap.clone(), event));
                self.course.callees.insert(at.place, version);
            }
            Err(failure) => self.fail(&at, record, failure),
        }
        Ok(())
    }

    async fn callee(
        &self,
        place: &str,
        input: &Value,
        pinned: Option<(i64, i64)>,
    ) -> Result<Outcome<Arc<Version>>> {
        if place.matches(':').count() >= MAX_DEPTH {
            let message =
                format!("Sub-zaps may call each other {MAX_DEPTH} deep. Does one of them call itself?");
            return Ok(Err(Failure::permanent("TOO_DEEP", message).titled("Sub-zaps are nested too deeply")));
        }
        let Some((zap_id, number)) = pinned else { return Callee::named(input).find(&self.engine).await };
        match self.engine.version(zap_id, number).await {
            Err(Error::NotFound(_)) => Ok(Err(Callee::named(input).is_gone())),
            version => version.map(Ok),
        }
    }

    /// The version that has the step at `place`.
    pub(super) fn version_at(&self, place: &str) -> &Arc<Version> {
        place::caller(place).and_then(|caller| self.course.callees.get(caller)).unwrap_or(&self.version)
    }
}
