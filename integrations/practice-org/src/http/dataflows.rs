//! `wave/dataflows`, `wave/recipes` and `wave/dataflowjobs`.

use axum::Json as JsonBody;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use jiff::Timestamp;
use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::call::Call;
use crate::dataflows::{Dataflow, Ending, Job};
use crate::fault::{Fault, Outcome};
use crate::state::State;

#[derive(Clone, Copy)]
pub enum Wave<'a> {
    Dataflows,
    Recipes,
    Jobs,
    Start,
    Job(&'a str),
    Stop(&'a str),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct Command {
    command: String,
    dataflow_id: Option<String>,
}

impl<'a> Wave<'a> {
    pub fn find(method: &str, path: &[&'a str]) -> Option<Self> {
        Some(match (method, path) {
            ("GET", ["dataflows"]) => Self::Dataflows,
            ("GET", ["recipes"]) => Self::Recipes,
            ("GET", ["dataflowjobs"]) => Self::Jobs,
            ("POST", ["dataflowjobs"]) => Self::Start,
            ("GET", &["dataflowjobs", id]) => Self::Job(id),
            ("PATCH", &["dataflowjobs", id]) => Self::Stop(id),
            _ => return None,
        })
    }

    pub fn handle(self, state: &mut State, call: &Call) -> Outcome<Response> {
        if state.switches.dataflows.disabled {
            let fault =
                Fault::request("FUNCTIONALITY_NOT_ENABLED", "This feature is not enabled for this org.");
            return Err(fault.with_status(StatusCode::FORBIDDEN));
        }
        let (now, words) = (state.now(), call.parameter("q").unwrap_or_default().to_lowercase());
        let named =
            state.dataflows.all.iter().filter(|dataflow| dataflow.label.to_lowercase().contains(&words));
        let body = match self {
            Self::Dataflows => {
                json!({ "dataflows": named.filter(|one| one.recipe.is_none()).map(describe).collect::<Json>() })
            }
            Self::Recipes => {
                page(call, "recipes", named.filter(|one| one.recipe.is_some()).map(describe).collect())?
            }
            Self::Jobs => {
                let wanted =
                    call.parameter("dataflowId").map(|id| state.dataflows.position(&id)).transpose()?;
                let jobs = state.dataflows.jobs.iter().rev().filter(|job| {
                    wanted.is_none_or(|wanted| wanted == job.dataflow)
                        && call.parameter("status").is_none_or(|status| status == job.status(now))
                });
                page(call, "dataflowJobs", jobs.map(|job| show(state, call, job)).collect())?
            }
            Self::Start => {
                let dataflow = state.dataflows.position(&command(call, "start")?.unwrap_or_default())?;
                state.dataflows.start(dataflow, &state.switches.dataflows, now)?;
                let job = state.dataflows.jobs.last().map(|job| show(state, call, job));
                return Ok((StatusCode::CREATED, JsonBody(job)).into_response());
            }
            Self::Job(id) => show(state, call, &state.dataflows.jobs[state.dataflows.job(id)?]),
            Self::Stop(id) => {
                command(call, "stop")?;
                let index = state.dataflows.job(id)?;
                let job = &mut state.dataflows.jobs[index];
                if job.end <= now {
                    return Err(Fault::request("INVALID_OPERATION", "This job has already ended."));
                }
                (job.end, job.ending) = (now, Ending::Cancelled);
                show(state, call, &state.dataflows.jobs[index])
            }
        };
        Ok(JsonBody(body).into_response())
    }
}

/// Gives the dataflow's id.
fn command(call: &Call, expected: &str) -> Outcome<Option<String>> {
    let Command { command, dataflow_id } = call.json()?;
    if !command.eq_ignore_ascii_case(expected) {
        return Err(Fault::request("INVALID_OPERATION", format!("The command here is “{expected}”.")));
    }
    Ok(dataflow_id)
}

fn describe(Dataflow { id, name, label, recipe }: &Dataflow) -> Json {
    match recipe {
        None => json!({ "id": id, "name": name, "label": label, "type": "dataflow" }),
        Some(recipe) => {
            json!({ "id": recipe, "name": name, "label": label, "format": "R3", "targetDataflowId": id })
        }
    }
}

fn page(call: &Call, name: &str, all: Vec<Json>) -> Outcome<Json> {
    let number = |name, usual| call.parameter(name).map_or(Some(usual), |text| text.parse::<usize>().ok());
    let asked = number("page", 0).zip(number("pageSize", 25).filter(|size| (1..=200).contains(size)));
    let (from, size) =
        asked.ok_or_else(|| Fault::request("INVALID_PAGE_SIZE", "A page holds 1 to 200 items."))?;
    let next = from.checked_add(size).filter(|next| *next < all.len()).map(|next| {
        let kept =
            call.head.uri.query().unwrap_or_default().split('&').filter(|pair| !pair.starts_with("page="));
        format!("{}?page={next}&{}", call.head.uri.path(), kept.collect::<Vec<_>>().join("&"))
    });
    Ok(json!({ name: all.into_iter().skip(from).take(size).collect::<Json>(), "nextPageUrl": next }))
}

fn show(state: &State, call: &Call, job: &Job) -> Json {
    let (now, dataflow) = (state.now(), &state.dataflows.all[job.dataflow]);
    let date = |time: Timestamp| json!(time.strftime("%Y-%m-%dT%H:%M:%S.000Z").to_string());
    let length = job.end.duration_since(job.executed);
    let done =
        if now >= job.end { 1.0 } else { now.duration_since(job.executed).div_duration_f64(length).max(0.0) };
    let mut shown = json!({
        "id": job.id,
        "label": dataflow.label,
        "jobType": if dataflow.recipe.is_some() { "recipe_v3" } else { "user" },
        "status": job.status(now),
        "progress": done,
        "createdDate": date(job.created),
        "startDate": date(job.created),
        "retryCount": 0,
        "url": format!("/services/data/v{}.0/wave/dataflowjobs/{}", call.version, job.id),
    });
    if now < job.end {
        return shown;
    }
    shown["endDate"] = date(job.end);
    if matches!(job.ending, Ending::Success | Ending::Warning) {
        (shown["executedDate"], shown["duration"]) = (date(job.executed), length.as_secs().into());
    }
    match job.ending {
        Ending::Warning => shown["message"] = "Some rows were left out of the node “Join accounts”.".into(),
        Ending::Failure => {
            shown["message"] = "The node “Load opportunities” reads a field that is gone.".into()
        }
        Ending::Success | Ending::Cancelled => {}
    }
    shown
}
