//! What a request carries.

use bytes::Bytes;
use http::header::CONTENT_LENGTH;
use leadwire_sdk::{
    Failure, Folder, Outcome, Reference,
    expr::{json::pointer, to_text},
};
use reqwest::{
    RequestBuilder,
    multipart::{Form, Part},
};
use serde_json::{Map, Value, json};
use url::form_urlencoded;

use super::files::Attached;

type Fields = Vec<(String, String)>;

pub enum Body {
    Json(Bytes),
    Xml(Bytes),
    Form(Fields),
    Multipart(Fields, Vec<(String, Attached)>, Folder),
    File(Attached, Folder),
}

impl Body {
    pub fn form(written: &Map<String, Value>) -> Self {
        Self::Form(fields(written))
    }

    pub async fn multipart(
        form: &Map<String, Value>,
        written: &Map<String, Value>,
        folder: &Folder,
    ) -> Outcome<Self> {
        let mut files = Vec::new();
        for (name, references) in written {
            let found = Attached::all_in(references, folder)
                .await
                .map_err(|failure| failure.at(pointer("/files", name)))?;
            files.extend(found.into_iter().map(|file| (name.clone(), file)));
            Reference::check_count(files.len()).map_err(|failure| failure.at("/files"))?;
        }
        Ok(Self::Multipart(fields(form), files, folder.clone()))
    }

    pub async fn file(written: &Value, folder: &Folder) -> Outcome<Self> {
        match &Attached::all_in(written, folder).await.map_err(|failure| failure.at("/file"))?[..] {
            [one] => Ok(Self::File(one.clone(), folder.clone())),
            others => {
                let message =
                    format!("The request takes exactly one file here, and was given {}.", others.len());
                Err(Failure::invalid("/file", message).titled("There is not exactly one file to send"))
            }
        }
    }

    /// A multipart body names its own, with its boundary.
    pub fn content_type(&self) -> Option<&str> {
        match self {
            Self::Json(_) => Some("application/json"),
            Self::Xml(_) => Some("application/xml; charset=utf-8"),
            Self::Form(_) => Some("application/x-www-form-urlencoded"),
            Self::Multipart(..) => None,
            Self::File(file, _) => Some(&file.content_type),
        }
    }

    /// Files are streamed afresh for each sending.
    pub fn add_to(&self, request: RequestBuilder) -> Outcome<RequestBuilder> {
        Ok(match self {
            Self::Json(bytes) | Self::Xml(bytes) => request.body(bytes.clone()),
            Self::Form(fields) => {
                request.body(form_urlencoded::Serializer::new(String::new()).extend_pairs(fields).finish())
            }
            Self::File(file, folder) => request.header(CONTENT_LENGTH, file.size).body(file.content(folder)),
            Self::Multipart(fields, files, folder) => {
                let mut form = Form::new().percent_encode_noop();
                for (name, text) in fields {
                    form = form.text(quotable(name), text.clone());
                }
                for (name, file) in files {
                    let part = Part::stream_with_length(file.content(folder), file.size)
                        .file_name(quotable(&file.name))
                        .mime_str(&file.content_type)
                        .map_err(|error| Failure::invalid("/files", error.to_string()))?;
                    form = form.part(quotable(name), part);
                }
                request.multipart(form)
            }
        })
    }

    /// For a test, under the names of the step's settings.
    pub fn shown(&self) -> Value {
        match self {
            Self::Json(bytes) => {
                json!({ "json": serde_json::from_slice::<Value>(bytes).unwrap_or_default() })
            }
            Self::Xml(bytes) => json!({ "xml": String::from_utf8_lossy(bytes) }),
            Self::Form(fields) => json!({ "form": grouped(fields.iter().cloned()) }),
            Self::File(file, _) => json!({ "file": file.label() }),
            Self::Multipart(fields, files, _) => json!({
                "form": grouped(fields.iter().cloned()),
                "files": grouped(files.iter().map(|(name, file)| (name.clone(), file.label()))),
            }),
        }
    }
}

fn fields(written: &Map<String, Value>) -> Fields {
    let mut fields = Fields::new();
    written
        .iter()
        .filter(|(name, _)| !name.is_empty())
        .for_each(|(name, value)| flatten(name, value, &mut fields));
    fields
}

/// A group's fields go in brackets, and a list of plain values repeats its name.
fn flatten(name: &str, value: &Value, fields: &mut Fields) {
    match value {
        Value::Object(group) => {
            group.iter().for_each(|(key, inner)| flatten(&format!("{name}[{key}]"), inner, fields))
        }
        Value::Array(items) if items.iter().any(|item| item.is_object() || item.is_array()) => {
            items.iter().enumerate().for_each(|(at, item)| flatten(&format!("{name}[{at}]"), item, fields));
        }
        Value::Array(items) => items.iter().for_each(|item| flatten(name, item, fields)),
        plain => fields.push((name.into(), to_text(plain))),
    }
}

/// As browsers write a name between a part's quotes.
fn quotable(name: &str) -> String {
    name.replace('"', "%22").replace('\\', "%5C").replace('\r', "%0D").replace('\n', "%0A")
}

fn grouped(pairs: impl Iterator<Item = (String, String)>) -> Value {
    let mut shown = Value::Object(Map::new());
    for (name, text) in pairs {
        match &mut shown[name] {
            Value::Array(items) => items.push(text.into()),
            first @ Value::Null => *first = text.into(),
            second => *second = json!([second.take(), text]),
        }
    }
    shown
}
