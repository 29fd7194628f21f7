//! The one HMAC scheme, of which every sender's is a case.

use std::time::Duration;

use base64::{Engine, prelude::BASE64_STANDARD};
use jiff::Timestamp;
use leadwire_sdk::{HookRequest, Refusal};
use ring::hmac;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};
use sha2::{Digest, Sha256};
use url::{Position, Url, form_urlencoded};

use super::signed_text::{Part, SignedText, Values};
use crate::hook::{auth::is_same, body, unauthorized};

/// As seconds, this lies three thousand years ahead. As milliseconds it is in 1973.
const MILLISECONDS_FROM: i64 = 100_000_000_000;

#[derive(Clone, Copy, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Algorithm {
    #[default]
    Sha256,
    Sha1,
    Sha512,
}

/// Header names are in lower case.
#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Scheme {
    pub header: String,
    /// What stands before each signature in the header.
    pub prefix: Option<String>,
    pub algorithm: Algorithm,
    pub signed_text: SignedText,
    pub timestamp_header: Option<String>,
    /// What stands before the time, where it shares the signature's header.
    pub timestamp_prefix: Option<String>,
    /// The characters whose escapes are undone before the URL is signed.
    pub unescaped_in_url: String,
    /// A URL with this parameter vouches for the body by its SHA-256, and the body itself is not signed.
    pub body_hash_parameter: Option<String>,
}

impl Algorithm {
    pub fn key(self, secret: &[u8]) -> hmac::Key {
        let algorithm = match self {
            Self::Sha256 => hmac::HMAC_SHA256,
            Self::Sha1 => hmac::HMAC_SHA1_FOR_LEGACY_USE_ONLY,
            Self::Sha512 => hmac::HMAC_SHA512,
        };
        hmac::Key::new(algorithm, secret)
    }
}

impl Scheme {
    pub fn verify(
        &self,
        key: &hmac::Key,
        tolerance: Duration,
        request: &HookRequest,
        headers: &Map<String, Value>,
    ) -> Result<(), Refusal> {
        let header = |name: &str| {
            headers.get(name).and_then(Value::as_str).ok_or_else(|| {
                unauthorized("The signature is missing", format!("The request has no {name} header."))
            })
        };
        let offered = header(&self.header)?;
        let timestamp = match (&self.timestamp_header, &self.timestamp_prefix) {
            (Some(name), _) => Some(header(name)?),
            (_, Some(prefix)) => Some(entries(offered, prefix).next().unwrap_or_default()),
            _ => None,
        };
        let (signatures, urls) = (self.signatures(offered), self.urls(request));
        let is_signed = |body: &[u8]| {
            let Some(body) = self.signed_body(request, body) else { return false };
            urls.iter().any(|url| {
                let (timestamp, method) = (timestamp.unwrap_or_default(), request.method.as_str());
                let values = Values { body, timestamp, method, url, headers };
                let mut signer = hmac::Context::with_key(key);
                self.signed_text.pieces(&values).for_each(|piece| signer.update(&piece));
                let tag = signer.sign();
                signatures.iter().any(|signature| is_same(signature, tag.as_ref()))
            })
        };
        // Some senders sign a body before they pack it, and some after.
        let unpacked = || body::unpack(request).ok().filter(|body| *body != request.body);
        if !is_signed(&request.body) && !unpacked().is_some_and(|body| is_signed(&body)) {
            return Err(self.mismatch());
        }
        timestamp.map_or(Ok(()), |timestamp| check_age(timestamp, request.at, tolerance))
    }

    /// Each reading of each signature, since hex and base64 need no telling apart.
    fn signatures(&self, offered: &str) -> Vec<Vec<u8>> {
        let written = entries(offered, self.prefix.as_deref().unwrap_or_default()).map(|entry| {
            let labelled = entry.split_once('=').filter(|(label, _)| label.len() <= "sha256".len());
            labelled.map_or(entry, |(_, signature)| signature)
        });
        written
            .flat_map(|text| [hex::decode(text).ok(), BASE64_STANDARD.decode(text).ok()])
            .flatten()
            .collect()
    }

    /// Gives `None` if the body is not the one that the URL vouches for.
    fn signed_body<'a>(&self, request: &HookRequest, body: &'a [u8]) -> Option<&'a [u8]> {
        let Some(parameter) = &self.body_hash_parameter else { return Some(body) };
        match form_urlencoded::parse(request.query.as_bytes()).find(|(name, _)| name == parameter) {
            Some((_, hash)) => (hash == hex::encode(Sha256::digest(body))).then_some(&body[..0]),
            None => Some(body),
        }
    }

    /// The URL as it was called, and with its port added or left out, as some senders sign it.
    fn urls(&self, request: &HookRequest) -> Vec<String> {
        let Some(url) = self.signed_text.has(&Part::Url).then(|| Url::parse(&request.url).ok()).flatten()
        else {
            return vec![String::new()];
        };
        let mut query = if request.query.is_empty() { String::new() } else { format!("?{}", request.query) };
        for character in self.unescaped_in_url.chars() {
            query = query.replace(&format!("%{:02X}", u32::from(character)), &character.to_string());
        }
        let (host, port) = (&url[..Position::AfterHost], url.port_or_known_default().unwrap_or_default());
        vec![format!("{host}{}{query}", url.path()), format!("{host}:{port}{}{query}", url.path())]
    }

    fn mismatch(&self) -> Refusal {
        let mut message = format!(
            "The {} header does not match what was sent. Check that the zap and the sender have the same secret",
            self.header
        );
        if self.signed_text.has(&Part::Url) {
            message += ", and that the sender calls the very URL that the zap shows";
        }
        unauthorized("The signature does not match", message + ".")
    }
}

/// What follows `prefix` in each entry of a list such as `t=1,v1=ab` or `v1,ab v1,cd`.
fn entries<'a>(list: &'a str, prefix: &'a str) -> impl Iterator<Item = &'a str> {
    let is_separator = move |c: char| [' ', ',', ';'].contains(&c) && !prefix.contains(c);
    list.split(is_separator).filter_map(move |entry| entry.strip_prefix(prefix))
}

fn check_age(timestamp: &str, now: Timestamp, tolerance: Duration) -> Result<(), Refusal> {
    let signed = match timestamp.trim().parse::<i64>() {
        Ok(number @ MILLISECONDS_FROM..) => Timestamp::from_millisecond(number),
        Ok(number) => Timestamp::from_second(number),
        Err(_) => timestamp.trim().parse(),
    };
    let message = match signed {
        Ok(signed) if now.duration_since(signed).unsigned_abs() <= tolerance => return Ok(()),
        Ok(signed) => format!(
            "It was signed at {signed:.0} and arrived at {now:.0}, more than {} seconds apart. \
             It is an old delivery, or one of the two clocks is wrong.",
            tolerance.as_secs()
        ),
        Err(_) => "The time of the signature cannot be read.".into(),
    };
    Err(unauthorized("The signature is out of date", message))
}
