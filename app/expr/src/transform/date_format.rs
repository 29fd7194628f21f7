//! Writes dates in formats such as `MMM D, YYYY`, the notation that Zapier's users know.

use jiff::tz::TimeZone;
use serde_json::Value;

use super::{
    Applied, Arguments,
    dates::{instant, read, seen_in, written_offset, zone},
    parameter::Choices,
};
use crate::{Moment, as_text, is_empty};

pub(super) const USUAL: Choices = &[
    ("MMMM D, YYYY", "March 25, 2026"),
    ("D MMMM YYYY", "25 March 2026"),
    ("ddd, MMM Do", "Wed, Mar 25th"),
    ("MM/DD/YYYY", "03/25/2026"),
    ("DD/MM/YYYY", "25/03/2026"),
    ("DD.MM.YYYY", "25.03.2026"),
    ("YYYY-MM-DD", "2026-03-25"),
    ("MMM D, YYYY h:mm A z", "Mar 25, 2026 2:30 PM EDT"),
    ("YYYY-MM-DD HH:mm", "2026-03-25 14:30"),
    ("h:mm A", "2:30 PM"),
    ("HH:mm", "14:30"),
    ("dddd", "Wednesday"),
    ("[Q]Q YYYY", "Q1 2026"),
];
/// With the `strftime` that writes each, where one does.
const OF_DAY: Choices = &[
    ("YYYY", "%Y"),
    ("YY", "%y"),
    ("Q", "%q"),
    ("MMMM", "%B"),
    ("MMM", "%b"),
    ("MM", "%m"),
    ("M", "%-m"),
    ("GGGG", "%G"),
    ("WW", "%V"),
    ("W", "%-V"),
    ("DD", "%d"),
    ("D", "%-d"),
    ("Do", ""),
    ("dddd", "%A"),
    ("ddd", "%a"),
];
const OF_TIME: Choices = &[
    ("HH", "%H"),
    ("H", "%-H"),
    ("hh", "%I"),
    ("h", "%-I"),
    ("mm", "%M"),
    ("ss", "%S"),
    ("SSS", "%3f"),
    ("A", "%p"),
    ("a", "%P"),
    ("Z", ""),
    ("ZZ", ""),
    ("z", ""),
];
const LONGEST: usize = 200;

enum Piece<'a> {
    Text(&'a str),
    Token(&'static str, &'static str),
}

fn pieces(format: &str) -> Result<Vec<Piece<'_>>, String> {
    if format.trim().is_empty() || format.len() > LONGEST {
        return Err(format!("its format must have 1 to {LONGEST} characters, as MMM D, YYYY has"));
    }
    let (mut pieces, mut rest) = (Vec::new(), format);
    while let Some(first) = rest.chars().next() {
        let (piece, length) = if first == '[' {
            let end = rest.find(']').ok_or("a [ in its format is not closed")?;
            (Piece::Text(&rest[1..end]), end + 1)
        } else if first.is_ascii_alphabetic() && first != 'T' {
            let run = if rest.starts_with("Do") {
                "Do"
            } else {
                &rest[..rest.len() - rest.trim_start_matches(first).len()]
            };
            let (token, strftime) = OF_DAY.iter().chain(OF_TIME).find(|(token, _)| *token == run).ok_or_else(|| {
                format!("“{run}” means nothing in a format; use such as YYYY-MM-DD HH:mm, and put words in [ ]")
            })?;
            (Piece::Token(token, strftime), run.len())
        } else {
            (Piece::Text(&rest[..first.len_utf8()]), first.len_utf8())
        };
        pieces.push(piece);
        rest = &rest[length..];
    }
    Ok(pieces)
}

pub(super) fn check(format: &str) -> Result<(), String> {
    pieces(format).map(drop)
}

fn token(token: &str, strftime: &str, moment: Moment, zone: Option<&TimeZone>) -> Result<String, String> {
    if moment.time.is_none() && OF_TIME.iter().any(|(of_time, _)| *of_time == token) {
        return Err(format!("{moment} has no time of day to write"));
    }
    let day = moment.date.day();
    match token {
        "Do" => Ok(match day {
            1 | 21 | 31 => format!("{day}st"),
            2 | 22 => format!("{day}nd"),
            3 | 23 => format!("{day}rd"),
            _ => format!("{day}th"),
        }),
        "Z" | "ZZ" | "z" => {
            let (instant, offset) = (instant(moment)?, moment.offset.unwrap_or(jiff::tz::Offset::UTC));
            Ok(match (token, zone) {
                ("z", Some(zone)) => zone.to_offset_info(instant).abbreviation().to_owned(),
                ("z", None) if offset.seconds() == 0 => "UTC".to_owned(),
                _ => written_offset(offset, if token == "ZZ" { "" } else { ":" }),
            })
        }
        _ => jiff::fmt::strtime::format(strftime, moment.date.to_datetime(moment.time.unwrap_or_default()))
            .map_err(|_| format!("{moment} cannot be written as {token}")),
    }
}

pub(super) fn apply(input: &Value, arguments: &Arguments) -> Applied {
    if is_empty(input) {
        return Ok(Value::Null);
    }
    let (format, zone) = (as_text(&arguments[0]), zone(&arguments[1])?);
    let (moment, mut out) = (seen_in(read(input)?, zone.as_ref())?, String::new());
    for piece in pieces(&format)? {
        match piece {
            Piece::Text(text) => out.push_str(text),
            Piece::Token(name, strftime) => out.push_str(&token(name, strftime, moment, zone.as_ref())?),
        }
    }
    Ok(out.into())
}
