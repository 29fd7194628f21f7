use std::sync::Arc;

use leadwire_sdk::{
    Disposition, Draft, Event, Failure, HourlyCeiling, Outcome, Resolved, Source, SourceContext, Watcher,
    choices,
};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use crate::{
    Mailbox,
    mail::{Email, Mail},
    protocol::{Session, on_own_thread},
    rules::{self, Rule, Takes},
    watch,
};

/// Starts a run for each new email in a folder. Mail that is already there starts nothing.
#[derive(Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct EmailReceived {
    /// The folder to watch.
    #[serde(default = "inbox")]
    #[schemars(extend("x-dynamic" = []))]
    #[schemars(title = "Folder")]
    folder: String,
    /// Only mail with this text in its subject. Upper and lower case count as the same.
    #[schemars(title = "Subject contains")]
    subject_contains: Option<String>,
    /// Only mail with this text in the sender's name or address.
    #[schemars(title = "Sender contains")]
    from_contains: Option<String>,
    /// Only mail with this text in a recipient's name or address, copies included.
    #[schemars(title = "Recipient contains", extend("x-advanced" = true))]
    to_contains: Option<String>,
    /// Only mail with this text in its body.
    #[schemars(title = "Body contains", extend("x-advanced" = true))]
    body_contains: Option<String>,
    /// Also run for bounces, out-of-office replies, read receipts and mail that a zap sent.
    #[serde(default)]
    #[schemars(title = "Include automatic mail", extend("x-advanced" = true))]
    include_automatic: bool,
    /// What to do with an email once its run is safely stored.
    #[serde(default)]
    #[schemars(extend("default" = "none"))]
    #[schemars(title = "Afterwards", extend("x-advanced" = true))]
    #[schemars(extend("x-choices" = choices([
        ("none", "Leave it as it is"),
        ("mark_read", "Mark it as read"),
        ("flag", "Flag it"),
        ("move", "Move it to a folder"),
    ])))]
    pub(crate) after: After,
    /// Where the email goes if it is moved. The folder is created if it is missing.
    #[schemars(extend("x-dynamic" = []))]
    #[schemars(title = "Move to", extend("x-advanced" = true))]
    move_to: Option<String>,
    hourly_ceiling: Option<HourlyCeiling>,
    /// Each finds one more of the email's fields. Highlight a value in the sample to make one.
    #[serde(default)]
    #[schemars(title = "Rules for fields", extend("x-drawn-apart" = true))]
    rules: Vec<Rule>,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum After {
    #[default]
    None,
    MarkRead,
    Flag,
    Move,
}

fn inbox() -> String {
    "INBOX".into()
}

/// Only INBOX is the same folder in any case.
fn folder_name(typed: &str) -> String {
    match typed.trim() {
        name if name.is_empty() || name.eq_ignore_ascii_case("INBOX") => inbox(),
        name => name.into(),
    }
}

fn folded(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase()
}

impl EmailReceived {
    pub(crate) fn destination(&self) -> Option<String> {
        self.move_to.as_deref().filter(|name| !name.trim().is_empty()).map(folder_name)
    }

    fn matches(&self, mail: &Mail) -> bool {
        let holds = |wanted: &Option<String>, text: &str| {
            wanted.as_deref().is_none_or(|wanted| folded(text).contains(&folded(wanted)))
        };
        // What could not be read might have matched, and a lead must not vanish on a guess.
        let damaged = mail.problem.is_some();
        let header = |wanted, text: &str| (damaged && text.is_empty()) || holds(wanted, text);
        let Email { subject, from, text, .. } = &mail.email;
        header(&self.subject_contains, subject)
            && header(&self.from_contains, &from.as_ref().map(ToString::to_string).unwrap_or_default())
            && header(&self.to_contains, &mail.recipients)
            && (damaged || holds(&self.body_contains, text) || holds(&self.body_contains, &mail.html_text))
    }

    /// What this mail means to the zap, if anything.
    pub(crate) fn event(&self, mail: &Mail) -> Option<Event> {
        if !self.matches(mail) {
            return None;
        }
        let disposition = match (mail.automatic, &mail.problem) {
            (Some(kind), _) if !self.include_automatic => Disposition::Skip(format!(
                "This email is {kind}. To run the zap for such mail, turn on “Include automatic mail”."
            )),
            (_, Some(problem)) => Disposition::Fail(problem.clone()),
            _ => Disposition::Run,
        };
        let (mut subject, files) = (mail.email.prospect(), mail.files.clone());
        let mut payload = json!(mail.email);
        for (rule, value) in rules::apply(&self.rules, &mail.email) {
            if rule.takes == Takes::Email {
                subject = Some(value.clone());
            }
            payload["fields"][rule.name.trim()] = value.into();
        }
        Some(Event { subject, disposition, files, ..Event::new(payload) })
    }
}

impl Source for EmailReceived {
    const KEY: &'static str = "email.received";
    const TITLE: &'static str = "New email";

    type Client = Mailbox;
    type Output = Email;

    async fn resolve(mailbox: &Mailbox, _: &Draft) -> Outcome<Resolved> {
        let names = mailbox.visit(Session::folders).await?;
        let folders =
            choices(names.iter().map(|name| (&**name, if name == "INBOX" { "Inbox" } else { name })));
        Ok(vec![
            ("folder", json!({ "x-choices": folders })),
            ("move_to", json!({ "x-choices": folders, "x-open": true })),
        ])
    }

    fn check(&self) -> Outcome<()> {
        rules::validate(&self.rules)?;
        let (pointer, message) = match (self.after == After::Move, self.destination()) {
            (true, None) => ("/move_to", "Name the folder to move the email to.".into()),
            (true, Some(name)) if name == self.place() => {
                ("/move_to", format!("“{name}” is the folder that is watched. Choose another one."))
            }
            (false, Some(name)) => {
                ("/after", format!("To move mail to “{name}”, choose to move it. Otherwise clear “Move to”."))
            }
            _ => return Ok(()),
        };
        Err(Failure::invalid(pointer, message))
    }

    fn hourly_ceiling(&self) -> Option<HourlyCeiling> {
        self.hourly_ceiling
    }

    fn place(&self) -> String {
        folder_name(&self.folder)
    }

    async fn watch(
        mailbox: Arc<Mailbox>,
        watchers: Vec<Watcher<Self>>,
        context: SourceContext,
    ) -> Outcome<()> {
        on_own_thread(context.stop.child_token(), move |host| {
            watch::until_stopped(&mailbox, watchers, context, host);
            Ok(())
        })
        .await
    }

    async fn samples(&self, mailbox: Arc<Mailbox>) -> Outcome<Vec<Event>> {
        let trigger = self.clone();
        mailbox.visit(move |session| watch::samples(session, &trigger)).await
    }
}
