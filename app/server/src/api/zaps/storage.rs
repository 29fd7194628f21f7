//! Seeing and correcting what a zap has stored.

use axum::{Json, extract::State, http::StatusCode};
use leadwire_engine::{StorageEdit, StorageSearch, StoredValues};
use utoipa_axum::routes;

use crate::{
    App,
    api::Routes,
    auth::Admin,
    extract::{Input, Path, Query},
    problem::Result,
};

pub fn routes() -> Routes {
    Routes::new().routes(routes!(list_stored_values, edit_stored_value))
}

/// The values that the zap's `storage` steps keep.
#[utoipa::path(get, path = "/zaps/{slug}/storage", tag = "Zaps", params(("slug" = String, Path), StorageSearch),
    responses((status = OK, body = StoredValues)))]
async fn list_stored_values(
    _: Admin,
    State(app): State<App>,
    Path(slug): Path<String>,
    Query(search): Query<StorageSearch>,
) -> Result<Json<StoredValues>> {
    Ok(Json(app.engine.stored_values(&slug, search).await?))
}

/// Set or delete one stored value.
#[utoipa::path(post, path = "/zaps/{slug}/storage", tag = "Zaps", params(("slug" = String, Path)),
    request_body = StorageEdit, responses((status = NO_CONTENT)))]
async fn edit_stored_value(
    _: Admin,
    State(app): State<App>,
    Path(slug): Path<String>,
    Input(edit): Input<StorageEdit>,
) -> Result<StatusCode> {
    app.engine.edit_stored_value(&slug, edit).await?;
    Ok(StatusCode::NO_CONTENT)
}
