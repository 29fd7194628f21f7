//! What can be told before a re-run starts: whether it could do its chain's work a second time.

use std::{collections::BTreeSet, sync::Arc};

use leadwire_sdk::Nature;
use leadwire_store::{IntentRow, IntentState};
use leadwire_zap::place;

use crate::{
    Engine, Result,
    journal::Inherited,
    steps::{Callee, SUB_ZAP},
    zaps::Version,
};

impl Engine {
    /// Why a re-run on `version` must wait for a person, if it must. With `keeps_failures`, it does not try
    /// again the steps that its chain went on from.
    pub(super) async fn risk_of_twice(
        &self,
        version: &Arc<Version>,
        inherited: &[Inherited],
        intents: &[IntentRow],
        keeps_failures: bool,
    ) -> Result<Option<String>> {
        let wrote = inherited.iter().filter(|effect| effect.nature != Nature::Read);
        let wrote = wrote.map(|effect| (&effect.id, &effect.uses, effect.nature == Nature::Record));
        let may_have = intents.iter().filter(|intent| intent.state != IntentState::NotApplied);
        let writes = wrote.chain(may_have.map(|intent| (&intent.step, &intent.action, true)));
        let writes: BTreeSet<_> =
            writes.map(|(id, uses, is_record)| (place::shape(id), uses, is_record)).collect();

        for (shape, uses, is_record) in writes {
            let id = place::id(&shape);
            let Some(way) = self.way_to(version, &shape, uses).await? else {
                return Ok(Some(format!(
                    "The step “{id}” ({uses}) has already been carried out for this event, and version {} has no such \
                     step in that place. If another step does its work now, going on would do it twice.",
                    version.number
                )));
            };
            let failures = way.iter().flat_map(|(version, step)| version.zap.failures_behind(step));
            let tried_again = failures.filter(|(_, goes_on)| is_record && !(*goes_on && keeps_failures));
            if let Some(failed) = tried_again.map(|(step, _)| step.label()).next() {
                return Ok(Some(format!(
                    "When “{failed}” failed, the step “{id}” on its error path wrote a record. If that made up for \
                     the failure, trying “{failed}” again would do the work twice."
                )));
            }
        }
        Ok(None)
    }

    /// Each sub-zap call on the way to a step, and then the step, as a version and an id in it. There is no
    /// way unless a run of `version` has the step inside the same loops and sub-zaps.
    async fn way_to<'a>(
        &self,
        version: &Arc<Version>,
        shape: &'a str,
        uses: &str,
    ) -> Result<Option<Vec<(Arc<Version>, &'a str)>>> {
        let (mut version, mut calls, mut way) = (version.clone(), shape.split(':'), Vec::new());
        let step = calls.next_back().unwrap_or(shape);
        for call in calls {
            let steps = version.document.all_steps();
            let caller = steps.iter().find(|placed| placed.step.id.as_deref() == Some(place::id(call)));
            let Some(caller) = caller.filter(|_| version.zap.has_step(call, SUB_ZAP)) else {
                return Ok(None);
            };
            let Ok(callee) = Callee::named(&caller.step.with).live(self).await? else { return Ok(None) };
            way.push((std::mem::replace(&mut version, callee.0), place::id(call)));
        }
        let is_there = version.zap.has_step(step, uses);
        way.push((version, place::id(step)));
        Ok(is_there.then_some(way))
    }
}
