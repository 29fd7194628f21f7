use std::ops::Range;

use leadwire_sdk::{Failure, Outcome, choices};
use regex::Regex;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::anchor;
use crate::mail::squeeze;

const MAX_ANCHOR_CHARS: usize = 200;
pub(super) const MAX_COUNT: usize = 50;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Rule {
    /// The name of the field.
    #[schemars(title = "Name")]
    pub name: String,
    /// Where to look.
    #[serde(default, rename = "in", skip_serializing_if = "is_default")]
    #[schemars(title = "Look in", extend("x-choices" = choices([("body", "The body"), ("subject", "The subject")])))]
    pub part: Part,
    /// The words in front of the value. Without them, the rule starts at the top.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(title = "After")]
    pub after: String,
    /// How many earlier places with those words to pass over.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(title = "Places to skip")]
    pub skip: usize,
    /// How many lines further down the value starts. Empty lines don't count.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(title = "Lines down")]
    pub lines_down: usize,
    /// The words behind the value. Without them, it runs to the end of its line.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(title = "Before")]
    pub before: String,
    /// What to take from there.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(title = "Take", extend("x-choices" = choices([
        ("text", "The text"),
        ("paragraphs", "Several lines"),
        ("number", "A number"),
        ("email", "An email address"),
        ("phone", "A phone number"),
        ("link", "A link"),
    ])))]
    pub takes: Takes,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Part {
    #[default]
    Body,
    Subject,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Takes {
    #[default]
    Text,
    Paragraphs,
    Number,
    Email,
    Phone,
    Link,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl Takes {
    pub(super) fn shape(self) -> Option<&'static Regex> {
        Some(match self {
            Self::Text | Self::Paragraphs => return None,
            Self::Number => pattern!(r"(\B-)?[0-9]+([.,'’][0-9]+| [0-9]{3}\b)*"),
            Self::Email => crate::mail::address_pattern(),
            Self::Phone => pattern!(r"\+?\(?[0-9]([ ()./-]{0,2}[0-9]){6,16}"),
            Self::Link => pattern!(r#"(https?://|www\.)[^\s<>"]*[^\s<>".,;:!?)]"#),
        })
    }
}

impl Rule {
    pub(super) fn validate(&self, at: &str) -> Outcome<()> {
        let refuse = |setting: &str, message| Err(Failure::invalid(format!("{at}/{setting}"), message));
        for (setting, words) in [("after", &self.after), ("before", &self.before)] {
            if words.chars().count() > MAX_ANCHOR_CHARS {
                return refuse(
                    setting,
                    format!("Use a few words, of at most {MAX_ANCHOR_CHARS} characters."),
                );
            }
        }
        for (setting, count) in [("skip", self.skip), ("lines_down", self.lines_down)] {
            if count > MAX_COUNT {
                return refuse(setting, format!("This can be at most {MAX_COUNT}."));
            }
        }
        Ok(())
    }

    pub fn value(&self, text: &str) -> Option<String> {
        let found = &text[self.place(text)?];
        // Mail programs wrap a sentence wherever its line is full.
        Some(if self.takes == Takes::Paragraphs { found.into() } else { squeeze(found) })
    }

    /// Where the value is. Words that the rule names and the text lacks give none, never a guess.
    pub(super) fn place(&self, text: &str) -> Option<Range<usize>> {
        let mut behind_anchor = 0;
        if !self.after.trim().is_empty() {
            for _ in 0..=self.skip {
                behind_anchor = anchor::find(text, behind_anchor, &self.after)?.end;
            }
        }
        let mut start = behind_anchor;
        for _ in 0..self.lines_down {
            start = text.len() - text[start..].split_once('\n')?.1.trim_start().len();
        }
        let rest = &text[start..];
        let window = match (self.before.trim(), self.takes) {
            ("", Takes::Paragraphs) => rest,
            ("", _) => rest.lines().next()?,
            (before, _) => text.get(start..anchor::find(text, behind_anchor, before)?.start)?,
        };
        if self.takes != Takes::Paragraphs && pattern!(r"\n\s*\n").is_match(window.trim()) {
            return None;
        }
        let within = match self.takes.shape() {
            Some(shape) => shape.find(window)?.range(),
            None => window.len() - window.trim_start().len()..window.trim_end().len(),
        };
        (!within.is_empty()).then(|| start + within.start..start + within.end)
    }
}
