use leadwire_sdk::{
    Action, Connection, Done, EffectContext, Network, Outcome, Prepared, Preview, Reply, Route, Secret,
    choices, expr::slack_text,
};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{
    hook::Hook,
    message::{self, Delivery, Message, Named, Post, Posted},
};

/// Slack drops what follows 40,000 characters.
const MAX_BYTES: usize = 40_000;
/// How a live webhook refuses a message with nothing in it.
const EMPTY: [&str; 3] = ["no_text", "invalid_payload", "missing_text_or_fallback_or_attachments"];
const DEAD: [(&[&str], &str); 5] = [
    (
        &["channel_is_archived"],
        "The webhook's Slack channel is archived. Restore it, or make a webhook for another.",
    ),
    (
        &["channel_not_found", "user_not_found"],
        "The webhook's Slack channel is gone. Make a webhook for another.",
    ),
    (
        &["action_prohibited", "posting_to_general_channel_denied"],
        "A Slack admin has restricted posting to the webhook's channel.",
    ),
    (&["team_disabled"], "The webhook's Slack workspace is no longer active."),
    (
        &["no_service", "no_service_id", "no_active_hooks", "no_team", "invalid_token"],
        "Slack does not know this webhook, or it was turned off. Copy its URL again, or make a new one.",
    ),
];

pub struct Slack(Hook);

/// One Slack channel, to post messages to.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Settings {
    /// The channel's incoming webhook, which starts with https://hooks.slack.com/.
    #[schemars(title = "Webhook URL")]
    webhook_url: Secret,
}

impl Connection for Slack {
    const KEY: &'static str = "slack";
    const TITLE: &'static str = "Slack";
    /// Slack takes about one message a second, and a channel reads best in order.
    const CONCURRENCY: usize = 1;

    type Settings = Settings;

    fn open(settings: Settings, network: &Network) -> Outcome<Self> {
        Hook::open("Slack", &settings.webhook_url, network).map(Self)
    }

    async fn test(&self) -> Outcome<String> {
        self.knock().await?;
        Ok(format!("{} knows this webhook. Nothing was posted.", self.0.host()))
    }

    fn probe(&self) -> Option<impl Future<Output = Outcome<()>> + Send> {
        Some(self.knock())
    }
}

impl Slack {
    async fn knock(&self) -> Outcome<()> {
        let reply = self.0.call(&json!({})).await?;
        if EMPTY.contains(&word_of(&reply)) {
            return Ok(());
        }
        self.judge(&reply)
    }

    fn judge(&self, reply: &Reply) -> Outcome<()> {
        // Slack's other addresses refuse with 200.
        let body: Value = serde_json::from_slice(&reply.body).unwrap_or_default();
        if body["ok"] == false {
            return Err(self.0.refusal(reply, body["error"].as_str().unwrap_or_default()));
        }
        let word = word_of(reply);
        match DEAD.iter().find(|(codes, _)| codes.contains(&word)) {
            Some((_, why)) => Err(self.0.dead(why)),
            // A web page is no answer of a webhook's, so nothing was posted.
            None if reply.status.is_success() && !word.starts_with('<') => Ok(()),
            None => Err(self.0.refusal(reply, word)),
        }
    }
}

fn word_of(reply: &Reply) -> &str {
    str::from_utf8(&reply.body).unwrap_or_default().trim()
}

/// Post a message to a Slack channel.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PostMessage {
    /// A first line in bold.
    #[serde(default)]
    #[schemars(title = "Title")]
    title: String,
    /// What to say. Words between stars are bold. Inserted values cannot mention anyone or hide a link.
    #[schemars(title = "Message", extend("format" = "multiline", "x-escape" = "slack"))]
    text: Option<String>,
    /// Values to list under the message, each with its label. Empty ones are left out.
    #[serde(default)]
    #[schemars(title = "Fields")]
    fields: Named,
    /// Web addresses to offer at the end, each with its label.
    #[serde(default)]
    #[schemars(title = "Links", extend("additionalProperties" = { "type": "string", "x-escape": "url" }))]
    links: Named,
    /// Who in the channel is alerted.
    #[schemars(title = "Alert", extend("x-advanced" = true, "x-choices" = choices([
        ("here", "Those who are online (@here)"),
        ("channel", "Everyone (@channel)"),
    ])))]
    notify: Option<Notify>,
    #[serde(default)]
    delivery: Delivery,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Notify {
    Here,
    Channel,
}

impl Action for PostMessage {
    const KEY: &'static str = "slack.post_message";
    const TITLE: &'static str = "Post to Slack";

    type Client = Slack;
    type Request = Post;
    type Output = Posted;

    fn route(&self) -> Outcome<Route> {
        self.message().map(|_| message::route())
    }

    async fn prepare(self, _: &Slack, _: &EffectContext) -> Outcome<Prepared<Post>> {
        self.message()?.prepare(self.delivery, MAX_BYTES, |message| payload(message, self.notify))
    }

    fn preview(post: &Post) -> Option<Preview> {
        let mut preview = post.preview("Slack");
        if let Some(Value::String(text)) = preview.values.get_mut("Message") {
            *text = text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&");
        }
        if post.payload["text"]
            .as_str()
            .is_some_and(|text| text.contains("<!here>") || text.contains("<!channel>"))
        {
            preview.summary += ", and alert the channel";
        }
        Some(preview)
    }

    async fn send(slack: &Slack, batch: &[&Post]) -> Outcome<Vec<Outcome<Done<Posted>>>> {
        slack.0.post(batch[0], |reply| slack.judge(reply)).await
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

/// Plain `text` and no blocks: there a bare @channel alerts nobody, and a notification shows all of it.
fn payload(Message { title, text, fields, links }: &Message, notify: Option<Notify>) -> Value {
    let alert = notify.map(|notify| match notify {
        Notify::Here => "<!here>".to_owned(),
        Notify::Channel => "<!channel>".to_owned(),
    });
    let title = (!title.is_empty()).then(|| format!("*{}*", slack_text(title)));
    let fields =
        fields.iter().map(|(label, value)| format!("*{}:* {}", slack_text(label), slack_text(value)));
    let links = links.iter().map(|(label, url)| {
        format!("<{}|{}>", slack_text(url.as_str()).replace('|', "%7C"), slack_text(label))
    });
    let links = links.collect::<Vec<_>>().join("  ·  ");
    let lines = alert.into_iter().chain(title).chain([text.clone()]).chain(fields).chain([links]);
    let text = lines.filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n");
    // Slack would fetch each link for a preview, a lead's own among them.
    json!({ "text": text, "link_names": false, "unfurl_links": false, "unfurl_media": false })
}
