//! True intervals, counted from a starting time.

use jiff::{
    SignedDuration, Timestamp,
    civil::{self, Date, DateTime, Time},
    tz::TimeZone,
};
use leadwire_sdk::{Failure, Outcome, Span, expr::zone};

/// Intervals without a starting day count from this Monday, so a preview shows the times that will run.
const DEFAULT_DAY: Date = civil::date(2024, 1, 1);

pub struct Interval {
    start: Timestamp,
    seconds: i64,
    /// Set for whole days, which keep this local time across clock changes.
    local_start: Option<DateTime>,
}

impl Interval {
    pub fn new(every: Span, starting: Option<&str>, zone: &TimeZone) -> Outcome<Self> {
        if every.duration.subsec_nanos() != 0 {
            let message =
                format!("The interval cannot be {:#}. Use whole seconds, from 1s up.", every.calendar);
            return Err(Failure::invalid("/every", message));
        }
        let starting = starting.unwrap_or("00:00");
        let (start, local) = read_start(starting, zone).ok_or_else(|| {
            let message = format!("“{starting}” is not a time. Write it like 2026-03-01 09:00, or 09:00.");
            Failure::invalid("/starting", message).with_value(starting)
        })?;
        let seconds = every.duration.as_secs().cast_signed();
        let days = i64::from(every.calendar.get_days()) + 7 * i64::from(every.calendar.get_weeks());
        Ok(Self { start, seconds, local_start: (days * 86_400 == seconds).then_some(local) })
    }

    pub fn next_after(&self, zone: &TimeZone, after: Timestamp) -> Option<Timestamp> {
        self.nth(zone, self.count_until(zone, after))
    }

    /// How many times have come, up to and including `time`.
    pub fn count_until(&self, zone: &TimeZone, time: Timestamp) -> i64 {
        // Clock changes put whole days off the estimate, by one interval at most.
        let mut count = (time.duration_since(self.start).as_secs() / self.seconds - 1).max(0);
        while self.nth(zone, count).is_some_and(|due| due <= time) {
            count += 1;
        }
        count
    }

    pub fn nth(&self, zone: &TimeZone, index: i64) -> Option<Timestamp> {
        let elapsed = SignedDuration::from_secs(index.checked_mul(self.seconds)?);
        match self.local_start {
            Some(local) => zone::instant(zone, local.checked_add(elapsed).ok()?),
            None => self.start.checked_add(elapsed).ok(),
        }
    }
}

fn read_start(text: &str, zone: &TimeZone) -> Option<(Timestamp, DateTime)> {
    let text = text.trim();
    if let Ok(start) = text.parse::<Timestamp>() {
        return Some((start, zone.to_datetime(start)));
    }
    let (day, time) = match text.split_once([' ', 'T', 't']) {
        Some((day, time)) => (day.parse().ok()?, time.trim()),
        None if text.contains(':') => (DEFAULT_DAY, text),
        None => (text.parse().ok()?, "00:00"),
    };
    let time = ["%H:%M", "%H:%M:%S%.f"].iter().find_map(|format| Time::strptime(format, time).ok())?;
    let local = day.to_datetime(time);
    Some((zone::instant(zone, local)?, local))
}
