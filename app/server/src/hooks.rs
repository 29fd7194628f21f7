//! `/hooks/{token}`. This is the hot path, so it goes round the router and its middleware.

use std::time::Duration;

use axum::{
    body::Body,
    http::{HeaderValue, Method, Request, StatusCode, header},
    response::{IntoResponse, Response},
};
use hyper::body::Incoming;
use jiff::Timestamp;
use leadwire_engine::Error;
use leadwire_sdk::HookRequest;
use serde::Serialize;

use crate::{
    App, body,
    problem::{ApiError, Result},
    visitor_page,
};

pub const PREFIX: &str = "/hooks/";

#[derive(Serialize)]
struct Acknowledgement {
    runs: Vec<String>,
    duplicates: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<&'static str>,
}

pub async fn handle(app: &App, request: Request<Incoming>) -> Response {
    if !request.headers().contains_key(header::ORIGIN) {
        return receive(app, request).await.into_response();
    }
    // A web page that could not read the answer would tell its visitor to send the form again.
    let any = HeaderValue::from_static("*");
    let mut response = if is_preflight(&request) {
        let allowed = [header::ACCESS_CONTROL_ALLOW_METHODS, header::ACCESS_CONTROL_ALLOW_HEADERS];
        (StatusCode::NO_CONTENT, allowed.map(|name| (name, any.clone()))).into_response()
    } else if visitor_page::is_wanted(request.headers()) {
        receive(app, request).await.unwrap_or_else(visitor_page::apology)
    } else {
        receive(app, request).await.into_response()
    };
    response.headers_mut().insert(header::ACCESS_CONTROL_ALLOW_ORIGIN, any);
    response
}

fn is_preflight(request: &Request<Incoming>) -> bool {
    request.method() == Method::OPTIONS
        && request.headers().contains_key(header::ACCESS_CONTROL_REQUEST_METHOD)
}

async fn receive(app: &App, request: Request<Incoming>) -> Result<Response> {
    let (parts, incoming) = request.into_parts();
    let token = parts.uri.path()[PREFIX.len()..].trim_end_matches('/');
    let (at, is_visitor) = (Timestamp::now(), visitor_page::is_wanted(&parts.headers));
    let body = body::read(incoming).await.inspect_err(|refusal| app.engine.count_refusal(token, refusal))?;
    let request = HookRequest {
        at,
        method: parts.method,
        url: [&app.options.public_url, parts.uri.path()].concat(),
        query: parts.uri.query().unwrap_or_default().to_owned(),
        headers: parts.headers,
        body,
    };
    let received = app.engine.receive(token, request).await.map_err(not_accepted)??;
    Ok(match received.reply {
        // It may echo the sender's text, which must never run as a page beside the dashboard.
        Some(reply) => {
            let inert =
                [(header::X_CONTENT_TYPE_OPTIONS, "nosniff"), (header::CONTENT_SECURITY_POLICY, "sandbox")];
            (inert, reply).into_response()
        }
        None if is_visitor => visitor_page::thanks(),
        None => acknowledge(&Acknowledgement {
            runs: received.runs,
            duplicates: received.duplicates,
            note: received.note,
        }),
    })
}

fn acknowledge(acknowledgement: &Acknowledgement) -> Response {
    let json = serde_json::to_vec(acknowledgement).expect("text and numbers serialise");
    let mut response = Response::new(Body::from(json));
    response.headers_mut().insert(header::CONTENT_TYPE, HeaderValue::from_static("application/json"));
    response
}

fn not_accepted(error: Error) -> ApiError {
    if matches!(error, Error::NotFound(_)) {
        return error.into();
    }
    tracing::error!(cause = %error, "a webhook's event could not be stored");
    ApiError::new(StatusCode::SERVICE_UNAVAILABLE, "The event could not be stored. Send it again.")
        .retry_after(Duration::from_secs(5))
}
