//! A sender's check of the URL. It is answered, and starts no run.

use http::Response;
use leadwire_sdk::expr::to_text;
use ring::hmac;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::hook::{Received, reply};

/// Places are JSON pointers into the event, such as `/body/type`.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Handshake {
    /// A request is a handshake if it has a value here.
    at: String,
    equals: Option<String>,
    echo: Option<String>,
    /// The answer is JSON with these two fields: what is echoed, and its HMAC.
    with_proof: Option<[String; 2]>,
    /// It is told from an event by having no signature.
    #[serde(default)]
    pub unsigned: bool,
}

impl Handshake {
    pub fn answer(&self, received: &Received, key: &hmac::Key) -> Option<Response<String>> {
        let mark = received.at(&self.at)?;
        if self.equals.as_ref().is_some_and(|wanted| mark != wanted) {
            return None;
        }
        let echo = self.echo.as_ref().and_then(|place| received.at(place)).unwrap_or(&Value::Null);
        let echo = to_text(echo);
        Some(match &self.with_proof {
            Some([plain, proof]) => {
                let tag = hex::encode(hmac::sign(key, echo.as_bytes()));
                reply("application/json", json!({ plain: echo, proof: tag }).to_string())
            }
            None => reply("text/plain; charset=utf-8", echo),
        })
    }
}
