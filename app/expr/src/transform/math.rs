//! Calculations as transforms, in decimal. Nothing comes of an empty value.

use rust_decimal::{Decimal, RoundingStrategy};
use serde_json::Value;
use sha2::{Digest, Sha256};

use super::{
    Applied, Arguments,
    convert::{optional_whole, whole},
    list::column,
};
use crate::{
    is_empty,
    template::{Arithmetic, from_decimal, to_decimal},
    value::comparable,
};

pub(super) fn map(input: &Value, change: impl FnOnce(Decimal) -> Result<Decimal, String>) -> Applied {
    if is_empty(input) { Ok(Value::Null) } else { change(to_decimal(input)?).map(from_decimal) }
}

pub(super) fn round(input: &Value, places: &Value, strategy: RoundingStrategy) -> Applied {
    let places: u32 = optional_whole(places, "places")?.unwrap_or(0);
    map(input, |number| Ok(number.round_dp_with_strategy(places, strategy)))
}

pub(super) fn calculate(how: Arithmetic, input: &Value, other: &Value) -> Applied {
    if is_empty(input) || is_empty(other) { Ok(Value::Null) } else { how.on_numbers(input, other) }
}

pub(super) fn clamp(input: &Value, arguments: &Arguments) -> Applied {
    let bound = |at: usize, otherwise| {
        if is_empty(&arguments[at]) { Ok(otherwise) } else { to_decimal(&arguments[at]) }
    };
    let (lowest, highest) = (bound(0, Decimal::MIN)?, bound(1, Decimal::MAX)?);
    if lowest > highest {
        return Err(format!("its lowest, {lowest}, is above its highest, {highest}"));
    }
    map(input, |number| Ok(number.clamp(lowest, highest)))
}

pub(super) fn bucket(input: &Value, arguments: &Arguments) -> Applied {
    let highest: u64 = whole(&arguments[0], "highest number")?;
    let hash = Sha256::digest(comparable(input, false).as_bytes());
    let hash = hash.iter().take(8).fold(0_u64, |hash, &byte| (hash << 8) | u64::from(byte));
    let bucket = hash.checked_rem(highest).ok_or("its highest number cannot be 0")? + 1;
    Ok((!is_empty(input)).then_some(bucket).into())
}

/// The total of the numbers in a list, and how many they are.
fn total(input: &Value, field: &Value) -> Result<(Value, usize), String> {
    let (mut total, mut count) = (Decimal::ZERO, 0);
    for value in column(input, field)?.into_iter().filter(|value| !is_empty(value)) {
        total = total.checked_add(to_decimal(value)?).ok_or("the total has more than 28 digits")?;
        count += 1;
    }
    Ok((from_decimal(total), count))
}

pub(super) fn sum(input: &Value, arguments: &Arguments) -> Applied {
    Ok(total(input, &arguments[0])?.0)
}

pub(super) fn average(input: &Value, arguments: &Arguments) -> Applied {
    match total(input, &arguments[0])? {
        (_, 0) => Ok(Value::Null),
        (total, count) => Arithmetic::Divide.on_numbers(&total, &count.into()),
    }
}
