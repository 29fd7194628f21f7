//! The files that a step attaches.

use futures_util::TryStreamExt;
use leadwire_sdk::{Failure, Folder, Outcome, Reference};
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
    let items = Reference::all_in(typed, "attached").map_err(|failure| failure.at("/files"))?;
    let (mut attached, mut room) = (Vec::new(), MAX_BYTES);
    for item in &items {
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

async fn content(item: &Reference, name: &str, folder: &Folder, room: usize) -> Outcome<Vec<u8>> {
    let (mut chunks, mut content) = (Box::pin(item.content(folder)), Vec::new());
    while let Some(chunk) = chunks.try_next().await? {
        if content.len() + chunk.len() > room {
            let message = format!("With “{name}”, the attachments pass the limit of {} MB.", MAX_BYTES >> 20);
            return Err(Failure::permanent("EMAIL_TOO_LARGE", message).titled("The email is too large"));
        }
        content.extend_from_slice(&chunk);
    }
    Ok(content)
}

fn name_of(item: &Reference) -> String {
    let name = squeeze(&item.name);
    match name.char_indices().nth_back(MAX_NAME_CHARS) {
        // The end has the extension.
        Some((cut, _)) => name[cut..].into(),
        None if !name.is_empty() => name,
        None if item.content_type.as_deref() == Some("message/rfc822") => "attachment.eml".into(),
        None => "attachment".into(),
    }
}

/// A type that holds other parts may not be sent as Base64.
fn type_of(item: &Reference) -> ContentType {
    let given = item.content_type.as_deref().unwrap_or_default();
    let is_leaf = pattern!(r"^(application|audio|font|image|text|video)/").is_match(given);
    ContentType::parse(if is_leaf { given } else { "application/octet-stream" }).expect("it is a plain type")
}
