//! Transforms that find something in text. Where it is not there, they give nothing.

use std::sync::LazyLock;

use regex::{Captures, Regex, RegexBuilder};
use serde_json::Value;

use super::{
    Applied, Arguments, convert,
    list::bounded,
    pattern::{cached, fixed},
};
use crate::{as_text, value::quote};

pub(super) fn first_email(input: &Value) -> Option<String> {
    // Only alphabets that put spaces between words: in Japanese, the sentence runs right up to the address.
    static EMAIL: LazyLock<Regex> = LazyLock::new(|| {
        let letter = r"\p{Latin}\p{Cyrillic}\p{Greek}";
        let pattern = format!(
            r"[{letter}0-9_][{letter}0-9_.%+'-]*@(?:[{letter}0-9-]+\.)+(?:xn--[a-z0-9]+|[{letter}]{{2,}})"
        );
        Regex::new(&pattern).expect("the pattern is valid")
    });
    match input {
        Value::Array(items) => items.iter().find_map(first_email),
        Value::Object(members) => members.values().find_map(first_email),
        other => EMAIL.find(other.as_str()?).map(|found| found.as_str().to_owned()),
    }
}

pub(super) fn first_url(input: &Value) -> Option<String> {
    let text = as_text(input);
    let mut url = fixed!(r#"(?i)(?:https?://|\bwww\.)[\w\[][^\s<>"“”、。]*"#).find(&text)?.as_str();
    // A closing bracket belongs to the link only if the link opened it.
    let unopened =
        |open: char, close: char| url.matches(close).count().saturating_sub(url.matches(open).count());
    let (mut round, mut square) = (unopened('(', ')'), unopened('[', ']'));
    while let Some(last) = url.chars().next_back() {
        match last {
            ')' if round > 0 => round -= 1,
            ']' if square > 0 => square -= 1,
            '.' | ',' | ';' | ':' | '!' | '?' | '\'' | '*' => {}
            _ => break,
        }
        url = &url[..url.len() - 1];
    }
    Some(url.to_owned())
}

pub(super) fn domain(input: &Value) -> Option<String> {
    let text = as_text(input);
    let link = fixed!(r"^(?:[a-zA-Z]+://(?:[^/?#\s]*@)?)?([\w-]+(?:\.[\w-]+)+)\.?(?::[0-9]+)?(?:[/?#]|$)");
    let host = match link.captures(text.trim()) {
        Some(found) => found[1].to_lowercase(),
        None => first_email(input)?.rsplit_once('@')?.1.to_lowercase(),
    };
    Some(host.strip_prefix("www.").unwrap_or(&host).to_owned())
}

pub(super) fn number(input: &Value, arguments: &Arguments) -> Applied {
    let Some(text) = input.as_str() else {
        return convert::number(input, arguments);
    };
    // A hyphen is a minus sign only at the start of a word, so A-17 holds 17.
    let figure = fixed!(
        r"(?x) (?: (?:^|[\s(:=]) (?<minus>[-−]) )? (?<figure> [$£¥₹€]?
            (?: [0-9]{1,3} (?:\x20[0-9]{3})+ \b | [0-9]+ | \B\.[0-9]+ ) (?: [.,'’\xa0\u{202f}] [0-9]+ )* )
            (?<scale> \x20? (?i: k|m|bn|thousand|million|billion ) \b )?"
    );
    let Some(found) = figure.captures(text) else { return Ok(Value::Null) };
    if found.name("scale").is_some() {
        return Err(format!(
            "{} could mean {} or a multiple of it",
            quote(found[0].trim()),
            &found["figure"]
        ));
    }
    let sign = if found.name("minus").is_some() { "-" } else { "" };
    convert::number(&format!("{sign}{}", &found["figure"]).into(), arguments)
}

pub(super) fn between(input: &Value, arguments: &Arguments) -> Applied {
    const LONGEST_MARK: usize = 1000;
    let (text, after, before) = (as_text(input), as_text(&arguments[0]), as_text(&arguments[1]));
    if after.len().max(before.len()) > LONGEST_MARK {
        return Err(format!("the text to look for is longer than {LONGEST_MARK} bytes"));
    }
    // Lower-casing would move the positions of some letters.
    let find = |mark: &str, text: &str| {
        let mark = RegexBuilder::new(&regex::escape(mark)).case_insensitive(true).build().ok()?;
        mark.find(text).map(|found| found.range())
    };
    let found = find(&after, &text).and_then(|start| {
        let rest = &text[start.end..];
        let end = if before.is_empty() {
            rest.find('\n').unwrap_or(rest.len())
        } else {
            find(&before, rest)?.start
        };
        Some(rest[..end].trim())
    });
    Ok(found.into())
}

/// The first group that took part in a match, or else all of it.
fn wanted(found: Captures<'_>) -> &str {
    found.iter().skip(1).flatten().next().unwrap_or(found.get_match()).as_str()
}

pub(super) fn first_match(input: &Value, arguments: &Arguments) -> Applied {
    let (text, pattern) = (as_text(input), cached(&as_text(&arguments[0]))?);
    Ok(pattern.captures(&text).map(wanted).into())
}

pub(super) fn all_matches(input: &Value, arguments: &Arguments) -> Applied {
    let (text, pattern) = (as_text(input), cached(&as_text(&arguments[0]))?);
    let all = bounded(pattern.captures_iter(&text).map(wanted))?;
    Ok(all.into())
}

pub(super) fn position(input: &Value, arguments: &Arguments) -> Applied {
    let text = as_text(input);
    let found = text.find(as_text(&arguments[0]).as_ref());
    Ok(found.map_or(Value::from(-1), |at| text[..at].chars().count().into()))
}
