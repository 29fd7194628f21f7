//! Chooses between the two APIs, and asks the one for its first page or the other for a job.

use leadwire_sdk::{Failure, FailureClass, Outcome};
use serde_json::json;

use super::{blame, page::Page, plan::Plan, rest::Query, settings::Method};
use crate::{
    api::Api,
    bulk::{Job, JobKind},
};

/// Five calls to the REST API are about what a bulk job costs, and they are answered at once.
const MAX_REST_ROWS: u64 = 10_000;

pub enum Start {
    Page(Page),
    Job(Job),
}

pub async fn start(api: &Api, plan: &Plan, query: &Query, method: Method) -> Outcome<Start> {
    let (statement, layout) = (&query.statement, &plan.layout);
    let by_rest = async || query.first_page(api, layout).await.map(Start::Page);
    let needs_rest = layout.is_aggregate || layout.has_alias || statement.offset.is_some();
    match method {
        Method::Bulk if needs_rest => {
            return Err(Failure::invalid("/method", "The Bulk API takes no totals, aliases or OFFSET."));
        }
        Method::Bulk => return new_job(api, query).await,
        Method::Rest => return by_rest().await,
        Method::Auto if needs_rest || statement.limit.is_some_and(|rows| rows <= MAX_REST_ROWS) => {
            return by_rest().await;
        }
        Method::Auto => {}
    }
    match page_if_few(api, plan, query).await {
        Ok(Some(page)) => return Ok(Start::Page(page)),
        Err(failure) if !["QUERY_TIMEOUT", "TIMEOUT", "REPLY_TOO_LARGE"].contains(&&*failure.code) => {
            return Err(failure);
        }
        _ => {}
    }
    match new_job(api, query).await {
        // Bulk lacks some objects and functions, and has a daily limit of its own.
        Err(failure) if failure.class == FailureClass::Permanent => by_rest().await,
        job => job,
    }
}

async fn page_if_few(api: &Api, plan: &Plan, query: &Query) -> Outcome<Option<Page>> {
    // Changes are mostly few, so counting them first would be a wasted call.
    let is_likely_few = plan.follow.as_ref().is_some_and(|follow| !follow.is_first);
    if !is_likely_few && query.count(api, MAX_REST_ROWS + 1).await? > MAX_REST_ROWS {
        return Ok(None);
    }
    let page = query.first_page(api, &plan.layout).await?;
    Ok((page.total <= MAX_REST_ROWS).then_some(page))
}

/// If the reply is lost, a second job is made. The first only reads, and Salesforce deletes it in a week.
async fn new_job(api: &Api, query: &Query) -> Outcome<Start> {
    let asked = json!({ "operation": query.operation(), "query": query.statement.text() });
    Job::create(api, JobKind::Query, query.version, &asked).await.map(Start::Job).map_err(blame(query.at))
}
