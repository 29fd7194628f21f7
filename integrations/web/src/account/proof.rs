//! What a connection adds to a request to show who is calling.

use base64::{Engine, prelude::BASE64_STANDARD};
use http::{HeaderMap, HeaderName, HeaderValue, header::AUTHORIZATION};
use leadwire_sdk::{Failure, Outcome, Reply};
use url::{Url, form_urlencoded};

use crate::credential::{MASK, secret_parts};

/// In a good reply, shorter text could be an ordinary word.
const MIN_HIDDEN_IN_DATA: usize = 16;
const MIN_HIDDEN_IN_REFUSAL: usize = 4;

#[derive(Clone, Default)]
pub struct Proof {
    header: Option<(HeaderName, HeaderValue)>,
    parameter: Option<(String, String)>,
    secrets: Vec<String>,
}

impl Proof {
    pub fn bearer(token: &str, pointer: &str) -> Outcome<Self> {
        let pasted = token.split_once(' ').filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
        Self::header(
            AUTHORIZATION,
            &format!("Bearer {}", pasted.map_or(token, |(_, rest)| rest.trim())),
            pointer,
        )
    }

    pub fn basic(username: &str, password: &str) -> Outcome<Self> {
        if username.contains(':') {
            return Err(Failure::invalid("/username", "A user name cannot have a colon in it."));
        }
        let pair =
            if username.is_empty() { format!("{password}:") } else { format!("{username}:{password}") };
        let mut proof =
            Self::header(AUTHORIZATION, &format!("Basic {}", BASE64_STANDARD.encode(pair)), "/password")?;
        proof.secrets.push(password.into());
        Ok(proof)
    }

    pub fn header(name: HeaderName, text: &str, pointer: &str) -> Outcome<Self> {
        let mut value = HeaderValue::from_str(text).map_err(|_| {
            Failure::invalid(pointer, "This has a line break or a control character in it. Copy it again.")
        })?;
        value.set_sensitive(true);
        Ok(Self {
            header: Some((name, value)),
            parameter: None,
            secrets: secret_parts(text).map(Into::into).collect(),
        })
    }

    pub fn parameter(name: &str, key: &str) -> Self {
        Self { header: None, parameter: Some((name.into(), key.into())), secrets: vec![key.into()] }
    }

    /// It takes the place of anything by its name.
    pub fn add_to(&self, url: &mut Url, headers: &mut HeaderMap) {
        if let Some((name, value)) = self.header.clone() {
            headers.insert(name, value);
        }
        if let Some((name, key)) = &self.parameter {
            crate::request::set_parameter(url, name, key);
        }
    }

    /// Masks what the server has quoted back, as it would stand in text, in JSON or in a URL.
    pub fn hide_in(&self, reply: &mut Reply) {
        let shortest = if reply.status.is_success() { MIN_HIDDEN_IN_DATA } else { MIN_HIDDEN_IN_REFUSAL };
        for secret in self.secrets.iter().filter(|secret| secret.len() >= shortest) {
            let in_url = form_urlencoded::byte_serialize(secret.as_bytes()).collect();
            for form in [secret.clone(), secret.replace('/', "\\/"), in_url] {
                if let Some(text) = str::from_utf8(&reply.body).ok().filter(|text| text.contains(&form)) {
                    reply.body = text.replace(&form, MASK).into_bytes();
                }
            }
        }
    }
}
