//! Numbers and money, written for people.

use rust_decimal::{Decimal, RoundingStrategy};
use serde_json::Value;

use super::{
    Applied, Arguments,
    convert::optional_whole,
    parameter::{Choices, choice},
};
use crate::{as_text, describe, is_empty, template::to_decimal};

pub(super) const STYLES: Choices = &[
    ("us", "1,234,567.89"),
    ("de", "1.234.567,89"),
    ("fr", "1 234 567,89"),
    ("ch", "1’234’567.89"),
    ("in", "12,34,567.89"),
    ("plain", "1234567.89"),
];
pub(super) const CURRENCIES: Choices = &[
    ("USD", "US dollar"),
    ("EUR", "Euro"),
    ("GBP", "Pound sterling"),
    ("CAD", "Canadian dollar"),
    ("AUD", "Australian dollar"),
    ("JPY", "Yen"),
    ("INR", "Indian rupee"),
    ("CHF", "Swiss franc"),
    ("SEK", "Swedish krona"),
    ("BRL", "Brazilian real"),
];
const MAX_PLACES: u32 = 28;

/// The sign, and the figures. Without `places`, the number keeps those that it has.
fn write(number: Decimal, places: Option<u32>, style: &str) -> Result<(&'static str, String), String> {
    let places = places.unwrap_or(number.normalize().scale());
    if places > MAX_PLACES {
        return Err(format!("it cannot write more than {MAX_PLACES} decimal places"));
    }
    let number = number.round_dp_with_strategy(places, RoundingStrategy::MidpointAwayFromZero).normalize();
    let (group_mark, decimal_mark) = match style {
        "de" => (".", ','),
        "fr" => ("\u{a0}", ','),
        "ch" => ("’", '.'),
        "plain" => ("", '.'),
        _ => (",", '.'),
    };
    let digits = number.abs().to_string();
    let (whole, fraction) = digits.split_once('.').unwrap_or((&digits, ""));
    let mut out = String::new();
    for (at, digit) in whole.char_indices() {
        let left = whole.len() - at;
        let starts_group = if style == "in" { left >= 3 && left % 2 == 1 } else { left.is_multiple_of(3) };
        if at > 0 && starts_group {
            out.push_str(group_mark);
        }
        out.push(digit);
    }
    if places > 0 {
        out.push_str(&format!("{decimal_mark}{fraction:0<width$}", width = places as usize));
    }
    Ok((if number < Decimal::ZERO { "-" } else { "" }, out))
}

fn scaled(input: &Value, arguments: &Arguments, factor: Decimal, unit: &str) -> Applied {
    if is_empty(input) {
        return Ok(Value::Null);
    }
    let number = to_decimal(input)?.checked_mul(factor).ok_or("the result has more than 28 digits")?;
    let style = choice(&arguments[1], STYLES, "style")?;
    let (sign, figures) = write(number, optional_whole(&arguments[0], "places")?, style)?;
    Ok([sign, &figures, unit].concat().into())
}

pub(super) fn number(input: &Value, arguments: &Arguments) -> Applied {
    scaled(input, arguments, Decimal::ONE, "")
}

pub(super) fn percent(input: &Value, arguments: &Arguments) -> Applied {
    scaled(input, arguments, Decimal::ONE_HUNDRED, "%")
}

pub(super) fn money(input: &Value, arguments: &Arguments) -> Applied {
    if is_empty(input) {
        return Ok(Value::Null);
    }
    let code = as_text(&arguments[0]).trim().to_ascii_uppercase();
    if code.len() != 3 || !code.bytes().all(|byte| byte.is_ascii_uppercase()) {
        return Err(format!("its currency is {}, not three letters such as USD", describe(&arguments[0])));
    }
    let symbol = symbol(&code);
    if as_text(input).chars().any(|c| crate::number::CURRENCIES.contains(&c) && !symbol.contains(c)) {
        return Err(format!("{} is not an amount in {code}", describe(input)));
    }
    let style = choice(&arguments[1], STYLES, "style")?;
    let places = optional_whole(&arguments[2], "places")?.unwrap_or(minor_places(&code));
    let (sign, figures) = write(to_decimal(input)?, Some(places), style)?;
    Ok(Value::String(match style {
        "de" | "fr" => format!("{sign}{figures}\u{a0}{symbol}"),
        _ if symbol == code => format!("{sign}{code}\u{a0}{figures}"),
        _ => format!("{sign}{symbol}{figures}"),
    }))
}

fn symbol(code: &str) -> &str {
    match code {
        "USD" => "$",
        "EUR" => "€",
        "GBP" => "£",
        "JPY" => "¥",
        "CNY" => "CN¥",
        "INR" => "₹",
        "KRW" => "₩",
        "ILS" => "₪",
        "CAD" => "CA$",
        "AUD" => "A$",
        "NZD" => "NZ$",
        "HKD" => "HK$",
        "SGD" => "S$",
        "MXN" => "MX$",
        "BRL" => "R$",
        other => other,
    }
}

/// As ISO 4217 has them.
fn minor_places(code: &str) -> u32 {
    match code {
        "BIF" | "CLP" | "DJF" | "GNF" | "ISK" | "JPY" | "KMF" | "KRW" | "PYG" | "RWF" | "UGX" | "VND"
        | "VUV" | "XAF" | "XOF" | "XPF" => 0,
        "BHD" | "IQD" | "JOD" | "KWD" | "LYD" | "OMR" | "TND" => 3,
        _ => 2,
    }
}
