use leadwire_sdk::{
    Action, Connection, Done, EffectContext, Network, Outcome, Prepared, Preview, Reply, Route, Secret,
};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{
    hook::Hook,
    message::{self, Delivery, Message, Named, Post, Posted},
};

/// Teams takes about 28 KB, with what it adds itself. A workflow accepts more, and then fails out of sight.
const MAX_BYTES: usize = 24_000;

pub struct Teams(Hook);

/// One Microsoft Teams channel or chat, to post messages to.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Settings {
    /// The URL of a workflow that posts webhook alerts to the channel. Testing it posts a short message.
    #[schemars(title = "Webhook URL")]
    webhook_url: Secret,
}

impl Connection for Teams {
    const KEY: &'static str = "teams";
    const TITLE: &'static str = "Microsoft Teams";
    /// Teams throttles past four messages a second, and a channel reads best in order.
    const CONCURRENCY: usize = 1;

    type Settings = Settings;

    fn open(settings: Settings, network: &Network) -> Outcome<Self> {
        Hook::open("Teams", &settings.webhook_url, network).map(Self)
    }

    /// A workflow accepts any request before it runs, so only a message that shows up proves anything.
    async fn test(&self) -> Outcome<String> {
        let message = Message::new("", "Leadwire can post here.", &Named::new(), &Named::new())?;
        self.judge(&self.0.call(&payload(&message)).await?)?;
        Ok("Teams accepted a test message. If it does not show in the channel, look at the workflow's runs."
            .into())
    }
}

impl Teams {
    fn judge(&self, reply: &Reply) -> Outcome<()> {
        // A web page is no answer of a webhook's, so nothing was posted.
        if reply.status.is_success() && !reply.body.trim_ascii_start().starts_with(b"<") {
            return Ok(());
        }
        let body: Value = serde_json::from_slice(&reply.body).unwrap_or_default();
        Err(match body["error"]["code"].as_str().unwrap_or_default() {
            "WorkflowTriggerIsNotEnabled" => self.0.dead("The Teams workflow is turned off or deleted. Look for it in the Workflows app."),
            "DirectApiAuthorizationRequired" => {
                self.0.dead("The Teams workflow asks for a sign-in. In its trigger, let anyone start it, and copy its URL again.")
            }
            code => self.0.refusal(reply, code),
        })
    }
}

/// Post a message to a Microsoft Teams channel or chat.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PostMessage {
    /// A first line in bold.
    #[serde(default)]
    #[schemars(title = "Title")]
    title: String,
    /// What to say. It is shown exactly as it is written.
    #[schemars(title = "Message", extend("format" = "multiline"))]
    text: Option<String>,
    /// Values to list under the message, each with its label. Empty ones are left out.
    #[serde(default)]
    #[schemars(title = "Fields")]
    fields: Named,
    /// Web addresses to offer as buttons, each with its label.
    #[serde(default)]
    #[schemars(title = "Links", extend("additionalProperties" = { "type": "string", "x-escape": "url" }))]
    links: Named,
    #[serde(default)]
    delivery: Delivery,
}

impl Action for PostMessage {
    const KEY: &'static str = "teams.post_message";
    const TITLE: &'static str = "Post to Teams";

    type Client = Teams;
    type Request = Post;
    type Output = Posted;

    fn route(&self) -> Outcome<Route> {
        self.message().map(|_| message::route())
    }

    async fn prepare(self, _: &Teams, _: &EffectContext) -> Outcome<Prepared<Post>> {
        self.message()?.prepare(self.delivery, MAX_BYTES, payload)
    }

    fn preview(post: &Post) -> Option<Preview> {
        Some(post.preview("Teams"))
    }

    async fn send(teams: &Teams, batch: &[&Post]) -> Outcome<Vec<Outcome<Done<Posted>>>> {
        teams.0.post(batch[0], |reply| teams.judge(reply)).await
    }

    fn remark(done: &Done) -> Option<String> {
        message::remark(done)
    }
}

impl PostMessage {
    fn message(&self) -> Outcome<Message> {
        Message::new(&self.title, self.text.as_deref().unwrap_or_default(), &self.fields, &self.links)
    }
}

/// An Adaptive Card made of text runs, which unlike text blocks and facts are never read as Markdown.
fn payload(Message { title, text, fields, links }: &Message) -> Value {
    let plain = |text: &str| json!({ "type": "TextRun", "text": text });
    let bold =
        |text: &str, size: &str| json!({ "type": "TextRun", "text": text, "weight": "Bolder", "size": size });
    let block = |spacing: &str, runs: Vec<Value>| json!({ "type": "RichTextBlock", "spacing": spacing, "inlines": runs });
    let mut body = Vec::new();
    if !title.is_empty() {
        body.push(block("Default", vec![bold(title, "Medium")]));
    }
    // Not every client breaks a line inside a run.
    let lines = text
        .split("\n\n")
        .flat_map(|paragraph| paragraph.lines().filter(|line| !line.trim().is_empty()).enumerate());
    body.extend(lines.map(|(at, line)| block(if at == 0 { "Default" } else { "None" }, vec![plain(line)])));
    body.extend(
        fields
            .iter()
            .map(|(label, value)| block("Small", vec![bold(&format!("{label}: "), "Default"), plain(value)])),
    );
    let actions: Vec<_> = links
        .iter()
        .map(|(label, url)| json!({ "type": "Action.OpenUrl", "title": label, "url": url.as_str() }))
        .collect();
    let card = json!({
        "$schema": "http://adaptivecards.io/schemas/adaptive-card.json",
        "type": "AdaptiveCard",
        "version": "1.2",
        "body": body,
        "actions": actions,
        "msteams": { "width": "Full" },
    });
    json!({
        "type": "message",
        "attachments": [{ "contentType": "application/vnd.microsoft.card.adaptive", "contentUrl": null, "content": card }],
    })
}
