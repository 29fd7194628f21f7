use std::sync::Arc;

use jiff::{Timestamp, tz::TimeZone};
use leadwire_sdk::{Direct, Event, Failure, Outcome, Source, SourceContext, Span, Watcher, expr::zone};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::{
    crontab::Crontab,
    interval::Interval,
    schedule::{Due, Rule, Schedule},
    watch,
};

/// Starts a run at set times, or at a regular interval.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(extend("x-form" = "schedule"))]
pub struct Tick {
    /// The times to run, as minute, hour, day of the month, month and day of the week.
    #[schemars(title = "Times")]
    #[schemars(extend("x-in-yaml" = "`0 9 * * mon-fri` is 09:00 on weekdays. As the day of the month, `L` is the last \
        day and `LW` the last weekday."))]
    cron: Option<String>,
    /// The time between runs, such as 15m, 13h or 2d.
    #[schemars(title = "Every", extend("x-in-yaml" = "Use either this or `cron`."))]
    every: Option<Span>,
    /// The time that the intervals count from, such as 2026-03-01 09:00 or 09:00. Without it, a Monday
    /// at midnight.
    #[schemars(title = "Starting")]
    starting: Option<String>,
    /// The time zone that the times are in, such as Europe/Berlin. Without it, UTC.
    #[schemars(title = "Time zone")]
    timezone: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Ticked {
    /// When the run was due, in UTC.
    due_at: String,
    /// The same moment in the schedule's time zone.
    local_time: String,
    /// How many earlier times passed without a run, as when the server was down.
    missed: u64,
}

impl Tick {
    pub(crate) fn schedule(&self) -> Outcome<Schedule> {
        let zone = match filled(&self.timezone) {
            Some(name) => {
                zone::named(name).map_err(|why| Failure::invalid("/timezone", why).with_value(name))?
            }
            None => TimeZone::UTC,
        };
        let rule = match (filled(&self.cron), self.every, filled(&self.starting)) {
            (Some(cron), None, None) => {
                let crontab =
                    Crontab::parse(cron).map_err(|why| Failure::invalid("/cron", why).with_value(cron));
                Rule::Cron(Box::new(crontab?))
            }
            (None, Some(every), starting) => Rule::Every(Interval::new(every, starting, &zone)?),
            (Some(_), Some(_), _) => {
                return Err(Failure::invalid("/every", "Use `cron` or `every`, not both."));
            }
            (Some(_), None, Some(_)) => {
                return Err(Failure::invalid("/starting", "`starting` goes with `every`, not with `cron`."));
            }
            (None, None, _) => {
                return Err(Failure::invalid("/cron", "Say when to run, with `cron` or `every`."));
            }
        };
        Ok(Schedule { rule, zone })
    }
}

fn filled(setting: &Option<String>) -> Option<&str> {
    setting.as_deref().map(str::trim).filter(|text| !text.is_empty())
}

pub fn event(zone: &TimeZone, Due { at, missed }: Due) -> Event {
    let local_time = at.display_with_offset(zone.to_offset(at)).to_string();
    let subject = (missed > 0).then(|| format!("Catch-up after {missed} missed"));
    Event { subject, ..Event::new(json!(Ticked { due_at: at.to_string(), local_time, missed })) }
}

impl Source for Tick {
    const KEY: &'static str = "schedule.tick";
    const TITLE: &'static str = "On a schedule";
    const TICKS: bool = true;

    type Client = Direct;
    type Output = Ticked;

    fn check(&self) -> Outcome<()> {
        if self.schedule()?.next_after(Timestamp::now()).is_some() {
            return Ok(());
        }
        Err(match filled(&self.cron) {
            Some(cron) => {
                let message = format!("“{cron}” would never run: none of its months has such a day.");
                Failure::invalid("/cron", message).with_value(cron)
            }
            None => Failure::invalid("/every", "The interval is so long that it would never run."),
        })
    }

    fn place(&self) -> String {
        let every = self.every.map(|every| format!("{:#}", every.calendar));
        let parts = [filled(&self.cron), filled(&every), filled(&self.starting), filled(&self.timezone)];
        parts.into_iter().flatten().flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ")
    }

    async fn watch(_: Arc<Direct>, watchers: Vec<Watcher<Self>>, context: SourceContext) -> Outcome<()> {
        watch::run(watchers, context).await
    }

    fn manual_event(&self, now: Timestamp) -> Option<Event> {
        let at = Timestamp::from_second(now.as_second()).ok()?;
        Some(event(&self.schedule().ok()?.zone, Due { at, missed: 0 }))
    }

    async fn samples(&self, _: Arc<Direct>) -> Outcome<Vec<Event>> {
        let schedule = self.schedule()?;
        let next = schedule.next_after(Timestamp::now());
        let sample = |at| Event {
            subject: Some("The next run".into()),
            stamp: Some(at),
            ..event(&schedule.zone, Due { at, missed: 0 })
        };
        Ok(next.into_iter().map(sample).collect())
    }

    fn next_times(&self, after: Timestamp, count: usize) -> Vec<Timestamp> {
        self.schedule().map(|schedule| schedule.times_after(after).take(count).collect()).unwrap_or_default()
    }
}
