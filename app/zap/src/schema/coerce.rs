//! Mends the differences of type that YAML and templates cause, where nothing is lost by it.

use leadwire_expr::{Number, as_text, is_empty, read_bool, to_text};
use serde_json::Value;

use super::shape::{Shape, branches, choices, types};

/// Makes text of a number or a boolean, or the reverse, where the schema wants that, and drops an optional
/// property that is null. What cannot be converted is left for [`check`](super::check) to name.
pub fn coerce(schema: &Value, value: &mut Value) {
    if !schema.is_object() {
        return;
    }
    let shape = Shape::of(schema, value);
    if !shape.has_type(value) {
        if let Some(converted) =
            branches(schema).into_iter().flat_map(types).find_map(|to| convert(value, to))
        {
            *value = converted;
        }
        return;
    }
    match value {
        Value::String(_) if !shape.allows(value) => respell(schema, value),
        Value::Array(items) => {
            let schema = shape.keyword("items").unwrap_or(&Value::Null);
            items.iter_mut().for_each(|item| coerce(schema, item));
        }
        Value::Object(fields) => fields.retain(|key, field| {
            let property = shape.property(key);
            let Some(schema) = property.or_else(|| shape.others()).filter(|schema| **schema != false) else {
                return true;
            };
            coerce(schema, field);
            let is_blank = field.is_null() || field.is_string() && is_empty(field);
            let is_unset = is_blank && (property.is_some() && field.is_null() || !accepts(schema, field));
            !is_unset || schema["x-keep-blank"] == true || shape.required().any(|required| required == key)
        }),
        _ => {}
    }
}

/// Takes `post` for the choice `POST`.
fn respell(schema: &Value, value: &mut Value) {
    let is_meant =
        |choice: &&Value| choice.is_string() && as_text(choice).eq_ignore_ascii_case(as_text(value).trim());
    if let Some(choice) = branches(schema).into_iter().flat_map(choices).find(is_meant) {
        *value = choice.clone();
    }
}

fn accepts(schema: &Value, value: &Value) -> bool {
    let shape = Shape::of(schema, value);
    shape.has_type(value) && shape.allows(value)
}

fn convert(value: &Value, to: &str) -> Option<Value> {
    let number = || Number::read(value).ok().map(|number| number.to_value());
    match (to, value) {
        ("string", Value::Number(_) | Value::Bool(_)) => Some(to_text(value).into()),
        ("integer", _) => number().filter(|number| number.is_i64() || number.is_u64()),
        ("number", _) => number().filter(Value::is_number),
        ("boolean", Value::String(_) | Value::Number(_)) => read_bool(value).map(Value::Bool),
        _ => None,
    }
}
