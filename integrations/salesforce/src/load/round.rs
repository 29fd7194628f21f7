//! Brings each row of a batch to a verdict. It does for them what the engine does for single effects: a create's
//! intent is stored before it is sent, and one that gets no answer is looked for.

use std::{
    collections::{BTreeMap, HashSet},
    time::Duration,
};

use jiff::Timestamp;
use leadwire_sdk::{
    Action, Done, EffectContext, Failure, FailureClass, Outcome, Prepared, Repeat, Stride, Verdict, Written,
    decode,
};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{
    Operation, Waiting, Work,
    ledger::{self, Did, Ledger, Saved},
    twins::Sending,
};
use crate::{Salesforce, bulk::next_look, write::name_matches};

/// A row that stays locked, or crashes each call, fails so that the rest can go on.
const MAX_TRIES: u32 = 7;
const FIRST_WAIT: Duration = Duration::from_millis(500);

#[derive(Serialize, Deserialize)]
pub struct Slot {
    /// Its place in the chunk.
    pub at: usize,
    pub fate: Fate,
    tries: u32,
    /// A sending of which no record was found in time.
    lost: Option<Sending>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Fate {
    Unsent,
    /// Another run is writing its record.
    Behind {
        since: Timestamp,
    },
    Unanswered(Sending),
    Saved(Saved),
    Failed(String),
}

/// A row's place in the batch, and its request.
type Ready<A> = (usize, Prepared<<A as Action>::Request>);

impl Slot {
    pub fn new(at: usize) -> Self {
        Self { at, fate: Fate::Unsent, tries: 0, lost: None }
    }

    pub fn verdict(&self) -> ledger::Verdict {
        match &self.fate {
            Fate::Saved(saved) => Ok(saved.clone()),
            Fate::Failed(cause) => Err(cause.clone()),
            Fate::Unsent | Fate::Behind { .. } | Fate::Unanswered(_) => {
                Err("The step was changed before its turn came.".into())
            }
        }
    }

    fn try_again(&mut self, cause: &str) {
        self.tries += 1;
        let gives_up = self.tries >= MAX_TRIES;
        self.fate = if gives_up {
            Fate::Failed(format!("{cause} It was tried {MAX_TRIES} times."))
        } else {
            Fate::Unsent
        };
    }
}

impl Work<'_> {
    /// `inputs` has the `with` of `A` for each slot.
    pub(super) async fn settle<A: Action<Client = Salesforce>>(
        self,
        ledger: &mut Ledger,
        inputs: &[Result<Value, String>],
    ) -> Outcome<Waiting> {
        loop {
            if let Some(pending) = self.reconcile::<A>(ledger.calls().slots()).await? {
                return Ok(Some(pending));
            }
            let first_row = ledger.source.rows_before(ledger.part) + ledger.start as u64;
            let slots = ledger.calls().slots();
            if slots.iter().all(|slot| !matches!(slot.fate, Fate::Unsent)) {
                return Ok(None);
            }
            let mut calls = self.prepare::<A>(slots, inputs, first_row).await?;
            let mut most_tries = 0;
            while let Some(mut call) = calls.pop() {
                match self.send::<A>(ledger, &call).await {
                    // A call that is refused as a whole is halved until the bad row fails alone.
                    Err(failure) if failure.class == FailureClass::Permanent => match call.len() {
                        1 => ledger.calls().slots()[call[0].0].fate = Fate::Failed(failure.message),
                        length => calls.extend([call.split_off(length / 2), call]),
                    },
                    sent => most_tries = most_tries.max(sent?),
                }
            }
            if most_tries > 0 {
                let wait = FIRST_WAIT * (1 << most_tries);
                return Ok(Some(Stride::pending(wait, "Some records are locked, and will be tried again.")));
            }
        }
    }

    /// The calls for those unsent rows that wait for no earlier row about the same record.
    pub(super) async fn prepare<A: Action<Client = Salesforce>>(
        self,
        slots: &mut [Slot],
        inputs: &[Result<Value, String>],
        first_row: u64,
    ) -> Outcome<Vec<Vec<Ready<A>>>> {
        let (mut taken, mut due) = (HashSet::new(), Vec::new());
        for (index, slot) in
            slots.iter_mut().enumerate().filter(|(_, slot)| matches!(slot.fate, Fate::Unsent))
        {
            let routed = |input: &Value| decode::<A>(input).and_then(|action| Ok((action.route()?, action)));
            match inputs[index].as_ref().map_err(String::clone).and_then(|input| routed(input).map_err(cause))
            {
                Ok((route, _)) if route.order_key.clone().is_some_and(|key| !taken.insert(key)) => {}
                Ok((_, action)) => {
                    let key = format!("{}/{}", self.context.key, first_row + slot.at as u64);
                    due.push((index, action, EffectContext { key, ..EffectContext::default() }));
                }
                Err(cause) => slot.fate = Fate::Failed(cause),
            }
        }
        let asking: Vec<_> = due.iter().map(|(_, action, effect)| (action, effect)).collect();
        let found = match A::look_up(self.salesforce, &asking).await {
            Err(failure) if failure.class == FailureClass::Permanent => Vec::new(),
            found => found?,
        };
        let (mut found, mut calls) = (found.into_iter(), BTreeMap::<String, Vec<Ready<A>>>::new());
        for (index, action, effect) in due {
            let effect = EffectContext { found: found.next().unwrap_or_default(), ..effect };
            match action.prepare(self.salesforce, &effect).await {
                Ok(prepared) => calls.entry(prepared.call_key.clone()).or_default().push((index, prepared)),
                Err(failure) if failure.class == FailureClass::Permanent => {
                    slots[index].fate = Fate::Failed(cause(failure));
                }
                Err(failure) => return Err(failure),
            }
        }
        Ok(calls.into_values().collect())
    }

