//! The controls for event logs and datasets, under `/practice`.

use axum::body::Bytes;
use axum::extract::{self, Path};
use axum::http::StatusCode;
use axum::routing::{get, post};
use axum::{Json as JsonBody, Router};
use serde_json::{Value as Json, json};

use crate::{PracticeOrg, datasets, event_logs};

type Org = extract::State<PracticeOrg>;

pub fn routes() -> Router<PracticeOrg> {
    Router::new().route("/event-logs", post(add_log)).route("/datasets/{name}", get(show))
}

async fn add_log(org: Org, body: Bytes) -> Result<JsonBody<Json>, (StatusCode, JsonBody<Json>)> {
    let mut state = org.state.lock();
    let (log, now) = (serde_json::from_slice(&body).map_err(|error| error.to_string()), state.now());
    match log.and_then(|log| event_logs::add(&mut state, log, now)) {
        Ok(id) => Ok(JsonBody(json!({ "id": id }))),
        Err(error) => Err((StatusCode::BAD_REQUEST, JsonBody(json!({ "error": error })))),
    }
}

async fn show(org: Org, Path(name): Path<String>) -> JsonBody<Json> {
    let mut state = org.state.lock();
    datasets::work(&mut state);
    JsonBody(json!(state.datasets.all.get(&name.to_lowercase())))
}
