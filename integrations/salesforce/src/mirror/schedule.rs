//! One zap's runs. An object has one run for changes at most, so an outage or a long first load builds no backlog.

use std::{collections::BTreeMap, time::Duration};

use jiff::Timestamp;
use leadwire_sdk::{Cursor, Event, Outcome, Watcher};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Behind, Mode, ObjectsChanged, Refresh, track::Track};

/// How often to see whether the run has ended that the next one waits for.
const PATIENCE: Duration = Duration::from_millis(500);

pub struct Schedule<'a> {
    zap: &'a Watcher<ObjectsChanged>,
    objects: Vec<Mirrored<'a>>,
    refresh: Refresh,
    stored: Option<Value>,
}

struct Mirrored<'a> {
    name: &'a str,
    track: Track,
    /// When all of it was last read.
    refreshed: Timestamp,
}

struct Run {
    behind: Behind,
    started: Timestamp,
    /// Without it, the run is unfinished.
    failed_at: Option<Timestamp>,
}

impl<'a> Schedule<'a> {
    pub fn resume(zap: &'a Watcher<ObjectsChanged>) -> Outcome<Self> {
        let known =
            zap.cursor.as_ref().and_then(|cursor| BTreeMap::<String, Timestamp>::deserialize(cursor).ok());
        let (known, now) = (known.unwrap_or_default(), Timestamp::now());
        let mirrored = |name: &'a str| Mirrored {
            name,
            track: Track::new(zap.settings.every.duration()),
            refreshed: known.get(&name.to_lowercase()).map_or(now, |refreshed| now.min(*refreshed)),
        };
        let objects = zap.settings.objects().map(mirrored).collect();
        Ok(Self { zap, objects, refresh: Refresh::of(&zap.settings)?, stored: zap.cursor.clone() })
    }

    pub fn note_change(&mut self, name: &str) {
        let named = self.objects.iter_mut().filter(|object| object.name.eq_ignore_ascii_case(name));
        named.for_each(|object| object.track.note_change(Timestamp::now()));
    }

    /// Gives the time at which to call it again. With `is_asked`, every object is due.
    pub async fn start_due(&mut self, is_asked: bool, is_scarce: bool) -> Outcome<Timestamp> {
        let (now, mut events) = (Timestamp::now(), Vec::new());
        if is_asked || self.next_due(is_scarce) <= now {
            let runs = self.runs(now).await?;
            events.extend(self.start_refresh(&runs, now));
            events.extend(
                self.objects.iter_mut().filter_map(|object| object.start(&runs, now, is_asked, is_scarce)),
            );
        }
        let refreshed = self.objects.iter().map(|object| (object.name.to_lowercase(), object.refreshed));
        let position = json!(BTreeMap::from_iter(refreshed));
        if !events.is_empty() || self.stored.as_ref() != Some(&position) {
            self.stored = Some(position.clone());
            self.zap.outlet.deliver(events, Cursor { position, rescan_from: None }).await?;
        }
        Ok(Some(self.next_due(is_scarce)).filter(|due| *due > now).unwrap_or(now + PATIENCE))
    }

    fn next_due(&self, is_scarce: bool) -> Timestamp {
        let times = self
            .objects
            .iter()
            .flat_map(|object| [object.track.due(is_scarce), self.refresh.after(object.refreshed)]);
        times.flatten().min().unwrap_or(Timestamp::MAX)
    }

    async fn runs(&self, now: Timestamp) -> Outcome<Vec<Run>> {
        let since = self.objects.iter().filter_map(|object| object.track.open_since()).min().unwrap_or(now);
        let runs = self.zap.outlet.open_runs(since).await?.into_iter().filter_map(|run| {
            let behind = Behind::deserialize(&run.trigger).ok()?;
            Some(Run { behind, started: run.started, failed_at: run.failed_at })
        });
        Ok(runs.collect())
    }

    /// One at a time, which leaves the connections' other slots to changes.
    fn start_refresh(&mut self, runs: &[Run], now: Timestamp) -> Option<Event> {
        let unfinished = || runs.iter().filter(|run| run.failed_at.is_none());
        if unfinished().any(|run| run.behind.mode == Mode::Full) {
            return None;
        }
        let idle =
            self.objects.iter().enumerate().filter(|(_, object)| !unfinished().any(|run| object.has(run)));
        let due = idle.filter_map(|(index, object)| Some((self.refresh.after(object.refreshed)?, index)));
        let (_, index) = due.min().filter(|(due, _)| *due <= now)?;
        self.objects[index].refreshed = now;
        Some(Behind::event(self.objects[index].name, Mode::Full))
    }
}

impl Mirrored<'_> {
    fn has(&self, run: &Run) -> bool {
        run.behind.object.eq_ignore_ascii_case(self.name)
    }

    fn start(&mut self, runs: &[Run], now: Timestamp, is_asked: bool, is_scarce: bool) -> Option<Event> {
        let own: Vec<&Run> =
            runs.iter().filter(|run| self.has(run) && run.behind.mode != Mode::Full).collect();
        if is_asked {
            self.track.note_change(now);
        }
        if own.iter().any(|run| run.failed_at.is_none()) {
            return None;
        }
        if let Some(started) = self.track.open_since() {
            let latest = own.iter().filter(|run| run.started >= started);
            self.track.end(latest.filter_map(|run| run.failed_at).max());
        }
        self.track.due(is_scarce).filter(|due| is_asked || *due <= now)?;
        self.track.start(now);
        Some(Behind::event(self.name, Mode::Incremental))
    }
}
