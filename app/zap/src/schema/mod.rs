//! Checks and converts values by the JSON Schemas that triggers, actions and connections publish.
//!
//! It covers what schemars derives, with subschemas inlined, and these marks:
//! - `"x-escape": "url"` on a string: how values are inserted into its template.
//! - `"x-template": true` on a trigger's setting: the trigger renders it, from `trigger` alone.
//! - `"x-per-row": "table"` on a step's setting: the action fills in its templates, for each row of that table.
//! - `"x-secret": true` on a string: it is a secret.
//! - `"x-secret-keys": [words]` on a map: an entry whose key contains one of the words is a secret.
//! - `"x-secret-query": [words]` on a URL: a parameter whose name ends in one of the words is a secret.

mod check;
mod coerce;
mod marks;
mod secrets;
mod shape;

use serde_json::Value;

pub(crate) use self::{
    check::{Stage, check_at},
    marks::Marks,
};
pub use self::{
    coerce::coerce,
    secrets::{address, secret_pointers, visit_secrets},
};
use crate::Problem;

/// Everything that is wrong with `value` and that [`coerce`] would not mend. No message shows a secret.
pub fn check(schema: &Value, value: &Value, base_pointer: &str) -> Vec<Problem> {
    let mut value = value.clone();
    coerce(schema, &mut value);
    check_at(Stage::Final, schema, &value, base_pointer)
}

/// Lets these properties have any value, so that a run does not check again what compiling has.
pub(crate) fn waive<'a>(schema: &mut Value, properties: impl Iterator<Item = &'a str>) {
    for key in properties {
        if let Some(property) = schema.get_mut("properties").and_then(|all| all.get_mut(key)) {
            *property = Value::Bool(true);
        }
    }
}
