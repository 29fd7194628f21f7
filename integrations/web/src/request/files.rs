//! The files that a request carries, and the one that a reply may be.

use futures_util::TryStreamExt;
use http::{HeaderValue, header::CONTENT_DISPOSITION};
use leadwire_sdk::{File, Folder, Outcome, Reference, Reply};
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
    fn new(Reference { id, name, content_type, .. }: Reference, size: u64) -> Self {
        let name = if name.trim_matches('.').is_empty() { "file".into() } else { name };
        Self { name, content_type: content_type.unwrap_or(ANY_TYPE.into()), size, file: id }
    }

    /// A sender may have written the references, so the sizes are measured.
    pub async fn all_in(setting: &Value, folder: &Folder) -> Outcome<Vec<Self>> {
        let mut files = Vec::new();
        for reference in Reference::all_in(setting, "sent")? {
            let size = reference
                .content(folder)
                .try_fold(0, async |size, chunk| Ok(size + chunk.len() as u64))
                .await?;
            files.push(Self::new(reference, size));
        }
        Ok(files)
    }

    pub async fn keep(reply: Reply, url: &Url, folder: &Folder) -> Outcome<Self> {
        let disposition =
            reply.headers.get(CONTENT_DISPOSITION).map(HeaderValue::as_bytes).unwrap_or_default();
        let name = offered_name(&String::from_utf8_lossy(disposition))
            .unwrap_or_else(|| percent_decode_str(url.path()).decode_utf8_lossy().into());
        let (size, file) = (reply.body.len() as u64, File::new(reply.body.into()));
        folder.put(std::slice::from_ref(&file)).await?;
        Ok(Self::new(Reference::new(file.id, &name, MediaType::of(&reply.headers).header, "kept"), size))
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
