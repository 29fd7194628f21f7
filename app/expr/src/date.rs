//! Dates and times as people and APIs write them. Nothing is guessed, and no clock is read.

use std::{cmp::Ordering, fmt};

use jiff::{
    SignedDuration,
    civil::{Date, Time},
    fmt::{rfc2822, temporal::Pieces},
    tz::Offset,
};
use serde_json::Value;

use crate::{
    clock_time::split_time,
    value::{ReadError, describe},
};

/// Formats in which the month is a word or the year comes first, once [`plain_words`] has tidied them.
const CLEAR_FORMATS: [&str; 8] =
    ["%B %d %Y", "%b %d %Y", "%d %B %Y", "%d %b %Y", "%d-%b-%Y", "%Y/%m/%d", "%Y-%m-%d", "%Y.%m.%d"];
/// The furthest that any time zone is from UTC.
const WIDEST_OFFSET: SignedDuration = SignedDuration::from_hours(14);

/// Which comes first in a date such as `03/04/2026`.
#[derive(Clone, Copy)]
pub enum First {
    Day,
    Month,
}

/// A day, with as much of a time and an offset as was written.
#[derive(Debug, Clone, Copy)]
pub struct Moment {
    pub(crate) date: Date,
    pub(crate) time: Option<Time>,
    pub(crate) offset: Option<Offset>,
}

impl Moment {
    pub fn read(value: &Value, first: Option<First>) -> Result<Self, ReadError> {
        let invalid = || ReadError::Invalid(format!("{} is not a date such as 2026-03-25", describe(value)));
        let text = value.as_str().map(str::trim).filter(|text| text.len() <= 100).ok_or_else(invalid)?;
        if let Some(moment) = Self::standard(text) {
            return Ok(moment);
        }
        let (text, time, offset) =
            split_time(text).map_or((text, None, None), |(day, time, offset)| (day, Some(time), offset));
        let (weekday, words) = plain_words(text);
        let clear = CLEAR_FORMATS.iter().find_map(|format| Date::strptime(format, &words).ok());
        let date = match (clear.filter(|date| date.year() >= 1000), numeric(&words), first) {
            (Some(date), ..) => Some(date),
            (None, (day_first, _), Some(First::Day)) => day_first,
            (None, (_, month_first), Some(First::Month)) => month_first,
            (None, (Some(one), Some(other)), None) if one != other => {
                return Err(ReadError::Ambiguous(format!("{} could mean {one} or {other}", describe(value))));
            }
            (None, (one, other), None) => one.or(other),
        };
        let date = date.ok_or_else(invalid)?;
        let actual = date.strftime("%A").to_string();
        if weekday.is_some_and(|written| !actual.to_lowercase().starts_with(&written)) {
            return Err(ReadError::Invalid(format!(
                "{} is not a date, since {date} is a {actual}",
                describe(value)
            )));
        }
        Ok(Self { date, time, offset })
    }

    /// ISO 8601, or the date of an email.
    fn standard(text: &str) -> Option<Self> {
        if let Ok(pieces) = Pieces::parse(text) {
            return Some(Self {
                date: pieces.date(),
                time: pieces.time(),
                offset: pieces.to_numeric_offset(),
            });
        }
        let zoned = rfc2822::parse(text).ok()?;
        // The standard has any initials that it doesn't know, such as CET, read as UTC.
        let zone = text.split('(').next()?.split_whitespace().next_back()?.to_ascii_uppercase();
        if zoned.offset() == Offset::UTC
            && !["+0000", "-0000", "UT", "UTC", "GMT", "Z"].contains(&zone.as_str())
        {
            return None;
        }
        Some(Self { date: zoned.date(), time: Some(zoned.time()), offset: Some(zoned.offset()) })
    }

    /// Compares whole days if either has no time.
    pub fn compare(self, other: Self) -> Result<Ordering, ReadError> {
        let (Some(time), Some(other_time)) = (self.time, other.time) else {
            return Ok(self.date.cmp(&other.date));
        };
        let offset =
            |moment: Self| SignedDuration::from_secs(moment.offset.map_or(0, |o| o.seconds()).into());
        let written = self.date.to_datetime(time).duration_since(other.date.to_datetime(other_time));
        let gap = written - offset(self) + offset(other);
        if self.offset.is_some() != other.offset.is_some() && gap.abs() <= WIDEST_OFFSET {
            let message = format!("only one of {self} and {other} has a time zone, so either could be first");
            return Err(ReadError::Ambiguous(message));
        }
        Ok(gap.cmp(&SignedDuration::ZERO))
    }

    /// For sorting. A day counts from its start, and a time without an offset as UTC.
    pub(crate) fn since_1970(self) -> SignedDuration {
        let written = self.date.to_datetime(self.time.unwrap_or_default());
        let offset = SignedDuration::from_secs(self.offset.map_or(0, Offset::seconds).into());
        written.duration_since(jiff::civil::datetime(1970, 1, 1, 0, 0, 0, 0)) - offset
    }

    pub fn date(self) -> Date {
        self.date
    }

    pub fn time(self) -> Option<Time> {
        self.time
    }

    pub fn offset(self) -> Option<Offset> {
        self.offset
    }

    /// As `2027-03-25T13:30:00Z`, if both a time and an offset were written.
    pub fn in_utc(self) -> Option<String> {
        let instant = self.offset?.to_timestamp(self.date.to_datetime(self.time?)).ok()?;
        Some(instant.strftime("%Y-%m-%dT%H:%M:%SZ").to_string())
    }
}

/// Makes `thursday` and `3 sep 2026` of `Thursday, the 3rd of Sept. 2026`.
fn plain_words(text: &str) -> (Option<String>, String) {
    const WEEKDAYS: [&str; 7] =
        ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];
    let lower = text.to_lowercase();
    let words = lower.split(|c: char| c.is_whitespace() || c == ',').map(|word| word.trim_end_matches('.'));
    let mut words = words.filter(|word| !matches!(*word, "" | "the" | "of")).peekable();
    let weekday = words.next_if(|word| word.len() >= 3 && WEEKDAYS.iter().any(|day| day.starts_with(*word)));
    let words = words.map(|word| {
        let ordinal = ["st", "nd", "rd", "th"].iter().find_map(|ending| word.strip_suffix(ending));
        ordinal.filter(|day| day.parse::<u8>().is_ok()).unwrap_or(if word == "sept" { "sep" } else { word })
    });
    (weekday.map(str::to_owned), words.collect::<Vec<_>>().join(" "))
}

/// The day-first and the month-first reading of `03/04/2026`.
fn numeric(text: &str) -> (Option<Date>, Option<Date>) {
    let parts: Vec<&str> = text.split(['/', '.', '-']).collect();
    let [a, b, year] = parts[..] else { return (None, None) };
    let date = |day: &str, month: &str| {
        let year = year.parse().ok().filter(|_| year.len() == 4)?;
        Date::new(year, month.parse().ok()?, day.parse().ok()?).ok()
    };
    (date(a, b), date(b, a))
}

impl fmt::Display for Moment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.date)?;
        self.time.map_or(Ok(()), |time| write!(f, "T{time}"))?;
        self.offset.map_or(Ok(()), |offset| write!(f, "{offset}"))
    }
}
