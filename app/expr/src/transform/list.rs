//! Transforms that make or take lists.

use std::collections::HashSet;

use serde_json::{Value, json};

use super::{Applied, Arguments, convert::whole, parameter::Choices};
use crate::{
    as_text, describe, is_empty,
    template::check_length,
    value::{comparable, equals_any, quote},
};

const MAX_PARTS: usize = 100_000;
pub(super) const SEPARATORS: Choices =
    &[(", ", "Comma"), (";", "Semicolon, for a multi-select picklist"), ("\n", "New line"), (" ", "Space")];

pub(super) fn bounded<T>(parts: impl Iterator<Item = T>) -> Result<Vec<T>, String> {
    let parts: Vec<T> = parts.take(MAX_PARTS + 1).collect();
    if parts.len() > MAX_PARTS {
        return Err(format!("the text has more than {MAX_PARTS} parts"));
    }
    Ok(parts)
}

/// A form sends one ticked box as a value and several as a list, so a lone value counts as a list of one.
pub(super) fn items(input: &Value) -> &[Value] {
    input.as_array().map_or(std::slice::from_ref(input), Vec::as_slice)
}

pub(super) fn split(input: &Value, arguments: &Arguments) -> Applied {
    let (text, separator) = (as_text(input), as_text(&arguments[0]));
    let parts: Vec<&str> = if matches!(separator.as_ref(), "" | " ") || text.trim().is_empty() {
        bounded(text.split_whitespace())?
    } else {
        bounded(text.split(separator.as_ref()).map(str::trim))?
    };
    if arguments[1].is_null() {
        return Ok(parts.into());
    }
    Ok(at(&parts, whole(&arguments[1], "part")?).copied().into())
}

pub(super) fn lines(input: &Value, _: &Arguments) -> Applied {
    let text = as_text(input);
    let lines = bounded(text.split(['\r', '\n']).map(str::trim).filter(|line| !line.is_empty()))?;
    Ok(lines.into())
}

fn at<T>(items: &[T], position: isize) -> Option<&T> {
    items.get(usize::try_from(position).ok().or_else(|| items.len().checked_add_signed(position))?)
}

pub(super) fn join(input: &Value, arguments: &Arguments) -> Applied {
    let separator = if arguments[0].is_null() { ", ".into() } else { as_text(&arguments[0]) };
    let parts: Vec<_> = items(input).iter().filter(|item| !is_empty(item)).map(as_text).collect();
    check_length(parts.iter().map(|part| part.len() + separator.len()).sum())?;
    Ok(parts.join(&separator).into())
}

pub(super) fn length(input: &Value) -> usize {
    match input {
        Value::Array(items) => items.len(),
        Value::Object(members) => members.len(),
        other => as_text(other).chars().count(),
    }
}

pub(super) fn fields(input: &Value) -> Applied {
    let members = input.as_object().ok_or_else(|| format!("{} is not a group of fields", describe(input)))?;
    Ok(members.iter().map(|(key, value)| json!({ "key": key, "value": value })).collect())
}

pub(super) fn item(input: &Value, arguments: &Arguments) -> Applied {
    Ok(at(items(input), whole(&arguments[0], "position")?).cloned().into())
}

pub(super) fn take(input: &Value, arguments: &Arguments) -> Applied {
    Ok(items(input).iter().take(whole(&arguments[0], "count")?).cloned().collect())
}

/// The field of that name, or else the one that its dots lead to. With no name, the item itself.
pub(super) fn field<'a>(item: &'a Value, name: &str) -> &'a Value {
    let inside = |of: &'a Value, key: &str| of.get(key).or_else(|| of.get(key.parse::<usize>().ok()?));
    let found = if name.is_empty() { Some(item) } else { item.get(name) };
    found.or_else(|| name.split('.').try_fold(item, inside)).unwrap_or(&Value::Null)
}

/// One field of each item. A name that no item has is a mistake, which would otherwise add up to 0.
pub(super) fn column<'a>(input: &'a Value, name: &Value) -> Result<Vec<&'a Value>, String> {
    let items: &[Value] = if is_empty(input) { &[] } else { items(input) };
    let name = as_text(name);
    let first = name.split('.').next().unwrap_or_default();
    let has_it = |item: &Value| item.is_array() || item.get(name.as_ref()).or(item.get(first)).is_some();
    if !name.is_empty() && !items.is_empty() && !items.iter().any(has_it) {
        return Err(format!("no item has a field called {}", quote(&name)));
    }
    Ok(items.iter().map(|item| field(item, &name)).collect())
}

pub(super) fn pluck(input: &Value, arguments: &Arguments) -> Applied {
    let name = as_text(&arguments[0]);
    Ok(items(input).iter().map(|item| field(item, &name).clone()).collect())
}

pub(super) fn matching(input: &Value, arguments: &Arguments) -> Applied {
    let (name, mut kept) = (as_text(&arguments[0]), Vec::new());
    check_length(items(input).len().saturating_mul(as_text(&arguments[1]).len()))?;
    for item in items(input) {
        if equals_any(field(item, &name), [&*arguments[1]], false).map_err(|doubt| doubt.to_string())? {
            kept.push(item.clone());
        }
    }
    Ok(kept.into())
}

pub(super) fn unique(input: &Value, arguments: &Arguments) -> Applied {
    let (mut seen, by_field) = (HashSet::new(), !is_empty(&arguments[0]));
    // Two people without an email address are not the same person.
    let is_new = |key: &Value| by_field && is_empty(key) || seen.insert(comparable(key, false).into_owned());
    let new: Vec<bool> = column(input, &arguments[0])?.into_iter().map(is_new).collect();
    Ok(items(input).iter().zip(new).filter(|(_, is_new)| *is_new).map(|(item, _)| item.clone()).collect())
}
