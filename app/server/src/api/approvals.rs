//! What the page behind an approval's link calls. The link's secret is the only proof, and no URL carries it.

use axum::{Json, extract::State};
use leadwire_engine::ApprovalView;
use serde::Deserialize;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::Routes;
use crate::{App, extract::Input, problem::Result};

pub fn routes() -> Routes {
    Routes::new().routes(routes!(show_approval)).routes(routes!(answer_approval))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct ApprovalLink {
    /// What follows `#` in the link.
    token: String,
}

/// What a link asks. This decides nothing.
#[utoipa::path(post, path = "/approvals/show", tag = "Runs", security(()), request_body = ApprovalLink,
    responses((status = OK, body = ApprovalView)))]
async fn show_approval(
    State(app): State<App>,
    Input(link): Input<ApprovalLink>,
) -> Result<Json<ApprovalView>> {
    Ok(Json(app.engine.approval(&link.token).await?))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct LinkAnswer {
    /// What follows `#` in the link.
    token: String,
    approved: bool,
    /// The name that the person gives. Nothing checks it.
    by: Option<String>,
    comment: Option<String>,
}

/// Approve or reject by a link. The first answer counts, and any later one gets 409.
#[utoipa::path(post, path = "/approvals/answer", tag = "Runs", security(()), request_body = LinkAnswer,
    responses((status = OK, body = ApprovalView)))]
async fn answer_approval(
    State(app): State<App>,
    Input(answer): Input<LinkAnswer>,
) -> Result<Json<ApprovalView>> {
    let LinkAnswer { token, approved, by, comment } = answer;
    Ok(Json(app.engine.answer_approval(&token, approved, by, comment).await?))
}
