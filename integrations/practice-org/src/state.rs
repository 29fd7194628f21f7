//! Everything behind an org's one lock.

use std::collections::{HashSet, VecDeque};

use jiff::{SignedDuration, Timestamp};
use serde_json::Value as Json;

use crate::automation::Effects;
use crate::bulk_ingest::BulkIngests;
use crate::bulk_query::BulkQueries;
use crate::data::{Id, Org, Value, Viewer};
use crate::dataflows::Dataflows;
use crate::datasets::Datasets;
use crate::event_logs::{self, EventLogs};
use crate::fault::Outcome;
use crate::grants::Grants;
use crate::soql::Found;
use crate::write::{Options, Rules, Writer, input};
use crate::{Stats, Switches};

/// Ten years. Beyond it, a skew could run off the calendar.
const MAX_SKEW_SECONDS: i64 = 10 * 366 * 24 * 3600;

pub struct State {
    pub org: Org,
    pub switches: Switches,
    pub stats: Stats,
    pub effects: Effects,
    pub sessions: HashSet<String>,
    pub grants: Grants,
    /// Queries that have further pages, oldest first.
    pub cursors: VecDeque<(Id, Found)>,
    pub bulk_ingests: BulkIngests,
    pub bulk_queries: BulkQueries,
    pub dataflows: Dataflows,
    pub datasets: Datasets,
    pub event_logs: EventLogs,
    /// Writes since the last one that `lose_request_every` hit.
    pub since_lost_request: u64,
    pub since_lost_reply: u64,
}

impl State {
    pub fn new() -> Self {
        let mut state = Self {
            org: Org::new(Timestamp::now()),
            switches: Switches::default(),
            stats: Stats::default(),
            effects: Effects::default(),
            sessions: HashSet::new(),
            grants: Grants::default(),
            cursors: VecDeque::new(),
            bulk_ingests: BulkIngests::default(),
            bulk_queries: BulkQueries::default(),
            dataflows: Dataflows::new(),
            datasets: Datasets::default(),
            event_logs: EventLogs::new(),
            since_lost_request: 0,
            since_lost_reply: 0,
        };
        event_logs::start_over(&mut state);
        state
    }

    /// The org's own clock.
    pub fn now(&self) -> Timestamp {
        let skew = self.switches.clock_skew_seconds.clamp(-MAX_SKEW_SECONDS, MAX_SKEW_SECONDS);
        self.switches.clock_stopped_at.unwrap_or_else(|| Timestamp::now() + SignedDuration::from_secs(skew))
    }

    /// The API's user, at this moment.
    pub fn viewer(&self) -> Viewer {
        Viewer { user: self.org.user, sees_all: !self.switches.own_records_only, now: self.now() }
    }

    pub fn set_switches(&mut self, switches: Switches) {
        if switches.lose_request_every != self.switches.lose_request_every {
            self.since_lost_request = 0;
        }
        if switches.lose_reply_every != self.switches.lose_reply_every {
            self.since_lost_reply = 0;
        }
        self.org.amend(self.org.id, "IsSandbox", Value::Bool(switches.sandbox));
        self.org.activate_assignment_rules(switches.assignment_rule);
        self.org.grant_view_setup(!switches.no_view_setup);
        self.org.grant_view_all(!switches.own_records_only);
        self.org.commit_events();
        self.org.bus.switches = switches.events.clone();
        let has_other_logs = switches.daily_logs_only != self.switches.daily_logs_only;
        self.switches = switches;
        if has_other_logs {
            event_logs::start_over(self);
            self.org.touch_schema(self.now());
        }
    }

    /// What a sandbox refresh does: the address stays, and all else is new.
    pub fn become_another_org(&mut self) {
        let old = std::mem::replace(self, Self::new());
        self.set_switches(old.switches);
    }

    pub fn reset(&mut self) {
        self.org.touch_schema(self.now());
        self.set_switches(Switches::default());
        self.org.start_over(self.now());
        self.stats = Stats::default();
        self.effects = Effects::default();
        self.cursors.clear();
        self.dataflows.jobs.clear();
        self.datasets = Datasets::default();
        event_logs::start_over(self);
        self.bulk_ingests = BulkIngests::default();
        self.bulk_queries = BulkQueries::default();
    }

    /// Writes from outside the API: values are checked, but no rule or fault applies.
    pub fn back_door(&mut self, user: Id) -> Writer<'_> {
        let viewer = Viewer { user, sees_all: true, now: self.now() };
        Writer::new(&mut self.org, viewer, Options::default(), Rules::default())
    }

    pub fn insert(&mut self, user: Id, object: &str, fields: &Json) -> Outcome<Id> {
        let at = self.org.require(object)?;
        let mut writer = self.back_door(user);
        let changes = input::changes(writer.org, writer.viewer, &writer.org.tables[at].object, fields)?;
        writer.create(at, &changes)
    }
}
