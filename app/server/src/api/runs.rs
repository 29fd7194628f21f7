use axum::{Json, extract::State};
use leadwire_engine::{
    Paging, Rerun, Resolution, RoundPage, RoundSearch, RunCount, RunPage, RunSearch, RunView,
};
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::Routes;
use crate::{
    App,
    auth::Admin,
    extract::{Input, Path, Query},
    problem::Result,
};

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(list_runs))
        .routes(routes!(count_runs))
        .routes(routes!(get_run))
        .routes(routes!(list_rounds))
        .routes(routes!(rerun))
        .routes(routes!(resolve_run))
        .routes(routes!(cancel_run))
}

/// Search the history, newest first.
#[utoipa::path(get, path = "/runs", tag = "Runs", params(RunSearch, Paging),
    responses((status = OK, body = RunPage)))]
async fn list_runs(
    _: Admin,
    State(app): State<App>,
    Query(search): Query<RunSearch>,
    Query(paging): Query<Paging>,
) -> Result<Json<RunPage>> {
    Ok(Json(app.engine.runs(&search, &paging).await?))
}

/// How many runs a search matches.
#[utoipa::path(get, path = "/runs/count", tag = "Runs", params(RunSearch), responses((status = OK, body = RunCount)))]
async fn count_runs(
    _: Admin,
    State(app): State<App>,
    Query(search): Query<RunSearch>,
) -> Result<Json<RunCount>> {
    Ok(Json(app.engine.count_runs(&search).await?))
}

/// One run, with each step's input, output and attempts.
#[utoipa::path(get, path = "/runs/{id}", tag = "Runs", params(("id" = String, Path)),
    responses((status = OK, body = RunView)))]
async fn get_run(_: Admin, State(app): State<App>, Path(id): Path<String>) -> Result<Json<RunView>> {
    Ok(Json(app.engine.run(&id).await?))
}

/// The steps in some rounds of one of a run's loops.
#[utoipa::path(get, path = "/runs/{id}/rounds", tag = "Runs", params(("id" = String, Path), RoundSearch),
    responses((status = OK, body = RoundPage)))]
async fn list_rounds(
    _: Admin,
    State(app): State<App>,
    Path(id): Path<String>,
    Query(search): Query<RoundSearch>,
) -> Result<Json<RoundPage>> {
    Ok(Json(app.engine.rounds(&id, &search).await?))
}

#[derive(Serialize, ToSchema)]
struct NewRun {
    id: String,
}

/// Run it again. A run has one re-run at most, and asking again gives the same one.
#[utoipa::path(post, path = "/runs/{id}/rerun", tag = "Runs", params(("id" = String, Path)),
    request_body = Option<Rerun>, responses((status = OK, body = NewRun)))]
async fn rerun(
    _: Admin,
    State(app): State<App>,
    Path(id): Path<String>,
    Input(how): Input<Rerun>,
) -> Result<Json<NewRun>> {
    Ok(Json(NewRun { id: app.engine.rerun(&id, how).await? }))
}

/// Answer a run that needs a person.
#[utoipa::path(post, path = "/runs/{id}/resolve", tag = "Runs", params(("id" = String, Path)),
    request_body = Resolution, responses((status = OK, body = RunView)))]
async fn resolve_run(
    _: Admin,
    State(app): State<App>,
    Path(id): Path<String>,
    Input(resolution): Input<Resolution>,
) -> Result<Json<RunView>> {
    Ok(Json(app.engine.resolve(&id, resolution).await?))
}

/// Stop a run that has not finished.
#[utoipa::path(post, path = "/runs/{id}/cancel", tag = "Runs", params(("id" = String, Path)),
    responses((status = OK, body = RunView)))]
async fn cancel_run(_: Admin, State(app): State<App>, Path(id): Path<String>) -> Result<Json<RunView>> {
    Ok(Json(app.engine.cancel(&id).await?))
}
