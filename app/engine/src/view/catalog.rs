use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::ToSchema;

/// Every trigger, step, connection type, transform and operator.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct CatalogView {
    pub triggers: Vec<CatalogEntry>,
    pub steps: Vec<CatalogEntry>,
    pub connections: Vec<CatalogEntry>,
    pub transforms: Vec<TransformView>,
    pub operators: Vec<OperatorView>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct CatalogEntry {
    /// What a zap writes after `use`, or a connection's `type`.
    pub key: String,
    pub title: String,
    /// The name to group it under, such as “Email”.
    pub app: String,
    pub description: String,
    pub connection_type: Option<String>,
    /// It works without a connection too.
    pub connection_optional: bool,
    /// The JSON Schema of its `with` or `settings`.
    pub schema: Value,
    /// The JSON Schema of what it gives to later steps, or null.
    pub output: Value,
    /// A connection type's read-only queries.
    pub queries: Vec<String>,
    /// It is a trigger whose events are sent to the zap's URL.
    pub webhook: bool,
}

/// What may follow a bar in a template.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct TransformView {
    pub name: String,
    pub title: String,
    /// Its heading in a menu.
    pub group: String,
    pub description: String,
    /// In the order in which a template gives them.
    pub params: Vec<ParamView>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct ParamView {
    pub name: String,
    pub title: String,
    pub required: bool,
    pub kind: ParamKind,
    /// For a `choice`, the only values that it takes; the first is the default. Otherwise, usual ones.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub choices: Option<Vec<ChoiceView>>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum ParamKind {
    Text,
    Number,
    Any,
    Choice,
    Zone,
    Country,
    Pattern,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct ChoiceView {
    pub value: String,
    pub label: String,
}

/// The `op` of a rule.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct OperatorView {
    pub name: String,
    /// The middle of a sentence, such as “is greater than”.
    pub label: String,
    pub description: String,
    pub right: OperandKind,
}

/// What an operator compares with.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum OperandKind {
    None,
    Text,
    List,
    Pattern,
    Number,
    Date,
}
