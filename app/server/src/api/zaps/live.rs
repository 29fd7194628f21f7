//! Turning zaps on and off, and the Run button.

use axum::{
    Json,
    extract::State,
    http::{HeaderMap, StatusCode},
};
use leadwire_engine::ZapView;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::{Tagged, expected_revision};
use crate::{
    App,
    api::Routes,
    auth::Admin,
    extract::{Input, Path},
    problem::Result,
};

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(publish_zap))
        .routes(routes!(pause_zap))
        .routes(routes!(resume_zap))
        .routes(routes!(run_zap))
        .routes(routes!(dismiss_refusals))
}

/// Make the draft the live version, and turn the zap on unless it is paused.
#[utoipa::path(post, path = "/zaps/{slug}/publish", tag = "Zaps",
    params(
        ("slug" = String, Path),
        ("If-Match" = Option<String>, Header, nullable = false, description = "Publish only the draft with this `ETag`."),
    ),
    responses((status = OK, body = ZapView)))]
async fn publish_zap(
    _: Admin,
    State(app): State<App>,
    Path(slug): Path<String>,
    headers: HeaderMap,
) -> Result<Tagged> {
    let expected = expected_revision(&app.engine, &slug, &headers).await?;
    Ok(Tagged(app.engine.publish(&slug, expected).await?))
}

/// Pause a zap. Webhook events that arrive meanwhile are kept as held runs.
#[utoipa::path(post, path = "/zaps/{slug}/pause", tag = "Zaps", params(("slug" = String, Path)),
    responses((status = OK, body = ZapView)))]
async fn pause_zap(_: Admin, State(app): State<App>, Path(slug): Path<String>) -> Result<Tagged> {
    Ok(Tagged(app.engine.pause(&slug).await?))
}

#[derive(Default, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
struct Resume {
    /// Cancel the runs that the pause held, in place of running them.
    discard: bool,
}

/// Resume a zap, and run what the pause held.
#[utoipa::path(post, path = "/zaps/{slug}/resume", tag = "Zaps", params(("slug" = String, Path)),
    request_body = Option<Resume>, responses((status = OK, body = ZapView)))]
async fn resume_zap(
    _: Admin,
    State(app): State<App>,
    Path(slug): Path<String>,
    Input(resume): Input<Resume>,
) -> Result<Tagged> {
    Ok(Tagged(app.engine.resume(&slug, resume.discard).await?))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct RunNow {
    /// The event, as steps read it under `trigger`. Without one, the trigger polls or ticks now.
    trigger: Option<Value>,
}

#[derive(Serialize, ToSchema)]
pub(super) struct NewRuns {
    pub runs: Vec<String>,
}

/// Run the live version now.
#[utoipa::path(post, path = "/zaps/{slug}/run", tag = "Zaps", params(("slug" = String, Path)),
    request_body = Option<RunNow>, responses((status = OK, body = NewRuns)))]
async fn run_zap(
    _: Admin,
    State(app): State<App>,
    Path(slug): Path<String>,
    Input(run): Input<RunNow>,
) -> Result<Json<NewRuns>> {
    Ok(Json(NewRuns { runs: app.engine.run_now(&slug, run.trigger).await? }))
}

/// Set the zap's counts of refused deliveries back to nothing.
#[utoipa::path(delete, path = "/zaps/{slug}/refusals", tag = "Zaps", params(("slug" = String, Path)),
    responses((status = NO_CONTENT)))]
async fn dismiss_refusals(_: Admin, State(app): State<App>, Path(slug): Path<String>) -> Result<StatusCode> {
    app.engine.clear_refusals(&slug).await?;
    Ok(StatusCode::NO_CONTENT)
}
