//! A dataset's fields, as an upload's metadata has them.

use leadwire_sdk::table::{Column, Kind};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

pub const DATE_FORMAT: &str = "yyyy-MM-dd";
pub const TIME_FORMAT: &str = "yyyy-MM-dd'T'HH:mm:ss.SSS'Z'";
pub const MAX_DIGITS: u32 = 18;
pub const USUAL_TEXT: u32 = 255;
const MAX_TEXT: u32 = 32_000;
const MAX_NAME: usize = 250;
/// A dataset's decimals can never be widened, so a column that states none gets room for later rows.
const SPARE_DECIMALS: u32 = 4;
const SPARE_WHOLE_DIGITS: u32 = 10;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum FieldType {
    Text,
    Numeric,
    Date,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Field {
    pub name: String,
    #[serde(rename = "type")]
    pub kind: FieldType,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub precision: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub scale: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub format: Option<String>,
    #[serde(default)]
    pub is_unique_id: bool,
    /// It goes back to Salesforce as it came.
    #[serde(flatten)]
    pub rest: Map<String, Value>,
}

/// The most digits that a column's values have before and after the point.
#[derive(Clone, Copy, Default)]
pub struct Digits {
    pub whole: u32,
    pub decimals: u32,
}

impl Digits {
    pub fn of(number: &str) -> Self {
        let (whole, decimals) = number.split_once('.').unwrap_or((number, ""));
        let (whole, decimals) = (whole.trim_start_matches(['-', '0']), decimals.trim_end_matches('0'));
        Self { whole: whole.len() as u32, decimals: decimals.len() as u32 }
    }
}

impl Field {
    pub fn text(name: &str, label: &str) -> Self {
        let rest = [
            ("fullyQualifiedName", name.into()),
            ("label", label.into()),
            ("canTruncateValue", false.into()),
        ];
        Self {
            name: name.into(),
            kind: FieldType::Text,
            precision: Some(MAX_TEXT),
            scale: None,
            format: None,
            is_unique_id: false,
            rest: rest.into_iter().map(|(key, value)| (key.into(), value)).collect(),
        }
    }

    pub fn of(column: &Column, name: &str, seen: Digits) -> Self {
        let label = format!("{:.255}", column.label.as_ref().unwrap_or(&column.name));
        let mut field = Self::text(name, &label);
        match column.kind {
            Kind::Text | Kind::Choice | Kind::Boolean => return field,
            Kind::Date | Kind::DateTime => {
                let format = if column.kind == Kind::Date { DATE_FORMAT } else { TIME_FORMAT };
                (field.kind, field.precision, field.format) = (FieldType::Date, None, Some(format.into()));
            }
            Kind::Integer | Kind::Decimal => {
                let stated = column.precision.map(|all| all.saturating_sub(column.scale.unwrap_or_default()));
                let room =
                    MAX_DIGITS.saturating_sub(stated.unwrap_or(SPARE_WHOLE_DIGITS).max(seen.whole).max(1));
                let wanted = column.scale.unwrap_or(SPARE_DECIMALS).max(seen.decimals);
                let scale = if column.kind == Kind::Integer { 0 } else { wanted.min(room) };
                (field.kind, field.precision, field.scale) =
                    (FieldType::Numeric, Some(MAX_DIGITS), Some(scale));
                field.rest.insert("defaultValue".into(), "0".into());
            }
        }
        field.rest.shift_remove("canTruncateValue");
        field
    }
}

/// The nearest name that CRM Analytics takes for a field.
pub fn api_name(text: &str) -> String {
    let (stem, ending) = text.strip_suffix("__c").map_or((text, ""), |stem| (stem, "__c"));
    let words: Vec<_> =
        stem.split(|sign: char| !sign.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let name = words.join("_");
    let start = if name.starts_with(|sign: char| sign.is_ascii_alphabetic()) { "" } else { "X" };
    format!("{start}{}{ending}", format!("{name:.MAX_NAME$}").trim_end_matches('_'))
}

/// One of CRM Analytics' date formats, for `strftime`.
pub fn strftime_of(format: &str) -> String {
    const TOKENS: [(&str, &str); 17] = [
        ("yyyy", "%Y"),
        ("yy", "%y"),
        ("MM", "%m"),
        ("M", "%-m"),
        ("dd", "%d"),
        ("d", "%-d"),
        ("HH", "%H"),
        ("H", "%-H"),
        ("hh", "%I"),
        ("h", "%-I"),
        ("mm", "%M"),
        ("m", "%-M"),
        ("ss", "%S"),
        ("s", "%-S"),
        ("SSS", "%3f"),
        ("a", "%p"),
        ("%", "%%"),
    ];
    let mut result = String::new();
    for (index, mut rest) in format.split('\'').enumerate() {
        while let Some(first) = rest.chars().next() {
            let own = &rest[..first.len_utf8()];
            let is_meant = |token: &str| rest.starts_with(token) && (index % 2 == 0 || token == "%");
            let (token, spelling) =
                TOKENS.into_iter().find(|(token, _)| is_meant(token)).unwrap_or((own, own));
            result += spelling;
            rest = &rest[token.len()..];
        }
    }
    result
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn makes_names_that_salesforce_takes() {
        let cases = [
            ("Account.Name", "Account_Name"),
            ("ns__Size__c", "ns_Size__c"),
            ("2nd try ", "X2nd_try"),
            ("名", "X"),
        ];
        for (text, name) in cases {
            assert_eq!(api_name(text), name);
        }
    }

    #[test]
    fn translates_date_formats() {
        assert_eq!(strftime_of(TIME_FORMAT), "%Y-%m-%dT%H:%M:%S.%3fZ");
        assert_eq!(strftime_of("M/d/yy hh:mm:ss a"), "%-m/%-d/%y %I:%M:%S %p");
    }
}
