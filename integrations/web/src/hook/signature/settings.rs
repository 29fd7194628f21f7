use http::HeaderName;
use leadwire_sdk::{Failure, Outcome, Secret, Span, choices};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::{
    scheme::{Algorithm, Scheme},
    sender::{PRESETS, Sender},
    signed_text::{Part, SignedText},
};

const GENERAL: &str = "hmac";
const DEFAULT_HEADER: &str = "x-signature";

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(extend("x-usual" = ["verify_token", "header", "algorithm", "signed_text"]))]
pub struct Settings {
    /// A listed sender's check of the URL is answered too, and its retries start no second run.
    #[schemars(title = "Sender", extend("x-choices" = senders()))]
    scheme: String,
    /// The signing secret that the sender shows, or that you gave it. Microsoft Graph calls it the client state.
    #[schemars(title = "Secret")]
    pub secret: Secret,
    /// The word that you give Meta along with the URL. Without it, any word is accepted.
    #[schemars(title = "Verify token", extend("x-only-for" = {"scheme": ["meta"]}))]
    pub verify_token: Option<Secret>,
    /// The header that holds the signature, in hex or base64. Without it, X-Signature.
    #[schemars(title = "Header", extend("x-only-for" = {"scheme": [GENERAL]}))]
    header: Option<String>,
    /// Without it, SHA-256.
    #[schemars(title = "Algorithm", extend("x-only-for" = {"scheme": [GENERAL]}))]
    #[schemars(extend("x-choices" = choices([("sha256", "SHA-256"), ("sha1", "SHA-1"), ("sha512", "SHA-512")])))]
    algorithm: Option<Algorithm>,
    /// What the sender signs, with the words body and timestamp in curly brackets where those go.
    /// Without it, the body alone.
    #[schemars(title = "Signed text", extend("x-only-for" = {"scheme": [GENERAL]}))]
    #[schemars(extend("x-in-yaml" = "Its parts are `{body}`, `{timestamp}`, `{form}`, `{method}`, `{url}` and `{header:Name}`."))]
    signed_text: Option<String>,
    /// What stands before the signature in its header. A short label such as sha256= needs no mention.
    #[schemars(title = "Signature follows", extend("x-only-for" = {"scheme": [GENERAL]}))]
    prefix: Option<String>,
    /// The header that holds the time of signing.
    #[schemars(title = "Timestamp header", extend("x-only-for" = {"scheme": [GENERAL]}))]
    timestamp_header: Option<String>,
    /// What stands before the time if it is in the signature's own header, such as t=.
    #[schemars(title = "Timestamp follows", extend("x-only-for" = {"scheme": [GENERAL]}))]
    timestamp_prefix: Option<String>,
    /// How far the time of signing may be from the time of arrival. Without it, 5 minutes.
    #[schemars(title = "Oldest signature")]
    pub tolerance: Option<Span>,
}

fn senders() -> Value {
    let presets = PRESETS.iter().map(|(name, sender)| (name.as_str(), sender.title.as_str()));
    choices(presets.chain([(GENERAL, "Another sender (HMAC)")]))
}

impl Settings {
    pub fn sender(&self) -> Outcome<Sender> {
        if self.scheme == GENERAL {
            return Ok(Sender { hmac: Some(self.general()?), ..Sender::default() });
        }
        PRESETS.get(&self.scheme).cloned().ok_or_else(|| {
            let names: Vec<&str> = PRESETS.keys().map(String::as_str).collect();
            let message =
                format!("“{}” is not a known sender. Use {} or {GENERAL}.", self.scheme, names.join(", "));
            Failure::invalid("/signature/scheme", message)
        })
    }

    fn general(&self) -> Outcome<Scheme> {
        let invalid = |message: String| Failure::invalid("/signature/signed_text", message);
        let signed_text = self.signed_text.clone().map(SignedText::try_from).transpose().map_err(invalid)?;
        let scheme = Scheme {
            header: header_name(self.header.as_deref(), "/signature/header")?
                .unwrap_or_else(|| DEFAULT_HEADER.into()),
            prefix: self.prefix.clone(),
            algorithm: self.algorithm.unwrap_or_default(),
            signed_text: signed_text.unwrap_or_default(),
            timestamp_header: header_name(self.timestamp_header.as_deref(), "/signature/timestamp_header")?,
            timestamp_prefix: self.timestamp_prefix.clone(),
            ..Scheme::default()
        };
        let has_time = scheme.timestamp_header.is_some() || scheme.timestamp_prefix.is_some();
        match (has_time, scheme.signed_text.has(&Part::Timestamp)) {
            (true, false) => {
                Err(invalid("It must include {timestamp}, or anyone could change the time.".into()))
            }
            (false, true) => Err(Failure::invalid(
                "/signature/timestamp_header",
                "Say where the sender puts the timestamp.",
            )),
            _ => Ok(scheme),
        }
    }
}

/// In lower case, and `None` if it is blank.
pub fn header_name(written: Option<&str>, pointer: &str) -> Outcome<Option<String>> {
    let read = |name: &str| match name.parse::<HeaderName>() {
        Ok(name) => Ok(name.to_string()),
        Err(_) => Err(Failure::invalid(pointer, "A header's name has only letters, digits and hyphens.")),
    };
    written.map(str::trim).filter(|name| !name.is_empty()).map(read).transpose()
}
