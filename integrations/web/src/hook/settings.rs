use std::num::NonZeroU32;

use leadwire_sdk::{HourlyCeiling, Span};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{auth, page_form, signature};

/// Starts a run when another app or a form on your site calls this zap's URL, with JSON, a form, XML or text.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Settings {
    /// What identifies an event, such as its id. An event that repeats an earlier one's value starts no run.
    /// Without it, a listed sender's own id is used, or else the Idempotency-Key header, if there is one.
    #[schemars(extend("x-template" = true))]
    #[schemars(title = "Skip repeats of", extend("x-advanced" = true))]
    #[schemars(extend("x-in-yaml" = "For example `{{ trigger.body.id }}`."))]
    pub dedup_key: Option<String>,
    /// The field that holds a list, such as leads or data.items. Each item then starts a run, as its body.
    /// A body that is itself a list is split without this.
    #[schemars(title = "One run for each item of", extend("x-advanced" = true))]
    pub split: Option<String>,
    pub hourly_ceiling: Option<HourlyCeiling>,
    /// More deliveries than this within a minute are refused and not kept. Their senders are told to try again.
    #[schemars(title = "Most deliveries a minute", extend("x-advanced" = true))]
    pub rate_limit: Option<NonZeroU32>,
    /// If a step answers the webhook, how long the sender is kept waiting for it, up to 2 minutes.
    /// Without it, 20 seconds.
    #[schemars(title = "Wait for the zap's answer", extend("x-advanced" = true))]
    pub answer_within: Option<Span>,
    /// Accept only what the sender has signed with its secret.
    #[schemars(title = "Signature", extend("x-advanced" = true, "x-switched" = true))]
    pub signature: Option<signature::Settings>,
    /// Accept only requests that carry a password or a key.
    #[schemars(title = "Password or key", extend("x-advanced" = true, "x-switched" = true))]
    pub auth: Option<auth::Settings>,
    /// For a form on your own site that posts straight to this URL.
    #[schemars(title = "Web form", extend("x-advanced" = true))]
    pub form: Option<page_form::Settings>,
}
