use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use jiff::civil::Date;
use leadwire_sdk::{
    Draft, Event, Failure, Outcome, Pace, Resolved, Source, SourceContext, Span, Watcher, choices,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{
    file::{self, Interval, LogFile, Search},
    watch::Follower,
};
use crate::{
    Salesforce,
    describe::Freshness,
    polls::{check_every, health},
};

const USUAL_PACE: Duration = Duration::from_mins(15);
const SAMPLES: usize = 5;

/// Starts when Salesforce publishes or replaces event log files.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NewEventLog {
    /// Leave it empty for all of them.
    #[serde(default)]
    #[schemars(title = "Event types", extend("x-dynamic" = []))]
    pub(super) event_types: Vec<String>,
    /// Both hold the same events. Hourly files come sooner, and need Event Monitoring.
    #[serde(default)]
    #[schemars(title = "Files", extend("x-choices" = choices([("daily", "Daily"), ("hourly", "Hourly")])))]
    pub(super) interval: Interval,
    /// Also takes the logs that are there already, from this day on.
    #[schemars(title = "Start from", with = "Option<String>", extend("format" = "date"))]
    pub(super) start_date: Option<Date>,
    /// Merging saves uploads to a dataset. An archive needs each file alone, to replace it later.
    #[serde(default)]
    #[schemars(title = "One run for", extend("x-choices" = choices([
        ("type", "All new files of an event type"),
        ("file", "Each file"),
    ])))]
    pub(super) one_run_for: Grouping,
    /// How often to ask Salesforce, at the cost of one API call.
    #[schemars(title = "Check every", extend("default" = "15m", "x-advanced" = true))]
    every: Option<Span>,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Grouping {
    #[default]
    Type,
    File,
}

#[derive(Serialize, JsonSchema)]
pub struct NewLogs {
    /// Such as Login.
    event_type: String,
    /// The type and the time covered, such as Login/2027-01-03. A file that replaces another has its name.
    name: String,
    /// For the step that reads event logs.
    files: Vec<LogFile>,
}

/// `files` are of one type, oldest first, and at least one.
pub fn event(files: Vec<LogFile>) -> Event {
    let (event_type, mut name) = (files[0].event_type.clone(), files[0].name());
    if let [_, .., last] = files.as_slice() {
        name = format!("{name}_to_{}", last.period());
    }
    let (subject, stamp) = (Some(name.clone()), files.iter().map(|file| file.created_at).max());
    Event { subject, stamp, ..Event::new(json!(NewLogs { event_type, name, files })) }
}

impl NewEventLog {
    fn pace(&self) -> Duration {
        self.every.map_or(USUAL_PACE, |span| span.duration)
    }

    pub(super) fn search(&self, conditions: Vec<String>) -> Search<'_> {
        Search { event_types: &self.event_types, interval: self.interval, conditions, with_columns: false }
    }

    /// A misspelt type would otherwise never start anything.
    pub(super) async fn check_types(&self, salesforce: &Salesforce) -> Outcome<()> {
        let object = file::describe(salesforce, Freshness::Cached).await?;
        let field = object.field("EventType")?;
        let is_unknown =
            |name: &&String| !field.choices().any(|choice| choice.value.eq_ignore_ascii_case(name.trim()));
        self.event_types.iter().find(is_unknown).map_or(Ok(()), |name| {
            let advice =
                leadwire_sdk::expr::did_you_mean(name, field.choices().map(|choice| choice.value.as_str()));
            Err(Failure::invalid("/event_types", format!("The org has no event type `{name:.80}`.{advice}")))
        })
    }
}

impl Source for NewEventLog {
    const KEY: &'static str = "salesforce.new_event_log";
    const TITLE: &'static str = "New event log";
    const QUEUES: bool = true;

    type Client = Salesforce;
    type Output = NewLogs;

    async fn resolve(salesforce: &Salesforce, draft: &Draft) -> Outcome<Resolved> {
        let freshness = if draft.refresh { Freshness::Since(Instant::now()) } else { Freshness::Cached };
        let object = file::describe(salesforce, freshness).await?;
        let types =
            object.field("EventType")?.choices().map(|choice| (choice.value.as_str(), choice.label()));
        Ok(vec![("event_types", json!({ "items": { "type": "string", "x-choices": choices(types) } }))])
    }

    fn check(&self) -> Outcome<()> {
        check_every(self.pace())
    }

    fn place(&self) -> String {
        format!("{:?} event logs", self.interval)
    }

    async fn watch(
        salesforce: Arc<Salesforce>,
        watchers: Vec<Watcher<Self>>,
        context: SourceContext,
    ) -> Outcome<()> {
        let mut pace = Pace::new(watchers.iter().map(|zap| zap.settings.pace()), context.checks);
        let mut followers: Vec<_> =
            watchers.into_iter().map(|zap| Follower::new(zap, context.connection_saved)).collect();
        let forever = async {
            loop {
                let mut all = Ok(());
                for follower in &mut followers {
                    let outcome = follower.look(&salesforce).await;
                    follower.rest(health(&outcome));
                    all = all.and(outcome);
                }
                pace.rest(all).await;
            }
        };
        context.stop.run_until_cancelled(forever).await;
        Ok(())
    }

    async fn samples(&self, salesforce: Arc<Salesforce>) -> Outcome<Vec<Event>> {
        self.check_types(&salesforce).await?;
        let newest = self.search(Vec::new()).newest(&salesforce, SAMPLES).await?;
        Ok(newest.into_iter().map(|listed| event(vec![listed.file])).collect())
    }
}
