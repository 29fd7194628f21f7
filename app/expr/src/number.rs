//! Exact decimal numbers, read from the ways in which people write them.

use std::{cmp::Ordering, fmt};

use serde_json::Value;

use crate::value::{ReadError, describe, quote};

pub(crate) const CURRENCIES: [char; 5] = ['$', '£', '¥', '₹', '€'];
const GROUP_MARKS: [char; 6] = [' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '’'];
/// Keeps a short text such as `1e999999999` from standing for a huge one.
const MAX_EXPONENT: u32 = 400;

/// A decimal number of any length. It displays as plain digits, such as `-1234.5`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Number {
    negative: bool,
    /// Without leading or trailing zeros, so empty for zero.
    digits: String,
    /// The number is `0.digits` times ten to this power.
    point: i64,
}

impl Number {
    /// Reads a JSON number, or text as [`Number::parse`] does.
    pub fn read(value: &Value) -> Result<Self, ReadError> {
        let number = match value {
            Value::String(text) => return Self::parse(text),
            Value::Number(number) => Self::plain(&number.to_string()),
            _ => None,
        };
        number.ok_or_else(|| ReadError::Invalid(format!("{} is not a number", describe(value))))
    }

    /// Reads ` 12`, `$1,200`, `1,234.50`, `1.234,50`, `1 234` and `12,5`, but not `1,234`, which is
    /// a thousand times more in some countries than in others.
    pub fn parse(text: &str) -> Result<Self, ReadError> {
        let (negative, currency, figures) = strip_signs(text);
        let Some(last) = figures.rfind(['.', ',']) else { return Self::with_decimal_mark(text, '.') };
        let (whole, fraction) = (&figures[..last], &figures[last + 1..]);
        let (mark, other) = if figures[last..].starts_with('.') { ('.', ',') } else { (',', '.') };
        let number = Self::from_figures(negative, figures, if whole.contains(mark) { other } else { mark });
        let number = number.ok_or_else(|| not_a_number(text))?;
        if whole.len() > 3 || fraction.len() != 3 || Self::from_figures(negative, figures, other).is_none() {
            return Ok(number);
        }
        match (mark, currency) {
            ('.', None) => Ok(number),
            (',', Some(currency)) if currency != '€' => Self::with_decimal_mark(text, '.'),
            _ => Err(ReadError::Ambiguous(format!(
                "{} could mean {whole}{fraction} or {whole}.{fraction}",
                quote(text)
            ))),
        }
    }

    /// Reads text whose decimal mark is known to be `.` or `,`.
    pub fn with_decimal_mark(text: &str, mark: char) -> Result<Self, ReadError> {
        let (negative, _, figures) = strip_signs(text);
        Self::from_figures(negative, figures, mark).ok_or_else(|| not_a_number(text))
    }

    fn from_figures(negative: bool, figures: &str, mark: char) -> Option<Self> {
        let (whole, fraction) = figures.split_once(mark).unwrap_or((figures, ""));
        let is_group_mark = |c: char| c == '.' || c == ',' || GROUP_MARKS.contains(&c);
        let Some(group_mark) = whole.chars().find(|&c| is_group_mark(c)) else {
            return Self::unsigned(negative, &figures.replacen(mark, ".", 1));
        };
        let groups: Vec<&str> = whole.split(group_mark).collect();
        let [first, middle @ .., last] = groups.as_slice() else { return None };
        // India groups by two, and only with commas.
        let all_of = |width| middle.iter().all(|group| group.len() == width);
        let grouped = (1..=3).contains(&first.len())
            && !first.starts_with('0')
            && (all_of(3) || group_mark == ',' && all_of(2))
            && last.len() == 3;
        grouped.then(|| Self::unsigned(negative, &format!("{}.{fraction}", groups.concat())))?
    }

    /// Reads a number as programs write it: digits, a point and an exponent.
    pub(crate) fn plain(text: &str) -> Option<Self> {
        match text.strip_prefix('-') {
            Some(rest) => Self::unsigned(true, rest),
            None => Self::unsigned(false, text),
        }
    }

    fn unsigned(negative: bool, text: &str) -> Option<Self> {
        let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let exponent = exponent.parse::<i32>().ok().filter(|power| power.unsigned_abs() <= MAX_EXPONENT)?;
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let all = [whole, fraction].concat();
        if all.is_empty() || !all.bytes().all(|byte| byte.is_ascii_digit()) {
            return None;
        }
        let significant = all.trim_start_matches('0');
        if significant.is_empty() {
            return Some(Self { negative: false, digits: String::new(), point: 0 });
        }
        let point = significant.len() as i64 - fraction.len() as i64 + i64::from(exponent);
        Some(Self { negative, digits: significant.trim_end_matches('0').to_owned(), point })
    }

    pub fn is_integer(&self) -> bool {
        self.fraction_digits() == 0
    }

    /// How many digits stand before the decimal point; none for 0.5.
    pub fn integer_digits(&self) -> usize {
        self.point.max(0) as usize
    }

    /// How many digits stand after the decimal point; one for 1.50.
    pub fn fraction_digits(&self) -> usize {
        (self.digits.len() as i64 - self.point).max(0) as usize
    }

    pub fn to_i64(&self) -> Option<i64> {
        self.to_string().parse().ok()
    }

    /// A JSON number if that holds it exactly, and otherwise a string of its digits.
    pub fn to_value(&self) -> Value {
        let text = self.to_string();
        match text.parse() {
            Ok(number) if crate::json::survives(&text) => Value::Number(number),
            _ => Value::String(text),
        }
    }
}

fn not_a_number(text: &str) -> ReadError {
    ReadError::Invalid(format!("{} is not a number", quote(text)))
}

/// Splits off the sign and the currency symbol, which come in either order.
fn strip_signs(text: &str) -> (bool, Option<char>, &str) {
    const SIGNS: [char; 3] = ['-', '−', '+'];
    let text = text.trim();
    let unsigned = text.strip_prefix(SIGNS).unwrap_or(text);
    let bare = unsigned.strip_prefix(CURRENCIES).or(unsigned.strip_suffix(CURRENCIES));
    let currency = bare.and_then(|_| unsigned.chars().find(|c| CURRENCIES.contains(c)));
    let bare = bare.map_or(unsigned, str::trim);
    let (signed, figures) =
        if text.starts_with(SIGNS) { (text, bare) } else { (bare, bare.strip_prefix(SIGNS).unwrap_or(bare)) };
    (signed.starts_with(['-', '−']), currency, figures)
}

impl Ord for Number {
    fn cmp(&self, other: &Self) -> Ordering {
        let size = (!self.digits.is_empty(), self.point, &self.digits);
        let by_size = size.cmp(&(!other.digits.is_empty(), other.point, &other.digits));
        other.negative.cmp(&self.negative).then(if self.negative { by_size.reverse() } else { by_size })
    }
}

impl PartialOrd for Number {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (sign, digits, whole) =
            (if self.negative { "-" } else { "" }, &self.digits, self.integer_digits());
        if self.is_integer() {
            write!(f, "{sign}{digits}{}", "0".repeat(whole.max(1) - digits.len()))
        } else if whole == 0 {
            write!(f, "{sign}0.{}{digits}", "0".repeat(self.fraction_digits() - digits.len()))
        } else {
            write!(f, "{sign}{}.{}", &digits[..whole], &digits[whole..])
        }
    }
}
