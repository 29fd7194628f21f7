//! Rows that are found by a value wait in the same lines as single steps. Otherwise an event could create a person
//! between a batch's look-up and its create.

use std::{collections::HashSet, time::Duration};

use jiff::{SignedDuration, Timestamp};
use leadwire_sdk::{Action, Outcome, Stride, decode};
use serde_json::Value;

use super::{
    Waiting, Work,
    ledger::Ledger,
    round::{Fate, Slot},
};
use crate::Salesforce;

/// The run ahead wakes the load when it is done, so this only bounds the wait for one that never is.
const LOOK_AGAIN: Duration = Duration::from_secs(30);
/// What the run ahead is given beyond `settle`. By then it is likely held for a person.
const GRACE: SignedDuration = SignedDuration::from_mins(1);
const STILL_BEHIND: &str =
    "An earlier run that writes the same record has not finished, so the row was not sent.";

impl Work<'_> {
    pub(super) async fn settle_in_turn<A: Action<Client = Salesforce>>(
        self,
        ledger: &mut Ledger,
        inputs: &[Result<Value, String>],
    ) -> Outcome<Waiting> {
        let key =
            |input: &Result<Value, String>| decode::<A>(input.as_ref().ok()?).ok()?.route().ok()?.order_key;
        let keys: Vec<_> = inputs.iter().map(key).collect();
        let wanted = open_keys(ledger.calls().slots(), &keys);
        let (behind, now) = (self.context.join_lines(wanted).await?, Timestamp::now());
        for (slot, key) in ledger.calls().slots().iter_mut().zip(&keys) {
            slot.fate = match (&slot.fate, key.as_ref().is_some_and(|key| behind.contains(key))) {
                (Fate::Unsent, true) => Fate::Behind { since: now },
                (Fate::Behind { .. }, false) => Fate::Unsent,
                (Fate::Behind { since }, true)
                    if now.duration_since(*since) > self.salesforce.settle + GRACE =>
                {
                    Fate::Failed(STILL_BEHIND.into())
                }
                _ => continue,
            };
        }
        let waiting = self.settle::<A>(ledger, inputs).await;
        // After a kill, the checkpoint may have a verdict for a row whose place it has not given up.
        let open = open_keys(ledger.calls().slots(), &keys);
        self.context.leave_lines(keys.into_iter().flatten().filter(|key| !open.contains(key)).collect());
        let reason = "Some rows wait for earlier runs that write the same records.";
        Ok(waiting?.or((!open.is_empty()).then(|| Stride::pending(LOOK_AGAIN, reason))))
    }
}

/// Of the rows that have no verdict yet.
fn open_keys(slots: &[Slot], keys: &[Option<String>]) -> HashSet<String> {
    let open =
        slots.iter().zip(keys).filter(|(slot, _)| !matches!(slot.fate, Fate::Saved(_) | Fate::Failed(_)));
    open.filter_map(|(_, key)| key.clone()).collect()
}
