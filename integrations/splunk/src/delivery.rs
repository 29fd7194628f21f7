//! Sends each row at least once. Splunk can neither update an event nor say whether it has one, so rows whose
//! fate is unknown go again with the same ids, and are counted.

use std::{collections::VecDeque, ops::Range, time::Duration};

use jiff::Timestamp;
use leadwire_sdk::{
    Failure, FailureClass, LongContext, Outcome, Stride,
    table::{BadRows, Failed, Table},
};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::{
    collector::{Collector, Verdict},
    events::{BATCH_BYTES, Batch, Layout, Reader},
};

/// So many batches may await confirmation.
const WINDOW: usize = 100;
/// How often a batch is sent without being confirmed, before the step gives up.
const MAX_SENDINGS: u8 = 3;

#[derive(Default, Serialize, Deserialize)]
pub struct State {
    /// Which rows the numbers mean.
    table: String,
    channel: String,
    to_send: VecDeque<Stretch>,
    /// How many events of the first stretch have gone out without an answer.
    unanswered: u64,
    unconfirmed: Vec<Receipt>,
    done: u64,
    pub sent: u64,
    pub skipped: u64,
    pub resent: u64,
    failed: Option<Table>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Stretch {
    /// By their numbers.
    rows: Range<u64>,
    /// How often Splunk has taken them. They are counted the first time.
    sendings: u8,
}

#[derive(Serialize, Deserialize)]
struct Receipt {
    id: u64,
    stretch: Stretch,
    event_count: u64,
    at: Timestamp,
}

pub struct Delivery<'a> {
    collector: &'a Collector,
    context: &'a LongContext,
    total: u64,
    reader: Reader<'a>,
    bad: BadRows,
    state: State,
    batch_bytes: usize,
}

impl<'a> Delivery<'a> {
    pub async fn resume(
        collector: &'a Collector,
        context: &'a LongContext,
        table: &'a Table,
        layout: Layout,
    ) -> Outcome<Self> {
        let identity = if table.is_stored() {
            table.id.clone()
        } else {
            hex::encode(Sha256::digest(table.part(&context.files, 0).await?.csv))
        };
        let mut state: State = context.checkpoint()?.unwrap_or_default();
        state.resent += std::mem::take(&mut state.unanswered);
        if state.table != identity {
            // A re-run with other rows cannot tell which of them the failed run has sent.
            let resent = table.row_count.min(state.sent + state.resent);
            let all = Stretch { rows: 1..table.row_count + 1, sendings: 0 };
            let to_send = (table.row_count > 0).then_some(all).into_iter().collect();
            state = State { table: identity, channel: new_channel(), to_send, resent, ..State::default() };
        } else if context.is_taking_over() {
            state.unconfirmed.iter_mut().for_each(|receipt| receipt.stretch.sendings = 1);
        }
        let bad = match state.failed.take() {
            Some(saved) => BadRows::resume(&context.files, saved),
            None => BadRows::new(&context.files, &table.shape),
        };
        let reader = Reader::new(table, &context.files, layout);
        Ok(Self { collector, context, total: table.row_count, reader, bad, state, batch_bytes: BATCH_BYTES })
    }

    pub async fn go_on(mut self) -> Outcome<Stride<(State, Failed)>> {
        loop {
            self.context.progress("Sending to Splunk", self.state.done, Some(self.total), "rows");
            if self.state.unconfirmed.len() < WINDOW
                && let Some(stretch) = self.state.to_send.front().cloned()
            {
                self.send_some(stretch).await?;
            } else if self.state.unconfirmed.is_empty() {
                self.save().await?;
                return Ok(Stride::Done((self.state, self.bad.finish().await?)));
            } else if let Some(wait) = self.confirm().await? {
                return Ok(Stride::pending(
                    wait,
                    "Waiting for Splunk to confirm that the events are indexed.",
                ));
            }
        }
    }

