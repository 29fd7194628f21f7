//! Five-field cron expressions, as Vixie cron runs them.
//!
//! The `cron` crate searches the calendar in zoneless local time. Days and clock changes are decided here,
//! since it reads both differently from crontab.

use std::collections::BTreeSet;

use jiff::{
    SignedDuration, Timestamp,
    civil::{Date, DateTime},
    tz::{Offset, TimeZone},
};
use leadwire_sdk::expr::zone;

use crate::field::{DAY, Field, HOUR, MINUTE, MONTH, WEEKDAY};

pub struct Crontab {
    /// The minutes, hours and months.
    times: cron::Schedule,
    days: Days,
    /// The minute or the hour starts with `*`, so it runs whenever the clock shows a matching time.
    follows_clock: bool,
}

impl Crontab {
    pub fn parse(expression: &str) -> Result<Self, String> {
        let lower = expression.trim().to_lowercase().replace('?', "*");
        let fields: Vec<&str> = expand(&lower).split_whitespace().collect();
        let [minute, hour, day, month, weekday] = fields[..] else {
            let hint = if fields.len() > 5 { " Leave out seconds and years." } else { "" };
            return Err(format!(
                "“{expression}” is not a cron expression. Write five fields (minute, hour, day of the month, \
                 month, day of the week), such as 0 9 * * mon-fri, or a macro such as @daily.{hint}"
            ));
        };
        let list = |field: Field, text: &str| -> Result<String, String> {
            Ok(field.read(text.split(','))?.iter().map(u8::to_string).collect::<Vec<_>>().join(","))
        };
        let times = format!("0 {} {} * {} *", list(MINUTE, minute)?, list(HOUR, hour)?, list(MONTH, month)?);
        Ok(Self {
            times: times.parse().expect("each field is a list of numbers in range"),
            days: Days::parse(day, weekday)?,
            follows_clock: minute.starts_with('*') || hour.starts_with('*'),
        })
    }

    pub fn next_after(&self, zone: &TimeZone, after: Timestamp) -> Option<Timestamp> {
        if self.follows_clock { self.next_by_clock(zone, after) } else { self.next_fixed(zone, after) }
    }

    /// Searches each stretch between clock changes in its own offset.
    fn next_by_clock(&self, zone: &TimeZone, mut after: Timestamp) -> Option<Timestamp> {
        const SECOND: SignedDuration = SignedDuration::from_secs(1);
        loop {
            let start = after.checked_add(SECOND).ok()?;
            let offset = zone.to_offset(start);
            let due = offset.to_timestamp(self.next_local(offset.to_datetime(after))?).ok()?;
            match zone.following(start).next() {
                Some(change) if change.timestamp() <= due => after = change.timestamp() - SECOND,
                _ => return Some(due),
            }
        }
    }

    fn next_fixed(&self, zone: &TimeZone, after: Timestamp) -> Option<Timestamp> {
        let first = self.next_local(zone.to_datetime(after));
        std::iter::successors(first, |&local| self.next_local(local))
            .filter_map(|local| zone::instant(zone, local))
            .find(|&due| due > after)
    }

    fn next_local(&self, mut after: DateTime) -> Option<DateTime> {
        loop {
            let seconds = Offset::UTC.to_timestamp(after).ok()?.as_second();
            let found = self.times.after(&chrono::DateTime::from_timestamp(seconds, 0)?).next()?;
            let found = Offset::UTC.to_datetime(Timestamp::from_second(found.timestamp()).ok()?);
            if self.days.include(found.date()) {
                return Some(found);
            }
            after = found.date().at(23, 59, 59, 0);
        }
    }
}

fn expand(expression: &str) -> &str {
    match expression {
        "@hourly" => "0 * * * *",
        "@daily" | "@midnight" => "0 0 * * *",
        "@weekly" => "0 0 * * 0",
        "@monthly" => "0 0 1 * *",
        "@yearly" | "@annually" => "0 0 1 1 *",
        fields => fields,
    }
}

struct Days {
    of_month: BTreeSet<u8>,
    last: bool,
    last_weekday: bool,
    of_week: BTreeSet<u8>,
    /// Neither field starts with `*`, so a day need match only one of them.
    either: bool,
}

impl Days {
    fn parse(day: &str, weekday: &str) -> Result<Self, String> {
        Ok(Self {
            of_month: DAY.read(day.split(',').filter(|part| !matches!(*part, "l" | "lw")))?,
            last: day.split(',').any(|part| part == "l"),
            last_weekday: day.split(',').any(|part| part == "lw"),
            of_week: WEEKDAY.read(weekday.split(','))?.into_iter().map(|day| day % 7).collect(),
            either: !day.starts_with('*') && !weekday.starts_with('*'),
        })
    }

    fn include(&self, date: Date) -> bool {
        let weekday = date.weekday().to_sunday_zero_offset().unsigned_abs();
        let days_left = date.days_in_month() - date.day();
        let by_month = self.of_month.contains(&date.day().unsigned_abs())
            || self.last && days_left == 0
            || self.last_weekday && matches!((weekday, days_left), (1..=5, 0) | (5, 1..=2));
        let by_week = self.of_week.contains(&weekday);
        if self.either { by_month || by_week } else { by_month && by_week }
    }
}

#[cfg(test)]
mod properties;
