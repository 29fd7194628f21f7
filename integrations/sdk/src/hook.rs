use std::time::Duration;

use bytes::Bytes;
use http::{HeaderMap, HeaderName, HeaderValue, Method, Response, StatusCode};
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;

use crate::{Event, HourlyCeiling, Outcome};

/// A trigger that is called: a request gives events and a reply.
pub trait Hook: Sized + Send + Sync + 'static {
    /// What a zap writes after `use:`.
    const KEY: &'static str;
    const TITLE: &'static str;

    /// The trigger's `with`.
    type Settings: DeserializeOwned + JsonSchema;
    /// The shape of an event's payload.
    type Output: JsonSchema;

    /// Checks and compiles the settings, once for each version.
    fn open(settings: Self::Settings) -> Outcome<Self>;

    /// See [`crate::Source::hourly_ceiling`].
    fn hourly_ceiling(&self) -> Option<HourlyCeiling> {
        None
    }

    fn receive(&self, request: &HookRequest) -> Result<Delivery, Refusal>;
}

#[derive(Clone, Debug, Default)]
pub struct HookRequest {
    /// When it began to arrive.
    pub at: Timestamp,
    pub method: Method,
    /// Where the sender has sent it, by the public URL and without the query.
    pub url: String,
    /// The query string, still encoded.
    pub query: String,
    pub headers: HeaderMap,
    /// The bytes as they were sent, at most [`Self::MAX_BODY_BYTES`].
    pub body: Bytes,
}

impl HookRequest {
    /// The limit on a body, which holds after inflating too.
    pub const MAX_BODY_BYTES: usize = 10 * 1024 * 1024;
}

#[derive(Debug, Default)]
pub struct Delivery {
    pub events: Vec<Event>,
    /// Takes the place of the usual acknowledgement, as for a handshake. Either is sent only
    /// once the events are stored.
    pub reply: Option<Response<String>>,
    /// More events than this within a minute are held, as for [`crate::Source::flood_limit`].
    pub flood_limit: Option<usize>,
    /// How long the sender may be kept waiting for a step's answer, which then takes the place of `reply`.
    pub patience: Option<Duration>,
}

/// Why a request starts nothing. The sender is told, and the zap counts it.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{message}")]
pub struct Refusal {
    pub status: StatusCode,
    /// A few words for all refusals of this kind, under which they are counted.
    pub reason: &'static str,
    pub message: String,
    pub headers: Vec<(HeaderName, HeaderValue)>,
}

impl Refusal {
    pub fn new(status: StatusCode, reason: &'static str, message: impl Into<String>) -> Self {
        Self { status, reason, message: message.into(), headers: Vec::new() }
    }

    pub fn malformed(message: impl Into<String>) -> Self {
        Self::new(StatusCode::BAD_REQUEST, "It could not be read", message)
    }

    pub fn too_large(message: impl Into<String>) -> Self {
        Self::new(StatusCode::PAYLOAD_TOO_LARGE, "It was too large", message)
    }

    #[must_use]
    pub fn with_header(mut self, name: HeaderName, value: HeaderValue) -> Self {
        self.headers.push((name, value));
        self
    }
}
