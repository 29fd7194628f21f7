use std::{collections::HashMap, sync::Arc};

use futures_util::future::BoxFuture;
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::Value;
use tokio::sync::{mpsc, oneshot};
use tokio_util::sync::CancellationToken;

use crate::{
    Client, Draft, Event, Failure, HourlyCeiling, Note, OpenRun, Outcome, OwnWrites, Resolved, decode,
};

/// A trigger that watches. The implementing type is the trigger's `with`.
pub trait Source: DeserializeOwned + JsonSchema + Send + Sync + 'static {
    /// What a zap writes after `use:`.
    const KEY: &'static str;
    const TITLE: &'static str;
    /// Its events are moments, not data. So a pause drops the cursor and builds no backlog, and
    /// by default an event is skipped while the zap's last run is unfinished.
    const TICKS: bool = false;
    /// A later event supersedes an earlier one, so by default the zap's runs go one at a time, in order.
    const QUEUES: bool = false;
    /// It holds events back while their runs are unfinished, and gives each only once. So where its zap
    /// would skip an event, that waits its turn.
    const PACES_ITSELF: bool = false;
    /// It may see what its own zap writes, so the engine keeps that for [`Outlet::own_writes`].
    const SEES_WRITES: bool = false;

    type Client: Client;
    /// The shape of an event's payload.
    type Output: JsonSchema;

    /// Fills in the settings marked `x-dynamic`, given the form so far. It only reads.
    fn resolve(_client: &Self::Client, _draft: &Draft) -> impl Future<Output = Outcome<Resolved>> + Send {
        std::future::ready(Ok(Resolved::new()))
    }

    /// Checks what the schema cannot.
    fn check(&self) -> Outcome<()> {
        Ok(())
    }

    /// What is watched, such as a folder. Zaps on one connection and place share one task, and
    /// a zap keeps its cursor for as long as its place stays the same.
    fn place(&self) -> String;

    /// A wider place. Zaps on one connection that give the same share one task, whatever their
    /// triggers. Any of these may be the one that watches, given the others by [`Self::of_sharer`].
    fn shared_place(&self) -> Option<String> {
        None
    }

    /// Reads the checked `with` of a zap in its task, whose trigger is `key`.
    fn of_sharer(_key: &str, with: &Value) -> Outcome<Self> {
        decode(with)
    }

    /// The engine holds events for a person while more than this many have their [`Event::stamp`] in one
    /// minute. What was delivered before the limit was passed has run, so deliver many at once.
    fn flood_limit(&self) -> Option<usize> {
        None
    }

    /// The engine holds an event if this many have run whose [`Event::stamp`] lies in the hour before its own.
    fn hourly_ceiling(&self) -> Option<HourlyCeiling> {
        None
    }

    /// Watches one place until `context.stop` fires, and then returns promptly. It rides out
    /// outages itself and reports them to the outlets. If it returns earlier or panics, the engine
    /// shows the failure and starts it again from the stored cursors.
    fn watch(
        client: Arc<Self::Client>,
        watchers: Vec<Watcher<Self>>,
        context: SourceContext,
    ) -> impl Future<Output = Outcome<()>> + Send;

    /// The event that the Run button starts. Without one, the button asks for a [`Check`].
    fn manual_event(&self, _now: Timestamp) -> Option<Event> {
        None
    }

    /// Recent events, newest first, which a person tells apart by subject and stamp. It moves no cursor.
    fn samples(&self, _client: Arc<Self::Client>) -> impl Future<Output = Outcome<Vec<Event>>> + Send {
        std::future::ready(Ok(Vec::new()))
    }

    /// The next times at which it fires, if it can tell.
    fn next_times(&self, _after: Timestamp, _count: usize) -> Vec<Timestamp> {
        Vec::new()
    }
}

/// One zap's share of a source.
pub struct Watcher<Settings> {
    pub settings: Settings,
    /// The position last delivered, or `None` on the first start.
    pub cursor: Option<Value>,
    /// When the zap began to watch this place. What happened before starts nothing.
    pub since: Timestamp,
    pub outlet: Arc<dyn Outlet>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Cursor {
    pub position: Value,
    /// The source may read events again from this [`Event::stamp`] on, so their dedup keys are
    /// kept however old they get.
    pub rescan_from: Option<Timestamp>,
}

/// Where a source sends one zap's events.
pub trait Outlet: Send + Sync {
    /// Stores the events, their dedup keys and the cursor in one transaction. Until it succeeds,
    /// nothing may be flagged, moved or passed over.
    fn deliver(&self, events: Vec<Event>, cursor: Cursor) -> BoxFuture<'_, Outcome<()>>;

    /// Like [`Self::deliver`], with notes in the same transaction.
    fn deliver_noting(
        &self,
        _events: Vec<Event>,
        _notes: Vec<Note>,
        _cursor: Cursor,
    ) -> BoxFuture<'_, Outcome<()>> {
        no_memory()
    }

    /// The values of those of these notes that it has.
    fn recall<'a>(&'a self, _keys: &'a [String]) -> BoxFuture<'a, Outcome<HashMap<String, Value>>> {
        no_memory()
    }

    /// What the zap has written to these records, if its source [`Source::SEES_WRITES`].
    fn own_writes<'a>(&'a self, _records: &'a [String]) -> BoxFuture<'a, Outcome<OwnWrites>> {
        no_memory()
    }

    /// The zap's unfinished runs, and the failed ones that began at or after `since`. It is for a source that
    /// keeps them few.
    fn open_runs(&self, _since: Timestamp) -> BoxFuture<'_, Outcome<Vec<OpenRun>>> {
        no_memory()
    }

    /// Called after each check, successful or not. Publishing waits a while for the first
    /// report, so make it once the starting cursor is stored.
    fn report(&self, health: Health);

    /// Whether a paused zap watches the same place, and will catch up from its cursor. Until it
    /// has, the source takes nothing away from there.
    fn shares_with_paused(&self) -> bool {
        false
    }
}

fn no_memory<'a, T>() -> BoxFuture<'a, Outcome<T>> {
    Box::pin(async { Err(Failure::permanent("NO_MEMORY", "This outlet keeps only a cursor.")) })
}

#[derive(Clone, Debug, PartialEq)]
pub enum Health {
    Working,
    /// The cause, in an admin's words.
    Failing(String),
}

pub struct SourceContext {
    /// When the connection was last saved, which may have pointed it at another account.
    pub connection_saved: Timestamp,
    pub stop: CancellationToken,
    pub checks: mpsc::UnboundedReceiver<Check>,
}

/// A request to look now. It is answered once all that the look found has been delivered.
pub type Check = oneshot::Sender<Outcome<()>>;
