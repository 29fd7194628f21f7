//! `/practice`: the switches, counts and records, for tests in any language. None of it is Salesforce's.

use std::collections::HashMap;

use axum::body::Bytes;
use axum::extract::{self, Path, Query};
use axum::http::{Method, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{delete, get, post};
use axum::{Json as JsonBody, Router};
use serde_json::{Map, Value as Json, json};

use crate::data::render;
use crate::fault::Fault;
use crate::schema::Field;
use crate::write::Rules;
use crate::{PracticeOrg, Switches};

type Org = extract::State<PracticeOrg>;
type Answer<T> = Result<T, Refusal>;

struct Refusal(String);

impl<E: Into<String>> From<E> for Refusal {
    fn from(error: E) -> Self {
        Self(error.into())
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        (StatusCode::BAD_REQUEST, JsonBody(json!({ "error": self.0 }))).into_response()
    }
}

pub fn routes() -> Router<PracticeOrg> {
    let switches = get(async |org: Org| JsonBody(org.switches())).put(switch).patch(switch).post(switch);
    Router::new()
        .route("/switches", switches)
        .route("/stats", get(async |org: Org| JsonBody(org.stats())))
        .route("/emails", get(async |org: Org| JsonBody(org.state.lock().effects.emails.clone())))
        .route("/interviews", get(async |org: Org| JsonBody(org.state.lock().effects.interviews.clone())))
        .route("/expire-sessions", post(async |org: Org| org.expire_sessions()))
        .route("/revoke-approvals", post(async |org: Org| org.state.lock().revoke_approvals()))
        .route("/refresh-sandbox", post(async |org: Org| org.state.lock().become_another_org()))
        .route("/reset", post(async |org: Org| org.reset()))
        .route("/ready-made", post(ready_made))
        .route("/records/{object}", get(records).post(insert))
        .route("/records/{object}/{id}", delete(remove).patch(edit))
        .route("/fields/{object}", post(add_field))
        .route("/fields/{object}/{name}", delete(remove_field))
}

/// Reads JSON whatever the Content-Type, so that `curl -d` is enough.
fn parse<T: serde::de::DeserializeOwned>(body: &[u8]) -> Result<T, String> {
    serde_json::from_slice(body).map_err(|error| error.to_string())
}

async fn switch(org: Org, method: Method, body: Bytes) -> Answer<JsonBody<Switches>> {
    let mut state = org.state.lock();
    let mut wanted = json!(if method == Method::PUT { Switches::default() } else { state.switches.clone() });
    for (name, value) in parse::<Map<String, Json>>(&body)? {
        wanted[name] = value;
    }
    let switches: Switches = serde_path_to_error::deserialize(wanted).map_err(|error| error.to_string())?;
    let viewer = state.viewer();
    Rules::bind(&mut state.org, viewer, &switches)?;
    state.set_switches(switches.clone());
    Ok(JsonBody(switches))
}

async fn ready_made(org: Org, body: Bytes) -> Answer<StatusCode> {
    crate::bulk_query::make_ready(&mut org.state.lock(), &parse(&body)?)?;
    Ok(StatusCode::CREATED)
}

async fn records(
    org: Org,
    Path(object): Path<String>,
    query: Query<HashMap<String, String>>,
) -> Answer<Response> {
    let state = org.state.lock();
    let table = &state.org.tables[state.org.require(&object)?];
    let slot = |name: &str| {
        table
            .object
            .field(name.trim())
            .map(|field| field.slot)
            .ok_or_else(|| Fault::unknown_field(name, &object))
    };
    let slots = query.get("fields").map(|names| names.split(',').chain(["Id"]).map(slot).collect());
    let slots: Option<Vec<_>> = slots.transpose()?;
    let wanted = |field: &Field| slots.as_ref().is_none_or(|slots| slots.contains(&field.slot));
    // One record at a time: as a single tree, 100,000 of them would take hundreds of megabytes.
    let records = table.live().map(|record| render::filled(&table.object, record, wanted).to_string());
    let body = format!("[{}]", records.collect::<Vec<_>>().join(","));
    Ok(([(header::CONTENT_TYPE, "application/json")], body).into_response())
}

async fn insert(org: Org, Path(object): Path<String>, body: Bytes) -> Answer<impl IntoResponse> {
    Ok((StatusCode::CREATED, JsonBody(json!({ "id": org.insert(&object, parse(&body)?)? }))))
}

async fn edit(org: Org, Path((_, id)): Path<(String, String)>, body: Bytes) -> Answer<StatusCode> {
    org.update(&id, parse(&body)?)?;
    Ok(StatusCode::NO_CONTENT)
}

async fn remove(org: Org, Path((_, id)): Path<(String, String)>) -> Answer<StatusCode> {
    org.delete(&id)?;
    Ok(StatusCode::NO_CONTENT)
}

async fn add_field(org: Org, Path(object): Path<String>, body: Bytes) -> Answer<StatusCode> {
    let is_list = body.trim_ascii_start().starts_with(b"[");
    for field in if is_list { parse(&body)? } else { vec![parse(&body)?] } {
        org.add_field(&object, field)?;
    }
    Ok(StatusCode::CREATED)
}

async fn remove_field(org: Org, Path((object, name)): Path<(String, String)>) -> Answer<StatusCode> {
    org.remove_field(&object, &name)?;
    Ok(StatusCode::NO_CONTENT)
}
