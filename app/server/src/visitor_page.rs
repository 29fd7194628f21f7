//! What someone sees whose browser has posted a form straight to a hook.

use axum::{
    http::{HeaderMap, StatusCode, header},
    response::{IntoResponse, Response},
};
use leadwire_sdk::expr::html_text;

use crate::problem::ApiError;

const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; sandbox";

/// A script's request has an origin too, but asks for no page.
pub fn is_wanted(headers: &HeaderMap) -> bool {
    let accepted = headers.get(header::ACCEPT).and_then(|value| value.to_str().ok());
    headers.contains_key(header::ORIGIN) && accepted.is_some_and(|accepted| accepted.contains("text/html"))
}

pub fn thanks() -> Response {
    page(StatusCode::OK, "Thank you", "Your form has been received.")
}

pub fn apology(error: ApiError) -> Response {
    let (detail, refusal) = (error.to_string(), error.into_response());
    let mut page = page(refusal.status(), "Your form was not sent", &detail);
    let retry_after = refusal.headers().get(header::RETRY_AFTER);
    page.headers_mut().extend(retry_after.map(|wait| (header::RETRY_AFTER, wait.clone())));
    page
}

fn page(status: StatusCode, title: &str, text: &str) -> Response {
    let html = format!(
        "<!doctype html><html lang=\"en\"><meta name=\"viewport\" content=\"width=device-width\">\
         <meta name=\"color-scheme\" content=\"light dark\"><title>{title}</title>\
         <main style=\"font: 1.1rem/1.5 system-ui; max-width: 32rem; margin: 20vh auto; padding: 1rem\">\
         <h1>{title}</h1><p>{}</p></main></html>",
        html_text(text)
    );
    let headers =
        [(header::CONTENT_TYPE, "text/html; charset=utf-8"), (header::CONTENT_SECURITY_POLICY, POLICY)];
    (status, headers, html).into_response()
}
