//! A password or a key that the sender repeats in each request.

use base64::{Engine, prelude::BASE64_STANDARD};
use http::{HeaderValue, header::WWW_AUTHENTICATE};
use leadwire_sdk::{Failure, Outcome, Refusal, Secret, choices};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};
use sha2::{Digest, Sha256};

use super::{signature::header_name, unauthorized};
use crate::credential::MASK;

const AUTHORIZATION: &str = "authorization";

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Settings {
    /// How the sender gives it.
    #[serde(rename = "type")]
    #[schemars(title = "Kind")]
    #[schemars(extend("x-choices" = choices([("basic", "A user name and a password"), ("header", "A key in a header")])))]
    kind: Kind,
    /// The name that the sender signs in with.
    #[schemars(title = "User name", extend("x-only-for" = {"type": ["basic"]}))]
    username: Option<String>,
    /// Make one up, and give the same to the sender.
    #[schemars(title = "Password", extend("x-only-for" = {"type": ["basic"]}))]
    password: Option<Secret>,
    /// Such as X-Api-Key. Without it, Authorization.
    #[schemars(title = "Header", extend("x-only-for" = {"type": ["header"]}))]
    header: Option<String>,
    /// What the header must hold. The sender may put Bearer before it.
    #[schemars(title = "Key", extend("x-only-for" = {"type": ["header"]}))]
    value: Option<Secret>,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Kind {
    Basic,
    Header,
}

pub struct Auth {
    kind: Kind,
    header: String,
    expected: String,
}

impl Auth {
    pub fn new(Settings { kind, username, password, header, value }: Settings) -> Outcome<Self> {
        let given = |secret: Option<Secret>, pointer, message| {
            let text = secret.map(|secret| secret.expose().to_owned()).filter(|text| !text.trim().is_empty());
            text.ok_or_else(|| Failure::invalid(pointer, message))
        };
        let (header, expected) = match kind {
            Kind::Basic => {
                let password = given(password, "/auth/password", "Give the password.")?;
                (None, format!("{}:{password}", username.unwrap_or_default().trim()))
            }
            Kind::Header => {
                let key = given(value, "/auth/value", "Give the key.")?;
                (header_name(header.as_deref(), "/auth/header")?, key.trim().to_owned())
            }
        };
        Ok(Self { kind, header: header.unwrap_or_else(|| AUTHORIZATION.into()), expected })
    }

    /// Masks the header too, since its name may not show that it holds a credential.
    pub fn check(&self, headers: &mut Map<String, Value>) -> Result<(), Refusal> {
        let Some(Value::String(offered)) = headers.get_mut(&self.header) else {
            let message = format!("The request has no {} header.", self.header);
            return Err(self.refusal("The password or key is missing", message));
        };
        if !self.accepts(&std::mem::replace(offered, MASK.into())) {
            let message =
                format!("The {} header does not hold what this zap's trigger expects.", self.header);
            return Err(self.refusal("The password or key is wrong", message));
        }
        Ok(())
    }

    fn accepts(&self, offered: &str) -> bool {
        let after = |wanted: &str| {
            let (scheme, rest) = offered.split_once(' ')?;
            scheme.eq_ignore_ascii_case(wanted).then(|| rest.trim())
        };
        let is_expected = |bytes: &[u8]| is_same(bytes, self.expected.as_bytes());
        match self.kind {
            Kind::Basic => after("basic")
                .and_then(|encoded| BASE64_STANDARD.decode(encoded).ok())
                .is_some_and(|pair| is_expected(&pair)),
            Kind::Header => {
                is_expected(offered.as_bytes())
                    || after("bearer").is_some_and(|key| is_expected(key.as_bytes()))
            }
        }
    }

    fn refusal(&self, reason: &'static str, message: String) -> Refusal {
        let refusal = unauthorized(reason, message);
        match self.kind {
            // Some senders give their password only once they have been asked for it.
            Kind::Basic => refusal.with_header(
                WWW_AUTHENTICATE,
                HeaderValue::from_static(r#"Basic realm="Webhook", charset="UTF-8""#),
            ),
            Kind::Header => refusal,
        }
    }
}

/// Compares digests, so that the time it takes says nothing about how much of a guess is right.
pub fn is_same(offered: &[u8], expected: &[u8]) -> bool {
    Sha256::digest(offered) == Sha256::digest(expected)
}
