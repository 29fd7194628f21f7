//! Where a value's secrets are, by its schema's marks.

use leadwire_expr::{Escape, is_empty, json::pointer, to_text};
use serde_json::Value;

use super::marks::Marks;

/// Lets `visit` read or replace each secret in `value`, given its JSON pointer. A secret in a URL's query
/// is visited alone, under the pointer of the URL.
pub fn visit_secrets(schema: &Value, value: &mut Value, visit: &mut dyn FnMut(&str, &mut Value)) {
    visit_at(&Marks::new(schema), value, "", visit);
}

/// The JSON pointers, within `value`, of the secrets that it holds.
pub fn secret_pointers(schema: &Value, value: &Value) -> Vec<String> {
    let mut pointers = Vec::new();
    visit_secrets(schema, &mut value.clone(), &mut |pointer, _| pointers.push(pointer.to_owned()));
    pointers
}

/// The name and the text of the setting that says where the value's secrets go.
pub fn address<'a>(schema: &'a Value, value: &'a Value) -> Option<(&'a str, &'a str)> {
    let (name, _) = schema["properties"].as_object()?.iter().find(|(_, field)| field["x-address"] == true)?;
    Some((name, value[name].as_str()?))
}

fn visit_at(marks: &Marks, value: &mut Value, at: &str, visit: &mut dyn FnMut(&str, &mut Value)) {
    match value {
        _ if marks.secret && !is_empty(value) => visit(at, value),
        _ if marks.is_blank() => {}
        Value::Object(fields) => {
            for (key, field) in fields {
                let marks = marks.field(key);
                if marks.secret || !marks.is_blank() {
                    visit_at(&marks, field, &pointer(at, key), visit);
                }
            }
        }
        Value::Array(items) => {
            let marks = marks.item();
            for (index, item) in items.iter_mut().enumerate() {
                visit_at(&marks, item, &format!("{at}/{index}"), visit);
            }
        }
        Value::String(url) if marks.escape() == Some(Escape::Url) => {
            let Some((address, query)) = url.split_once('?') else { return };
            let parameters = query.split('&').map(|parameter| match parameter.split_once('=') {
                Some((name, secret)) if marks.is_secret_parameter(name) && !secret.is_empty() => {
                    let mut secret = secret.into();
                    visit(at, &mut secret);
                    format!("{name}={}", to_text(&secret))
                }
                _ => parameter.to_owned(),
            });
            *url = format!("{address}?{}", parameters.collect::<Vec<_>>().join("&"));
        }
        _ => {}
    }
}
