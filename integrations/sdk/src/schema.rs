//! Schemas and decoding for the types that integrations declare.
//!
//! "Adding an action" in docs/architecture.md lists the marks that shape a form.
//! These change what a value means:
//! - `x-secret: true` on a string ([`Secret`] sets it), and `x-secret-keys: [words]` on a map whose
//!   entries are secret when their key holds one of the words;
//! - `x-address: true` on a connection's setting that decides where its secrets go, or how safely. When
//!   one changes, the secrets must be typed in again. On a step's or a trigger's URL, only its server counts;
//! - `x-only-for: {setting: [values]}` on a connection's setting that counts only while another has one of
//!   those values. Otherwise the form hides it, and a stored secret is dropped;
//! - `x-escape` (`url`, `soql`, ...: see `Escape`) on a string whose inserted values are escaped for that language;
//! - `x-keep-blank: true` on an optional setting that fails if its template gives nothing, instead of being left out;
//! - `x-literal: true` on a string that is never a template, such as a script;
//! - `x-template: true` on a trigger's setting that the trigger renders itself.

use std::{borrow::Cow, fmt};

use schemars::{JsonSchema, Schema, SchemaGenerator, generate::SchemaSettings, json_schema};
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::Value;
use serde_path_to_error::Segment;

use crate::{Failure, Outcome};

/// The JSON Schema of `T`, in one piece.
pub fn schema_of<T: JsonSchema>() -> Value {
    let settings = SchemaSettings::draft2020_12().with(|settings| {
        settings.inline_subschemas = true;
        settings.meta_schema = None;
    });
    settings.into_generator().into_root_schema_for::<T>().to_value()
}

/// Reads a `with` or `settings` value. A failure points at the field at fault.
pub fn decode<T: DeserializeOwned>(value: &Value) -> Outcome<T> {
    // Tracking the path costs an allocation for each key, so only a failure pays for it.
    T::deserialize(value).or_else(|_| serde_path_to_error::deserialize(value)).map_err(|error| {
        let segments = error.path().iter().filter_map(|segment| match segment {
            Segment::Seq { index } => Some(format!("/{index}")),
            Segment::Map { key } => Some(format!("/{}", key.replace('~', "~0").replace('/', "~1"))),
            Segment::Enum { .. } | Segment::Unknown => None,
        });
        Failure::invalid(segments.collect::<String>(), error.inner().to_string())
    })
}

/// Text that is encrypted at rest, and that the API and the logs never show.
#[derive(Clone, PartialEq, Eq, Deserialize)]
pub struct Secret(String);

impl Secret {
    pub fn expose(&self) -> &str {
        &self.0
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Secret(..)")
    }
}

impl JsonSchema for Secret {
    fn schema_name() -> Cow<'static, str> {
        "Secret".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": "string", "x-secret": true })
    }
}
