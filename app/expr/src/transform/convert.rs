//! Reads arguments, numbers and yes or no. Blank text gives nothing, as a field that was left empty should.

use serde_json::Value;

use super::{
    Applied, Arguments,
    parameter::{Choices, choice},
};
use crate::{Number, describe, is_empty, read_bool};

pub(super) const DECIMAL_MARKS: Choices =
    &[("", "Work it out"), (".", "Point: 1,234.5"), (",", "Comma: 1.234,5")];

/// An argument that counts something.
pub(super) fn whole<T: TryFrom<i64>>(argument: &Value, name: &str) -> Result<T, String> {
    let whole = Number::read(argument).ok().and_then(|number| number.to_i64()?.try_into().ok());
    whole.ok_or_else(|| format!("its {name} cannot be {}", describe(argument)))
}

/// As [`whole`], for one that may be left out.
pub(super) fn optional_whole<T: TryFrom<i64>>(argument: &Value, name: &str) -> Result<Option<T>, String> {
    (!is_empty(argument)).then(|| whole(argument, name)).transpose()
}

pub(super) fn number(input: &Value, arguments: &Arguments) -> Applied {
    let mark = choice(&arguments[0], DECIMAL_MARKS, "decimal mark")?.chars().next();
    let number = match (input.as_str(), mark) {
        _ if is_empty(input) => return Ok(Value::Null),
        (Some(text), Some(mark)) => Number::with_decimal_mark(text, mark),
        _ => Number::read(input),
    };
    number.map(|number| number.to_value()).map_err(|error| error.to_string())
}

pub(super) fn boolean(input: &Value) -> Applied {
    match read_bool(input) {
        None if !is_empty(input) => Err(format!("{} is neither yes nor no", describe(input))),
        answer => Ok(answer.into()),
    }
}
