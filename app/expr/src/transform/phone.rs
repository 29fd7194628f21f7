//! Phone numbers, as people write them.

use phonenumber::{Mode, PhoneNumber, country::Id};
use serde_json::Value;

use super::{
    Applied, Arguments, numbering,
    parameter::{Choices, choice},
    pattern::fixed,
};
use crate::{as_text, describe, is_empty};

pub(super) const STYLES: Choices = &[
    ("e164", "+12025550100"),
    ("international", "+1 202-555-0100"),
    ("national", "(202) 555-0100"),
    ("digits", "12025550100"),
];
pub(super) const IF_INVALID: Choices =
    &[("fail", "Fail the step"), ("keep", "Keep it as it is"), ("empty", "Leave it empty")];

pub(super) fn country(argument: &Value) -> Result<Option<Id>, String> {
    let code = match as_text(argument).trim().to_ascii_uppercase().as_str() {
        "" => return Ok(None),
        "UK" => Ok(Id::GB),
        code => code.parse::<Id>(),
    };
    code.map(Some)
        .map_err(|_| format!("{} is not a country's two letters, such as US or DE", describe(argument)))
}

/// The number, and its extension.
fn read(input: &Value, home: &Value) -> Result<(PhoneNumber, Option<String>), String> {
    let (text, invalid) = (as_text(input), || format!("{} is not a phone number", describe(input)));
    let shape = fixed!(
        r"(?ix) ^ (?:tel:)? [\s(]* (?<plus>\+)? (?<number> [0-9\s()./\p{Pd}]{4,40}? )
          (?: [,;]? \s* (?: extension | ext[.=]? | x | \# ) \s* (?<extension>[0-9]{1,10}) )? $"
    );
    // A number copied from a phone's contacts comes wrapped in marks for the direction of writing.
    let text = text.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{200e}'..='\u{202e}'));
    let parts = shape.captures(text).ok_or_else(invalid)?;
    let (has_plus, written) = (parts.name("plus").is_some(), &parts["number"]);
    let written = if has_plus { written.replace("(0)", "") } else { written.to_owned() };
    let digits: String = written.chars().filter(char::is_ascii_digit).collect();
    let mut readings = if has_plus {
        Vec::from_iter(numbering::international(&digits))
    } else {
        let unknown =
            || format!("{} has no + and country code, so its country must be named", describe(input));
        numbering::dialled_in(country(home)?.ok_or_else(unknown)?, &digits)
    };
    if let [one, other] = readings.as_slice() {
        return Err(format!("{} could mean {one} or {other}", describe(input)));
    }
    let extension = parts.name("extension").map(|extension| extension.as_str().to_owned());
    Ok((readings.pop().ok_or_else(invalid)?, extension))
}

pub(super) fn format(input: &Value, arguments: &Arguments) -> Applied {
    let style = choice(&arguments[1], STYLES, "style")?;
    let if_invalid = choice(&arguments[2], IF_INVALID, "if invalid")?;
    let (number, extension) = match (read(input, &arguments[0]), if_invalid) {
        (Ok(read), _) => read,
        _ if is_empty(input) => return Ok(Value::Null),
        (Err(_), "keep") => return Ok(input.clone()),
        (Err(_), "empty") => return Ok(Value::Null),
        (Err(cause), _) => return Err(cause),
    };
    let written = |mode| number.format().mode(mode).to_string();
    let extension = extension.map(|digits| format!(" ext. {digits}")).unwrap_or_default();
    Ok(Value::String(match style {
        "international" => written(Mode::International) + &extension,
        "national" => written(Mode::National) + &extension,
        "digits" => written(Mode::E164).replace('+', ""),
        _ => written(Mode::E164),
    }))
}

pub(super) fn country_of(input: &Value) -> Option<String> {
    let (number, _) = read(input, &Value::Null).ok()?;
    numbering::country_of(&number)
}

pub(super) fn first(input: &Value) -> Option<String> {
    let text = as_text(input);
    let date = fixed!(
        r"\b(?:[0-9]{4}[-/.][0-9]{1,2}[-/.][0-9]{1,2}|[0-9]{1,2}[-/.][0-9]{1,2}[-/.](?:19|20)[0-9]{2})(?:[^-/.0-9]|\.?$|\.\s)"
    );
    let text = date.replace_all(&text, "|");
    let run = fixed!(
        r"(?:\(?\+|\(|\b)[0-9]+(?:(?:\) ?\(?| ?\(|\)? ?[-–/] ?|[ .\xa0])[0-9]+)*\b(?i: ?(?:ext\.?|x) ?[0-9]{1,6}\b)?"
    );
    let is_number = |found: &&str| {
        let number = found.split(['e', 'E', 'x', 'X']).next().unwrap_or_default();
        (7..=15).contains(&number.chars().filter(char::is_ascii_digit).count())
    };
    let found = run.find_iter(&text).map(|found| found.as_str()).find(is_number)?;
    Some(if found.contains(')') { found } else { found.trim_start_matches('(') }.to_owned())
}
