use leadwire_sdk::{Failure, Outcome};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::CoreStep;

/// Work out values once and name them, for later steps to use.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Set {
    /// Later steps find each value under its name.
    #[schemars(title = "Values")]
    values: Map<String, Value>,
}

impl CoreStep for Set {
    const KEY: &str = "set";
    const TITLE: &str = "Set values";
    const COMPUTE: Option<fn(Self) -> Outcome<Self::Output>> = Some(|set| Ok(set.values));

    type Output = Map<String, Value>;

    fn check(with: &Value) -> Outcome<()> {
        match with["values"].as_object() {
            Some(values) if values.is_empty() => Err(Failure::invalid("/values", "Add at least one value.")),
            _ => Ok(()),
        }
    }
}
