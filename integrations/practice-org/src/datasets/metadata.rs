//! An upload's description of its file.

use std::collections::HashSet;
use std::sync::{Arc, LazyLock};

use regex::Regex;
use serde::{Deserialize, Serialize};

static NAME: LazyLock<Regex> =
    LazyLock::new(|| Regex::new("^[A-Za-z][A-Za-z0-9]*(_[A-Za-z0-9]+)*(__c)?$").expect("valid"));
static DATE_FORMAT: LazyLock<Regex> = LazyLock::new(|| {
    let day = "(yy(yy)?-MM?-dd?|MM?[/-]dd?[/-]yy(yy)?|dd?[./-]MM?[./-]yy(yy)?)";
    Regex::new(&format!(r"^{day}('T'HH:mm:ss(\.SSS)?'Z'| HH?:mm:ss| hh?:mm:ss a)?$")).expect("valid")
});

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Kind {
    Text,
    Numeric,
    Date,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Column {
    pub name: String,
    fully_qualified_name: String,
    label: String,
    #[serde(rename = "type")]
    pub kind: Kind,
    pub precision: Option<usize>,
    pub scale: Option<usize>,
    pub format: Option<String>,
    pub default_value: Option<String>,
    pub can_truncate_value: Option<bool>,
    #[serde(default)]
    pub is_unique_id: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Written {
    file_format: Option<FileFormat>,
    objects: [Object; 1],
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct FileFormat {
    number_of_lines_to_ignore: Option<usize>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Object {
    connector: String,
    fully_qualified_name: String,
    name: String,
    label: String,
    fields: Vec<Column>,
}

pub struct Metadata {
    pub fields: Arc<[Column]>,
    pub lines_to_ignore: usize,
}

pub fn is_name(text: &str) -> bool {
    NAME.is_match(text)
}

pub fn read(json: &[u8]) -> Result<Metadata, String> {
    let Written { file_format, objects: [object] } =
        serde_json::from_slice(json).map_err(|error| format!("Invalid metadata: {error}"))?;
    if object.connector.is_empty()
        || object.fully_qualified_name.is_empty()
        || !is_name(&object.name)
        || object.label.chars().count() > 40
    {
        return Err("Invalid metadata: the object's connector, name or label".into());
    }
    let mut names = HashSet::new();
    for field in &object.fields {
        let problem = match field.kind {
            _ if !is_name(&field.name) => "has an invalid name",
            _ if !names.insert(field.name.to_lowercase()) => "is listed twice",
            Kind::Numeric | Kind::Date if field.is_unique_id => "must be text to be the unique id",
            Kind::Numeric if field.default_value.is_none() => "needs a defaultValue",
            Kind::Numeric
                if field.precision > Some(18) || field.scale.is_none() || field.scale >= field.precision =>
            {
                "needs a precision of up to 18 and a smaller scale"
            }
            Kind::Date if !field.format.as_ref().is_some_and(|format| DATE_FORMAT.is_match(format)) => {
                "needs a supported format"
            }
            Kind::Text if field.precision > Some(32_000) => "has a precision above 32000",
            _ => continue,
        };
        return Err(format!("Invalid metadata: field {} {problem}", field.name));
    }
    if object.fields.iter().filter(|field| field.is_unique_id).count() > 1 {
        return Err("Invalid metadata: only one field can be the unique id".into());
    }
    let lines_to_ignore = file_format.and_then(|format| format.number_of_lines_to_ignore).unwrap_or(1);
    Ok(Metadata { fields: object.fields.into(), lines_to_ignore })
}
