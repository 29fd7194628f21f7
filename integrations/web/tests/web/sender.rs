//! Calls the hook as an outside app would.

use http::{HeaderName, Method};
use leadwire_sdk::{
    Delivery, HookRequest, Outcome, Refusal,
    erased::{AnyHook, Trigger},
};
use serde_json::{Value, json};

pub fn open(with: Value) -> Outcome<Box<dyn AnyHook>> {
    let Trigger::Hook(open) = crate::registry().triggers["webhook.received"].handler else {
        panic!("not a hook")
    };
    open(&with)
}

pub fn post(headers: &[(&str, &str)], body: impl AsRef<[u8]>) -> HookRequest {
    let headers =
        headers.iter().map(|(name, value)| (name.parse::<HeaderName>().unwrap(), value.parse().unwrap()));
    let body = body.as_ref().to_vec().into();
    HookRequest { method: Method::POST, headers: headers.collect(), body, ..HookRequest::default() }
}

pub fn receive(request: &HookRequest) -> Result<Delivery, Refusal> {
    open(json!({})).unwrap().receive(request)
}

#[track_caller]
pub fn assert_refused(request: &HookRequest, status: u16, cause: &str) {
    let refusal = receive(request).unwrap_err();
    assert_eq!(refusal.status, status, "{refusal}");
    assert!(refusal.message.contains(cause), "{refusal}");
}