    /// Gives the most tries that any row has had which must be sent again.
    async fn send<A: Action<Client = Salesforce>>(
        self,
        ledger: &mut Ledger,
        call: &[Ready<A>],
    ) -> Outcome<u32> {
        let (sent_at, mut has_intents) = (Timestamp::now(), false);
        for (index, prepared) in call {
            if let Repeat::Once { intent, .. } = &prepared.repeat {
                let slot = &mut ledger.calls().slots()[*index];
                slot.fate = Fate::Unanswered(Sending { intent: intent.clone(), sent_at });
                let lost = slot.lost.take();
                ledger.superseded.extend(lost);
                has_intents = true;
            }
        }
        let requests: Vec<_> = call.iter().map(|(_, prepared)| &prepared.request).collect();
        if has_intents {
            self.context.save(ledger).await?;
        }
        let (verdicts, slots) = (A::send(self.salesforce, &requests).await, ledger.calls().slots());
        if verdicts.as_ref().is_err_and(|failure| failure.class != FailureClass::Unknown) {
            call.iter().for_each(|(index, _)| slots[*index].fate = Fate::Unsent);
        }
        let (mut most_tries, mut trouble) = (0, None);
        for ((index, _), verdict) in call.iter().zip(verdicts?) {
            let slot = &mut slots[*index];
            match verdict {
                Ok(Done { output, written }) => {
                    slot.fate = self.saved::<A>(Done { output: json!(output), written })
                }
                Err(failure) => match failure.class {
                    FailureClass::Permanent => slot.fate = Fate::Failed(cause(failure)),
                    FailureClass::Unknown if matches!(slot.fate, Fate::Unanswered(_)) => {
                        trouble = Some(failure)
                    }
                    FailureClass::Retry | FailureClass::Unknown => {
                        slot.try_again(&failure.message);
                        most_tries = most_tries.max(if slot.tries < MAX_TRIES { slot.tries } else { 0 });
                    }
                    FailureClass::Throttled | FailureClass::Auth => {
                        (slot.fate, trouble) = (Fate::Unsent, Some(failure))
                    }
                },
            }
        }
        trouble.map_or(Ok(most_tries), Err)
    }

    fn saved<A: Action>(self, done: Done) -> Fate {
        let claim = done.written.as_ref().and_then(|written| written.claim.clone());
        let did = match &done.written {
            _ if self.plan.step.operation == Operation::Delete => Did::Deleted,
            _ if claim.is_some() => Did::Created,
            Some(Written { after, .. }) if !after.is_null() => Did::Updated,
            _ => Did::Unchanged,
        };
        self.context.claim(claim);
        let id = done.output["id"].as_str().unwrap_or_default().into();
        Fate::Saved(Saved { id, done: did, remark: A::remark(&done) })
    }

    async fn reconcile<A: Action<Client = Salesforce>>(self, slots: &mut [Slot]) -> Outcome<Waiting> {
        let (mut open, mut intents) = (Vec::new(), Vec::new());
        for slot in slots {
            if let Fate::Unanswered(sending) = &slot.fate {
                intents.push(sending.open(false));
                open.push(slot);
            }
        }
        let Some(first) = intents.first() else { return Ok(None) };
        let mut look_again = None;
        for (slot, verdict) in
            open.into_iter().zip(A::reconcile(self.salesforce, &intents, self.context).await?)
        {
            match verdict {
                Verdict::Applied(written) => {
                    let output = json!({ "id": written.record });
                    slot.fate = self.saved::<A>(Done { output, written: Some(written) });
                }
                Verdict::NotApplied => {
                    if let Fate::Unanswered(sending) = &slot.fate {
                        slot.lost = Some(sending.clone());
                    }
                    slot.try_again("Salesforce did not answer.");
                }
                Verdict::Wait(until) => look_again = Some(until.min(next_look(first.sent_at))),
                Verdict::Unclear { reason, candidates } => {
                    let like =
                        if candidates.is_empty() { "Salesforce".into() } else { name_matches(&candidates) };
                    slot.fate =
                        Fate::Failed(format!("{reason} It was not sent again. Check {like} before you do."));
                }
            }
        }
        let reason =
            "Salesforce did not answer. Leadwire is looking for the records before it sends any again.";
        Ok(look_again.map(|time| Stride::pending(until(time), reason)))
    }
}

pub fn until(time: Timestamp) -> Duration {
    time.duration_since(Timestamp::now()).try_into().unwrap_or_default()
}

fn cause(failure: Failure) -> String {
    failure.message
}
