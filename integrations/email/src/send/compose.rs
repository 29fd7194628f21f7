//! From a step's input to an email that is ready to go.

use std::collections::HashSet;

use leadwire_sdk::{EffectContext, Failure, Outcome, Preview};
use lettre::message::Mailbox;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::{
    SendEmail, Sent, address, files,
    mime::{self, Head},
};
use crate::{
    mail::{is_reply, squeeze, text_of_html, thread},
    smtp::{Envelope, Outbox},
};

const MAX_SUBJECT_CHARS: usize = 900;

pub struct Letter {
    pub(super) envelope: Envelope,
    pub(super) bytes: Vec<u8>,
    pub(super) sent: Sent,
    pub(super) preview: Preview,
}

fn written(text: &Option<String>) -> Option<&str> {
    text.as_deref().filter(|text| !text.trim().is_empty())
}

fn shown(people: &[Mailbox]) -> String {
    let show = |Mailbox { name, email }: &Mailbox| match name {
        Some(name) => format!("{name} <{email}>"),
        None => email.to_string(),
    };
    people.iter().map(show).collect::<Vec<_>>().join(", ")
}

impl SendEmail {
    pub(super) async fn compose(self, outbox: &Outbox, effect: &EffectContext) -> Outcome<Letter> {
        let from = self.sender(outbox)?;
        let to = address::list(&self.to, "/to", "To")?;
        let cc = address::list(&self.cc, "/cc", "Cc")?;
        let bcc = address::list(&self.bcc, "/bcc", "Bcc")?;
        let reply_to = address::list(&self.reply_to, "/reply_to", "Replies go to")?;
        let envelope = envelope(&from, [(&to, "/to"), (&cc, "/cc"), (&bcc, "/bcc")])?;
        let mut ids = self.earlier_ids()?;
        let subject = self.subject(!ids.is_empty())?;
        let html = written(&self.html);
        let text =
            written(&self.body).map(str::to_owned).or_else(|| html.map(text_of_html)).unwrap_or_default();
        let attached = files::read(&self.files, &effect.files).await?;

        let names: Vec<&str> = attached.iter().map(|file| &*file.name).collect();
        let mut values = json!({
            "From": shown(std::slice::from_ref(&from)), "To": shown(&to), "Cc": shown(&cc), "Bcc": shown(&bcc),
            "Replies go to": shown(&reply_to), "Subject": subject, "Body": text, "HTML body": html,
            "Attachments": names.join(", "),
        });
        values.as_object_mut().expect("a group").retain(|_, value| !leadwire_sdk::expr::is_empty(value));
        // The same for a second sending, which many mailboxes then drop, and new for a corrected one.
        let digest = Sha256::new().chain_update(&effect.key).chain_update(values.to_string()).finalize();
        let message_id = format!("{}@{}", hex::encode(&digest[..16]), from.email.domain());

        let parts = attached.into_iter().map(|file| file.part).collect();
        let head = Head { from, to, cc, reply_to, subject, message_id: &message_id, earlier_ids: &ids };
        let bytes = mime::write(head, text, html, parts)?;

        let recipients: Vec<String> = envelope.to.iter().map(|(address, _)| address.to_string()).collect();
        let whom = match &recipients[..] {
            [one] => one.clone(),
            many => format!("{} people", many.len()),
        };
        let summary = format!("Send {} to {whom}", if ids.is_empty() { "an email" } else { "a reply" });
        ids.push(&message_id);
        let sent = Sent { thread: thread::write(&ids), message_id, recipients };
        Ok(Letter { envelope, bytes, sent, preview: Preview { summary, values } })
    }

    fn sender(&self, outbox: &Outbox) -> Outcome<Mailbox> {
        match &address::list(&self.from, "/from", "From")?[..] {
            [] => Ok(outbox.from.clone()),
            [one] => Ok(one.clone()),
            _ => {
                Err(Failure::invalid("/from", "An email has one sender.")
                    .titled("From has several addresses"))
            }
        }
    }

    fn earlier_ids(&self) -> Outcome<Vec<&str>> {
        let typed = self.thread.as_deref().unwrap_or_default();
        thread::read(typed).ok_or_else(|| {
            let message =
                "This is not a conversation. Insert the Thread of the email that you are answering.";
            Failure::invalid("/thread", message)
                .with_value(Value::from(typed))
                .titled("The thread is not valid")
        })
    }

    /// A line break in a value must not start a header.
    fn subject(&self, replies: bool) -> Outcome<String> {
        let subject = squeeze(&self.subject.replace(char::is_control, " "));
        if subject.chars().count() > MAX_SUBJECT_CHARS {
            let message = format!("The subject is longer than {MAX_SUBJECT_CHARS} characters.");
            return Err(Failure::invalid("/subject", message).titled("The subject is too long"));
        }
        Ok(if replies && !is_reply(&subject) { format!("Re: {subject}") } else { subject })
    }
}

/// Each address once.
fn envelope(from: &Mailbox, lists: [(&Vec<Mailbox>, &'static str); 3]) -> Outcome<Envelope> {
    let mut seen = HashSet::new();
    let all = lists
        .into_iter()
        .flat_map(|(list, setting)| list.iter().map(move |one| (one.email.clone(), setting)));
    let to: Vec<_> = all.filter(|(address, _)| seen.insert(address.to_string().to_lowercase())).collect();
    match to.len() {
        0 => {
            Err(Failure::invalid("/to", "To is empty, so the email has nobody to go to.")
                .titled("To is empty"))
        }
        1..=address::MAX_RECIPIENTS => Ok(Envelope { from: from.email.clone(), to }),
        _ => Err(address::too_many("/to")),
    }
}
