//! Business hours: the next moment at which the office is open.

use jiff::{
    Timestamp,
    civil::{Date, Time, Weekday},
    tz::TimeZone,
};
use leadwire_expr::{Moment, names_utc, read_time, zone};
use leadwire_sdk::{Failure, Outcome};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

const MAX_HOLIDAYS: usize = 1000;

#[derive(Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct BusinessHours {
    /// The days on which the office opens.
    #[schemars(title = "Days")]
    days: Vec<Day>,
    /// When it opens.
    #[schemars(title = "From", extend("format" = "time"))]
    from: String,
    /// When it closes. A time before the opening is on the next day.
    #[schemars(title = "To", extend("format" = "time"))]
    to: String,
    /// Dates on which it does not open.
    #[schemars(title = "Holidays", length(max = MAX_HOLIDAYS))]
    #[schemars(extend("items" = { "type": "string", "format": "date" }))]
    holidays: Vec<String>,
}

#[derive(Clone, Copy, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Day {
    Mon,
    Tue,
    Wed,
    Thu,
    Fri,
    Sat,
    Sun,
}

impl Default for BusinessHours {
    fn default() -> Self {
        let days = vec![Day::Mon, Day::Tue, Day::Wed, Day::Thu, Day::Fri];
        Self { days, from: "09:00".into(), to: "17:00".into(), holidays: Vec::new() }
    }
}

impl BusinessHours {
    /// `time` itself if the office is open then.
    pub fn next_open(&self, zone: &TimeZone, time: Timestamp) -> Outcome<Timestamp> {
        let (from, to) = (clock_time("from", &self.from)?, clock_time("to", &self.to)?);
        let holidays = self.holidays()?;
        let opening = |day: Date| {
            let last_day = if to <= from { day.tomorrow().ok()? } else { day };
            let closes = zone::instant(zone, last_day.to_datetime(to))?;
            let first = zone::instant(zone, day.to_datetime(from))?.max(time);
            (first < closes).then_some(first)
        };
        // Yesterday's hours may reach past midnight.
        let days =
            std::iter::successors(zone.to_datetime(time).date().yesterday().ok(), |day| day.tomorrow().ok());
        days.take(7 * (holidays.len() + 3))
            .filter(|day| self.opens_on(day.weekday()) && !holidays.contains(day))
            .find_map(opening)
            .ok_or_else(|| Failure::invalid("/business_hours/days", "Choose at least one day."))
    }

    fn opens_on(&self, weekday: Weekday) -> bool {
        self.days.iter().any(|day| *day as i8 == weekday.to_monday_zero_offset())
    }

    fn holidays(&self) -> Outcome<Vec<Date>> {
        let read = |(index, text): (usize, &String)| {
            Moment::read(&text.as_str().into(), None).map(Moment::date).map_err(|why| {
                Failure::invalid(format!("/business_hours/holidays/{index}"), format!("{why}."))
            })
        };
        self.holidays.iter().enumerate().map(read).collect()
    }
}

fn clock_time(setting: &str, text: &str) -> Outcome<Time> {
    let midnight = (text.trim() == "24:00").then_some(Time::MIN);
    midnight.or_else(|| read_time(text).filter(|_| !names_utc(text))).ok_or_else(|| {
        let message = format!("“{text}” is not a time of day. Write it like 09:00 or 5:30pm.");
        Failure::invalid(format!("/business_hours/{setting}"), message).with_value(text)
    })
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn next_open(hours: Value, time: &str) -> String {
        let hours: BusinessHours = serde_json::from_value(hours).unwrap();
        let zone = zone::named("America/New_York").unwrap();
        let open = hours.next_open(&zone, time.parse().unwrap()).unwrap();
        open.to_zoned_datetime(zone).strftime("%a %d %H:%M").to_string()
    }

    #[test]
    fn a_closed_office_opens_on_its_next_working_day() {
        for (time, expected) in [
            ("2027-03-12T08:59-05", "Fri 12 09:00"),
            ("2027-03-12T16:59-05", "Fri 12 16:59"),
            // The clocks go forward on the Sunday.
            ("2027-03-12T17:00-05", "Mon 15 09:00"),
        ] {
            assert_eq!(next_open(json!({}), time), expected);
        }
        let holidays = json!({ "days": ["mon"], "holidays": ["2027-03-15", "22 March 2027"] });
        assert_eq!(next_open(holidays, "2027-03-08T18:00-05"), "Mon 29 09:00");
    }

    #[test]
    fn a_night_shift_belongs_to_the_day_on_which_it_begins() {
        let nights = || json!({ "days": ["fri"], "from": "10pm", "to": "06:00" });
        assert_eq!(next_open(nights(), "2027-03-13T05:00-05"), "Sat 13 05:00");
        assert_eq!(next_open(nights(), "2027-03-12T05:00-05"), "Fri 12 22:00");
    }

    #[test]
    fn an_opening_that_the_clocks_skip_comes_right_after_the_jump() {
        assert_eq!(
            next_open(json!({ "days": ["sun"], "from": "02:30" }), "2027-03-13T12:00-05"),
            "Sun 14 03:00"
        );
    }
}
