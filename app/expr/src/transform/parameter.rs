//! What a transform's parameters take. A mistake in a written argument is found on saving, not in a run.

use serde_json::Value;

use super::{date_format, dates, pattern, phone};
use crate::{as_text, describe};

/// Values with their labels.
pub type Choices = &'static [(&'static str, &'static str)];

#[derive(Debug)]
pub struct Parameter {
    pub name: &'static str,
    pub title: &'static str,
    pub takes: Takes,
}

#[derive(Debug, Clone, Copy)]
pub enum Takes {
    Text,
    Number,
    Any,
    /// One of these texts. Leaving it out means the first.
    Choice(Choices),
    /// Any text, such as these.
    Suggested(Choices),
    /// A format such as these.
    DateFormat(Choices),
    /// The name of a time zone.
    Zone,
    /// A country's two letters.
    Country,
    /// A regular expression.
    Pattern,
}

impl Parameter {
    pub(crate) fn check(&self, written: &Value) -> Result<(), String> {
        let Some(text) = written.as_str().filter(|text| !text.is_empty()) else { return Ok(()) };
        match self.takes {
            Takes::Choice(choices) => choice(written, choices, &self.name.replace('_', " ")).map(drop),
            Takes::DateFormat(_) => date_format::check(text),
            Takes::Zone => dates::zone(written).map(drop),
            Takes::Country => phone::country(written).map(drop),
            Takes::Pattern => pattern::cached(text).map(drop),
            Takes::Text | Takes::Number | Takes::Any | Takes::Suggested(_) => Ok(()),
        }
    }

    pub(crate) fn check_computed(&self) -> Result<(), String> {
        match self.takes {
            Takes::Pattern => Err("a pattern must be written out, and cannot come from a field".into()),
            _ => Ok(()),
        }
    }
}

pub(super) fn choice(argument: &Value, choices: Choices, name: &str) -> Result<&'static str, String> {
    let text = as_text(argument);
    let values = || choices.iter().map(|(value, _)| *value);
    values().find(|value| text.is_empty() || *value == text).ok_or_else(|| {
        let known: Vec<String> =
            values().filter(|value| !value.is_empty()).map(|value| format!("'{value}'")).collect();
        format!("its {name} is {}, not {}", describe(argument), known.join(" or "))
    })
}
