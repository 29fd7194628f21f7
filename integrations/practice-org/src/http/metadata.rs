//! Versions, limits and describe.

use axum::Json as JsonBody;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use jiff::fmt::rfc2822::DateTimeParser;
use serde_json::{Value as Json, json};

use super::call::{Call, VERSIONS};
use super::http_date;
use crate::fault::{Fault, Outcome};
use crate::schema::describe;
use crate::state::State;

/// A full sandbox's allocation. It is shown, but only the `daily_limit` switch is enforced.
const USUAL_DAILY_LIMIT: u64 = 5_000_000;

pub async fn versions() -> JsonBody<Json> {
    let entry = |version: u32| {
        // Three releases a year, and 32.0 was Winter '15.
        let season = ["Winter", "Spring", "Summer"][(version as usize + 1) % 3];
        let label = format!("{season} '{}", (version + 1) / 3 + 4);
        json!({ "label": label, "url": format!("/services/data/v{version}.0"), "version": format!("{version}.0") })
    };
    JsonBody(VERSIONS.map(entry).collect())
}

pub fn resources(call: &Call) -> Response {
    let names = ["sobjects", "query", "queryAll", "limits", "composite"];
    let urls = names.map(|name| (name, format!("/services/data/v{}.0/{name}", call.version)));
    JsonBody(Json::from_iter(urls)).into_response()
}

pub fn daily_limit(state: &State) -> u64 {
    state.switches.daily_limit.unwrap_or(USUAL_DAILY_LIMIT)
}

pub fn limits(state: &State) -> Response {
    let max = daily_limit(state);
    let daily = json!({ "Max": max, "Remaining": max.saturating_sub(state.stats.total) });
    let runs = &state.switches.dataflows;
    let runs = json!({ "Max": runs.most_runs(), "Remaining": state.dataflows.runs_left(runs, state.now()) });
    JsonBody(json!({ "DailyAnalyticsDataflowJobExecutions": runs, "DailyApiRequests": daily }))
        .into_response()
}

pub fn describe_global(state: &State, call: &Call) -> Response {
    unless_unchanged(state, call, || describe::global(&state.org, call.version))
}

pub fn summary(state: &State, call: &Call, object: &str) -> Outcome<Response> {
    let table = state.org.table(object).ok_or_else(Fault::not_found)?;
    let summary = describe::summary(&table.object, call.version);
    Ok(JsonBody(json!({ "objectDescribe": summary, "recentItems": [] })).into_response())
}

pub fn describe(state: &State, call: &Call, object: &str) -> Outcome<Response> {
    let table = state.org.table(object).ok_or_else(Fault::not_found)?;
    Ok(unless_unchanged(state, call, || describe::object(&state.org, &table.object, call.version)))
}

fn unless_unchanged(state: &State, call: &Call, describe: impl FnOnce() -> Json) -> Response {
    let changed = state.org.schema_changed;
    let since =
        call.header("if-modified-since").and_then(|date| DateTimeParser::new().parse_timestamp(date).ok());
    if since.is_some_and(|since| changed.as_second() <= since.as_second()) {
        return StatusCode::NOT_MODIFIED.into_response();
    }
    ([(header::LAST_MODIFIED, http_date(changed))], JsonBody(describe())).into_response()
}
