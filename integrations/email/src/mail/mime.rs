//! From the parts that mail-parser finds to an email.

use std::sync::LazyLock;

use mail_parser::{
    Address, HeaderName, Message, MessageParser, MessagePart, MimeHeaders, PartType,
    decoders::charsets::map::charset_decoder,
};
use sha2::{Digest, Sha256};

use super::{
    Automatic, Email, Forwarded, HEAD_BYTES, Mail, Person, attachments, fields, forward, html, lines, thread,
    unreadable,
};

/// Parsed messages nest, and dropping them recurses.
const MAX_CONTAINERS: usize = 500;
static CONTAINER: LazyLock<regex::bytes::Regex> = LazyLock::new(|| {
    regex::bytes::Regex::new("(?i-u)message/(rfc822|global)|multipart/").expect("the pattern is valid")
});

/// The Message-ID and a hash of the content, from the first [`HEAD_BYTES`] alone. Two deliveries
/// of one message differ in their routing headers, which count only where there is no id.
pub(crate) fn dedup_key(raw: &[u8]) -> String {
    let head = &raw[..raw.len().min(HEAD_BYTES)];
    let identified = std::panic::catch_unwind(|| {
        let message = MessageParser::default().parse_headers(head)?;
        let mut hash = Sha256::new();
        for name in [HeaderName::MessageId, HeaderName::From, HeaderName::Subject, HeaderName::Date] {
            hash.update(message.header_raw(name).unwrap_or_default());
        }
        let body = head.get(message.headers().last()?.offset_end as usize..)?;
        hash.update(&body[..body.len().min(HEAD_BYTES / 2)]);
        Some((message.message_id()?.chars().take(120).collect::<String>(), hash.finalize()))
    });
    let (id, hash) = identified.ok().flatten().unwrap_or_else(|| (String::new(), Sha256::digest(head)));
    format!("{}#{}", id.escape_default(), hex::encode(&hash[..16]))
}

pub(super) fn read(raw: &[u8]) -> Mail {
    let raw = raw.strip_prefix("\u{feff}".as_bytes()).unwrap_or(raw);
    let parser = MessageParser::default();
    let too_nested = CONTAINER.find_iter(raw).nth(MAX_CONTAINERS).is_some();
    let parsed = if too_nested { parser.parse_headers(raw) } else { parser.parse(raw) };
    let Some(message) =
        parsed.filter(|it| it.from().is_some() || it.subject().is_some() || it.to().is_some())
    else {
        let mut mail = Mail::lost(unreadable("it has no sender, recipient or subject"));
        mail.email.text = lines::tidy(&String::from_utf8_lossy(&raw[..raw.len().min(HEAD_BYTES)]));
        return mail;
    };
    let mut mail = convert(&message);
    (mail.email.attachments, mail.files) = attachments::read(&message);
    if too_nested {
        mail.problem = Some(unreadable(&format!("it has more than {MAX_CONTAINERS} nested parts")));
    }
    let is_forward = mail.automatic.is_none() && !forward::is_reply(&mail.email.subject);
    let attached = message.attachments().find_map(MessagePart::message).filter(|_| is_forward);
    if let (None, Some(attached)) = (&mail.email.forwarded, attached) {
        let Email { subject, from, reply_to, text, fields, forwarded, .. } = convert(attached).email;
        fields::fill(&mut mail.email.fields, fields);
        mail.email.forwarded = forwarded.or(Some(Forwarded { subject, from, reply_to, text }));
    }
    mail.email.follow_forward();
    mail
}

