//! XML as the fields that the same event would have in JSON. The root element is the body, and values stay text.

use encoding_rs::Encoding;
use leadwire_sdk::xml::{self, Element};
use serde_json::{Map, Value};

/// A level can hold both a list and a group, and the result must stay within the nesting allowed in JSON.
const MAX_DEPTH: usize = 30;
const LONGEST_DECLARATION: usize = 200;

/// Gives the cause if it cannot be read.
pub fn parse(text: &str) -> Result<Value, String> {
    value_of(xml::parse(text.trim_start().as_bytes())?, 0)
}

/// What `<?xml encoding="..."?>` names. A declaration that can be read as ASCII is not in UTF-16, whatever it says.
pub fn declared_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    let rest = bytes.trim_ascii_start().strip_prefix(b"<?xml")?;
    let start = String::from_utf8_lossy(&rest[..rest.len().min(LONGEST_DECLARATION)]);
    let label = start.split_once("?>")?.0.split_once("encoding")?.1.split(['"', '\'']).nth(1)?;
    Encoding::for_label(label.as_bytes()).map(Encoding::output_encoding)
}

fn value_of(
    Element { text, is_nil, attributes, children, .. }: Element,
    depth: usize,
) -> Result<Value, String> {
    if depth > MAX_DEPTH {
        return Err(format!("it is nested more than {MAX_DEPTH} deep"));
    } else if is_nil {
        return Ok(Value::Null);
    } else if attributes.is_empty() && children.is_empty() {
        return Ok(text.trim().into());
    }
    let mut fields = Map::new();
    for mut child in children {
        let (name, value) = (std::mem::take(&mut child.name), value_of(child, depth + 1)?);
        match fields.get_mut(&name) {
            Some(Value::Array(items)) => items.push(value),
            Some(first) => *first = vec![first.take(), value].into(),
            None => drop(fields.insert(name, value)),
        }
    }
    let own_text = Some(text.trim()).filter(|text| !text.is_empty()).map(|text| ("text".into(), text.into()));
    for (mut name, value) in own_text.into_iter().chain(attributes) {
        if fields.contains_key(&name) {
            name.insert(0, '@');
        }
        if fields.insert(name, value.into()).is_some() {
            return Err("an element has the same attribute twice".into());
        }
    }
    Ok(fields.into())
}
