//! A log's cells as a table has them. The usual spellings go without parsing, since there are hundreds of millions.

use std::borrow::Cow;

use jiff::civil::DateTime;
use leadwire_sdk::table::Kind;

pub fn convert(kind: Kind, text: &str) -> Result<Option<Cow<'_, str>>, String> {
    let quick = match kind {
        _ if text.is_empty() => return Ok(None),
        Kind::Text | Kind::Choice => Some(text.into()),
        Kind::Decimal if is_plain_number(text) => Some(text.into()),
        Kind::DateTime if is_table_time(text) => Some(text.into()),
        Kind::DateTime => from_compact(text).map(Cow::Owned),
        Kind::Boolean if text == "1" => Some("true".into()),
        Kind::Boolean if text == "0" => Some("false".into()),
        _ => None,
    };
    quick.map_or_else(|| Ok(kind.cell(&text.into())?.map(Cow::Owned)), |cell| Ok(Some(cell)))
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_plain_number(text: &str) -> bool {
    let unsigned = text.strip_prefix('-').unwrap_or(text);
    let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, "0"));
    is_digits(whole) && is_digits(fraction) && (whole == "0" || !whole.starts_with('0'))
}

/// `2013-07-15T23:33:22.670Z`
fn is_table_time(text: &str) -> bool {
    let fits = |(byte, form): (u8, u8)| if form == b'0' { byte.is_ascii_digit() } else { byte == form };
    text.len() == 24
        && text.bytes().zip(*b"0000-00-00T00:00:00.000Z").all(fits)
        && exists([0..4, 5..7, 8..10, 11..13, 14..16, 17..19].map(|span| &text[span]))
}

/// `20130715233322.670`, in GMT. A fraction may have lost its last zeros.
fn from_compact(text: &str) -> Option<String> {
    let (whole, fraction) = text.split_once('.').unwrap_or((text, "0"));
    if whole.len() != 14 || fraction.len() > 3 || !is_digits(whole) || !is_digits(fraction) {
        return None;
    }
    let parts @ [year, month, day, hour, minute, second] =
        [0..4, 4..6, 6..8, 8..10, 10..12, 12..14].map(|span| &whole[span]);
    let end = &"000Z"[fraction.len()..];
    exists(parts).then(|| {
        [year, "-", month, "-", day, "T", hour, ":", minute, ":", second, ".", fraction, end].concat()
    })
}

/// The parts are digits.
fn exists(parts: [&str; 6]) -> bool {
    let [year, rest @ ..] =
        parts.map(|part| part.bytes().fold(0, |sum, digit| sum * 10 + i16::from(digit - b'0')));
    let [month, day, hour, minute, second] = rest.map(|part| part as i8);
    DateTime::new(year, month, day, hour, minute, second, 0).is_ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn converts_each_spelling_of_a_time() {
        for text in [
            "20130715233322.670",
            "20130715233322.67",
            "2013-07-15T23:33:22.670Z",
            "2013-07-16T01:33:22.67+02:00",
        ] {
            assert_eq!(convert(Kind::DateTime, text).unwrap().unwrap(), "2013-07-15T23:33:22.670Z", "{text}");
        }
    }

    #[test]
    fn refuses_a_time_that_does_not_exist() {
        for text in ["20130231233322.670", "2013-07-15T25:33:22.670Z", "soon"] {
            assert!(convert(Kind::DateTime, text).is_err(), "{text}");
        }
    }
}
