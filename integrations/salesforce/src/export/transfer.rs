//! Brings the pages into a table, with a checkpoint after each.

use std::sync::Arc;

use jiff::Timestamp;
use leadwire_sdk::{
    Failure, Kept, LongContext, Outcome, Stride,
    table::{BadRows, Table, TableWriter, blocking},
};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{
    Exported,
    cursor::Cursor,
    marks::Marks,
    page::{Cells, Page, Place},
    plan::Plan,
    sieve::Sieve,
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

    /// Each page is fetched while the one before it is stored.
    pub async fn copy(mut self, mut page: Page) -> Outcome<Exported> {
        let (api, plan) = (self.api, self.plan.clone());
        while let Page { cells, total, next: Some(place) } = page {
            let store = async {
                self.store(cells, total).await?;
                self.save(Next::Fetch(place.clone())).await
            };
            let (stored, fetched) = tokio::join!(store, place.fetch(api, &plan.layout));
            page = stored.and(fetched)?;
        }
        self.store(page.cells, page.total).await?;
        self.finish().await
    }

    async fn store(&mut self, cells: Cells, total: u64) -> Outcome<()> {
        let (plan, recent, read) = (self.plan.clone(), std::mem::take(&mut self.recent), self.read);
        let sifted = blocking(move || Sieve::new(&plan, recent, read).sift(cells)).await?;
        (self.recent, self.read) = (sifted.recent, sifted.read);
        for rows in sifted.parts {
            self.table.append(rows).await?;
        }
        let doing = format!("Reading {} records", self.plan.label);
        self.context.progress(doing, self.read, Some(total.max(self.read)), "rows");
        self.bad.append(sifted.bad).await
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
            let reached = follow.cursor.reached.strftime("%Y-%m-%d %H:%M:%S UTC");
            let left =
                plan.more.then(|| format!("It read up to {reached}, and the next run goes on from there."));
            let notes: Vec<String> = follow.restart.clone().into_iter().chain(left).collect();
            if !notes.is_empty() {
                context.note(notes.join(" "));
            }
            let value = json!(Cursor { recent: self.recent, ..follow.cursor.clone() });
            let kept =
                Kept { label: follow.label.clone(), summary: format!("Changes up to {reached}"), value };
            if table.row_count == 0 {
                context.keep_unloaded(&follow.key, kept)
            } else {
                context.keep(&follow.key, kept)
            }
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
