//! `jobs/ingest`: making a job, uploading its rows, closing it, and reading what became of them.

use std::time::Instant;

use axum::Json as JsonBody;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::call::Call;
use crate::bulk_ingest::{Job, Operation, Results, process};
use crate::data::Value;
use crate::fault::{Fault, Outcome};
use crate::state::State;
use crate::write::{Options, Rules, Writer, key_field};

#[derive(Clone, Copy)]
pub enum Route<'a> {
    Create,
    Status(&'a str),
    SetState(&'a str),
    Upload(&'a str),
    List(&'a str, &'a str),
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Asked {
    object: String,
    operation: Operation,
    external_id_field_name: Option<String>,
    assignment_rule_id: Option<String>,
    content_type: Option<String>,
    column_delimiter: Option<String>,
    line_ending: Option<String>,
}

impl<'a> Route<'a> {
    /// `path` is what follows `jobs/ingest`.
    pub fn find(method: &str, path: &[&'a str]) -> Option<Self> {
        Some(match (method, path) {
            ("POST", []) => Self::Create,
            ("GET", &[id]) => Self::Status(id),
            ("PATCH", &[id]) => Self::SetState(id),
            ("PUT", &[id, "batches"]) => Self::Upload(id),
            ("GET", &[id, list @ ("successfulResults" | "failedResults" | "unprocessedrecords")]) => {
                Self::List(id, list)
            }
            _ => return None,
        })
    }

    pub fn kind(self) -> &'static str {
        match self {
            Self::Create => "bulk_ingest",
            Self::Upload(_) | Self::SetState(_) => "bulk_ingest_change",
            Self::Status(_) | Self::List(..) => "bulk_ingest_look",
        }
    }

    pub fn handle(self, state: &mut State, call: &Call) -> Outcome<Response> {
        let (Self::Status(id) | Self::SetState(id) | Self::Upload(id) | Self::List(id, _)) = self else {
            return create(state, call);
        };
        let at =
            state.bulk_ingests.0.iter().position(|job| job.id.as_str() == id).ok_or_else(Fault::not_found)?;
        let now = state.bulk_ingests.0[at].state(&state.switches.bulk_ingest);
        let not_now =
            || Fault::request("INVALIDJOBSTATE", format!("This cannot be done to a job that is {now}."));
        match self {
            Self::Upload(_) if now != "Open" || state.bulk_ingests.0[at].csv.is_some() => Err(not_now()),
            Self::Upload(_)
                if !call.header("content-type").is_some_and(|kind| kind.starts_with("text/csv")) =>
            {
                let fault = Fault::request("UNSUPPORTED_MEDIA_TYPE", "The rows must be sent as text/csv.");
                Err(fault.with_status(StatusCode::UNSUPPORTED_MEDIA_TYPE))
            }
            Self::Upload(_) => {
                state.bulk_ingests.0[at].csv = Some(String::from_utf8_lossy(&call.body).into());
                Ok(StatusCode::CREATED.into_response())
            }
            Self::SetState(_) => match (call.json::<Json>()?["state"].as_str(), now) {
                (Some("UploadComplete"), "Open") => {
                    close(state, call, at).map(|()| show(state, at, "UploadComplete"))
                }
                (Some("Aborted"), "Open" | "InProgress") => {
                    state.bulk_ingests.0[at].aborted = true;
                    Ok(show(state, at, "Aborted"))
                }
                _ => Err(not_now()),
            },
            Self::List(..) if matches!(now, "Open" | "InProgress") => Err(not_now()),
            Self::List(_, name) => Ok(list(&state.bulk_ingests.0[at].results, name)),
            Self::Create | Self::Status(_) => Ok(show(state, at, now)),
        }
    }
}

fn create(state: &mut State, call: &Call) -> Outcome<Response> {
    let asked: Asked = call.json()?;
    let invalid = |message: &str| Fault::request("INVALIDJOB", format!("InvalidJob : {message}"));
    let object = &state.org.table(&asked.object).ok_or_else(|| invalid("Unable to find object"))?.object;
    if state.switches.bulk_query.unsupported.iter().any(|name| name == object.name) {
        let message = format!("Entity '{}' is not supported by the Bulk API.", object.name);
        return Err(Fault::request("INVALIDENTITY", message));
    }
    let is = |setting: &Option<String>, allowed: &[&str]| {
        setting.as_deref().is_none_or(|own| allowed.contains(&own))
    };
    if !is(&asked.content_type, &["CSV"])
        || !is(&asked.column_delimiter, &["COMMA"])
        || !is(&asked.line_ending, &["LF", "CRLF"])
    {
        return Err(invalid("The practice org reads only CSV with COMMA."));
    }
    let key = match (asked.operation, &asked.external_id_field_name) {
        (Operation::Upsert, None) => {
            return Err(invalid("External ID was blank. It is required for an upsert."));
        }
        (Operation::Upsert, Some(name)) => {
            Some(key_field(object, name).map_err(|fault| invalid(&fault.message))?)
        }
        _ => None,
    };
    let rule = asked.assignment_rule_id.map(|id| state.org.parse_id(&id)).transpose()?;
    if rule.is_some_and(|(at, _)| state.org.tables[at].object.name != "AssignmentRule") {
        return Err(invalid("Invalid assignment rule id"));
    }
    let object = object.name;
    state.bulk_ingests.add(Job {
        id: state.org.ids.issue("750"),
        operation: asked.operation,
        object,
        key: key.map(|key| key.name.clone()),
        assigns: rule.is_some(),
        crlf: asked.line_ending.as_deref() == Some("CRLF"),
        version: call.version,
        created: call.viewer.now,
        csv: None,
        closed: None,
        aborted: false,
        results: Results::default(),
    });
    Ok(show(state, state.bulk_ingests.0.len() - 1, "Open"))
}

fn close(state: &mut State, call: &Call, at: usize) -> Outcome<()> {
    let job = &mut state.bulk_ingests.0[at];
    let options = Options {
        assign: job.assigns && state.switches.assignment_rule,
        version: job.version,
        ..Options::default()
    };
    let rules = Rules::bind(&mut state.org, call.viewer, &state.switches)?;
    job.results = process(
        job,
        &mut Writer::new(&mut state.org, call.viewer, options, rules),
        &state.switches.bulk_ingest,
    );
    job.closed = Some(Instant::now());
    Ok(())
}

fn show(state: &State, at: usize, job_state: &str) -> Response {
    let job = &state.bulk_ingests.0[at];
    let has_ended = matches!(job_state, "JobComplete" | "Failed" | "Aborted");
    let verdicts =
        || job.results.rows.iter().filter(|_| has_ended).filter_map(|(_, verdict)| verdict.as_ref());
    let created = Value::instant(job.created).to_string();
    let mut shown = json!({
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
        "jobType": "V2Ingest",
        "contentUrl": format!("services/data/v{}.0/jobs/ingest/{}/batches", job.version, job.id),
        "lineEnding": if job.crlf { "CRLF" } else { "LF" },
        "columnDelimiter": "COMMA",
        "numberRecordsProcessed": verdicts().count(),
        "numberRecordsFailed": verdicts().filter(|verdict| verdict.is_err()).count(),
    });
    if job_state == "Failed" {
        shown["errorMessage"] = json!(job.results.failure);
    }
    JsonBody(shown).into_response()
}

fn list(results: &Results, name: &str) -> Response {
    let mut csv = csv::WriterBuilder::new().quote_style(csv::QuoteStyle::Always).from_writer(Vec::new());
    let mut line = |own: Vec<String>, cells: &[String]| {
        csv.write_record(own.iter().chain(cells)).expect("it is in memory")
    };
    let own = match name {
        "successfulResults" => vec!["sf__Id".into(), "sf__Created".into()],
        "failedResults" => vec!["sf__Id".into(), "sf__Error".into()],
        _ => Vec::new(),
    };
    line(own, &results.names);
    for (cells, verdict) in results.rows.iter().rev() {
        match (name, verdict) {
            ("successfulResults", Some(Ok((id, created)))) => {
                line(vec![id.to_string(), created.to_string()], cells)
            }
            ("failedResults", Some(Err(fault))) => line(vec![String::new(), fault.in_cell()], cells),
            ("unprocessedrecords", None) => line(Vec::new(), cells),
            _ => {}
        }
    }
    ([("content-type", "text/csv")], csv.into_inner().expect("it is in memory")).into_response()
}
