//! What `storage` steps have kept.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::{IntoParams, ToSchema};

#[derive(Clone, Debug, Default, Deserialize, IntoParams)]
#[serde(default)]
#[into_params(parameter_in = Query)]
pub struct StorageSearch {
    /// The values that all zaps share, and not this zap's own.
    pub shared: bool,
    /// A part of the key.
    pub q: String,
    /// The `next_cursor` of the page before.
    pub cursor: String,
    /// 50 by default, and 200 at most.
    pub limit: Option<u64>,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct StoredValues {
    /// In the order of their keys.
    pub items: Vec<StoredValue>,
    #[schema(required)]
    pub next_cursor: Option<String>,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct StoredValue {
    pub key: String,
    pub value: Value,
    pub changed_at: Timestamp,
    #[schema(required)]
    pub expires_at: Option<Timestamp>,
}

#[derive(Clone, Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct StorageEdit {
    pub key: String,
    /// Null deletes it.
    #[serde(deserialize_with = "Value::deserialize")]
    pub value: Value,
    #[serde(default)]
    pub shared: bool,
}
