//! A file as a step's setting names it. A sender may have written the reference, so only its shape is trusted.

use bytes::Bytes;
use futures_util::{Stream, TryStreamExt};
use leadwire_expr::{describe, is_empty};
use serde_json::Value;

use crate::{Failure, File, Folder, Outcome};

#[derive(Clone)]
pub struct Reference {
    pub id: String,
    /// Without folders or control characters. It may be empty.
    pub name: String,
    /// In lower case and without parameters, if it is well formed.
    pub content_type: Option<String>,
    /// What the step does with it, such as "attached".
    verb: &'static str,
}

impl Reference {
    /// The files in a setting that has one, a list of them, or none.
    pub fn all_in(setting: &Value, verb: &'static str) -> Outcome<Vec<Self>> {
        let items = setting.as_array().map_or(std::slice::from_ref(setting), Vec::as_slice);
        Self::check_count(items.len())?;
        items.iter().filter(|item| !is_empty(item)).map(|item| Self::read(item, verb)).collect()
    }

    pub fn check_count(count: usize) -> Outcome<()> {
        if count <= File::MAX_PER_EVENT {
            return Ok(());
        }
        let message = format!("These are {count} files, and the limit is {}.", File::MAX_PER_EVENT);
        Err(Failure::permanent(Failure::INVALID_INPUT, message).titled("There are too many files"))
    }

    pub fn new(id: String, name: &str, content_type: &str, verb: &'static str) -> Self {
        let name = name.rsplit(['/', '\\']).next().unwrap_or_default().replace(char::is_control, " ");
        let essence = content_type.split(';').next().unwrap_or_default().trim().to_ascii_lowercase();
        let is_token = |part: &str| {
            (1..=100).contains(&part.len())
                && part.chars().all(|c| c.is_ascii_alphanumeric() || "+-._".contains(c))
        };
        let is_plain =
            essence.split_once('/').is_some_and(|(kind, subtype)| is_token(kind) && is_token(subtype));
        Self { id, name: name.trim().into(), content_type: is_plain.then_some(essence), verb }
    }

    fn read(item: &Value, verb: &'static str) -> Outcome<Self> {
        // An email's attachment has a `content_type`, and a form's file a `type`.
        let content_type = item["content_type"].as_str().or(item["type"].as_str()).unwrap_or_default();
        let id = File::id_in(item).unwrap_or_default();
        let reference = Self::new(id.into(), item["name"].as_str().unwrap_or_default(), content_type, verb);
        match item.get("file") {
            _ if !id.is_empty() => Ok(reference),
            Some(Value::Null) => Err(reference.lost("It arrived damaged, or after too many others.")),
            _ => {
                let message = format!(
                    "This is {}, which is not a file. Insert an email's attachments, or a file of a form, on its own.",
                    describe(item)
                );
                let title = format!("Something that is not a file was to be {verb}");
                Err(Failure::permanent(Failure::INVALID_INPUT, message).titled(title))
            }
        }
    }

    pub fn content(&self, folder: &Folder) -> impl Stream<Item = Outcome<Bytes>> + Send + use<> {
        let own = self.clone();
        let explain = move |failure: Failure| match &*failure.code {
            Folder::MISSING => own.lost(&failure.message),
            _ => failure,
        };
        folder.read(&self.id).map_err(explain)
    }

    fn lost(&self, why: &str) -> Failure {
        let name = if self.name.is_empty() { "A file".into() } else { format!("“{:.200}”", self.name) };
        Failure::permanent(Folder::MISSING, format!("{name} cannot be {}. {why}", self.verb))
            .titled("A file's content is missing")
    }
}
