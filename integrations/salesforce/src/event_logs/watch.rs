//! One zap's look for log files that it has not seen in their present version.

use std::collections::BTreeMap;

use jiff::{SignedDuration, Timestamp, civil::Date};
use leadwire_sdk::{Cursor, Event, Health, Note, Outcome, Watcher};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{
    file::{LogFile, instant_literal},
    trigger::{Grouping, NewEventLog, event},
};
use crate::{Salesforce, polls::cutoff};

/// A large file may show long after its `CreatedDate`.
const OVERLAP: SignedDuration = SignedDuration::from_hours(24);
/// Longer than Salesforce usually keeps a file, so that an earlier start date repeats none.
const MEMORY: SignedDuration = SignedDuration::from_hours(45 * 24);
const MAX_FILES_IN_A_RUN: usize = 200;
/// A quarter of what CRM Analytics takes in one upload.
const MAX_BYTES_IN_A_RUN: u64 = 10 << 30;

pub struct Follower {
    zap: Watcher<NewEventLog>,
    connection_saved: Timestamp,
    is_first_look: bool,
    position: Option<Position>,
}

#[derive(Serialize, Deserialize)]
struct Position {
    org: String,
    /// Every file created before this has been dealt with, under these settings.
    floor: Timestamp,
    start_date: Option<Date>,
    event_types: Vec<String>,
}

impl Follower {
    pub fn new(mut zap: Watcher<NewEventLog>, connection_saved: Timestamp) -> Self {
        let position = zap.cursor.take().and_then(|cursor| serde_json::from_value(cursor).ok());
        Self { zap, connection_saved, is_first_look: true, position }
    }

    pub async fn look(&mut self, salesforce: &Salesforce) -> Outcome<()> {
        let org = salesforce.api.session().await?.org.clone();
        if self.position.take_if(|position| position.org != org).is_some() {
            self.zap.since = self.connection_saved;
        }
        let Watcher { settings, outlet, since, .. } = &self.zap;
        settings.check_types(salesforce).await?;
        let floor = Timestamp::now() + salesforce.api.clock.skew() - OVERLAP;
        let listed = settings.search(self.conditions(salesforce)).all(salesforce).await?;
        let version = |file: &LogFile| format!("{}@{}", file.id, file.created_at.as_second());
        let versions: Vec<_> = listed.iter().map(|listed| version(&listed.file)).collect();
        let seen = outlet.recall(&versions).await?;
        let mut files: Vec<_> = listed.into_iter().map(|listed| listed.file).collect();
        files.retain(|file| !seen.contains_key(&version(file)));
        let note = |file| Note { key: version(file), value: Value::Null, until: Some(floor + MEMORY) };
        let notes = files.iter().map(note).collect();
        if self.position.is_none() && settings.start_date.is_none() {
            let cutoff = cutoff(salesforce, *since, self.is_first_look);
            files.retain(|file| file.created_at > cutoff);
        }
        let position = Position {
            org,
            floor,
            start_date: settings.start_date,
            event_types: settings.event_types.clone(),
        };
        let cursor = Cursor { position: json!(position), rescan_from: Some(floor) };
        outlet.deliver_noting(events(files, settings.one_run_for), notes, cursor).await?;
        self.position = Some(position);
        Ok(())
    }

    pub fn rest(&mut self, health: Health) {
        self.is_first_look = false;
        self.zap.outlet.report(health);
    }

    fn conditions(&self, salesforce: &Salesforce) -> Vec<String> {
        let NewEventLog { start_date, event_types, .. } = &self.zap.settings;
        let floor = match (&self.position, start_date) {
            (None, None) => Some(self.zap.since + salesforce.api.clock.skew() - OVERLAP),
            (Some(last), None) => Some(last.floor),
            (Some(last), _) if last.start_date == *start_date && last.event_types == *event_types => {
                Some(last.floor)
            }
            (_, Some(_)) => None,
        };
        let created = floor.map(|floor| format!("CreatedDate >= {}", instant_literal(floor)));
        created.into_iter().chain(start_date.map(|day| format!("LogDate >= {day}T00:00:00Z"))).collect()
    }
}

fn events(files: Vec<LogFile>, grouping: Grouping) -> Vec<Event> {
    let most = if grouping == Grouping::File { 1 } else { MAX_FILES_IN_A_RUN };
    let mut runs_by_type: BTreeMap<String, Vec<Vec<LogFile>>> = BTreeMap::new();
    for file in files {
        let runs = runs_by_type.entry(file.event_type.clone()).or_default();
        let bytes = |run: &[LogFile]| run.iter().map(|file| file.size).sum::<u64>() + file.size;
        match runs.last_mut().filter(|run| run.len() < most && bytes(run) <= MAX_BYTES_IN_A_RUN) {
            Some(run) => run.push(file),
            None => runs.push(vec![file]),
        }
    }
    runs_by_type.into_values().flatten().map(event).collect()
}
