//! Our own marks in a schema. A mark in any alternative counts, so a value that fits none still stays secret.

use leadwire_expr::Escape;
use serde_json::Value;

use super::shape::{branches, list};

/// The marks at one place in a value.
pub(crate) struct Marks<'s> {
    schemas: Vec<&'s Value>,
    pub secret: bool,
    /// It is within a setting whose templates the action fills in.
    pub per_row: bool,
}

impl<'s> Marks<'s> {
    pub fn new(schema: &'s Value) -> Self {
        Self { schemas: Vec::new(), secret: false, per_row: false }.inner([schema], false)
    }

    fn inner(&self, schemas: impl IntoIterator<Item = &'s Value>, secret: bool) -> Self {
        let schemas: Vec<&Value> =
            schemas.into_iter().filter(|schema| schema.is_object()).flat_map(branches).collect();
        let per_row = self.per_row || schemas.iter().any(|schema| schema["x-per-row"].is_string());
        Self { per_row, secret: secret || schemas.iter().any(|schema| schema["x-secret"] == true), schemas }
    }

    pub fn field(&self, key: &str) -> Self {
        let secret =
            self.secret || self.words("x-secret-keys").any(|word| key.to_lowercase().contains(&word));
        let inner = self
            .schemas
            .iter()
            .map(|schema| schema["properties"].get(key).unwrap_or(&schema["additionalProperties"]));
        self.inner(inner, secret)
    }

    /// Only a name's end counts, since `keyword` and `author` are common in queries.
    pub fn is_secret_parameter(&self, name: &str) -> bool {
        self.words("x-secret-query").any(|word| name.to_lowercase().ends_with(&word))
    }

    fn words(&self, mark: &'static str) -> impl Iterator<Item = String> {
        let words = self.schemas.iter().flat_map(move |schema| list(schema, mark));
        words.filter_map(Value::as_str).map(str::to_lowercase)
    }

    /// No schema speaks of this place.
    pub fn is_blank(&self) -> bool {
        self.schemas.is_empty()
    }

    pub fn item(&self) -> Self {
        self.inner(self.schemas.iter().map(|schema| &schema["items"]), self.secret)
    }

    pub fn escape(&self) -> Option<Escape> {
        self.schemas.iter().find_map(|schema| Escape::from_name(schema["x-escape"].as_str()?))
    }

    pub fn is_literal(&self) -> bool {
        self.schemas.iter().any(|schema| schema["x-literal"] == true)
    }

    pub fn is_template(&self) -> bool {
        self.schemas.iter().any(|schema| schema["x-template"] == true)
    }

    /// Whether a value here might be a secret, if only one that was put a level too high.
    pub fn is_sensitive(&self) -> bool {
        self.secret || self.schemas.iter().any(|schema| mentions_secret(schema))
    }
}

fn mentions_secret(schema: &Value) -> bool {
    match schema {
        Value::Object(keywords) => {
            keywords.iter().any(|(key, inner)| key.starts_with("x-secret") || mentions_secret(inner))
        }
        Value::Array(schemas) => schemas.iter().any(mentions_secret),
        _ => false,
    }
}
