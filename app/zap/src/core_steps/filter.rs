//! `filter`: going on only if some rules hold.

use leadwire_expr::operators;
use serde_json::{Value, json};

use super::{CoreStep, FILTER};

pub(super) fn describe() -> CoreStep {
    CoreStep {
        key: FILTER,
        title: "Filter",
        description: "Go on only if the rules hold. Otherwise the run ends as filtered, or just the path or round that the filter is in.",
        schema: schema(),
        output: Value::Null,
    }
}

fn schema() -> Value {
    let names: Vec<&str> = operators().iter().map(|operator| operator.name).collect();
    let labels: Value = operators().iter().map(|op| json!({ "value": op.name, "label": op.label })).collect();
    let rule = json!({
        "type": "object",
        "properties": {
            "left": { "title": "Field", "description": "The value to test." },
            "op": {
                "title": "Condition",
                "description": "How to test it.",
                "type": "string",
                "enum": names,
                "x-choices": labels,
            },
            "right": { "title": "Value", "description": "What to compare it with, if the condition takes that." },
            "case_sensitive": {
                "title": "Match capitals",
                "description": "Whether capitals matter in text.",
                "type": "boolean",
                "default": false,
                "x-advanced": true,
            },
        },
        "required": ["left", "op"],
        "additionalProperties": false,
    });
    let group = json!({
        "description": "A group with rules of its own.",
        "type": "object",
        "properties": { "all": { "type": "array" }, "any": { "type": "array" } },
        "additionalProperties": false,
    });
    let rules = |title: &str, help: &str, other: &str| {
        json!({
            "title": title,
            "description": help,
            "x-in-yaml": format!("Use this or `{other}`. An item may be another `all` or `any`."),
            "type": "array",
            "items": { "anyOf": [rule, group] },
        })
    };
    json!({
        "title": "Filter",
        "x-form": "rules",
        "type": "object",
        "properties": {
            "all": rules("All of these", "Rules that must each hold.", "any"),
            "any": rules("Any of these", "Rules of which one must hold.", "all"),
        },
        "additionalProperties": false,
    })
}
