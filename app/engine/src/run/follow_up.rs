//! A step's second write, which builds on its first. It is an effect of its own in the journal, so
//! each of the two is retried, reconciled and inherited without repeating the other.

use leadwire_sdk::Done;
use leadwire_zap::{Effect, StepInfo};

use super::{
    Run,
    effect::{Flow, FollowUp},
};
use crate::{
    Result,
    journal::{Entry, follow_up_id},
};

impl Run {
    pub(super) async fn carry_out(&mut self, effect: Effect) -> Result<Flow> {
        let action = &self.engine.registry.actions[effect.step.uses.as_str()].handler;
        let Some(route) = action.follow_up(&effect.input) else { return self.perform(effect, None).await };
        let (step, input) = (effect.step.clone(), effect.input.clone());
        let flow = self.perform(effect, None).await?;
        // A person may have vouched for the first write without naming its record.
        let first = self.result_of(&step.id).filter(|done| done.written.is_some());
        let (Flow::Go, Some(first)) = (&flow, first.cloned()) else { return Ok(flow) };
        let step = StepInfo {
            id: follow_up_id(&step.id),
            name: None,
            uses: step.uses.clone(),
            connection: step.connection.clone(),
            ..StepInfo::default()
        };
        let second = Effect { step: step.into(), input, missing: Vec::new() };
        self.perform(second, Some(FollowUp { route, first })).await
    }

    fn result_of(&self, id: &str) -> Option<&Done> {
        let just_now = self.unsaved.entries.iter().rev().find_map(|entry| match entry {
            Entry::Step(record) if record.id == id => Some(&**record),
            _ => None,
        });
        just_now.or(self.past.step(id).map(|past| &past.last))?.done.as_ref()
    }
}
