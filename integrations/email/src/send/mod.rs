//! `email.send`.

pub(crate) mod address;
mod compose;
mod files;
mod mime;

use compose::Letter;
use leadwire_sdk::{
    Action, Claims, Done, EffectContext, FailureClass, Nature, OpenIntent, Outcome, Prepared, Preview,
    Repeat, Route, Verdict,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::smtp::{Outbox, Session};

const TEXT_OR_NESTED: [&str; 4] = ["string", "array", "object", "null"];

/// Send an email from your own mail account, as a new one or as a reply.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SendEmail {
    /// One address, or several with commas between them.
    #[schemars(title = "To", extend("type" = TEXT_OR_NESTED))]
    to: Value,
    /// The subject line. A reply gets “Re:” in front, and keeps its thread best with the original's subject.
    #[schemars(title = "Subject")]
    subject: String,
    /// The message, as plain text.
    #[schemars(title = "Body", extend("format" = "multiline"))]
    body: Option<String>,
    /// To answer an email, insert its Thread here.
    #[schemars(title = "Reply in thread")]
    thread: Option<String>,
    /// An email's attachments, one of them, or a file of a webhook's form.
    #[serde(default)]
    #[schemars(title = "Attachments", extend("type" = TEXT_OR_NESTED))]
    files: Value,
    /// The message as HTML. Inserted values stay text.
    #[schemars(title = "HTML body", extend("format" = "multiline", "x-escape" = "html", "x-advanced" = true))]
    html: Option<String>,
    /// Who gets a copy.
    #[serde(default)]
    #[schemars(title = "Cc", extend("type" = TEXT_OR_NESTED, "x-advanced" = true))]
    cc: Value,
    /// Who gets a hidden copy.
    #[serde(default)]
    #[schemars(title = "Bcc", extend("type" = TEXT_OR_NESTED, "x-advanced" = true))]
    bcc: Value,
    /// Who gets the answers, if not the sender.
    #[serde(default)]
    #[schemars(title = "Replies go to", extend("type" = TEXT_OR_NESTED, "x-advanced" = true))]
    reply_to: Value,
    /// Another sender than the connection's. The mail server must allow it.
    #[serde(default)]
    #[schemars(title = "From", extend("type" = TEXT_OR_NESTED, "x-advanced" = true))]
    from: Value,
}

#[derive(Clone, Serialize, JsonSchema)]
pub struct Sent {
    /// The email's id.
    message_id: String,
    /// The conversation, for a later step that follows up in it.
    thread: String,
    /// The addresses that the mail server took it for.
    recipients: Vec<String>,
}

impl Action for SendEmail {
    const KEY: &'static str = "email.send";
    const TITLE: &'static str = "Send an email";

    type Client = Outbox;
    type Request = Letter;
    type Output = Sent;

    fn route(&self) -> Outcome<Route> {
        Ok(Route { nature: Nature::Message, noun: Some("email".into()), ..Route::default() })
    }

    async fn prepare(self, outbox: &Outbox, effect: &EffectContext) -> Outcome<Prepared<Letter>> {
        let request = self.compose(outbox, effect).await?;
        let intent = json!({ "message_id": request.sent.message_id });
        let repeat = Repeat::Once { scope: format!("smtp/{}", outbox.from.email), intent };
        Ok(Prepared { request, repeat, call_key: String::new() })
    }

    fn preview(letter: &Letter) -> Option<Preview> {
        Some(letter.preview.clone())
    }

    async fn send(outbox: &Outbox, batch: &[&Letter]) -> Outcome<Vec<Outcome<Done<Sent>>>> {
        let Letter { envelope, bytes, sent, .. } = batch[0];
        let mut session = Session::open(outbox).await?;
        match session.send(envelope, bytes).await {
            Err(failure) if failure.class == FailureClass::Unknown => Err(failure),
            outcome => {
                session.quit().await;
                Ok(vec![outcome.map(|()| Done { output: sent.clone(), written: None })])
            }
        }
    }

    async fn reconcile(_: &Outbox, intents: &[OpenIntent], _: &dyn Claims) -> Outcome<Vec<Verdict>> {
        let unclear = |OpenIntent { intent, .. }: &OpenIntent| Verdict::Unclear {
            reason: format!(
                "The mail server did not say whether it took the email. Look for it among the sent mail, or in \
                 the server's log under the Message-ID {}.",
                intent["message_id"].as_str().unwrap_or_default()
            ),
            candidates: Vec::new(),
        };
        Ok(intents.iter().map(unclear).collect())
    }
}
