mod drafts;
mod fit;
mod live;
mod positions;
mod samples;
mod storage;
mod trials;
mod uploads;

use axum::{
    Json,
    http::{HeaderMap, header},
    response::{IntoResponse, Response},
};
use leadwire_engine::{Engine, Error, ZapView};

use super::Routes;

pub fn routes() -> Routes {
    drafts::routes()
        .merge(live::routes())
        .merge(samples::routes())
        .merge(trials::routes())
        .merge(uploads::routes())
        .merge(fit::routes())
        .merge(storage::routes())
        .merge(positions::routes())
}

/// A zap with its revision as the `ETag`.
struct Tagged(ZapView);

impl IntoResponse for Tagged {
    fn into_response(mut self) -> Response {
        if self.0.problems.iter().any(|problem| problem.line.is_none()) {
            leadwire_zap::locate(&self.0.yaml, &mut self.0.problems);
        }
        ([(header::ETAG, format!("\"{}\"", self.0.revision))], Json(self.0)).into_response()
    }
}

/// The revision of a zap that does not exist.
const NO_REVISION: i64 = 0;

async fn expected_revision(engine: &Engine, slug: &str, headers: &HeaderMap) -> Result<Option<i64>, Error> {
    let Some(tag) = headers.get(header::IF_MATCH) else {
        return Ok(headers.get(header::IF_NONE_MATCH).filter(|tag| *tag == "*").map(|_| NO_REVISION));
    };
    match tag.to_str().unwrap_or_default() {
        "*" => match engine.zap(slug).await {
            Err(Error::NotFound(_)) => Err(Error::Stale),
            zap => zap.map(|_| None),
        },
        // A proxy that compresses marks the tag as weak.
        tag => tag.trim_start_matches("W/").trim_matches('"').parse().map(Some).map_err(|_| Error::Stale),
    }
}
