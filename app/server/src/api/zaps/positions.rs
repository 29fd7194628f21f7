//! Where a zap's steps left off.

use axum::{Json, extract::State, http::StatusCode};
use leadwire_engine::Positions;
use utoipa_axum::routes;

use crate::{App, api::Routes, auth::Admin, extract::Path, problem::Result};

pub fn routes() -> Routes {
    Routes::new().routes(routes!(list_positions)).routes(routes!(reset_position))
}

/// The positions that the zap's steps keep between runs, such as an export's in each object.
#[utoipa::path(get, path = "/zaps/{slug}/positions", tag = "Zaps", params(("slug" = String, Path)),
    responses((status = OK, body = Positions)))]
async fn list_positions(
    _: Admin,
    State(app): State<App>,
    Path(slug): Path<String>,
) -> Result<Json<Positions>> {
    Ok(Json(app.engine.positions(&slug).await?))
}

/// Forget a position, so that its step's next run begins as its first did.
#[utoipa::path(delete, path = "/zaps/{slug}/positions/{id}", tag = "Zaps",
    params(("slug" = String, Path), ("id" = String, Path)), responses((status = NO_CONTENT)))]
async fn reset_position(
    _: Admin,
    State(app): State<App>,
    Path((slug, id)): Path<(String, String)>,
) -> Result<StatusCode> {
    app.engine.reset_position(&slug, &id).await?;
    Ok(StatusCode::NO_CONTENT)
}
