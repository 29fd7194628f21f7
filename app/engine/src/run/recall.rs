//! Answering an effect from the journal or the re-run chain. What neither knows becomes due.

use leadwire_sdk::{Done, Nature, Route, erased::Opaque};
use leadwire_zap::{Effect, Reached, Reply, place::FOLLOW_UP};
use serde_json::Value;

use super::{
    Run, core,
    effect::{Due, Task, Work},
    record::failed,
};
use crate::{
    Result, StepStatus,
    journal::{StepRecord, short_label},
    lane,
    steps::SUB_ZAP,
};

const REUSED: &str = "An earlier run already did this, so it was not done again.";
const STILL_FAILED: &str = "This failed in an earlier run, which went on. It was not tried again.";

impl Run {
    pub(super) async fn meet(&mut self, effect: Effect) -> Result<()> {
        if effect.at.step.uses == SUB_ZAP {
            return Box::pin(self.call_sub_zap(effect)).await;
        }
        let action = self.engine.registry.actions.get(effect.at.step.uses.as_str());
        let second = action.and_then(|action| action.handler.follow_up(&effect.input));
        let second = second.map(|route| Box::new((route, effect.input.clone())));
        let task = Task { id: effect.at.place.clone(), at: effect.at, second, first: None, turn: None };
        self.take_up(task, effect.input, effect.missing, None);
        Ok(())
    }

    /// An effect has its result. A step's second write builds on its first, and is an effect of its
    /// own, so each of the two is retried, reconciled and inherited without repeating the other.
    pub(super) fn go_on(&mut self, task: Task, done: Done) {
        match task.second {
            // A person may have vouched for the first write without naming its record.
            Some(second) if done.written.is_some() => {
                let ((route, input), id) = (*second, task.id + FOLLOW_UP);
                let task = Task { id, at: task.at, second: None, first: Some(done), turn: None };
                self.take_up(task, input, Vec::new(), Some(route));
            }
            _ => self.course.walk.complete(&task.at.place, Reply::Output(task.first.unwrap_or(done).output)),
        }
    }

    fn take_up(&mut self, mut task: Task, input: Value, missing: Vec<String>, second: Option<Route>) {
        if let Some(StepRecord { status, done, error, note, stops, .. }) =
            self.course.journal.step(&task.id).map(|past| &past.last)
        {
            let reply = match (status, done, error) {
                _ if *stops => {
                    let why = note.clone().unwrap_or_default();
                    Some(Reply::Stop { why, is_success: *status == StepStatus::Succeeded })
                }
                (_, Some(done), _) => return self.go_on(task, done.clone()),
                (StepStatus::Failed, _, Some(failure)) => Some(failed(&task.id, failure)),
                _ => None,
            };
            if let Some(reply) = reply {
                return self.course.walk.complete(&task.at.place, reply);
            }
        }

        let at = Reached { place: task.id.clone(), ..task.at.clone() };
        let (record, work) = match self.engine.registry.actions.get(at.step.uses.as_str()).cloned() {
            None => (self.record(&at, Nature::Read, input.clone(), missing), Work::Core(input)),
            Some(action) => {
                let routed = action.handler.route(&input).map(|(own, typed)| match second {
                    Some(second) => (Route { noun: own.noun, ..second }, typed),
                    None => (own, typed),
                });
                let nature = routed.as_ref().map_or(Nature::Read, |(route, _)| route.nature);
                // For a second write, the journal has the input already.
                let input = if task.first.is_some() { Value::Null } else { input };
                let record = self.record(&at, nature, input, missing);
                match routed {
                    Ok((route, input)) => {
                        self.routed(&mut task, record, route, input, action.handler.long().is_some())
                    }
                    Err(failure) => return self.fail(&task.at, record, failure),
                }
            }
        };
        self.inherit(Due { task, record, work });
    }

    fn routed(
        &mut self,
        task: &mut Task,
        record: StepRecord,
        route: Route,
        input: Opaque,
        is_long: bool,
    ) -> (StepRecord, Work) {
        if let Some(subject) = &route.subject {
            self.unsaved.progress.subject = Some(short_label(subject));
        }
        let step = &task.at.step;
        let lane = match (&step.connection, route.origin) {
            (Some(connection), _) => lane::of_connection(connection),
            (None, origin) => origin.unwrap_or_else(|| step.uses.clone()),
        };
        let lane = if is_long { lane::for_long_steps(&lane) } else { lane };
        task.turn = route.order_key.map(|key| lane::turn(&lane, &key));
        (StepRecord { noun: route.noun, ..record }, Work::Action { lane, batch_key: route.batch_key, input })
    }

    fn inherit(&mut self, due: Due) {
        let is_same_item = self.check_item(&due);
        let (Due { task, record, work }, journal) = (due, &self.course.journal);
        let handled = journal.handled.get(&task.id).filter(|_| task.at.is_handled && is_same_item);
        if let Some(failure) = handled.cloned() {
            return self.fail(&task.at, StepRecord { note: Some(STILL_FAILED.into()), ..record }, failure);
        }
        let reused = journal
            .inherited(&task.id, &task.at.step.uses)
            .filter(|effect| effect.reuse && (is_same_item || effect.nature != Nature::Read))
            .map(|effect| (effect.done.clone(), effect.stop.clone(), effect.proposals.clone()));
        match (self.divergence(), reused) {
            (Some(held), _) => self.wait(record, held),
            (None, Some((Done { output, .. }, Some(why), _))) => {
                let record = StepRecord { is_reused: true, ..record };
                self.take_core_reply(task, record, core::Reply::Stop { output, why });
            }
            (None, Some((done, None, proposals))) => {
                let record = StepRecord { note: Some(REUSED.into()), is_reused: true, proposals, ..record };
                let done = self.note_done(record, done);
                self.go_on(task, done);
            }
            (None, None) => {
                let record = self.begin_long(record);
                self.due.push(Due { task, record, work });
            }
        }
    }
}
