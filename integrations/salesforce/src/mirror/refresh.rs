//! When an object is read again in full.

use std::time::Duration;

use jiff::{Timestamp, civil::Time, tz::TimeZone};
use leadwire_sdk::{
    Failure, Outcome,
    expr::{read_time, zone},
};

use super::ObjectsChanged;
use crate::settings::filled;

const DAY: Duration = Duration::from_secs(24 * 3600);

pub struct Refresh {
    every: Duration,
    at: Option<(Time, TimeZone)>,
}

impl Refresh {
    pub fn of(settings: &ObjectsChanged) -> Outcome<Self> {
        let every = settings.refresh_every.map_or(DAY, |span| span.duration);
        let named = filled(&settings.timezone).map(zone::named).transpose();
        let zone = named.map_err(|why| Failure::invalid("/timezone", why))?.unwrap_or(TimeZone::UTC);
        let Some(typed) = filled(&settings.refresh_at) else { return Ok(Self { every, at: None }) };
        let refuse = |message: String| Err(Failure::invalid("/refresh_at", message));
        match read_time(typed) {
            None => refuse(format!("“{typed}” is not a time of day. Write it like 02:00.")),
            Some(_) if !every.as_secs().is_multiple_of(DAY.as_secs()) || every < DAY => refuse(
                "A time of day needs a refresh every so many whole days. Clear it, or change those.".into(),
            ),
            Some(time) => Ok(Self { every, at: Some((time, zone)) }),
        }
    }

    pub fn after(&self, last: Timestamp) -> Option<Timestamp> {
        let Some((time, zone)) = &self.at else { return last.checked_add(self.every).ok() };
        let first = zone.to_datetime(last).date();
        let times = first
            .series(jiff::Span::new().days(1))
            .filter_map(|day| zone::instant(zone, day.to_datetime(*time)));
        let next = zone.to_datetime(times.take(3).find(|at| *at > last)?).date();
        zone::instant(zone, next.checked_add(self.every - DAY).ok()?.to_datetime(*time))
    }
}

#[cfg(test)]
mod tests {
    use leadwire_sdk::decode;
    use serde_json::json;

    use super::*;

    #[test]
    fn a_time_of_day_holds_through_a_late_start_and_a_change_of_the_clocks() {
        let cases = [
            ("1d", "2027-01-04T01:40:00Z", "2027-01-05T01:30:00Z"),
            ("1d", "2027-01-04T01:00:00Z", "2027-01-04T01:30:00Z"),
            ("7d", "2027-01-04T01:30:00Z", "2027-01-11T01:30:00Z"),
            ("1d", "2027-03-27T01:30:00Z", "2027-03-28T01:00:00Z"),
            ("1d", "2027-03-28T01:00:00Z", "2027-03-29T00:30:00Z"),
        ];
        for (every, last, next) in cases {
            let with = json!({ "objects": [], "refresh_every": every, "refresh_at": "02:30", "timezone": "Europe/Berlin" });
            let refresh = Refresh::of(&decode(&with).unwrap()).unwrap();
            assert_eq!(refresh.after(last.parse().unwrap()), next.parse().ok(), "{every} after {last}");
        }
    }
}
