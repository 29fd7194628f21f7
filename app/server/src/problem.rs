//! The one shape of every error: RFC 9457, with a pointer to the field at fault.

use std::{fmt, time::Duration};

use axum::{
    Json,
    http::{HeaderName, HeaderValue, StatusCode, header},
    response::{IntoResponse, Response},
};
use leadwire_engine::{Error, ProblemSchema};
use leadwire_sdk::Refusal;
use leadwire_zap::Problem;
use serde::Serialize;
use utoipa::ToSchema;

pub const CONTENT_TYPE: &str = "application/problem+json";

pub type Result<T, E = ApiError> = std::result::Result<T, E>;

#[derive(Debug)]
pub struct ApiError {
    status: StatusCode,
    detail: String,
    problems: Vec<Problem>,
    headers: Vec<(HeaderName, HeaderValue)>,
}

/// An error, as RFC 9457 describes it.
#[derive(Serialize, ToSchema)]
pub struct ApiProblem {
    #[serde(rename = "type")]
    kind: &'static str,
    title: &'static str,
    status: u16,
    /// The cause, in plain words.
    detail: String,
    /// A JSON pointer to the first field at fault, in the body or among the query's parameters.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pointer: Option<String>,
    /// Every field at fault.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schema(value_type = Vec<ProblemSchema>, required = false)]
    problems: Vec<Problem>,
}

impl ApiError {
    pub fn new(status: StatusCode, detail: impl Into<String>) -> Self {
        Self { status, detail: detail.into(), problems: Vec::new(), headers: Vec::new() }
    }

    pub fn with_problems(status: StatusCode, problems: Vec<Problem>) -> Self {
        let messages: Vec<&str> = problems.iter().map(|problem| problem.message.as_str()).collect();
        let detail = messages.join("\n");
        Self { problems, ..Self::new(status, detail) }
    }

    /// A field whose value cannot be used.
    pub fn invalid(pointer: &str, message: impl Into<String>) -> Self {
        Self::with_problems(StatusCode::UNPROCESSABLE_ENTITY, vec![Problem::new(pointer, message)])
    }

    pub fn unauthorized(detail: &str) -> Self {
        Self::new(StatusCode::UNAUTHORIZED, detail)
            .with_header(header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"))
    }

    /// A fault of ours. The cause goes to the log and not to the caller.
    pub fn internal(cause: impl fmt::Display) -> Self {
        tracing::error!(%cause, "a request failed");
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, "Something went wrong. The server's log has the cause.")
    }

    pub fn with_header(mut self, name: HeaderName, value: HeaderValue) -> Self {
        self.headers.push((name, value));
        self
    }

    pub fn retry_after(self, wait: Duration) -> Self {
        self.with_header(header::RETRY_AFTER, wait.as_secs().into())
    }
}

impl fmt::Display for ApiError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.detail)
    }
}

impl std::error::Error for ApiError {}

impl From<Error> for ApiError {
    fn from(error: Error) -> Self {
        match error {
            Error::NotFound(detail) => Self::new(StatusCode::NOT_FOUND, detail),
            Error::Conflict(detail) => Self::new(StatusCode::CONFLICT, detail),
            Error::Stale => Self::new(StatusCode::PRECONDITION_FAILED, error.to_string()),
            Error::Invalid(problems) => Self::with_problems(StatusCode::UNPROCESSABLE_ENTITY, problems),
            Error::Upstream(failure) => Self::new(StatusCode::BAD_GATEWAY, failure.message),
            Error::Store(_) | Error::Internal(_) => Self::internal(error),
        }
    }
}

impl From<Refusal> for ApiError {
    fn from(Refusal { status, message, headers, .. }: Refusal) -> Self {
        Self { headers, ..Self::new(status, message) }
    }
}

impl From<leadwire_store::Error> for ApiError {
    fn from(error: leadwire_store::Error) -> Self {
        Self::internal(error)
    }
}

impl IntoResponse for ApiError {
    fn into_response(self) -> Response {
        let problem = ApiProblem {
            kind: "about:blank",
            title: self.status.canonical_reason().unwrap_or_default(),
            status: self.status.as_u16(),
            detail: self.detail,
            pointer: self.problems.first().map(|problem| problem.pointer.clone()),
            problems: self.problems,
        };
        let mut response =
            (self.status, [(header::CONTENT_TYPE, CONTENT_TYPE)], Json(problem)).into_response();
        response.headers_mut().extend(self.headers);
        response
    }
}