    async fn send_some(&mut self, Stretch { rows, sendings }: Stretch) -> Outcome<()> {
        let mut batch = self.reader.batch(rows.clone(), self.batch_bytes).await?;
        let size = batch.body.len();
        let (position, cause) = match self.send(&mut batch).await? {
            Verdict::Taken(receipt) => {
                let stretch = Stretch { rows: rows.start..batch.end, sendings: sendings + 1 };
                let (event_count, at) = (batch.numbers.len() as u64, Timestamp::now());
                self.state.unconfirmed.extend(receipt.map(|id| Receipt { id, stretch, event_count, at }));
                self.batch_bytes = BATCH_BYTES.min(self.batch_bytes + self.batch_bytes / 2 + 1);
                return self.pass(batch).await;
            }
            Verdict::TooLarge if batch.numbers.len() > 1 => {
                self.batch_bytes = (size.min(self.batch_bytes) / 2).max(1);
                return Ok(());
            }
            Verdict::TooLarge => (0, "It is larger than Splunk takes in one request.".into()),
            Verdict::StoppedAt(position, cause) => (position, cause),
        };
        let number =
            *batch.numbers.get(position).ok_or_else(|| Failure::permanent("SPLUNK_REFUSED", &cause))?;
        let mut taken = self.reader.batch(rows.start..number, usize::MAX).await?;
        let refused = self.reader.quote(number, cause).await?;
        taken.end += 1;
        self.pass(taken).await?;
        self.bad.append(refused).await
    }

    async fn send(&mut self, batch: &mut Batch) -> Outcome<Verdict> {
        if batch.numbers.is_empty() {
            return Ok(Verdict::Taken(None));
        }
        self.state.unanswered = batch.numbers.len() as u64;
        self.save().await?;
        let verdict = self.collector.send(&self.state.channel, std::mem::take(&mut batch.body)).await;
        self.state.unanswered = 0;
        if verdict.as_ref().is_err_and(|failure| failure.class != FailureClass::Unknown) {
            self.save().await?;
        }
        verdict
    }

    /// Takes a batch off the first stretch.
    async fn pass(&mut self, batch: Batch) -> Outcome<()> {
        let state = &mut self.state;
        let stretch = state.to_send.front_mut().expect("a batch is made of the first stretch");
        if stretch.sendings == 0 {
            state.done += batch.end - stretch.rows.start;
            state.sent += batch.numbers.len() as u64;
            state.skipped += batch.skipped;
            self.bad.append(batch.bad).await?;
        }
        stretch.rows.start = batch.end;
        if stretch.rows.is_empty() {
            state.to_send.pop_front();
        }
        Ok(())
    }

    /// Queues again what is overdue. Gives the time to wait, if there is nothing else to do.
    async fn confirm(&mut self) -> Outcome<Option<Duration>> {
        self.save().await?;
        let (state, patience) = (&mut self.state, self.collector.confirm_within);
        let ids: Vec<_> = state.unconfirmed.iter().map(|receipt| receipt.id).collect();
        let confirmed = self.collector.confirmed(&state.channel, &ids).await?;
        state.unconfirmed.retain(|receipt| !confirmed.contains(&receipt.id));
        let age = |receipt: &Receipt| Timestamp::now().duration_since(receipt.at).unsigned_abs();
        let is_hopeless =
            |receipt: &Receipt| age(receipt) >= patience && receipt.stretch.sendings >= MAX_SENDINGS;
        if state.unconfirmed.iter().any(is_hopeless) {
            self.save().await?;
            let message = format!(
                "Splunk took events {MAX_SENDINGS} times and never confirmed them, so it may have each that often \
                or not at all. Check its indexers, and that a load balancer keeps one sender on one of them."
            );
            return Err(Failure::permanent("NOT_CONFIRMED", message).titled("Splunk does not confirm events"));
        }
        for overdue in state.unconfirmed.extract_if(.., |receipt| age(receipt) >= patience) {
            state.resent += overdue.event_count;
            state.to_send.push_back(overdue.stretch);
        }
        let is_idle = state.to_send.is_empty() || state.unconfirmed.len() >= WINDOW;
        let oldest = state.unconfirmed.first().filter(|_| is_idle).map(age);
        self.save().await?;
        Ok(oldest.map(|age| (age / 2).clamp(Duration::from_millis(250), Duration::from_secs(10))))
    }

    async fn save(&mut self) -> Outcome<()> {
        self.state.failed = Some(self.bad.checkpoint().await?);
        self.context.save(&self.state).await
    }
}

/// Receipts are numbered within a channel, which is named by a GUID.
fn new_channel() -> String {
    let id = hex::encode(rand::random::<[u8; 16]>());
    [&id[..8], &id[8..12], &id[12..16], &id[16..20], &id[20..]].join("-")
}
