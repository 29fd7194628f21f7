//! Telling that a delivery comes from its sender, and what else that sender needs.

mod handshake;
mod scheme;
mod sender;
mod settings;
mod signed_text;

use std::time::Duration;

use base64::{Engine, prelude::BASE64_STANDARD};
use http::Response;
use leadwire_sdk::{Failure, HookRequest, Outcome, Refusal, Secret, expr::to_text};
use ring::hmac;
use serde_json::{Map, Value};

pub use self::{
    sender::{ItemKey, Sender},
    settings::{Settings, header_name},
};
use super::{Received, auth::is_same, reply, unauthorized};
use crate::credential::MASK;

const DEFAULT_TOLERANCE: Duration = Duration::from_secs(300);

pub struct Signature {
    pub sender: Sender,
    secret: Vec<u8>,
    key: hmac::Key,
    tolerance: Duration,
    verify_token: Option<Secret>,
}

impl Signature {
    pub fn new(settings: Settings) -> Outcome<Self> {
        let sender = settings.sender()?;
        let secret = key_bytes(settings.secret.expose().trim(), sender.base64_secret_prefix.as_deref())?;
        Ok(Self {
            key: sender.hmac.as_ref().map(|scheme| scheme.algorithm).unwrap_or_default().key(&secret),
            tolerance: settings.tolerance.map_or(DEFAULT_TOLERANCE, |span| span.duration),
            verify_token: settings.verify_token.filter(|token| !token.expose().trim().is_empty()),
            sender,
            secret,
        })
    }

    /// Checks a request before anything of it is parsed, and masks its signature.
    /// Gives false for one without a signature that may yet be a handshake.
    pub fn verify(&self, request: &HookRequest, headers: &mut Map<String, Value>) -> Result<bool, Refusal> {
        for (alias, name) in &self.sender.header_aliases {
            if let Some(value) = headers.get(alias).cloned() {
                headers.entry(name).or_insert(value);
            }
        }
        let Some(scheme) = &self.sender.hmac else { return Ok(false) };
        let may_be_unsigned = self.sender.handshake.as_ref().is_some_and(|handshake| handshake.unsigned);
        if may_be_unsigned && !headers.contains_key(&scheme.header) {
            return Ok(false);
        }
        scheme.verify(&self.key, self.tolerance, request, headers)?;
        headers[&scheme.header] = MASK.into();
        Ok(true)
    }

    /// Gives the answer to a handshake, or `None` for an event that may be taken.
    pub fn admit(
        &self,
        received: &mut Received,
        is_signed: bool,
    ) -> Result<Option<Response<String>>, Refusal> {
        let handshake = self.sender.handshake.as_ref().filter(|handshake| handshake.unsigned != is_signed);
        let answer = handshake.and_then(|handshake| handshake.answer(received, &self.key));
        if answer.is_some() || is_signed {
            return Ok(answer);
        }
        let (Some(field), Some(list)) = (&self.sender.secret_in_items, &self.sender.split) else {
            return Err(unauthorized("The signature is missing", "The request is not signed."));
        };
        let is_vouched_for = |item: &mut Value| {
            let offered = item.get_mut(field).map(|offered| std::mem::replace(offered, MASK.into()));
            offered.is_some_and(|offered| is_same(to_text(&offered).as_bytes(), &self.secret))
        };
        let items = received.body.get_mut(list).and_then(Value::as_array_mut);
        if items.is_some_and(|items| !items.is_empty() && items.iter_mut().all(is_vouched_for)) {
            return Ok(None);
        }
        Err(unauthorized("The secret does not match", format!("An item's {field} is not this zap's secret.")))
    }

    pub fn check_verify_token(&self, offered: Option<&Value>) -> Result<(), Refusal> {
        let offered = offered.map(to_text).unwrap_or_default();
        match &self.verify_token {
            Some(token) if !is_same(offered.as_bytes(), token.expose().trim().as_bytes()) => {
                Err(unauthorized(
                    "The verify token does not match",
                    "The handshake's verify token is not the one in this zap's trigger.",
                ))
            }
            _ => Ok(()),
        }
    }

    pub fn acknowledgement(&self) -> Option<Response<String>> {
        self.sender.acknowledgement.as_ref().map(|wanted| reply(&wanted.content_type, wanted.body.clone()))
    }
}

fn key_bytes(secret: &str, base64_prefix: Option<&str>) -> Outcome<Vec<u8>> {
    let invalid = |message: &str| Failure::invalid("/signature/secret", message);
    let key = match base64_prefix.map(|prefix| secret.strip_prefix(prefix)) {
        Some(Some(encoded)) => BASE64_STANDARD
            .decode(encoded)
            .map_err(|_| invalid("This is not the whole secret. Copy it from the sender again."))?,
        Some(None) => BASE64_STANDARD.decode(secret).unwrap_or_else(|_| secret.into()),
        None => secret.into(),
    };
    if key.is_empty() { Err(invalid("Give the sender's secret.")) } else { Ok(key) }
}
