//! Sends a chunk's rows by Collections, 200 at a time, through the steps that write one record.

use leadwire_sdk::Outcome;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{
    Operation, Waiting, Work,
    ledger::{Ledger, Stage},
    plan::Line,
    round::{Fate, Slot},
};
use crate::actions::{
    AddToCampaign, CreateRecord, DeleteRecord, UpdateRecord, UpsertPerson, UpsertRecord, Writing,
};

const BATCH_ROWS: usize = 200;

#[derive(Default, Serialize, Deserialize)]
pub struct Calls {
    /// The places in the chunk of the rows to send, unless it is all of them.
    only: Option<Vec<usize>>,
    /// How many of those are in the ledger.
    entered: usize,
    batch: Vec<Slot>,
    /// For each of the batch's rows that was saved, its joining of the campaign.
    joins: Option<Vec<Slot>>,
}

impl Calls {
    pub fn of(only: Vec<usize>) -> Self {
        Self { only: Some(only), ..Self::default() }
    }

    /// The rows that are being sent.
    pub fn slots(&mut self) -> &mut Vec<Slot> {
        self.joins.as_mut().unwrap_or(&mut self.batch)
    }
}

impl Ledger {
    pub fn calls(&mut self) -> &mut Calls {
        match &mut self.stage {
            Stage::Calls(calls) => calls,
            _ => unreachable!("calls are made only at their stage"),
        }
    }
}

impl Work<'_> {
    pub(super) async fn call(self, ledger: &mut Ledger, lines: &[Line]) -> Outcome<Waiting> {
        loop {
            let calls = ledger.calls();
            if calls.batch.is_empty() {
                let places = calls.only.clone().unwrap_or_else(|| (0..lines.len()).collect());
                calls.batch =
                    places.into_iter().skip(calls.entered).take(BATCH_ROWS).map(Slot::new).collect();
            }
            if calls.batch.is_empty() {
                ledger.next_chunk();
                return Ok(None);
            }
            if calls.joins.is_none()
                && let Some(pending) = self.write(ledger, lines).await?
            {
                return Ok(Some(pending));
            }
            if let Some(pending) = self.join(ledger, lines).await? {
                return Ok(Some(pending));
            }
            let Calls { batch, joins, .. } = ledger.calls();
            let verdict = |slot: &Slot| {
                let saved = slot.verdict()?;
                let join = joins.iter().flatten().find(|join| join.at == slot.at);
                match join.map(Slot::verdict) {
                    Some(Err(cause)) => {
                        Err(format!("It is saved as {}, but is not in the campaign. {cause}", saved.id))
                    }
                    _ => Ok(saved),
                }
            };
            let verdicts = batch.iter().map(|slot| (&lines[slot.at], verdict(slot))).collect();
            ledger.enter(&self.context.files, verdicts).await?;
            let calls = ledger.calls();
            calls.entered += std::mem::take(&mut calls.batch).len();
            calls.joins = None;
            self.report(ledger, 0);
            self.context.save(ledger).await?;
        }
    }

    async fn write(self, ledger: &mut Ledger, lines: &[Line]) -> Outcome<Waiting> {
        let inputs: Vec<_> =
            ledger.calls().batch.iter().map(|slot| self.plan.input(&lines[slot.at])).collect();
        match self.plan.step.operation {
            Operation::People => self.settle_in_turn::<UpsertPerson>(ledger, &inputs).await,
            Operation::Create => self.settle::<Writing<CreateRecord>>(ledger, &inputs).await,
            Operation::Upsert => self.settle_in_turn::<Writing<UpsertRecord>>(ledger, &inputs).await,
            Operation::Update => self.settle::<Writing<UpdateRecord>>(ledger, &inputs).await,
            Operation::Delete => self.settle::<DeleteRecord>(ledger, &inputs).await,
        }
    }

    async fn join(self, ledger: &mut Ledger, lines: &[Line]) -> Outcome<Waiting> {
        let Some(campaign) = &self.plan.campaign else { return Ok(None) };
        let (calls, mut places, mut inputs) = (ledger.calls(), Vec::new(), Vec::new());
        for slot in &calls.batch {
            if let Fate::Saved(saved) = &slot.fate {
                let status = lines[slot.at].values.as_ref().ok().and_then(|(_, status)| status.as_str());
                inputs.push(Ok(json!({ "campaign": campaign.id, "person": saved.id, "status": status })));
                places.push(slot.at);
            }
        }
        calls.joins.get_or_insert_with(|| places.into_iter().map(Slot::new).collect());
        self.settle::<AddToCampaign>(ledger, &inputs).await
    }
}
