use std::collections::BTreeMap;

use jiff::Timestamp;
use leadwire_sdk::{Delivery, HookRequest, Refusal};
use serde::Deserialize;
use serde_json::json;

use crate::sender::{open, post};

#[derive(Clone, Deserialize)]
struct Vector {
    source: String,
    scheme: String,
    secret: String,
    /// When it was signed, if the signature says.
    at: Option<i64>,
    #[serde(default)]
    url: String,
    headers: BTreeMap<String, String>,
    body: String,
}

fn vectors() -> Vec<Vector> {
    serde_json::from_str(include_str!("vectors.json")).unwrap()
}

impl Vector {
    fn deliver(&self) -> Result<Delivery, Refusal> {
        let headers: Vec<_> = self.headers.iter().map(|(name, value)| (&**name, &**value)).collect();
        let (url, query) = self.url.split_once('?').unwrap_or((&self.url, ""));
        let at = Timestamp::from_second(self.at.unwrap_or_default()).unwrap();
        let request = HookRequest { at, url: url.into(), query: query.into(), ..post(&headers, &self.body) };
        open(json!({ "signature": { "scheme": self.scheme, "secret": self.secret } }))
            .unwrap()
            .receive(&request)
    }

    #[track_caller]
    fn assert_refused(&self, reason: &str) {
        let refusal = self.deliver().expect_err(&self.source);
        assert_eq!((refusal.status.as_u16(), refusal.reason), (401, reason), "{}", self.source);
    }
}

#[test]
fn every_vector_is_accepted() {
    for vector in vectors() {
        assert_eq!(vector.deliver().expect(&vector.source).events.len(), 1, "{}", vector.source);
    }
}

#[test]
fn another_body_secret_or_url_is_refused() {
    const MISMATCH: &str = "The signature does not match";
    for vector in vectors() {
        Vector { body: format!("{} ", vector.body), ..vector.clone() }.assert_refused(MISMATCH);
        Vector { secret: "whsec_b3RoZXI=".into(), ..vector.clone() }.assert_refused(MISMATCH);
        Vector { headers: BTreeMap::new(), ..vector.clone() }.assert_refused("The signature is missing");
        if !vector.url.is_empty() {
            Vector { url: vector.url.replace(".com", ".org"), ..vector }.assert_refused(MISMATCH);
        }
    }
}

#[test]
fn a_signed_time_holds_for_five_minutes_either_way() {
    for vector in vectors() {
        let Some(at) = vector.at else { continue };
        for side in [-1, 1] {
            assert!(Vector { at: Some(at + side * 300), ..vector.clone() }.deliver().is_ok());
            Vector { at: Some(at + side * 301), ..vector.clone() }
                .assert_refused("The signature is out of date");
        }
    }
}

#[test]
fn a_rate_limit_frees_its_places_a_minute_later() {
    let hook = open(json!({ "rate_limit": 2 })).unwrap();
    let wait = |second| {
        let request = HookRequest { at: Timestamp::from_second(second).unwrap(), ..post(&[], "{}") };
        hook.receive(&request).err().map(|refusal| refusal.headers[0].1.to_str().unwrap().parse().unwrap())
    };
    assert_eq!([0, 10, 20, 59, 60, 61, 70].map(wait), [None, None, Some(40), Some(1), None, Some(9), None]);
}

#[test]
fn settings_that_would_guard_nothing_are_refused() {
    let general =
        |key: &str, value: &str| json!({ "signature": { "scheme": "hmac", "secret": "s", key: value } });
    for (with, pointer) in [
        (general("secret", " "), "/signature/secret"),
        (general("scheme", "githib"), "/signature/scheme"),
        (general("signed_text", "{timestamp}"), "/signature/signed_text"),
        (general("signed_text", "{body}{nonce}"), "/signature/signed_text"),
        (general("signed_text", "{timestamp}{body}"), "/signature/timestamp_header"),
        (general("timestamp_header", "X-Time"), "/signature/signed_text"),
        (general("header", "X Signature"), "/signature/header"),
        (json!({ "signature": { "scheme": "standard", "secret": "whsec_cut-off" } }), "/signature/secret"),
        (json!({ "auth": { "type": "basic", "username": "ann" } }), "/auth/password"),
        (json!({ "auth": { "type": "header" } }), "/auth/value"),
        (json!({ "form": { "redirect_to": "thanks.html" } }), "/form/redirect_to"),
        (json!({ "form": { "allowed_origins": ["a.example, b.example"] } }), "/form/allowed_origins/0"),
    ] {
        assert_eq!(open(with.clone()).err().unwrap().pointer.unwrap(), pointer, "{with}");
    }
}
