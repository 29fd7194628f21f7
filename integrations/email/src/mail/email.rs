use std::fmt;

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Map, Value};

use super::clean;

/// An email.
#[derive(Debug, Default, Serialize, JsonSchema)]
#[schemars(extend(
    "x-answers-in" = ["fields"],
    "x-senders" = ["original_sender", "forwarded.reply_to", "forwarded.from", "reply_to", "from"],
    "x-stands-for" = { "subject": ["forwarded.subject", "subject"], "message": ["forwarded.text", "text"] },
))]
pub struct Email {
    /// The subject line.
    pub subject: String,
    /// The sender. For a contact form this is usually the website, not the visitor.
    pub from: Option<Person>,
    /// Where replies go, if the email says so. Contact forms often put the visitor here.
    pub reply_to: Option<Person>,
    /// Who wrote it. In a forward that is the original's sender, and an address for replies comes before a sender's.
    pub original_sender: Option<Person>,
    /// The recipients.
    pub to: Vec<Person>,
    /// Those who got a copy.
    pub cc: Vec<Person>,
    /// The id that the sender gave the email.
    pub message_id: Option<String>,
    /// The conversation, for a step that replies in it.
    pub thread: Option<String>,
    /// When it was sent, by the sender's clock.
    pub date: Option<String>,
    /// The body as plain text. It is made from the HTML if the email has no text of its own.
    pub text: String,
    /// The body as HTML, if it has one.
    pub html: Option<String>,
    /// The labelled values in the body, such as a contact form's Name and Email.
    #[schemars(with = "std::collections::BTreeMap<String, String>")]
    pub fields: Map<String, Value>,
    /// The text without quoted replies and the signature. Of a forward, it is the original's.
    pub clean_text: String,
    /// The attached files.
    pub attachments: Vec<Attachment>,
    /// The original, if this email forwards one.
    pub forwarded: Option<Forwarded>,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Person {
    /// The name, if one is given.
    pub name: Option<String>,
    /// The email address.
    pub address: Option<String>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Attachment {
    /// The file's name.
    pub name: Option<String>,
    /// Such as application/pdf.
    pub content_type: String,
    /// The size in bytes.
    pub size: usize,
    /// What stands for its content. Empty if that was not kept.
    pub file: Option<String>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Forwarded {
    /// The original subject line.
    pub subject: String,
    /// The original sender.
    pub from: Option<Person>,
    /// Where replies to the original go.
    pub reply_to: Option<Person>,
    /// The original body as plain text.
    pub text: String,
}

impl Email {
    /// The address of the person that the email is about, who is often not its sender.
    pub fn prospect(&self) -> Option<String> {
        let in_field = self.fields.iter().find_map(|(label, value)| {
            let is_contact = pattern!("(?i)mail|^from$|courriel|correo|メール").is_match(label);
            value.as_str().filter(|_| is_contact).and_then(address_in)
        });
        let mut people = self.people().chain(&self.from);
        in_field.map(str::to_owned).or_else(|| people.find_map(|person| person.address.clone()))
    }

    /// Those who may have written it, the likeliest first.
    fn people(&self) -> impl Iterator<Item = &Person> {
        // A forward may not say who wrote its original, and the colleague who passed it on did not.
        let original = self.forwarded.as_ref().map(|original| [&original.reply_to, &original.from]);
        original.unwrap_or([&self.reply_to, &self.from]).into_iter().flatten()
    }

    /// Fills in what depends on whether it is a forward.
    pub(super) fn follow_forward(&mut self) {
        let sender = self.people().next().cloned();
        self.original_sender = sender;
        self.clean_text = match &self.forwarded {
            Some(original) => clean::text(&original.text, &original.subject, original.from.as_ref()),
            None => clean::text(&self.text, &self.subject, self.from.as_ref()),
        };
    }
}

pub(crate) fn address_pattern() -> &'static regex::Regex {
    pattern!(r"\w[\w.%+'-]*@[\w-]+(\.[\w-]+)+")
}

pub(super) fn address_in(text: &str) -> Option<&str> {
    address_pattern().find(text).map(|found| found.as_str())
}

impl fmt::Display for Person {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [name, address] = [&self.name, &self.address].map(|part| part.as_deref().unwrap_or_default());
        write!(formatter, "{name} <{address}>")
    }
}
