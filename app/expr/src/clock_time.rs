//! A time of day as people write it, with its offset if it has one.

use std::sync::LazyLock;

use jiff::{civil::Time, tz::Offset};
use regex::Regex;

static AT_END: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?ix) (?:^|\s) (?:at\s+)?
        (?<hour>[0-9]{1,2}) (?: :(?<minute>[0-9]{2}) (?: :(?<second>[0-9]{2}) )? )?
        \s* (?: (?<half>[ap])\.?m\.? )?
        \s* (?<utc>z|utc|gmt)?
        (?: (?<sign>[+-]) (?<hours>[0-9]{1,2}) (?: :?(?<minutes>[0-9]{2}) )? )? $";
    Regex::new(pattern).expect("the pattern is valid")
});

/// Reads `14:30`, `2pm` or `2:30 p.m.`. An offset is refused, since it would be lost.
pub fn read_time(text: &str) -> Option<Time> {
    let (before, time, offset) = split_time(text.trim())?;
    (before.is_empty() && offset.is_none_or(|offset| offset == Offset::UTC)).then_some(time)
}

/// Whether the time that ends `text` is given in UTC.
pub fn names_utc(text: &str) -> bool {
    split_time(text.trim()).is_some_and(|(.., offset)| offset == Some(Offset::UTC))
}

/// What comes before the time that ends `text`, that time, and its offset. A zone's initials are not read,
/// since CST and IST each stand for three zones.
pub(crate) fn split_time(text: &str) -> Option<(&str, Time, Option<Offset>)> {
    let parts = AT_END.captures(text)?;
    let word = |name| parts.name(name).map(|part| part.as_str().to_ascii_lowercase());
    let number = |name| word(name).and_then(|digits| digits.parse::<i8>().ok()).unwrap_or(0);
    let hour = match (word("half").as_deref(), number("hour")) {
        (Some(half), hour @ 1..=12) => hour % 12 + if half == "p" { 12 } else { 0 },
        (None, hour) if word("minute").is_some() => hour,
        _ => return None,
    };
    let time = Time::new(hour, number("minute"), number("second"), 0).ok()?;
    // 10:00-11:00 and 2pm-3 are likelier a range than an offset.
    let is_joined = |sign: regex::Match<'_>| !text[..sign.start()].ends_with(char::is_whitespace);
    let has_dash = parts.name("sign").is_some_and(|sign| sign.as_str() == "-" && is_joined(sign));
    if has_dash && word("utc").or(word("second")).is_none() {
        return None;
    }
    let seconds = i32::from(number("hours")) * 3600 + i32::from(number("minutes")) * 60;
    let offset = match word("sign").as_deref() {
        Some(sign) => Some(Offset::from_seconds(if sign == "-" { -seconds } else { seconds }).ok()?),
        None => word("utc").map(|_| Offset::UTC),
    };
    Some((text[..parts.get(0)?.start()].trim_end_matches([' ', ',']), time, offset))
}
