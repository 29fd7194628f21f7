//! What is known of each sender. The presets are in `senders.json`, and no code names one.

use std::{collections::BTreeMap, sync::LazyLock};

use serde::Deserialize;

use super::{handshake::Handshake, scheme::Scheme};

/// By the name that a zap gives as its `scheme`.
pub static PRESETS: LazyLock<BTreeMap<String, Sender>> =
    LazyLock::new(|| serde_json::from_str(include_str!("senders.json")).expect("the presets are valid"));

#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Sender {
    pub title: String,
    /// Other names under which its headers come.
    pub header_aliases: BTreeMap<String, String>,
    /// The key is the secret's base64 after this prefix, and not its text.
    pub base64_secret_prefix: Option<String>,
    pub hmac: Option<Scheme>,
    /// It signs nothing, and repeats the secret in this field of each item.
    pub secret_in_items: Option<String>,
    pub handshake: Option<Handshake>,
    /// Where it puts several events into one delivery.
    pub split: Option<String>,
    /// A template for what stays the same when it sends a delivery again.
    pub delivery_key: Option<String>,
    pub item_key: Option<ItemKey>,
    /// What it wants as an answer, if JSON would be an error in its log.
    pub acknowledgement: Option<Acknowledgement>,
}

/// What identifies one item, for a sender that batches its retries afresh.
#[derive(Clone, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ItemKey {
    /// A JSON pointer.
    At(String),
    /// The whole item, if it has this field, but without it.
    AllBut(String),
}

#[derive(Clone, Deserialize)]
pub struct Acknowledgement {
    pub content_type: String,
    pub body: String,
}
