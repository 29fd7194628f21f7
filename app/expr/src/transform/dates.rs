//! Reads dates, and moves them between time zones. A zone is never assumed.

use jiff::{
    Timestamp, ZonedDateTime,
    tz::{AmbiguousOffset, Offset, TimeZone},
};
use rust_decimal::{Decimal, prelude::ToPrimitive};
use serde_json::Value;

use super::{
    Applied, Arguments,
    parameter::{Choices, choice},
};
use crate::{
    ReadError, as_text,
    date::{First, Moment},
    describe, is_empty,
    template::to_decimal,
};

pub(super) const ORDERS: Choices = &[("", "Work it out"), ("dmy", "Day first"), ("mdy", "Month first")];
pub(super) const UNIX_UNITS: Choices = &[("seconds", "Seconds"), ("milliseconds", "Milliseconds")];

pub(super) fn zone(argument: &Value) -> Result<Option<TimeZone>, String> {
    let name = as_text(argument);
    let unknown = || format!("{} is not a time zone such as Europe/Berlin", describe(argument));
    match name.trim() {
        "" => Ok(None),
        // Initials stand for several zones.
        name if !name.contains('/') && !["UTC", "GMT"].contains(&name.to_ascii_uppercase().as_str()) => {
            Err(unknown())
        }
        name => crate::zone::named(name).map(Some).map_err(|_| unknown()),
    }
}

pub(super) fn read(input: &Value) -> Result<Moment, String> {
    Moment::read(input, None).map_err(|error| match error {
        ReadError::Ambiguous(doubt) => format!("{doubt}; read it as a date first, and give the order"),
        ReadError::Invalid(cause) => cause,
    })
}

fn read_in_order(input: &Value, order: &Value) -> Result<Moment, String> {
    let first = match choice(order, ORDERS, "order")? {
        "dmy" => Some(First::Day),
        "mdy" => Some(First::Month),
        _ => None,
    };
    Moment::read(input, first).map_err(|error| error.to_string())
}

pub(super) fn out_of_range(_: jiff::Error) -> String {
    "the date would be out of range".to_owned()
}

pub(super) fn instant(moment: Moment) -> Result<Timestamp, String> {
    let (Some(time), Some(offset)) = (moment.time, moment.offset) else {
        return Err(format!(
            "{moment} has no time zone; read it as a date and time first, and name its zone"
        ));
    };
    offset.to_timestamp(moment.date.to_datetime(time)).map_err(out_of_range)
}

pub(super) fn moment_of(zoned: &ZonedDateTime) -> Moment {
    Moment { date: zoned.date(), time: Some(zoned.time()), offset: Some(zoned.offset()) }
}

/// The moment on the clocks of a zone. A day without a time is the same day everywhere.
pub(super) fn seen_in(moment: Moment, zone: Option<&TimeZone>) -> Result<Moment, String> {
    match zone.filter(|_| moment.time.is_some()) {
        Some(zone) => Ok(moment_of(&instant(moment)?.to_zoned_datetime(zone.clone()))),
        None => Ok(moment),
    }
}

/// As RFC 3339 has it, with as much as is known.
pub(super) fn written(moment: Moment) -> Value {
    let time = moment.time.map(|time| format!("T{time}")).unwrap_or_default();
    let offset = moment
        .offset
        .map(|offset| if offset == Offset::UTC { "Z".into() } else { written_offset(offset, ":") });
    format!("{}{time}{}", moment.date, offset.unwrap_or_default()).into()
}

pub(super) fn written_offset(offset: Offset, colon: &str) -> String {
    let (sign, minutes) = (if offset.is_negative() { '-' } else { '+' }, offset.seconds().abs() / 60);
    format!("{sign}{:02}{colon}{:02}", minutes / 60, minutes % 60)
}

pub(super) fn date(input: &Value, arguments: &Arguments) -> Applied {
    if is_empty(input) {
        return Ok(Value::Null);
    }
    Ok(read_in_order(input, &arguments[0])?.date.to_string().into())
}

pub(super) fn datetime(input: &Value, arguments: &Arguments) -> Applied {
    if is_empty(input) {
        return Ok(Value::Null);
    }
    let moment = read_in_order(input, &arguments[1])?;
    let (Some(zone), None) = (zone(&arguments[0])?, moment.offset) else { return Ok(written(moment)) };
    let Some(time) = moment.time else {
        return Ok(written(moment_of(&moment.date.to_zoned_datetime(zone).map_err(out_of_range)?)));
    };
    let place = as_text(&arguments[0]);
    match zone.to_ambiguous_timestamp(moment.date.to_datetime(time)).offset() {
        AmbiguousOffset::Unambiguous { offset } => Ok(written(Moment { offset: Some(offset), ..moment })),
        AmbiguousOffset::Gap { .. } => Err(format!("the clocks in {place} skip {moment}")),
        AmbiguousOffset::Fold { .. } => {
            Err(format!("{moment} comes twice in {place}, as the clocks go back"))
        }
    }
}

pub(super) fn in_zone(input: &Value, arguments: &Arguments) -> Applied {
    if is_empty(input) {
        return Ok(Value::Null);
    }
    let zone = zone(&arguments[0])?.ok_or("it names no time zone")?;
    seen_in(read(input)?, Some(&zone)).map(written)
}

fn milliseconds_in(unit: &Value) -> Result<i64, String> {
    Ok(if choice(unit, UNIX_UNITS, "unit")? == "seconds" { 1000 } else { 1 })
}

pub(super) fn from_unix(input: &Value, arguments: &Arguments) -> Applied {
    if is_empty(input) {
        return Ok(Value::Null);
    }
    let milliseconds = to_decimal(input)?.checked_mul(Decimal::from(milliseconds_in(&arguments[0])?));
    let instant = milliseconds.and_then(|count| Timestamp::from_millisecond(count.to_i64()?).ok());
    let instant =
        instant.ok_or_else(|| format!("{} is past the year 9999; check its unit", describe(input)))?;
    Ok(instant.to_string().into())
}

pub(super) fn to_unix(input: &Value, arguments: &Arguments) -> Applied {
    if is_empty(input) {
        return Ok(Value::Null);
    }
    Ok(instant(read(input)?)?.as_millisecond().div_euclid(milliseconds_in(&arguments[0])?).into())
}
