//! Brings the pages into a table, with a checkpoint after each.

use std::sync::Arc;

use jiff::Timestamp;
use leadwire_sdk::{
    Failure, LongContext, Outcome, Stride,
    table::{BadRows, Table, TableWriter},
};
use serde::{Deserialize, Serialize};
use tokio::{
    sync::mpsc,
    task::{JoinHandle, spawn_blocking},
};

use super::{
    Exported,
    marks::Marks,
    page::{Page, Place},
    plan::Plan,
    sieve::{MAX_RECENT, Sieve, Sifted},
};
use crate::{
    api::Api,
    bulk::{self, Job, State},
};

#[derive(Serialize, Deserialize)]
pub struct Checkpoint {
    plan: Plan,
    next: Next,
    table: Table,
    bad: Table,
    recent: Marks,
    read: u64,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Next {
    Wait { job: Job, created: Timestamp },
    Fetch(Place),
}

/// A page on its way through the sieve.
struct Sifting {
    work: JoinHandle<Outcome<Sifted>>,
    total: u64,
    next: Option<Place>,
}

pub struct Transfer<'a> {
    api: &'a Api,
    context: &'a LongContext,
    plan: Arc<Plan>,
    table: TableWriter,
    bad: BadRows,
    recent: Marks,
    read: u64,
}

impl<'a> Transfer<'a> {
    pub fn new(api: &'a Api, context: &'a LongContext, plan: Plan) -> Self {
        let table = TableWriter::new(&context.files, plan.layout.shape.clone());
        let bad = BadRows::new(&context.files, &plan.layout.shape);
        Self { api, context, plan: plan.into(), table, bad, recent: Marks::default(), read: 0 }
    }

    pub async fn wait_for(mut self, job: Job) -> Outcome<Stride<Exported>> {
        let next = Next::Wait { job, created: Timestamp::now() };
        self.save(next.clone()).await?;
        self.go_to(next).await
    }

    pub async fn resume(
        api: &'a Api,
        context: &'a LongContext,
        saved: Checkpoint,
    ) -> Outcome<Stride<Exported>> {
        let Checkpoint { plan, next, table, bad, recent, read } = saved;
        let (table, bad) = (TableWriter::resume(&context.files, table), BadRows::resume(&context.files, bad));
        match (Self { api, context, plan: plan.into(), table, bad, recent, read }).go_to(next).await {
            Err(failure) if ["INVALID_QUERY_LOCATOR", "NOT_FOUND"].contains(&&*failure.code) => {
                context.save(&None::<Checkpoint>).await?;
                let message = "Salesforce no longer has the rest of the results, so the export begins again.";
                Err(Failure::retry("RESULTS_EXPIRED", message))
            }
            stride => stride,
        }
    }

    async fn go_to(self, next: Next) -> Outcome<Stride<Exported>> {
        let place = match next {
            Next::Fetch(place) => place,
            Next::Wait { job, created } => {
                let status = job.status(self.api).await?;
                status.failure().map_or(Ok(()), Err)?;
                let (label, found) = (&self.plan.label, status.number_records_processed);
                if status.state != State::JobComplete {
                    self.context.progress(
                        format!("Salesforce is collecting {label} records"),
                        found,
                        None,
                        "rows",
                    );
                    let wait = Timestamp::now().duration_until(bulk::next_look(created)).unsigned_abs();
                    return Ok(Stride::pending(
                        wait,
                        format!("Waiting for Salesforce's bulk job {}.", job.id),
                    ));
                }
                Place::first_of(job, found, &self.plan.layout)
            }
        };
        let page = place.fetch(self.api, &self.plan.layout).await?;
        self.copy(page).await.map(Stride::Done)
    }

    /// Each page is fetched and sifted while the one before it is sifted and stored.
    pub async fn copy(mut self, first: Page) -> Outcome<Exported> {
        let (sender, mut siftings) = mpsc::channel(1);
        let fetch = fetch_all(self.api, self.plan.clone(), first, self.read, sender);
        let transfer = &mut self;
        let store = async move {
            while let Some(sifting) = siftings.recv().await {
                transfer.store(sifting).await?;
            }
            Ok(())
        };
        let (fetched, stored) = tokio::join!(fetch, store);
        stored.and(fetched)?;
        self.finish().await
    }

    async fn store(&mut self, Sifting { work, total, next }: Sifting) -> Outcome<()> {
        let sifted = work.await.map_err(|error| Failure::retry("STOPPED", error.to_string()))??;
        self.read = sifted.read;
        let room = MAX_RECENT.saturating_sub(self.recent.0.len());
        self.recent.0.extend(sifted.recent.0.into_iter().take(room));
        for rows in sifted.parts {
            self.table.append(rows).await?;
        }
        self.bad.append(sifted.bad).await?;
        let doing = format!("Reading {} records", self.plan.label);
        self.context.progress(doing, self.read, Some(total.max(self.read)), "rows");
        match next {
            Some(place) => self.save(Next::Fetch(place)).await,
            None => Ok(()),
        }
    }

    async fn save(&mut self, next: Next) -> Outcome<()> {
        let (table, bad) = (self.table.checkpoint().await?, self.bad.checkpoint().await?);
        let (plan, recent) = (Plan::clone(&self.plan), self.recent.clone());
        self.context.save(&Checkpoint { plan, next, table, bad, recent, read: self.read }).await
    }

    async fn finish(mut self) -> Outcome<Exported> {
        let (context, plan) = (self.context, &self.plan);
        if self.bad.row_count() > 0 {
            // A load would take the failed rows for deleted ones.
            self.table.shape_mut().whole_as_of = None;
        }
        let (table, failed) = (self.table.finish().await?, self.bad.finish().await?);
        if let Some(warning) = failed.warning("exported") {
            context.warn(warning);
        }
        if let Some(follow) = &plan.follow {
            follow.leave(context, self.recent, plan.more, table.row_count);
        }
        Ok(Exported {
            row_count: table.row_count,
            table,
            object: plan.object.clone(),
            more: plan.more,
            failed,
        })
    }
}

/// `read` rows come before the first page.
async fn fetch_all(
    api: &Api,
    plan: Arc<Plan>,
    first: Page,
    mut read: u64,
    sender: mpsc::Sender<Sifting>,
) -> Outcome<()> {
    let mut sift = |Page { cells, total, next }| {
        let (plan, before) = (plan.clone(), read);
        read += cells.row_count();
        Sifting { work: spawn_blocking(move || Sieve::new(&plan, before).sift(cells)), total, next }
    };
    let mut next = first.next.clone();
    // The other side goes only when it has failed, and tells why itself.
    let _ = sender.send(sift(first)).await;
    while let Some(place) = next
        && let Ok(room) = sender.reserve().await
    {
        let page = place.fetch(api, &plan.layout).await?;
        next = page.next.clone();
        room.send(sift(page));
    }
    Ok(())
}
