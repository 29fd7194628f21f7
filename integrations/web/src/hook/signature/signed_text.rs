//! What a sender signs, written like `v0:{timestamp}:{body}`.

use std::{borrow::Cow, collections::BTreeSet};

use serde::Deserialize;
use serde_json::{Map, Value};
use url::form_urlencoded;

#[derive(Clone, Deserialize)]
#[serde(try_from = "String")]
pub struct SignedText(Vec<Part>);

#[derive(Clone, PartialEq)]
pub enum Part {
    Text(String),
    Body,
    /// Each name and value of a form, unescaped and sorted.
    Form,
    Timestamp,
    Method,
    Url,
    Header(String),
}

/// One reading of a request.
pub struct Values<'a> {
    pub body: &'a [u8],
    pub timestamp: &'a str,
    pub method: &'a str,
    pub url: &'a str,
    pub headers: &'a Map<String, Value>,
}

impl Default for SignedText {
    fn default() -> Self {
        Self(vec![Part::Body])
    }
}

impl TryFrom<String> for SignedText {
    type Error = String;

    fn try_from(written: String) -> Result<Self, String> {
        let (mut parts, mut rest) = (Vec::new(), written.as_str());
        while let Some((text, opened)) = rest.split_once('{') {
            let (name, after) = opened.split_once('}').ok_or("A brace is opened and never closed.")?;
            let part = match (name.trim(), name.split_once(':')) {
                ("body", _) => Part::Body,
                ("form", _) => Part::Form,
                ("timestamp", _) => Part::Timestamp,
                ("method", _) => Part::Method,
                ("url", _) => Part::Url,
                (_, Some(("header", name))) => Part::Header(name.trim().to_lowercase()),
                _ => {
                    return Err(format!(
                        "“{{{name}}}” is not a part of a request. \
                         Use {{body}}, {{form}}, {{timestamp}}, {{method}}, {{url}} or {{header:Name}}."
                    ));
                }
            };
            parts.extend([Part::Text(text.into()), part]);
            rest = after;
        }
        parts.push(Part::Text(rest.into()));
        if !parts.contains(&Part::Body) && !parts.contains(&Part::Form) {
            return Err("It must include {body}, or anyone could change what was sent.".into());
        }
        Ok(Self(parts))
    }
}

impl SignedText {
    pub fn has(&self, part: &Part) -> bool {
        self.0.contains(part)
    }

    pub fn pieces<'a>(&'a self, values: &'a Values<'a>) -> impl Iterator<Item = Cow<'a, [u8]>> {
        self.0.iter().map(move |part| match part {
            Part::Text(text) => text.as_bytes().into(),
            Part::Body => values.body.into(),
            Part::Form => sorted_fields(values.body).into_bytes().into(),
            Part::Timestamp => values.timestamp.as_bytes().into(),
            Part::Method => values.method.as_bytes().into(),
            Part::Url => values.url.as_bytes().into(),
            Part::Header(name) => {
                values.headers.get(name).and_then(Value::as_str).unwrap_or_default().as_bytes().into()
            }
        })
    }
}

fn sorted_fields(body: &[u8]) -> String {
    let fields: BTreeSet<_> = form_urlencoded::parse(body).collect();
    fields.into_iter().flat_map(|(name, value)| [name, value]).collect()
}
