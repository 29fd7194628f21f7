mod hours;

use std::time::Duration;

use hours::BusinessHours;
use jiff::{Timestamp, civil::Time, tz::TimeZone};
use leadwire_expr::{Moment, names_utc, read_time, zone};
use leadwire_sdk::{Failure, Outcome, Span, decode};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{
    CoreStep, Trial, Tried,
    wait::{Alarm, check_settled, in_words, within_limit},
};
use crate::{
    Result,
    run::core::{CoreCall, Reply},
};

/// Waits for a length of time, until a time, or until business hours.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(extend("x-form" = "delay"))]
pub struct Delay {
    /// How long to wait.
    #[serde(rename = "for", default, skip_serializing_if = "Option::is_none")]
    #[schemars(title = "Wait for", with = "Span", extend("x-unit" = "h", "x-keep-blank" = true))]
    length: Option<Span>,
    /// A date, a date and time, or a time of day. If it has passed, the run goes on at once.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(title = "Wait until", with = "String", extend("format" = "date-time", "x-keep-blank" = true))]
    until: Option<String>,
    /// Go on only within these hours, after any other wait.
    #[schemars(title = "Business hours", extend("x-in-yaml" = "`{}` is Monday to Friday, 09:00 to 17:00."))]
    business_hours: Option<BusinessHours>,
    /// The time zone of the business hours, and of a time that names none.
    #[schemars(title = "Time zone")]
    timezone: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Delayed {
    /// When the wait was to end, in UTC.
    until: String,
    /// When the run went on, in UTC.
    resumed_at: String,
}

impl CoreStep for Delay {
    const KEY: &str = "delay";
    const TITLE: &str = "Delay";
    type Output = Delayed;

    fn check(with: &Value) -> Outcome<()> {
        check_settled(
            with,
            &[("for", "1s"), ("until", "2000-01-01T00:00Z"), ("timezone", "UTC")],
            |delay: Self| delay.end(Timestamp::now()).map(drop),
        )
    }

    async fn rehearse(self, _: Trial<'_>) -> Outcome<Tried> {
        let now = Timestamp::now();
        let (until, shown) = self.end(now)?;
        let note = if until > now {
            format!("A run would wait until {shown}.")
        } else {
            passed(&shown, now == until)
        };
        Ok(Tried::Done { output: output(until, until.max(now)), note: Some(note) })
    }
}

impl Delay {
    /// When a wait that begins `now` ends, and that time in words.
    fn end(&self, now: Timestamp) -> Outcome<(Timestamp, String)> {
        let named = self.timezone.as_deref().filter(|name| !name.trim().is_empty());
        let zone = named
            .map(|name| zone::named(name).map_err(|why| Failure::invalid("/timezone", why).with_value(name)))
            .transpose()?;
        let mut end = match (self.length, &self.until) {
            (Some(_), Some(_)) => {
                return Err(Failure::invalid(
                    "/until",
                    "Wait for a length of time or until a time, not both.",
                ));
            }
            (Some(length), None) => now + within_limit("/for", length.duration)?,
            (None, Some(text)) => {
                let end = read_until(text, zone.as_ref(), now)?;
                within_limit("/until", Duration::try_from(end.duration_since(now)).unwrap_or_default())?;
                end
            }
            (None, None) if self.business_hours.is_some() => now,
            (None, None) => return Err(Failure::invalid("/for", "Say how long to wait, or until when.")),
        };
        if let Some(hours) = &self.business_hours {
            end = hours.next_open(needed(zone.as_ref(), "Business hours need")?, end.max(now))?;
        }
        Ok((end, in_words(end, zone)))
    }
}

fn read_until(text: &str, zone: Option<&TimeZone>, now: Timestamp) -> Outcome<Timestamp> {
    let zone = || needed(zone, &format!("“{text}” names no time zone, so the step needs"));
    let end = if let Some(time) = read_time(text) {
        let utc = TimeZone::UTC;
        let zone = if names_utc(text) { &utc } else { zone()? };
        let days = std::iter::successors(Some(zone.to_datetime(now).date()), |day| day.tomorrow().ok());
        days.filter_map(|day| zone::instant(zone, day.to_datetime(time))).find(|end| *end > now)
    } else {
        let moment = Moment::read(&text.into(), None)
            .map_err(|why| Failure::invalid("/until", format!("{why}.")).with_value(text))?;
        let local = moment.date().to_datetime(moment.time().unwrap_or(Time::MIN));
        match moment.offset() {
            Some(offset) => offset.to_timestamp(local).ok(),
            None => zone::instant(zone()?, local),
        }
    };
    Ok(end.unwrap_or(Timestamp::MAX))
}

fn needed<'a>(zone: Option<&'a TimeZone>, who_needs: &str) -> Outcome<&'a TimeZone> {
    zone.ok_or_else(|| {
        Failure::invalid("/timezone", format!("{who_needs} a time zone, such as Europe/Berlin."))
    })
}

fn passed(shown: &str, is_open: bool) -> String {
    if is_open {
        "It is within business hours, so there is no wait.".into()
    } else {
        format!("{shown} has passed, so there is no wait.")
    }
}

fn output(until: Timestamp, resumed: Timestamp) -> Value {
    json!(Delayed { until: format!("{until:.0}"), resumed_at: format!("{resumed:.0}") })
}

pub(crate) async fn run(call: CoreCall<'_>) -> Result<Reply> {
    let now = Timestamp::now();
    let alarm = match Alarm::kept(&call)? {
        Some(alarm) => alarm,
        None => match decode::<Delay>(call.input).and_then(|delay| delay.end(now)) {
            Ok((until, shown)) if until > now => Alarm::new(Some(until), format!("It waits until {shown}.")),
            Ok((until, shown)) => {
                return Ok(Reply::Done {
                    output: output(until, now),
                    note: Some(passed(&shown, until == now)),
                });
            }
            Err(failure) => return Ok(Reply::Failed(failure)),
        },
    };
    let note = match alarm.has_rung() {
        true => None,
        false if alarm.is_cut_short(&call).await? => Some("Someone ended the wait early.".into()),
        false => return Ok(alarm.wait()),
    };
    Ok(Reply::Done { output: output(alarm.until.unwrap_or(now), Timestamp::now()), note })
}
