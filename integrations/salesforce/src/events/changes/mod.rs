//! Change Data Capture. An event says which records to read; the records say the rest.

mod change;
mod deliver;
mod erased;
mod notice;
mod recover;

use std::sync::Arc;

use jiff::Timestamp;
use leadwire_sdk::{
    Draft, Event, Failure, FloodLimit, Mirror, Outcome, Resolved, Source, SourceContext, Watcher, choices,
};
use schemars::JsonSchema;
use serde::Deserialize;

use self::change::{Change, Changed, Kind};
use super::{
    batch::{Batch, Feed},
    cometd::Message,
    stream,
};
use crate::{Salesforce, describe::Freshness, forms};

const SAMPLES: usize = 5;

/// Starts a run moments after a record changes. Select the object in Setup, under Change Data Capture, first.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ChangeEvent {
    /// The kind of record to watch.
    #[schemars(extend("x-dynamic" = []))]
    #[schemars(title = "Object", extend("x-in-yaml" = "Its API name, such as `Contact` or `Invoice__c`."))]
    object: String,
    /// The kinds of change that start a run. Unless you say, new and updated records do.
    #[schemars(title = "Changes", with = "Option<Vec<Kind>>")]
    #[schemars(extend("items" = { "type": "string", "enum": ["created", "updated", "deleted", "undeleted"],
        "x-choices": choices([
            ("created", "Created"),
            ("updated", "Updated"),
            ("deleted", "Deleted"),
            ("undeleted", "Restored from the recycle bin"),
        ]),
    }))]
    changes: Option<Vec<Kind>>,
    #[serde(default)]
    mirror: Mirror,
    #[serde(default)]
    flood_limit: FloodLimit,
}

impl ChangeEvent {
    fn kinds(&self) -> &[Kind] {
        self.changes.as_deref().filter(|kinds| !kinds.is_empty()).unwrap_or(&[Kind::Created, Kind::Updated])
    }
}

impl Source for ChangeEvent {
    const KEY: &'static str = "salesforce.change_event";
    const TITLE: &'static str = "Change event";
    const SEES_WRITES: bool = true;

    type Client = Salesforce;
    type Output = Changed;

    async fn resolve(salesforce: &Salesforce, draft: &Draft) -> Outcome<Resolved> {
        let only_objects = Draft { with: serde_json::Value::Null, refresh: draft.refresh };
        forms::resolve(salesforce, &only_objects, forms::Purpose::Find, None).await
    }

    fn check(&self) -> Outcome<()> {
        if self.object.trim().is_empty() {
            return Err(Failure::invalid("/object", "Choose the kind of record to watch."));
        }
        Ok(())
    }

    fn place(&self) -> String {
        self.object.trim().to_lowercase()
    }

    fn flood_limit(&self) -> Option<usize> {
        self.flood_limit.unless(self.mirror)
    }

    async fn watch(client: Arc<Salesforce>, zaps: Vec<Watcher<Self>>, context: SourceContext) -> Outcome<()> {
        stream::watch(client, zaps, context).await
    }

    /// Recent records stand in for events, which would cost deliveries and need the object to be selected.
    async fn samples(&self, salesforce: Arc<Salesforce>) -> Outcome<Vec<Event>> {
        let (object, kind) = (salesforce.describe(&self.object, Freshness::Cached).await?, self.kinds()[0]);
        let order = if kind == Kind::Created { "CreatedDate" } else { "SystemModstamp" };
        let soql =
            format!("SELECT FIELDS(ALL) FROM {} ORDER BY {order} DESC, Id DESC LIMIT {SAMPLES}", object.name);
        let session = salesforce.api.session().await?;
        let sample = |mut record| {
            crate::read::tidy(&mut record);
            let change = Change::from_record(kind, &record)?;
            Some(change.event(&session, &object, &record))
        };
        Ok(salesforce.api.rows(&soql).await?.into_iter().filter_map(sample).collect())
    }
}

pub async fn change_channel(salesforce: &Salesforce, object: &str) -> Outcome<String> {
    let name = &salesforce.describe(object, Freshness::Cached).await?.name;
    Ok(match name.strip_suffix("__c") {
        Some(stem) => format!("/data/{stem}__ChangeEvent"),
        None => format!("/data/{name}ChangeEvent"),
    })
}

impl Feed for ChangeEvent {
    const LAPSES_WHEN_REFUSED: bool = true;

    async fn channel(&self, salesforce: &Salesforce) -> Outcome<String> {
        change_channel(salesforce, &self.object).await
    }

    // Salesforce refuses both in the same words.
    fn advice(&self) -> String {
        format!(
            "Salesforce sends no change events for {0}. Select {0} in Setup, under Change Data Capture, and \
             check that the connection's user has View All Records on it.",
            self.object.trim()
        )
    }

    fn time_of(message: &Message) -> Option<Timestamp> {
        Timestamp::from_millisecond(message.payload.get(notice::HEADER)?["commitTimestamp"].as_i64()?).ok()
    }

    async fn deliver(salesforce: &Salesforce, batch: &Batch<'_, Self>) -> Outcome<()> {
        deliver::batch(salesforce, batch).await
    }
}
