//! A run's tables and files.

use axum::{
    Json,
    body::Body,
    extract::State,
    http::header,
    response::{IntoResponse, Response},
};
use leadwire_engine::{Download, RowPage, RowSearch};
use leadwire_sdk::table::Format;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::routes;

use super::Routes;
use crate::{
    App,
    auth::Admin,
    extract::{Path, Query},
    problem::Result,
};

pub fn routes() -> Routes {
    Routes::new().routes(routes!(list_rows)).routes(routes!(download_table)).routes(routes!(download_file))
}

/// Some rows of a table that one of a run's steps gave.
#[utoipa::path(get, path = "/runs/{id}/tables/{table_id}", tag = "Runs",
    params(("id" = String, Path), ("table_id" = String, Path), RowSearch), responses((status = OK, body = RowPage)))]
async fn list_rows(
    _: Admin,
    State(app): State<App>,
    Path((id, table)): Path<(String, String)>,
    Query(search): Query<RowSearch>,
) -> Result<Json<RowPage>> {
    Ok(Json(app.engine.table_rows(&id, &table, &search).await?))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Wanted {
    /// `csv` (the default), `csv_semicolons`, `plain_csv` or `json_lines`, as in `table.write`.
    #[param(value_type = Option<String>)]
    format: Option<Format>,
}

/// A whole table, as a file.
#[utoipa::path(get, path = "/runs/{id}/tables/{table_id}/download", tag = "Runs",
    params(("id" = String, Path), ("table_id" = String, Path), Wanted),
    responses((status = OK, body = String, content_type = "application/octet-stream")))]
async fn download_table(
    _: Admin,
    State(app): State<App>,
    Path((id, table)): Path<(String, String)>,
    Query(wanted): Query<Wanted>,
) -> Result<Response> {
    Ok(attachment(app.engine.download_table(&id, &table, wanted.format.unwrap_or_default()).await?))
}

/// A file that came with a run's event, or that one of its steps gave.
#[utoipa::path(get, path = "/runs/{id}/files/{file}", tag = "Runs", params(("id" = String, Path), ("file" = String, Path)),
    responses((status = OK, body = String, content_type = "application/octet-stream")))]
async fn download_file(
    _: Admin,
    State(app): State<App>,
    Path((id, file)): Path<(String, String)>,
) -> Result<Response> {
    Ok(attachment(app.engine.download_file(&id, &file).await?))
}

/// A sender may have chosen the content, so no browser is given a type by which to show it.
fn attachment(Download { name, content }: Download) -> Response {
    let name = utf8_percent_encode(&name, NON_ALPHANUMERIC);
    let headers = [
        (header::CONTENT_TYPE, "application/octet-stream".to_owned()),
        (header::CONTENT_DISPOSITION, format!("attachment; filename*=UTF-8''{name}")),
    ];
    (headers, Body::from_stream(content)).into_response()
}
