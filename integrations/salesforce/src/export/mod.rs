//! `salesforce.export`: any number of records, as a table.

mod columns;
mod cursor;
mod follow;
mod form;
mod layout;
mod marks;
mod page;
mod plan;
mod rest;
mod settings;
mod shortfall;
mod sieve;
mod start;
mod statement;
mod transfer;
mod types;

use std::sync::Arc;

use leadwire_sdk::{
    Draft, Failure, FailureClass, LongAction, LongContext, Outcome, Rehearsal, Resolved, Route, Stride,
    expr::is_empty,
    fixed_text,
    table::{Failed, Table},
};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

pub use self::settings::Export;
use self::{
    cursor::Period,
    plan::Outline,
    start::{Start, start},
    statement::Statement,
    transfer::{Checkpoint, Transfer},
};
use crate::{Salesforce, actions::blame};

const ROWS_IN_A_TEST: u64 = 20;

#[derive(Serialize, JsonSchema)]
pub struct Exported {
    /// The records.
    #[schemars(title = "Table")]
    table: Table,
    /// How many there are.
    #[schemars(title = "Row count")]
    row_count: u64,
    /// The API name of their object.
    #[schemars(title = "Object")]
    object: String,
    /// Whether the limit of days has left some for the next run.
    #[schemars(title = "There are more")]
    more: bool,
    #[serde(flatten)]
    failed: Failed,
}

impl LongAction for Export {
    const KEY: &'static str = "salesforce.export";
    const TITLE: &'static str = "Export records";

    type Client = Salesforce;
    type Output = Exported;

    async fn resolve(salesforce: &Salesforce, draft: &Draft) -> Outcome<Resolved> {
        form::resolve(salesforce, draft).await
    }

    fn check(with: &Value) -> Outcome<()> {
        settings::check_source(|setting| !is_empty(&with[setting]))?;
        let parsed = fixed_text(&with["soql"]).map(Statement::parse).transpose();
        parsed.map(drop).map_err(|why| Failure::invalid("/soql", why))
    }

    fn route(&self) -> Outcome<Route> {
        self.check_settings().map(|()| Route::default())
    }

    /// It ignores the cursor, so that later steps have rows to be tested with.
    async fn rehearse(
        self,
        salesforce: &Arc<Salesforce>,
        context: &LongContext,
    ) -> Outcome<Rehearsal<Exported>> {
        let mut outline = Outline::new(salesforce, &self).await.map_err(titled)?;
        let statement = &mut outline.query.statement;
        if statement.is_grouped || !outline.layout.is_aggregate {
            statement.limit = Some(statement.limit.unwrap_or(ROWS_IN_A_TEST).min(ROWS_IN_A_TEST));
        }
        outline.layout.shape.whole_as_of = None;
        let (plan, query) = outline.into_plan(&Period { from: self.start()?, until: None }, None);
        let page = query.first_page(&salesforce.api, &plan.layout).await?;
        context.note(format!("A test reads {ROWS_IN_A_TEST} records at most, changed or not."));
        Transfer::new(&salesforce.api, context, plan).copy(page).await.map(Rehearsal::Read)
    }

    async fn run(self, salesforce: &Arc<Salesforce>, context: &LongContext) -> Outcome<Stride<Exported>> {
        let api = &salesforce.api;
        if let Some(saved) = context.checkpoint::<Option<Checkpoint>>()?.flatten() {
            return Transfer::resume(api, context, saved).await;
        }
        let outline = Outline::new(salesforce, &self).await.map_err(titled)?;
        let (plan, query) = outline.settle(salesforce, &self, context).await?;
        context.progress(format!("Reading {} records", plan.label), 0, None, "rows");
        match start(api, &plan, &query, self.method).await? {
            Start::Page(page) => Transfer::new(api, context, plan).copy(page).await.map(Stride::Done),
            Start::Job(job) => Transfer::new(api, context, plan).wait_for(job).await,
        }
    }
}

fn titled(failure: Failure) -> Failure {
    if failure.title.is_some() || failure.class != FailureClass::Permanent {
        return failure;
    }
    failure.titled("An export does not fit the org")
}
