//! `jobs/query`: making a query job, watching it, and reading its pages.

use std::sync::Arc;
use std::time::Instant;

use axum::Json as JsonBody;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use base64::Engine;
use base64::prelude::BASE64_STANDARD_NO_PAD;
use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::call::Call;
use crate::bulk_query::{Job, Results};
use crate::data::Value;
use crate::fault::{Fault, Outcome};
use crate::soql;
use crate::state::State;

const FIRST_VERSION: u32 = 47;
const USUAL_PAGE_ROWS: usize = 50_000;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Asked {
    operation: String,
    query: String,
    content_type: Option<String>,
    column_delimiter: Option<String>,
    line_ending: Option<String>,
}

pub fn create(state: &mut State, call: &Call) -> Outcome<Response> {
    if call.version < FIRST_VERSION {
        return Err(Fault::not_found());
    }
    let asked: Asked = call.json()?;
    if !["query", "queryAll"].contains(&asked.operation.as_str()) {
        return Err(Fault::request("INVALIDJOB", format!("Invalid operation: {}", asked.operation)));
    }
    let formats = [(asked.content_type, "CSV"), (asked.column_delimiter, "COMMA"), (asked.line_ending, "LF")];
    if formats.iter().any(|(asked, only)| asked.as_ref().is_some_and(|asked| asked != only)) {
        return Err(Fault::request("INVALIDJOB", "The practice org writes only CSV with COMMA and LF."));
    }
    let found = soql::run_in_bulk(&state.org, call.viewer, &asked.query, asked.operation == "queryAll")?;
    let object = found.object();
    if state.switches.bulk_query.unsupported.iter().any(|name| name == object) {
        let message = format!("Entity '{object}' is not supported by the Bulk API.");
        return Err(Fault::request("INVALIDENTITY", message));
    }
    let ready = state.bulk_queries.ready_made.get(object).filter(|ready| ready.names == found.headers());
    let results = ready.cloned().unwrap_or_else(|| {
        let mut results = Results::new(found.headers());
        found.records.iter().for_each(|record| results.push(found.cells(&state.org, call.viewer, record)));
        Arc::new(results)
    });
    let job = Job {
        id: state.org.ids.issue("750"),
        operation: asked.operation,
        object,
        version: call.version,
        created: call.viewer.now,
        began: Instant::now(),
        failure: state.switches.bulk_query.fail_with.clone(),
        aborted: false,
        results,
    };
    let shown = show(state, &job, "UploadComplete");
    state.bulk_queries.add(job);
    Ok(JsonBody(shown).into_response())
}

pub fn status(state: &State, id: &str) -> Outcome<Response> {
    let job = &state.bulk_queries.jobs[place(state, id)?];
    let now = job.state(&state.switches.bulk_query);
    let mut shown = show(state, job, now);
    shown["jobType"] = "V2Query".into();
    shown["numberRecordsProcessed"] = if now == "JobComplete" { job.results.row_count() } else { 0 }.into();
    shown["retries"] = 0.into();
    shown["totalProcessingTime"] = state.switches.bulk_query.takes_ms.into();
    if now == "Failed" {
        shown["errorMessage"] = json!(job.failure);
    }
    Ok(JsonBody(shown).into_response())
}

pub fn abort(state: &mut State, call: &Call, id: &str) -> Outcome<Response> {
    let at = place(state, id)?;
    let job = &mut state.bulk_queries.jobs[at];
    if call.json::<Json>()?["state"] != "Aborted" || job.state(&state.switches.bulk_query) != "InProgress" {
        return Err(Fault::request("INVALIDJOBSTATE", "Only a job that has not ended can be aborted."));
    }
    job.aborted = true;
    status(state, id)
}

pub fn delete(state: &mut State, id: &str) -> Outcome<Response> {
    let at = place(state, id)?;
    if state.bulk_queries.jobs[at].state(&state.switches.bulk_query) == "InProgress" {
        return Err(Fault::request("API_ERROR", "The job cannot be deleted while it is in progress."));
    }
    state.bulk_queries.jobs.remove(at);
    Ok(StatusCode::NO_CONTENT.into_response())
}

pub fn results(state: &State, call: &Call, id: &str) -> Outcome<Response> {
    let (job, switches) = (&state.bulk_queries.jobs[place(state, id)?], &state.switches.bulk_query);
    if call.version != job.version {
        let fault = Fault::request("API_ERROR", "Use the API version with which the job was created.");
        return Err(fault.with_status(StatusCode::CONFLICT));
    } else if job.state(switches) != "JobComplete" {
        return Err(Fault::request("INVALIDJOBSTATE", "The job is not complete."));
    }
    let total = job.results.row_count();
    let row_of =
        |locator: String| String::from_utf8(BASE64_STANDARD_NO_PAD.decode(locator).ok()?).ok()?.parse().ok();
    let start: Option<usize> = call.parameter("locator").map_or(Some(0), row_of);
    let start = start.filter(|start| *start <= total).ok_or_else(|| invalid("locator"))?;
    let most = call.parameter("maxRecords").map_or(Some(USUAL_PAGE_ROWS), |most| most.parse().ok());
    let most = most.filter(|most| *most > 0).ok_or_else(|| invalid("maxRecords"))?;
    if switches.unavailable_from_row.is_some_and(|row| start >= row) {
        let fault = Fault::request("SERVER_UNAVAILABLE", "Server temporarily unavailable.");
        return Err(fault.with_status(StatusCode::SERVICE_UNAVAILABLE));
    }
    let end = total.min(start.saturating_add(most.min(switches.page_rows.unwrap_or(most)).max(1)));
    let locator = if end == total { "null".into() } else { BASE64_STANDARD_NO_PAD.encode(end.to_string()) };
    let headers = [
        ("content-type", "text/csv".into()),
        ("sforce-locator", locator),
        ("sforce-numberofrecords", (end - start).to_string()),
    ];
    Ok((headers, job.results.page(start..end)).into_response())
}

fn invalid(parameter: &str) -> Fault {
    Fault::request("API_ERROR", format!("The value of {parameter} is not valid."))
}

fn place(state: &State, id: &str) -> Outcome<usize> {
    state.bulk_queries.jobs.iter().position(|job| job.id.as_str() == id).ok_or_else(Fault::not_found)
}

fn show(state: &State, job: &Job, job_state: &str) -> Json {
    let created = Value::instant(job.created).to_string();
    json!({
        "id": job.id,
        "operation": job.operation,
        "object": job.object,
        "createdById": state.org.user,
        "createdDate": created,
        "systemModstamp": created,
        "state": job_state,
        "concurrencyMode": "Parallel",
        "contentType": "CSV",
        "apiVersion": f64::from(job.version),
        "lineEnding": "LF",
        "columnDelimiter": "COMMA",
    })
}
