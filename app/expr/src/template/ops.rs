//! What the operators in a template mean.

use std::{cmp::Ordering, slice};

use rust_decimal::Decimal;
use serde_json::Value;

use crate::{Number, as_text, date::Moment, describe, is_empty, value::equals_any};

/// Places kept by a division, so that a third is still a JSON number.
const QUOTIENT_PLACES: u32 = 10;

pub(super) fn is_true(value: &Value) -> bool {
    !(is_empty(value) || value.as_bool() == Some(false) || value.as_f64() == Some(0.0))
}

/// A field of an object, or an item of a list, counted from the end if the key is negative.
pub(super) fn member<'a>(of: &'a Value, key: &Value) -> Option<&'a Value> {
    match of {
        Value::Object(members) => members.get(as_text(key).as_ref()),
        Value::Array(items) => {
            let index: isize = as_text(key).parse().ok()?;
            items.get(if index < 0 { items.len().checked_add_signed(index)? } else { index as usize })
        }
        _ => None,
    }
}

#[derive(Debug, Clone, Copy)]
pub(super) enum Comparison {
    Equal,
    NotEqual,
    In,
    Order(fn(Ordering) -> bool),
}

impl Comparison {
    pub fn holds(self, left: &Value, right: &Value) -> Result<bool, String> {
        let is_among = |others: &[Value]| equals_any(left, others, true).map_err(|doubt| doubt.to_string());
        Ok(match self {
            Self::Equal => is_among(slice::from_ref(right))?,
            Self::NotEqual => !is_among(slice::from_ref(right))?,
            Self::In => match right {
                Value::Array(items) => is_among(items)?,
                Value::Object(_) => member(right, left).is_some(),
                text => !as_text(left).is_empty() && as_text(text).contains(as_text(left).as_ref()),
            },
            Self::Order(_) if is_empty(left) || is_empty(right) => false,
            Self::Order(wanted) => wanted(order(left, right).map_err(|cause| {
                format!("{} cannot be compared with {}, because {cause}", describe(left), describe(right))
            })?),
        })
    }
}

/// Only numbers and dates have an order: by its letters, "75" would come after "100".
fn order(left: &Value, right: &Value) -> Result<Ordering, crate::ReadError> {
    match (Number::read(left), Number::read(right)) {
        (Err(_), Err(_)) if [left, right].iter().any(|side| Moment::read(side, None).is_ok()) => {
            Moment::read(left, None)?.compare(Moment::read(right, None)?)
        }
        (left, right) => Ok(left?.cmp(&right?)),
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    DivideWhole,
    Remainder,
}

impl Arithmetic {
    /// Works in decimal, so 0.1 + 0.2 is 0.3. Nothing comes of an empty value.
    pub fn apply(self, left: &Value, right: &Value) -> Result<Value, String> {
        if self == Self::Add && left.is_string() && right.is_string() {
            let (left, right) = (describe(left), describe(right));
            return Err(format!(
                "{left} and {right} are both text; join them with `~`, or add them after `| number`"
            ));
        }
        if is_empty(left) || is_empty(right) {
            return Ok(Value::Null);
        }
        self.on_numbers(left, right)
    }

    pub fn on_numbers(self, left: &Value, right: &Value) -> Result<Value, String> {
        let (a, b) = (to_decimal(left)?, to_decimal(right)?);
        let result = match self {
            Self::Add => a.checked_add(b),
            Self::Subtract => a.checked_sub(b),
            Self::Multiply => a.checked_mul(b),
            _ if b.is_zero() => return Err(format!("{} cannot be divided by zero", describe(left))),
            Self::Divide => a.checked_div(b).map(|quotient| quotient.round_dp(QUOTIENT_PLACES)),
            Self::DivideWhole => a.checked_div(b).map(|quotient| quotient.floor()),
            Self::Remainder => a.checked_rem(b),
        };
        result.map(from_decimal).ok_or_else(|| "the result has more than 28 digits".to_owned())
    }
}

pub fn to_decimal(value: &Value) -> Result<Decimal, String> {
    let number = Number::read(value).map_err(|error| error.to_string())?;
    Decimal::from_str_exact(&number.to_string())
        .map_err(|_| format!("{} has too many digits to calculate with", describe(value)))
}

pub fn from_decimal(decimal: Decimal) -> Value {
    Number::plain(&decimal.to_string()).map_or(Value::Null, |number| number.to_value())
}
