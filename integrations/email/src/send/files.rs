//! The files that a step attaches.

use futures_util::TryStreamExt;
use leadwire_sdk::{
    Failure, File, Folder, Outcome,
    expr::{describe, is_empty},
};
use lettre::message::{
    Attachment, Body, SinglePart,
    header::{ContentTransferEncoding, ContentType},
};
use serde_json::Value;

use crate::mail::squeeze;

/// What Gmail takes.
const MAX_BYTES: usize = 25 << 20;
const MAX_NAME_CHARS: usize = 200;

pub(super) struct Attached {
    pub name: String,
    pub part: SinglePart,
}

pub(super) async fn read(typed: &Value, folder: &Folder) -> Outcome<Vec<Attached>> {
    let items = typed.as_array().map_or(std::slice::from_ref(typed), Vec::as_slice);
    if items.len() > File::MAX_PER_EVENT {
        let message = format!("These are {} files, and the limit is {}.", items.len(), File::MAX_PER_EVENT);
        return Err(Failure::invalid("/files", message).titled("There are too many files"));
    }
    let (mut attached, mut room) = (Vec::new(), MAX_BYTES);
    for item in items.iter().filter(|item| !is_empty(item)) {
        let name = name_of(item);
        let content = content(item, &name, folder, room).await.map_err(|failure| failure.at("/files"))?;
        room -= content.len();
        // Any other encoding would change a text file's line ends.
        let body =
            Body::new_with_encoding(content, ContentTransferEncoding::Base64).expect("Base64 holds anything");
        attached.push(Attached { part: Attachment::new(name.clone()).body(body, type_of(item)), name });
    }
    Ok(attached)
}

async fn content(item: &Value, name: &str, folder: &Folder, room: usize) -> Outcome<Vec<u8>> {
    let lost = |why: &str| {
        Failure::permanent(Folder::MISSING, format!("“{name}” cannot be attached. {why}"))
            .titled("A file's content is missing")
    };
    let id = File::id_in(item).ok_or_else(|| match item.get("file") {
        Some(Value::Null) => lost("It arrived damaged, or after too many others."),
        _ => {
            let message = format!(
                "Attachments has {}, which is not a file. Insert an email's attachments, or a file of a form, on its own.",
                describe(item)
            );
            Failure::invalid("/files", message).titled("Attachments has something that is not a file")
        }
    })?;
    let (mut chunks, mut content) = (Box::pin(folder.read(id)), Vec::new());
    let explain =
        |failure: Failure| if &*failure.code == Folder::MISSING { lost(&failure.message) } else { failure };
    while let Some(chunk) = chunks.try_next().await.map_err(explain)? {
        if content.len() + chunk.len() > room {
            let message = format!("With “{name}”, the attachments pass the limit of {} MB.", MAX_BYTES >> 20);
            return Err(Failure::permanent("EMAIL_TOO_LARGE", message).titled("The email is too large"));
        }
        content.extend_from_slice(&chunk);
    }
    Ok(content)
}

fn name_of(item: &Value) -> String {
    let sent = item["name"].as_str().unwrap_or_default().rsplit(['/', '\\']).next().unwrap_or_default();
    let name = squeeze(&sent.replace(char::is_control, " "));
    match name.char_indices().nth_back(MAX_NAME_CHARS) {
        // The end has the extension.
        Some((cut, _)) => name[cut..].into(),
        None if !name.is_empty() => name,
        None if item["content_type"] == "message/rfc822" => "attachment.eml".into(),
        None => "attachment".into(),
    }
}

/// A type that holds other parts may not be sent as Base64.
fn type_of(item: &Value) -> ContentType {
    let given =
        item["content_type"].as_str().and_then(|kind| kind.split(';').next()).unwrap_or_default().trim();
    let is_leaf =
        pattern!(r"(?i-u)^(application|audio|font|image|text|video)/[\w.+-]{1,100}$").is_match(given);
    ContentType::parse(if is_leaf { given } else { "application/octet-stream" }).expect("it is a plain type")
}
