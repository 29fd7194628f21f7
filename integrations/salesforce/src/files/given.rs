//! The files that a step names.

use futures_util::TryStreamExt;
use leadwire_sdk::{Folder, Outcome, Reference, expr::is_empty};
use md5::{Digest, Md5};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::on_record::Present;

/// With its extension, a name stays within the 255 characters of a title.
const MAX_STEM_CHARS: usize = 200;
const MAX_EXTENSION_CHARS: usize = 20;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Given {
    pub id: String,
    pub name: String,
    pub size: u64,
    /// MD5, which is what Salesforce keeps.
    checksum: String,
}

pub fn listed(typed: &Value) -> &[Value] {
    match typed {
        Value::Array(items) => items,
        nothing if is_empty(nothing) => &[],
        one => std::slice::from_ref(one),
    }
}

/// Each file once. Only its name is taken from the reference, which a sender may have written.
pub async fn read(typed: &Value, folder: &Folder) -> Outcome<Vec<Given>> {
    let mut files = Vec::new();
    for reference in Reference::all_in(typed, "added").map_err(|failure| failure.at("/files"))? {
        let file = measure(reference, folder).await.map_err(|failure| failure.at("/files"))?;
        if !files.contains(&file) {
            files.push(file);
        }
    }
    Ok(files)
}

async fn measure(reference: Reference, folder: &Folder) -> Outcome<Given> {
    let add = async |(size, hash): (u64, Md5), chunk| {
        let bytes: &[u8] = AsRef::as_ref(&chunk);
        Ok((size + bytes.len() as u64, hash.chain_update(bytes)))
    };
    let (size, hash) = reference.content(folder).try_fold((0, Md5::new()), add).await?;
    Ok(Given { name: name_of(&reference), id: reference.id, size, checksum: hex::encode(hash.finalize()) })
}

/// As Salesforce will keep it. The extension decides the file's type there.
fn name_of(reference: &Reference) -> String {
    let (stem, extension) = split(&reference.name);
    let stem: String = stem.chars().take(MAX_STEM_CHARS).collect();
    match (stem.trim_end(), extension) {
        ("", _) => {
            format!("attachment{}", usual_extension(reference.content_type.as_deref().unwrap_or_default()))
        }
        (stem, extension) => format!("{stem}{extension}"),
    }
}

fn split(name: &str) -> (&str, &str) {
    let dot = name.rfind('.').filter(|&dot| dot > 0 && name.len() - dot <= MAX_EXTENSION_CHARS);
    name.split_at(dot.unwrap_or(name.len()))
}

fn usual_extension(content_type: &str) -> String {
    match content_type.split_once('/').map_or("", |(_, subtype)| subtype) {
        "rfc822" => ".eml".into(),
        "plain" => ".txt".into(),
        "calendar" => ".ics".into(),
        short if (1..=4).contains(&short.len()) && short.chars().all(char::is_alphanumeric) => {
            format!(".{short}")
        }
        _ => String::new(),
    }
}

impl Given {
    pub fn title(&self) -> &str {
        split(&self.name).0
    }

    /// The ids of the record's files that are this one.
    pub(super) fn copies<'a>(&'a self, present: &'a [Present]) -> impl Iterator<Item = &'a str> {
        let is_same =
            |file: &&Present| file.name == self.name && file.checksum.eq_ignore_ascii_case(&self.checksum);
        present.iter().filter(is_same).map(|file| &*file.id)
    }
}
