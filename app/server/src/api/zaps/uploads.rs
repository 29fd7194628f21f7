//! Files that a person uploads, to run a zap with or to build it with.

use std::collections::BTreeMap;

use axum::{
    Json,
    extract::{Request, State},
    http::header::CONTENT_TYPE,
};
use leadwire_engine::{Sample, Upload};
use utoipa_axum::routes;

use super::live::NewRuns;
use crate::{
    App,
    api::Routes,
    auth::Admin,
    body,
    extract::{Path, Query},
    problem::Result,
};

type Parameters = BTreeMap<String, String>;

pub fn routes() -> Routes {
    Routes::new().routes(routes!(run_upload)).routes(routes!(sample_upload))
}

/// Run the live version with the file in the body, of up to 50 MB. Its trigger is `file.uploaded`, whose inputs are
/// further parameters.
#[utoipa::path(post, path = "/zaps/{slug}/upload", tag = "Zaps",
    params(("slug" = String, Path), ("file_name" = Option<String>, Query, nullable = false)),
    request_body(content = String, content_type = "application/octet-stream"),
    responses((status = OK, body = NewRuns)))]
async fn run_upload(
    _: Admin,
    State(app): State<App>,
    Path(slug): Path<String>,
    Query(parameters): Query<Parameters>,
    request: Request,
) -> Result<Json<NewRuns>> {
    Ok(Json(NewRuns { runs: app.engine.run_upload(&slug, read(parameters, request).await?).await? }))
}

/// Choose the file in the body as the draft's sample.
#[utoipa::path(post, path = "/zaps/{slug}/sample/upload", tag = "Samples",
    params(("slug" = String, Path), ("file_name" = Option<String>, Query, nullable = false)),
    request_body(content = String, content_type = "application/octet-stream"),
    responses((status = OK, body = Sample)))]
async fn sample_upload(
    _: Admin,
    State(app): State<App>,
    Path(slug): Path<String>,
    Query(parameters): Query<Parameters>,
    request: Request,
) -> Result<Json<Sample>> {
    Ok(Json(app.engine.sample_upload(&slug, read(parameters, request).await?).await?))
}

async fn read(mut parameters: Parameters, request: Request) -> Result<Upload> {
    let content_type = request.headers().get(CONTENT_TYPE).and_then(|kind| kind.to_str().ok());
    Ok(Upload {
        name: parameters.remove("file_name").unwrap_or_else(|| "file".into()),
        content_type: content_type.unwrap_or_default().into(),
        content: body::read_up_to(request.into_body(), Upload::MAX_BYTES).await?,
        inputs: parameters.into_iter().map(|(name, value)| (name, value.into())).collect(),
    })
}
