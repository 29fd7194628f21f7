//! Forms with files. A file gives its name, type and size, and a reference to its content.

use std::convert::Infallible;

use bytes::Bytes;
use futures_util::{FutureExt, stream};
use leadwire_sdk::{Event, File, Refusal};
use multer::Multipart;
use serde_json::{Map, Value, json};

use super::{body::decode, form::Fields};
use crate::media::MediaType;

pub fn parse(body: Bytes, content_type: &str, files: &mut Vec<File>) -> Result<Map<String, Value>, Refusal> {
    let boundary = multer::parse_boundary(content_type).map_err(unreadable)?;
    let parts = Multipart::new(stream::iter([Ok::<_, Infallible>(body)]), boundary);
    // The whole body is at hand, so the parser could wait only for bytes that were never sent.
    read(parts, files).now_or_never().unwrap_or_else(|| Err(unreadable(multer::Error::IncompleteStream)))
}

async fn read(mut parts: Multipart<'_>, files: &mut Vec<File>) -> Result<Map<String, Value>, Refusal> {
    let mut fields = Fields::default();
    while let Some(part) = parts.next_field().await.map_err(unreadable)? {
        let name = part.name().map_or_else(|| format!("part_{}", part.index() + 1), str::to_owned);
        let file_name = part.file_name().map(str::to_owned);
        let media = MediaType::of(part.headers());
        let (file_type, encoding) = (media.header.to_owned(), media.encoding());
        let content = part.bytes().await.map_err(unreadable)?;
        // A browser sends a file input that was left empty as a file with no name and no content.
        let value = match file_name.filter(|file_name| !file_name.is_empty() || !content.is_empty()) {
            Some(_) if files.len() == File::MAX_PER_EVENT => {
                return Err(Refusal::too_large(format!(
                    "The form has more than {} files.",
                    File::MAX_PER_EVENT
                )));
            }
            Some(file_name) => {
                let (size, file) = (content.len(), File::new(content));
                let value = json!({ "name": file_name, "type": file_type, "size": size, "file": file.id });
                files.push(file);
                value
            }
            None => decode(&content, encoding)?.0.into(),
        };
        fields.add(&name, value)?;
    }
    Ok(fields.finish())
}

/// Hands each file to the first event that names it, so that a split stores no more than was sent.
pub fn hand_out(mut files: Vec<File>, events: &mut [Event]) {
    for event in events {
        if files.is_empty() {
            break;
        }
        let mut ids = File::ids_within(&event.payload);
        event.files = files.extract_if(.., |file| ids.remove(file.id.as_str())).collect();
    }
}

fn unreadable(error: multer::Error) -> Refusal {
    Refusal::malformed(format!("The body is not a valid multipart form: {error}."))
}
