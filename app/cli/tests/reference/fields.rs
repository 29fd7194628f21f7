//! A JSON Schema as a flat list of fields.

use leadwire_expr::{is_empty, to_text};
use serde_json::Value;

/// Longer lists of choices have a section of their own.
const MAX_LISTED_CHOICES: usize = 12;

pub struct Field<'a> {
    pub schema: &'a Value,
    pub path: String,
    pub kind: String,
    pub default: String,
    pub description: String,
}

pub fn fields(schema: &Value) -> Vec<Field<'_>> {
    let mut found = Vec::new();
    collect(schema, "", &mut found);
    found
}

fn collect<'a>(schema: &'a Value, prefix: &str, found: &mut Vec<Field<'a>>) {
    let mut listed: Vec<(String, &Value)> = Vec::new();
    for (name, field) in schema["properties"].as_object().into_iter().flatten() {
        let path = format!("{prefix}{name}");
        let mut description = unwrapped(field["description"].as_str().unwrap_or_default());
        if let Some(note) = field["x-in-yaml"].as_str() {
            description += &format!(" {note}");
        }
        let default = match &field["default"] {
            _ if list(&schema["required"]).contains(&name.as_str().into()) => "required".into(),
            default if is_empty(default) => String::new(),
            default => format!("`{}`", to_text(default)),
        };
        let (inner, inner_prefix) = match field.get("items") {
            Some(items) => (list(&items["anyOf"]).first().unwrap_or(items), format!("{path}[].")),
            None => (field, format!("{path}.")),
        };
        let shape = &inner["properties"];
        let twin = listed.iter().find(|(_, other)| *other == shape && !shape.is_null());
        if let Some((other, _)) = twin.filter(|_| !description.is_empty()) {
            description += &format!(" Its fields are those of `{other}`.");
        }
        let is_new_shape = twin.is_none();
        found.push(Field { schema: field, path, kind: kind(field), default, description });
        if is_new_shape {
            collect(inner, &inner_prefix, found);
            listed.push((name.clone(), shape));
        }
    }
}

fn kind(field: &Value) -> String {
    let choices: Vec<&str> = list(&field["enum"]).iter().filter_map(Value::as_str).collect();
    if (1..=MAX_LISTED_CHOICES).contains(&choices.len()) {
        return format!("`{}`", choices.join("`, `"));
    }
    let name = match list(&field["type"]).first().unwrap_or(&field["type"]).as_str() {
        _ if field["x-secret"] == true => "secret",
        _ if field["x-table"] == true => "[table](tables.md)",
        _ if field["format"] == "span" => "length of time",
        Some("string") => "text",
        Some("integer" | "number") => "number",
        Some("boolean") => "true or false",
        Some("array") => "list",
        Some("object") => "group",
        _ => "any",
    };
    name.into()
}

pub fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// A doc comment on one line.
pub fn unwrapped(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