fn convert(message: &Message) -> Mail {
    let subject = lines::squeeze(message.subject().unwrap_or_default());
    let header = |name: &str| {
        let mut headers = message.headers_raw();
        headers.find(|(found, _)| found.eq_ignore_ascii_case(name)).map(|(_, value)| value.to_lowercase())
    };
    let plain: Vec<String> = message.text_bodies().filter_map(plain_text).collect();
    let html: Vec<&str> =
        message.html_bodies().filter(|it| it.is_text_html()).flat_map(|it| it.text_contents()).collect();
    let html = (!html.is_empty()).then(|| html.join("\n").replace('\0', ""));
    let html_lines = html.as_deref().map(html::lines).unwrap_or_default();
    let html_text = lines::to_text(&html_lines);

    let mut text = plain.join("\n");
    let mut of_text = fields::read(&lines::of_text(&text), &subject);
    if !html_text.is_empty() && of_text.len() < 2 && only_points_to_html(&text) {
        (text, of_text) = (html_text.clone(), Default::default());
    }
    let problem = damage(message);
    if text.is_empty() && problem.is_some() {
        text = lines::tidy(message.parts.iter().find_map(MessagePart::text_contents).unwrap_or_default());
    }
    let (to, cc) = (people(message.to()), people(message.cc()));
    let envelope = ["Delivered-To", "X-Original-To", "Envelope-To"].into_iter().filter_map(header);
    let recipients =
        to.iter().chain(&cc).map(Person::to_string).chain(envelope).collect::<Vec<_>>().join(", ");
    let automatic = Automatic::of(&subject, header);
    let email = Email {
        from: people(message.from()).into_iter().next(),
        reply_to: people(message.reply_to()).into_iter().next(),
        to,
        cc,
        message_id: message.message_id().map(lines::squeeze),
        date: message.date().filter(|date| date.is_valid()).map(|date| date.to_rfc3339()),
        fields: fields::best(fields::read(&html_lines, &subject), of_text),
        thread: thread::of(message),
        forwarded: forward::original(&lines::of_text(&text), &subject),
        subject,
        text,
        html,
        ..Email::default()
    };
    let problem = problem.map(|cause| unreadable(&cause));
    Mail { email, automatic, problem, files: Vec::new(), recipients, html_text }
}

fn only_points_to_html(text: &str) -> bool {
    let notice = pattern!(r"(?i)\b(html|browser|plain[- ]text|(e-?)?mail (client|reader|viewer))\b");
    text.trim().is_empty() || (text.len() < 500 && notice.is_match(text))
}

fn parameter<'a>(part: &'a MessagePart, name: &str) -> Option<&'a str> {
    part.content_type()?.attribute(name)
}

fn plain_text(part: &MessagePart) -> Option<String> {
    let PartType::Text(text) = &part.body else { return None };
    let says = |name, value| parameter(part, name).is_some_and(|found| found.eq_ignore_ascii_case(value));
    let text = lines::tidy(text);
    Some(if says("format", "flowed") { lines::unflow(&text, says("delsp", "yes")) } else { text })
}

/// Why the body cannot be trusted. A damaged attachment does not count.
fn damage(message: &Message) -> Option<String> {
    let bodies = || message.text_bodies().chain(message.html_bodies());
    let mut unnamed = message.parts.iter().filter(|part| part.attachment_name().is_none());
    if bodies().all(|part| part.is_encoding_problem) {
        if unnamed.any(|part| part.is_encoding_problem) {
            return Some("its body is cut short or wrongly encoded".into());
        }
        let root = message.parts.first()?;
        if root.content_type().is_some_and(|kind| kind.ctype() == "multipart") && !root.is_multipart() {
            return Some("the parts that it announces are missing".into());
        }
    }
    let garbled = bodies().find(|part| part.text_contents().is_some_and(|text| text.contains('\u{fffd}')))?;
    match parameter(garbled, "charset") {
        None => Some("it does not say which character set its text is in".into()),
        Some(name)
            if name.to_lowercase().starts_with("utf") || charset_decoder(name.as_bytes()).is_some() =>
        {
            None
        }
        Some(name) => Some(format!("its text is not in a character set that Leadwire knows (“{name}”)")),
    }
}

fn people(header: Option<&Address>) -> Vec<Person> {
    let part = |text: Option<&str>| text.map(lines::squeeze).filter(|text| !text.is_empty());
    let entries = header.into_iter().flat_map(Address::iter);
    entries.map(|entry| Person { name: part(entry.name()), address: part(entry.address()) }).collect()
}
