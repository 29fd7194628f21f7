//! Arithmetic on dates.

use jiff::{
    Span, ToSpan, Unit,
    civil::Date,
    tz::{Offset, TimeZone},
};
use serde_json::Value;

use super::{
    Applied, Arguments,
    convert::whole,
    dates::{instant, moment_of, out_of_range, read, seen_in, written, zone},
    parameter::{Choices, choice},
};
use crate::{Moment, is_empty};

pub(super) const UNITS: Choices = &[
    ("days", "Days"),
    ("business_days", "Business days"),
    ("weeks", "Weeks"),
    ("months", "Months"),
    ("years", "Years"),
    ("hours", "Hours"),
    ("minutes", "Minutes"),
    ("seconds", "Seconds"),
];
pub(super) const PERIODS: Choices =
    &[("month", "Month"), ("week", "Week"), ("quarter", "Quarter"), ("year", "Year")];

/// The unit, and whether weekends are passed over.
fn unit(argument: &Value) -> Result<(Unit, bool), String> {
    let name = choice(argument, UNITS, "unit")?;
    let unit = match name {
        "weeks" => Unit::Week,
        "months" => Unit::Month,
        "years" => Unit::Year,
        "hours" => Unit::Hour,
        "minutes" => Unit::Minute,
        "seconds" => Unit::Second,
        _ => Unit::Day,
    };
    Ok((unit, name == "business_days"))
}

/// Days since a Monday.
fn day_number(date: Date) -> i64 {
    date.duration_since(jiff::civil::date(2001, 1, 1)).as_hours() / 24
}

/// How many business days have begun by the end of a day, counted from the same Monday.
fn business_days_through(day: i64) -> i64 {
    day.div_euclid(7) * 5 + (day.rem_euclid(7) + 1).min(5)
}

/// How many days make up so many business days from `date`.
fn days_for(business_days: i64, date: Date) -> i64 {
    let day = day_number(date);
    let wanted = match business_days {
        0 => return 0,
        1.. => business_days_through(day) + business_days - 1,
        _ => business_days_through(day - 1) + business_days,
    };
    wanted.div_euclid(5) * 7 + wanted.rem_euclid(5) - day
}

fn need_time(moment: Moment, unit: Unit) -> Result<(), String> {
    if unit < Unit::Day && moment.time.is_none() {
        return Err(format!(
            "{moment} has no time of day; read it as a date and time first, and name its zone"
        ));
    }
    Ok(())
}

pub(super) fn shift(input: &Value, arguments: &Arguments, sign: i64) -> Applied {
    if is_empty(input) {
        return Ok(Value::Null);
    }
    let (amount, (unit, business)) =
        (i64::from(whole::<i32>(&arguments[0], "amount")?) * sign, unit(&arguments[1])?);
    let zone = zone(&arguments[2])?;
    let moment = seen_in(read(input)?, zone.as_ref())?;
    need_time(moment, unit)?;
    let span = match unit {
        Unit::Year => Span::new().try_years(amount),
        Unit::Month => Span::new().try_months(amount),
        Unit::Week => Span::new().try_weeks(amount),
        Unit::Day => Span::new().try_days(if business { days_for(amount, moment.date) } else { amount }),
        Unit::Hour => Span::new().try_hours(amount),
        Unit::Minute => Span::new().try_minutes(amount),
        _ => Span::new().try_seconds(amount),
    };
    let span = span.map_err(out_of_range)?;
    let moved = match (moment.time, zone) {
        (None, _) => Moment { date: moment.date.checked_add(span).map_err(out_of_range)?, ..moment },
        (Some(_), Some(zone)) => {
            moment_of(&instant(moment)?.to_zoned_datetime(zone).checked_add(span).map_err(out_of_range)?)
        }
        (Some(time), None) => {
            let moved = moment.date.to_datetime(time).checked_add(span).map_err(out_of_range)?;
            Moment { date: moved.date(), time: Some(moved.time()), ..moment }
        }
    };
    Ok(written(moved))
}

/// As conditions do, it compares the days as written if either has no time.
pub(super) fn until(input: &Value, arguments: &Arguments) -> Applied {
    if is_empty(input) || is_empty(&arguments[0]) {
        return Ok(Value::Null);
    }
    let (from, mut to, (unit, business)) = (read(input)?, read(&arguments[0])?, unit(&arguments[1])?);
    need_time(from, unit).and(need_time(to, unit))?;
    let times = from.time.and(to.time).is_some();
    if times && from.offset.or(to.offset).is_some() {
        instant(from)?;
        to = seen_in(to, Some(&TimeZone::fixed(from.offset.unwrap_or(Offset::UTC))))?;
    }
    if business {
        return Ok((business_days_through(day_number(to.date))
            - business_days_through(day_number(from.date)))
        .into());
    }
    let on_clock =
        |moment: Moment| moment.date.to_datetime(moment.time.filter(|_| times).unwrap_or_default());
    let span = on_clock(from).until((unit, on_clock(to))).map_err(out_of_range)?;
    Ok(match unit {
        Unit::Year => span.get_years().into(),
        Unit::Month => span.get_months().into(),
        Unit::Week => span.get_weeks().into(),
        Unit::Day => span.get_days().into(),
        Unit::Hour => span.get_hours().into(),
        Unit::Minute => span.get_minutes().into(),
        _ => span.get_seconds().into(),
    })
}

pub(super) fn edge(input: &Value, arguments: &Arguments, pick: fn((Date, Date)) -> Date) -> Applied {
    if is_empty(input) {
        return Ok(Value::Null);
    }
    let date = seen_in(read(input)?, zone(&arguments[1])?.as_ref())?.date;
    let edges = match choice(&arguments[0], PERIODS, "period")? {
        "week" => {
            let monday = date.saturating_sub(date.weekday().to_monday_zero_offset().days());
            (monday, monday.saturating_add(6.days()))
        }
        "quarter" => {
            let first = date.first_of_month().saturating_sub(((date.month() - 1) % 3).months());
            (first, first.saturating_add(2.months()).last_of_month())
        }
        "year" => (date.first_of_year(), date.last_of_year()),
        _ => (date.first_of_month(), date.last_of_month()),
    };
    Ok(pick(edges).to_string().into())
}
