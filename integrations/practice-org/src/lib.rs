//! A local, in-memory Salesforce API for the demo and the tests.
//!
//! It refuses what Salesforce refuses, in the same words, and has [`Switches`] for the ways in which
//! a real org misbehaves. It shares no code with the connector, so that the two can't agree on a mistake.

#![recursion_limit = "256"]

mod automation;
mod bulk_ingest;
mod bulk_query;
mod data;
mod dataflows;
mod datasets;
mod event_logs;
mod events;
mod fault;
mod grants;
mod http;
mod pages;
mod schema;
mod soql;
mod state;
mod stats;
mod switches;
mod write;

use std::io;
use std::sync::Arc;

use parking_lot::Mutex;
use serde_json::Value as Json;
use tokio::net::TcpListener;

pub use bulk_ingest::BulkIngestSwitches;
pub use bulk_query::BulkQuerySwitches;
use data::{Id, Table, render};
pub use dataflows::{DataflowSwitches, Ending};
pub use datasets::UploadSwitches;
pub use events::EventSwitches;
pub use schema::{CustomField, FieldType};
use state::State;
pub use stats::Stats;
pub use switches::{Down, DuplicateRule, Flow, Switches, ValidationRule};

pub const CLIENT_ID: &str = "practice";
pub const CLIENT_SECRET: &str = "practice";

/// One org. Its clones are handles to the same org.
#[derive(Clone)]
pub struct PracticeOrg {
    state: Arc<Mutex<State>>,
}

impl Default for PracticeOrg {
    fn default() -> Self {
        Self::new()
    }
}

impl PracticeOrg {
    /// An org with its own id, no leads, and every switch off.
    pub fn new() -> Self {
        Self { state: Arc::new(Mutex::new(State::new())) }
    }

    /// Answers requests until the future is dropped, which also closes its connections.
    pub async fn serve(self, listener: TcpListener) -> io::Result<()> {
        http::serve(self, listener).await
    }

    pub fn org_id(&self) -> String {
        self.state.lock().org.id.to_string()
    }

    /// The user as whom API calls run.
    pub fn user_id(&self) -> String {
        self.state.lock().org.user.to_string()
    }

    /// The queue to which the assignment rule gives records.
    pub fn queue_id(&self) -> String {
        self.state.lock().org.queue.to_string()
    }

    pub fn switches(&self) -> Switches {
        self.state.lock().switches.clone()
    }

    /// Changes switches. The org is locked meanwhile, so `change` must not call it.
    /// A rule that names an unknown field makes writes fail, with a message that says so.
    pub fn switch(&self, change: impl FnOnce(&mut Switches)) {
        let mut state = self.state.lock();
        let mut switches = state.switches.clone();
        change(&mut switches);
        state.set_switches(switches);
    }

    /// Ends every token issued so far.
    pub fn expire_sessions(&self) {
        self.state.lock().sessions.clear();
    }

    /// Clears records, added fields, switches and counts. The org's id and its tokens stay.
    pub fn reset(&self) {
        self.state.lock().reset();
    }

    pub fn stats(&self) -> Stats {
        self.state.lock().stats.clone()
    }

    /// An object's records, oldest first, without their empty fields or the recycle bin.
    ///
    /// # Panics
    /// If there is no such object.
    pub fn records(&self, object: &str) -> Vec<Json> {
        self.with_table(object, |table| {
            table.live().map(|record| render::filled(&table.object, record, |_| true)).collect()
        })
    }

    /// The length of [`Self::records`], without building them.
    pub fn count(&self, object: &str) -> usize {
        self.with_table(object, |table| table.live().count())
    }

    /// Creates a record as the API's user, and returns its id.
    /// Its values are checked, but no rule or fault applies and no call is counted.
    pub fn insert(&self, object: &str, fields: Json) -> Result<String, String> {
        let mut state = self.state.lock();
        let user = state.org.user;
        Ok(state.insert(user, object, &fields)?.to_string())
    }

    /// Like [`Self::insert`], but another user creates and owns the record.
    pub fn insert_as_colleague(&self, object: &str, fields: Json) -> Result<String, String> {
        let mut state = self.state.lock();
        let user = state.org.colleague;
        Ok(state.insert(user, object, &fields)?.to_string())
    }

    /// Edits a record as another user would.
    pub fn update(&self, id: &str, fields: Json) -> Result<(), String> {
        self.edit(id, |writer, at, id| {
            let changes =
                write::input::changes(writer.org, writer.viewer, &writer.org.tables[at].object, &fields)?;
            writer.update(at, id, &changes)
        })
    }

    /// Moves a record to the recycle bin.
    pub fn delete(&self, id: &str) -> Result<(), String> {
        self.edit(id, |writer, at, id| writer.delete(at, id))
    }

    pub fn add_field(&self, object: &str, field: CustomField) -> Result<(), String> {
        let mut state = self.state.lock();
        let now = state.now();
        state.org.add_field(object, field, now)
    }

    /// Removes a custom field, and its values with it.
    pub fn remove_field(&self, object: &str, name: &str) -> Result<(), String> {
        let mut state = self.state.lock();
        let now = state.now();
        state.org.remove_field(object, name, now)
    }

    fn with_table<T>(&self, object: &str, read: impl FnOnce(&Table) -> T) -> T {
        let state = self.state.lock();
        read(
            state
                .org
                .table(object)
                .unwrap_or_else(|| panic!("the practice org has no object named {object}")),
        )
    }

    fn edit(
        &self,
        id: &str,
        change: impl FnOnce(&mut write::Writer, usize, Id) -> fault::Outcome<Id>,
    ) -> Result<(), String> {
        let mut state = self.state.lock();
        let (at, id) = state.org.parse_id(id)?;
        let colleague = state.org.colleague;
        change(&mut state.back_door(colleague), at, id)?;
        Ok(())
    }
}
