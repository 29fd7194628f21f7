//! Rules that find a value where `fields` misses it, and making one from a highlight.

mod anchor;
mod learn;
mod rule;

use std::collections::HashSet;

use leadwire_sdk::{Failure, Outcome, decode};
pub use learn::learn;
pub use rule::{Part, Rule, Takes};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::mail::{Email, before_quote};

const MAX_RULES: usize = 100;
const MAX_OTHERS: usize = 20;
/// Rules read this much of a body.
const MAX_BYTES: usize = 200_000;

fn body<'a>(text: &'a str, subject: &str) -> &'a str {
    before_quote(&text[..text.floor_char_boundary(MAX_BYTES)], subject)
}

/// The rules that find a value, each with it.
pub(crate) fn apply<'a>(rules: &'a [Rule], email: &Email) -> Vec<(&'a Rule, String)> {
    if rules.is_empty() {
        return Vec::new();
    }
    let body = body(&email.text, &email.subject);
    let value = |rule: &Rule| rule.value(if rule.part == Part::Subject { &email.subject } else { body });
    rules.iter().filter_map(|rule| Some((rule, value(rule)?))).collect()
}

pub(crate) fn validate(rules: &[Rule]) -> Outcome<()> {
    if rules.len() > MAX_RULES {
        return Err(Failure::invalid("/rules", format!("A trigger has at most {MAX_RULES} rules.")));
    }
    let mut names = HashSet::new();
    rules.iter().enumerate().try_for_each(|(index, rule)| {
        let at = format!("/rules/{index}");
        let message = match rule.name.trim() {
            "" => "Give the field a name.".into(),
            name if !names.insert(name) => format!("Another rule already finds “{name}”."),
            _ => return rule.validate(&at),
        };
        Err(Failure::invalid(format!("{at}/name"), message))
    })
}

#[derive(Deserialize)]
struct Sample {
    #[serde(default)]
    subject: String,
    #[serde(default)]
    text: String,
}

impl Sample {
    fn part(&self, part: Part) -> &str {
        if part == Part::Subject { &self.subject } else { body(&self.text, &self.subject) }
    }
}

/// Counted in characters.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Highlight {
    #[serde(default, rename = "in")]
    part: Part,
    start: usize,
    end: usize,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Question {
    sample: Sample,
    #[serde(default)]
    others: Vec<Sample>,
    highlight: Option<Highlight>,
    rule: Option<Rule>,
}

/// The query `rule`: makes a rule from a highlight, or takes one, and says what it finds in each email.
pub(crate) fn check(params: &Value) -> Outcome<Value> {
    let Question { sample, others, highlight, rule } = decode(params)?;
    if others.len() > MAX_OTHERS {
        return Err(Failure::invalid("/others", format!("Give at most {MAX_OTHERS} other emails.")));
    }
    let rule = match (highlight, rule) {
        (Some(highlight), None) => from_highlight(&sample, &others, highlight)?,
        (None, Some(rule)) => rule.validate("/rule").map(|()| rule)?,
        _ => return Err(Failure::invalid("/highlight", "Give either a highlight or a rule.")),
    };
    let value = |mail: &Sample| rule.value(mail.part(rule.part));
    let (text, others) = (sample.part(rule.part), others.iter().map(value).collect::<Vec<_>>());
    let place = rule.place(text).map(|place| [place.start, place.end].map(|at| text[..at].chars().count()));
    Ok(json!({ "rule": rule, "value": value(&sample), "place": place, "others": others }))
}

fn from_highlight(sample: &Sample, others: &[Sample], highlight: Highlight) -> Outcome<Rule> {
    let Highlight { part, start, end } = highlight;
    let refuse = |message: &str| Failure::invalid("/highlight", message);
    let text = sample.part(part);
    let byte = |chars| text.char_indices().map(|(at, _)| at).chain([text.len()]).nth(chars);
    let range = byte(start).zip(byte(end)).map(|(start, end)| start..end).ok_or_else(|| {
        refuse("Rules don't read that part: it is earlier mail that this one quotes, or is too far down.")
    })?;
    if text.get(range.clone()).is_none_or(|value| value.trim().is_empty()) {
        return Err(refuse("Highlight the value itself."));
    }
    let others: Vec<_> = others.iter().map(|other| other.part(part)).collect();
    let rule = learn(text, range, &others).ok_or_else(|| {
        refuse("No rule finds just that. Highlight whole words, and leave out their label.")
    })?;
    Ok(Rule { part, ..rule })
}
