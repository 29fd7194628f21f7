//! Event logs' content, datasets, and the two objects through which a dataset is uploaded.

use axum::Json as JsonBody;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value as Json, json};

use super::call::Call;
use super::records::{self, Locator, saved};
use crate::data::{Id, Value};
use crate::datasets::{Dataset, is_name, metadata_of, text_of};
use crate::event_logs;
use crate::fault::{Fault, Outcome};
use crate::state::State;
use crate::write::input;

const HEADER: &str = "InsightsExternalData";
const PART: &str = "InsightsExternalDataPart";
const MAX_PART_BYTES: usize = 10_000_000;

#[derive(Clone, Copy)]
pub enum Data<'a> {
    LogFile(&'a str),
    Datasets,
    Dataset(&'a str),
    Metadata(&'a str),
    NewUpload,
    ChangeUpload(&'a str),
    NewPart,
}

impl<'a> Data<'a> {
    pub fn find(method: &str, path: &[&'a str]) -> Option<Self> {
        Some(match (method, path) {
            ("GET", &["sobjects", "EventLogFile", id, "LogFile"]) => Self::LogFile(id),
            ("GET", ["wave", "datasets"]) => Self::Datasets,
            ("GET", &["wave", "datasets", name]) => Self::Dataset(name),
            ("GET", &["sobjects", HEADER, id, "MetadataJson"]) => Self::Metadata(id),
            ("POST", ["sobjects", HEADER]) => Self::NewUpload,
            ("PATCH", &["sobjects", HEADER, id]) => Self::ChangeUpload(id),
            ("POST", ["sobjects", PART]) => Self::NewPart,
            _ => return None,
        })
    }

    pub fn kind(self) -> &'static str {
        match self {
            Self::LogFile(_) | Self::Metadata(_) => "download",
            Self::Datasets | Self::Dataset(_) => "wave",
            Self::NewUpload | Self::NewPart => "create",
            Self::ChangeUpload(_) => "update",
        }
    }

    pub fn handle(self, state: &mut State, call: &Call) -> Outcome<Response> {
        let blob = [(header::CONTENT_TYPE, "application/octetstream")];
        let show = |dataset: &Dataset| json!({ "id": dataset.id, "name": dataset.name, "label": dataset.label, "type": "dataset" });
        let found = match self {
            Self::LogFile(id) => {
                let log = Id::parse(id).and_then(|id| state.event_logs.get_mut(&id));
                log.map(|log| (blob, event_logs::content(log)).into_response())
            }
            Self::Metadata(id) => {
                Id::parse(id).and_then(|id| metadata_of(state, id)).map(|json| (blob, json).into_response())
            }
            Self::Dataset(name) => state
                .datasets
                .all
                .get(&name.to_lowercase())
                .map(|found| JsonBody(show(found)).into_response()),
            Self::Datasets => {
                let all: Vec<_> = state.datasets.all.values().map(show).collect();
                Some(
                    JsonBody(json!({ "totalSize": all.len(), "datasets": all, "nextPageUrl": null }))
                        .into_response(),
                )
            }
            Self::NewUpload => return new_upload(state, call),
            Self::ChangeUpload(id) => return change_upload(state, call, id),
            Self::NewPart => return new_part(state, call),
        };
        found.ok_or_else(Fault::not_found)
    }
}

fn refused(message: &str, field: &str) -> Fault {
    Fault::record("FIELD_INTEGRITY_EXCEPTION", message, &[field])
}

fn new_upload(state: &mut State, call: &Call) -> Outcome<Response> {
    let fields: Json = call.json()?;
    if fields["EdgemartAlias"].as_str().is_some_and(|alias| !is_name(alias) || alias.ends_with("__c")) {
        return Err(refused("The dataset alias is invalid", "EdgemartAlias"));
    }
    records::create(state, call, HEADER)
}

fn open_upload(state: &State, id: &str) -> Outcome<Id> {
    let action = Id::parse(id).and_then(|id| Some((id, text_of(state, id, "Action")?)));
    match action.ok_or_else(Fault::not_found)? {
        (id, action) if action == "None" => Ok(id),
        _ => Err(refused("The upload cannot be changed once it has been submitted", "Action")),
    }
}

fn change_upload(state: &mut State, call: &Call, id: &str) -> Outcome<Response> {
    let upload = open_upload(state, id)?;
    let response = records::update(state, call, Locator { object: HEADER, key: "Id", value: id })?;
    if text_of(state, upload, "Action").as_deref() == Some("Process") {
        state.org.amend(upload, "Status", Value::text("Queued"));
        state.datasets.queue.push_back(upload);
    }
    Ok(response)
}

fn new_part(state: &mut State, call: &Call) -> Outcome<Response> {
    let mut fields: Json = call.json()?;
    let encoded =
        fields.as_object_mut().and_then(|fields| fields.shift_remove("DataFile")).unwrap_or_default();
    let content = BASE64_STANDARD.decode(encoded.as_str().unwrap_or_default()).map_err(Fault::unreadable)?;
    if content.is_empty() || content.len() >= MAX_PART_BYTES {
        return Err(refused("A part must hold data, and be smaller than 10 MB", "DataFile"));
    }
    let upload = open_upload(state, fields["InsightsExternalDataId"].as_str().unwrap_or_default())?;
    let number = fields["PartNumber"].as_u64().unwrap_or_default();
    if state.datasets.parts.get(&upload).is_some_and(|parts| parts.contains_key(&number)) {
        return Err(Fault::record("DUPLICATE_VALUE", "duplicate value found: PartNumber", &["PartNumber"]));
    }
    let at = state.org.require(PART)?;
    let changes = input::changes(&state.org, call.viewer, &state.org.tables[at].object, &fields)?;
    let id = call.writer(state)?.create(at, &changes)?;
    state.datasets.parts.entry(upload).or_default().insert(number, content);
    Ok((StatusCode::CREATED, JsonBody(saved(id))).into_response())
}
