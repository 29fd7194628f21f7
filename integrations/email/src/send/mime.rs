//! An email as the bytes that are sent.

use base64::{Engine, prelude::BASE64_STANDARD};
use leadwire_sdk::{Failure, Outcome};
use lettre::{
    Message,
    address::Envelope,
    message::{
        Mailbox, Mailboxes, MessageBuilder, MultiPart, SinglePart,
        header::{self, HeaderName, HeaderValue},
    },
};

use crate::mail::{OWN_HEADER, thread};

pub(super) struct Head<'a> {
    pub from: Mailbox,
    pub to: Vec<Mailbox>,
    pub cc: Vec<Mailbox>,
    pub reply_to: Vec<Mailbox>,
    pub subject: String,
    pub message_id: &'a str,
    pub earlier_ids: &'a [&'a str],
}

pub(super) fn write(
    head: Head,
    text: String,
    html: Option<&str>,
    files: Vec<SinglePart>,
) -> Outcome<Vec<u8>> {
    let (message, mixed) = (headers(head), MultiPart::mixed());
    let (text, both) =
        (sendable(&text), |text, html| MultiPart::alternative_plain_html(text, sendable(html)));
    let has_files = !files.is_empty();
    let attach = |body| files.into_iter().fold(body, MultiPart::singlepart);
    let message = match (html, has_files) {
        (None, false) => message.singlepart(SinglePart::plain(text)),
        (Some(html), false) => message.multipart(both(text, html)),
        (None, true) => message.multipart(attach(mixed.singlepart(SinglePart::plain(text)))),
        (Some(html), true) => message.multipart(attach(mixed.multipart(both(text, html)))),
    };
    let unwritable = |error| Failure::invalid("/from", format!("The sender cannot be written: {error}."));
    Ok(message.map_err(unwritable)?.formatted())
}

/// SMTP allows neither a null nor a lone carriage return, which a server may take for the end of a line.
fn sendable(text: &str) -> String {
    text.replace('\0', "").replace("\r\n", "\n").replace('\r', "\n")
}

fn headers(Head { from, to, cc, reply_to, subject, message_id, earlier_ids }: Head) -> MessageBuilder {
    // The library's envelope is not used, but it insists on one.
    let unused = Envelope::new(None, vec![from.email.clone()]).expect("it has a recipient");
    let kind = if earlier_ids.is_empty() { "auto-generated" } else { "auto-replied" };
    let mut message = Message::builder()
        .envelope(unused)
        .from(from)
        .raw_header(subject_header(subject))
        .message_id(Some(format!("<{message_id}>")))
        // These keep out-of-office replies, and other zaps, from answering (RFC 3834).
        .raw_header(raw("Auto-Submitted", kind))
        .raw_header(raw("X-Auto-Response-Suppress", "OOF, AutoReply"))
        .raw_header(raw(OWN_HEADER, "yes"));
    let some = |people: Vec<Mailbox>| (!people.is_empty()).then(|| Mailboxes::from(people));
    message = match some(to) {
        Some(to) => message.header(header::To::from(to)),
        None => message.raw_header(raw("To", "undisclosed-recipients:;")),
    };
    if let Some(cc) = some(cc) {
        message = message.header(header::Cc::from(cc));
    }
    if let Some(reply_to) = some(reply_to) {
        message = message.header(header::ReplyTo::from(reply_to));
    }
    match earlier_ids.last() {
        Some(parent) => message.in_reply_to(format!("<{parent}>")).references(thread::write(earlier_ids)),
        None => message,
    }
}

fn raw(name: &'static str, value: &str) -> HeaderValue {
    HeaderValue::new(HeaderName::new_from_ascii_str(name), value.into())
}

/// The library passes on text that looks encoded, and a mail program would then decode it.
fn subject_header(subject: String) -> HeaderValue {
    if !subject.contains("=?") {
        return raw("Subject", &subject);
    }
    let chars: Vec<char> = subject.chars().collect();
    let word = |chars: &[char]| format!("=?utf-8?b?{}?=", BASE64_STANDARD.encode(String::from_iter(chars)));
    let encoded = chars.chunks(9).map(word).collect::<Vec<_>>().join("\r\n ");
    HeaderValue::dangerous_new_pre_encoded(HeaderName::new_from_ascii_str("Subject"), subject, encoded)
}
