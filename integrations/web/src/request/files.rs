//! The files that a request carries, and the one that a reply may be.

use futures_util::TryStreamExt;
use http::{HeaderValue, header::CONTENT_DISPOSITION};
use leadwire_sdk::{Failure, File, Folder, Outcome, Reply, expr::describe};
use percent_encoding::percent_decode_str;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;
use url::Url;

use crate::media::MediaType;

const ANY_TYPE: &str = "application/octet-stream";

/// A file in the run's folder.
#[derive(Clone, Serialize, JsonSchema)]
pub struct Attached {
    /// The file's name.
    pub name: String,
    /// Its kind, such as application/pdf.
    pub content_type: String,
    /// Its size in bytes.
    pub size: u64,
    /// The reference to its content.
    file: String,
}

impl Attached {
    /// A sender may have written the reference, so its size is measured and its labels are made safe.
    pub async fn find(reference: &Value, folder: &Folder, pointer: &str) -> Outcome<Self> {
        let name = base_name(reference["name"].as_str().unwrap_or_default());
        let lost = |why: &str| {
            Failure::permanent(Folder::MISSING, format!("“{name}” cannot be sent. {why}"))
                .at(pointer)
                .titled("A file's content is missing")
        };
        let Some(id) = File::id_in(reference) else {
            if reference.get("file").is_some_and(Value::is_null) {
                return Err(lost("It arrived damaged, or after too many others."));
            }
            let message = format!(
                "This is {}, which is not a file. Insert an email's attachments, or a file of a form, on its own.",
                describe(reference)
            );
            return Err(
                Failure::invalid(pointer, message).titled("Something that is not a file was to be sent")
            );
        };
        let size = match folder.read(id).try_fold(0, async |size, chunk| Ok(size + chunk.len() as u64)).await
        {
            Err(failure) if &*failure.code == Folder::MISSING => return Err(lost(&failure.message)),
            measured => measured?,
        };
        Ok(Self {
            name,
            content_type: plain_type(reference["content_type"].as_str().or(reference["type"].as_str())),
            size,
            file: id.into(),
        })
    }

    pub async fn keep(reply: Reply, url: &Url, folder: &Folder) -> Outcome<Self> {
        let disposition =
            reply.headers.get(CONTENT_DISPOSITION).map(HeaderValue::as_bytes).unwrap_or_default();
        let name = offered_name(&String::from_utf8_lossy(disposition))
            .unwrap_or_else(|| percent_decode_str(url.path()).decode_utf8_lossy().into());
        let content_type = plain_type(Some(MediaType::of(&reply.headers).header));
        let (size, file) = (reply.body.len() as u64, File::new(reply.body.into()));
        folder.put(std::slice::from_ref(&file)).await?;
        Ok(Self { name: base_name(&name), content_type, size, file: file.id })
    }

    pub fn content(&self, folder: &Folder) -> reqwest::Body {
        reqwest::Body::wrap_stream(folder.read(&self.file))
    }

    pub fn label(&self) -> String {
        format!("{} ({} bytes)", self.name, self.size)
    }
}

fn offered_name(disposition: &str) -> Option<String> {
    let after = |label: &str| Some(disposition.split_once(label)?.1);
    let encoded = after("filename*=").and_then(|rest| rest.split(';').next()?.splitn(3, '\'').nth(2));
    let plain = || {
        let rest = after("filename=")?;
        rest.strip_prefix('"').map_or(rest.split(';'), |quoted| quoted.split('"')).next().map(String::from)
    };
    encoded.map(|name| percent_decode_str(name).decode_utf8_lossy().into()).or_else(plain)
}

fn base_name(path: &str) -> String {
    let name = path.rsplit(['/', '\\']).next().unwrap_or_default().replace(char::is_control, " ");
    if matches!(name.trim(), "" | "." | "..") { "file".into() } else { name.trim().into() }
}

fn plain_type(written: Option<&str>) -> String {
    let essence = written.unwrap_or_default().split(';').next().unwrap_or_default().trim();
    let is_token = |part: &str| {
        !part.is_empty() && part.chars().all(|c| c.is_ascii_alphanumeric() || "+-._".contains(c))
    };
    let is_plain = essence.split_once('/').is_some_and(|(kind, subtype)| is_token(kind) && is_token(subtype));
    if is_plain { essence.to_ascii_lowercase() } else { ANY_TYPE.into() }
}
