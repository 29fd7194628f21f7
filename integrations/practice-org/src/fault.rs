//! Salesforce's errors, in their two shapes: of a request, and of a row in Collections.

use axum::Json as JsonBody;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use serde_json::{Value as Json, json};

pub type Outcome<T> = Result<T, Fault>;

#[derive(Clone, Debug)]
pub struct Fault {
    pub status: StatusCode,
    pub code: &'static str,
    pub message: String,
    /// Errors of saving list fields, if only as `[]`. Errors of reading the request have no such key.
    fields: Option<Vec<String>>,
    pub duplicate_result: Option<Box<Json>>,
}

impl Fault {
    /// The request could not be understood.
    pub fn request(code: &'static str, message: impl Into<String>) -> Self {
        let status = StatusCode::BAD_REQUEST;
        Self { status, code, message: message.into(), fields: None, duplicate_result: None }
    }

    /// A record could not be saved.
    pub fn record(code: &'static str, message: impl Into<String>, fields: &[&str]) -> Self {
        let fields = fields.iter().map(|&name| name.to_owned()).collect();
        Self { fields: Some(fields), ..Self::request(code, message) }
    }

    pub fn with_status(self, status: StatusCode) -> Self {
        Self { status, ..self }
    }

    pub fn not_found() -> Self {
        Self::request("NOT_FOUND", "The requested resource does not exist").with_status(StatusCode::NOT_FOUND)
    }

    pub fn unreadable(message: impl ToString) -> Self {
        Self::request("JSON_PARSER_ERROR", message.to_string())
    }

    pub fn unknown_field(name: &str, object: &str) -> Self {
        Self::request("INVALID_FIELD", format!("No such column '{name}' on sobject of type {object}"))
    }

    pub fn is_unreadable(&self) -> bool {
        self.code == "JSON_PARSER_ERROR"
    }

    pub fn is_unknown_field(&self) -> bool {
        self.code == "INVALID_FIELD" && self.fields.is_none()
    }

    /// As the results of a bulk job have it.
    pub fn in_cell(&self) -> String {
        let fields: String = self.fields.iter().flatten().map(|field| format!("{field} ")).collect();
        format!("{}:{}:{fields}--", self.code, self.message)
    }

    pub fn in_row(&self) -> Json {
        let fields = self.fields.as_deref().unwrap_or_default();
        json!({ "statusCode": self.code, "message": self.message, "fields": fields })
    }
}

impl IntoResponse for Fault {
    fn into_response(self) -> Response {
        let mut error = json!({ "message": self.message, "errorCode": self.code });
        if let Some(fields) = self.fields {
            error["fields"] = json!(fields);
        }
        if let Some(result) = self.duplicate_result {
            error["duplicateResult"] = *result;
        }
        (self.status, JsonBody([error])).into_response()
    }
}

impl From<Fault> for String {
    fn from(fault: Fault) -> Self {
        format!("{}: {}", fault.code, fault.message)
    }
}
