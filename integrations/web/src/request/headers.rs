use std::collections::BTreeMap;

use http::{
    HeaderMap, HeaderName, HeaderValue,
    header::{ACCEPT, CONTENT_LENGTH, CONTENT_TYPE, TRANSFER_ENCODING},
};
use leadwire_sdk::{Failure, Outcome, expr::json::pointer};

use crate::credential::is_credential;

const IDEMPOTENCY_KEY: HeaderName = HeaderName::from_static("idempotency-key");

/// A step's own headers take the place of ours. A blank one is left out.
pub fn build(
    written: &BTreeMap<String, String>,
    effect_key: Option<&str>,
    content_type: Option<&str>,
) -> Outcome<HeaderMap> {
    let mut headers = HeaderMap::new();
    for (name, text) in [(IDEMPOTENCY_KEY, effect_key), (CONTENT_TYPE, content_type)] {
        if let Some(text) = text {
            headers.insert(&name, value(name.as_str(), text)?);
        }
    }
    for (label, text) in written.iter().filter(|(_, text)| !text.trim().is_empty()) {
        let name = HeaderName::try_from(label.trim())
            .map_err(|_| invalid(label, "is not a header's name. Use letters, digits and hyphens."))?;
        if name == CONTENT_LENGTH || name == TRANSFER_ENCODING {
            return Err(invalid(label, "is set from the body. Leave it out."));
        }
        let mut value = value(label, text)?;
        value.set_sensitive(is_credential(name.as_str()));
        headers.insert(name, value);
    }
    Ok(headers)
}

/// What may follow a redirect to another origin. Any other header could be a credential, whatever its name.
pub fn for_strangers(headers: &HeaderMap) -> HeaderMap {
    let kept = [ACCEPT, CONTENT_TYPE, IDEMPOTENCY_KEY].into_iter();
    kept.filter_map(|name| headers.get(&name).cloned().map(|value| (name, value))).collect()
}

fn value(label: &str, text: &str) -> Outcome<HeaderValue> {
    HeaderValue::from_bytes(text.trim().as_bytes()).map_err(|_| {
        invalid(label, "has a line break or a control character in its value, which no header can hold.")
    })
}

fn invalid(label: &str, predicate: &str) -> Failure {
    Failure::invalid(pointer("/headers", label), format!("“{label}” {predicate}"))
}
