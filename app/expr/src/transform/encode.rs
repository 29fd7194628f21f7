//! The encodings that programs use.

use base64::{
    Engine,
    engine::general_purpose::{STANDARD, STANDARD_NO_PAD},
};
use percent_encoding::percent_decode_str;
use serde_json::Value;
use sha2::{Digest, Sha256};

use super::{Applied, Arguments, list::field, parameter::Choices};
use crate::{as_text, describe, is_empty, json, template::check_length, value::quote};

pub(super) const USUAL_PARAMETERS: Choices = &[
    ("utm_source", "Source"),
    ("utm_medium", "Medium"),
    ("utm_campaign", "Campaign"),
    ("utm_term", "Search term"),
    ("utm_content", "Content"),
    ("gclid", "Google click id"),
];

pub(super) fn url_decode(text: &str) -> Result<String, String> {
    let spaced = text.replace('+', " ");
    let decoded = percent_decode_str(&spaced).decode_utf8();
    decoded.map(Into::into).map_err(|_| format!("{} does not encode UTF-8 text", quote(text)))
}

pub(super) fn url_parameter(input: &Value, arguments: &Arguments) -> Applied {
    let (link, wanted) = (as_text(input), as_text(&arguments[0]));
    let query = link.split_once('?').map_or(link.as_ref(), |(_, query)| query);
    let mut pairs = query
        .trim()
        .split('#')
        .take(1)
        .flat_map(|query| query.split('&'))
        .filter_map(|pair| pair.split_once('='));
    let found = pairs.find(|(name, _)| url_decode(name).is_ok_and(|name| name == wanted.trim()));
    Ok(found.map(|(_, value)| url_decode(value)).transpose()?.into())
}

pub(super) fn from_json(input: &Value, arguments: &Arguments) -> Applied {
    let name = as_text(&arguments[0]);
    match input.as_str() {
        Some(_) if is_empty(input) => Ok(Value::Null),
        Some(text) => match json::parse(text) {
            Ok(value) => Ok(field(&value, &name).clone()),
            Err(error) => Err(format!("{} is not JSON: {error}", describe(input))),
        },
        None => Ok(field(input, &name).clone()),
    }
}

pub(super) fn base64(text: &str) -> Applied {
    check_length(text.len() / 3 * 4)?;
    Ok(STANDARD.encode(text).into())
}

pub(super) fn from_base64(input: &Value) -> Applied {
    let compact: String = as_text(input).split_whitespace().collect();
    let standard = compact.trim_end_matches('=').replace('-', "+").replace('_', "/");
    let text = STANDARD_NO_PAD.decode(standard).ok().and_then(|bytes| String::from_utf8(bytes).ok());
    text.map(Into::into).ok_or_else(|| format!("{} is not text in Base64", describe(input)))
}

pub(super) fn sha256(input: &Value) -> Option<String> {
    (!is_empty(input)).then(|| hex::encode(Sha256::digest(as_text(input).as_bytes())))
}
