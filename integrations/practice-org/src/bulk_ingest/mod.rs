//! Ingest jobs of Bulk API 2.0. A job's rows are written when it is closed, and its results come in another order.

mod process;

use std::collections::VecDeque;
use std::time::Instant;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

pub use self::process::process;
use crate::data::Id;
use crate::fault::Fault;

/// Stands in for Salesforce's seven days: the oldest job goes when there are more.
const MAX_JOBS: usize = 100;

/// How Bulk API 2.0 ingest jobs behave.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct BulkIngestSwitches {
    /// A job is in progress for this long after it is closed.
    pub takes_ms: u64,
    /// A job fails once it has processed this many rows.
    pub fail_after_rows: Option<usize>,
    /// Every nth row fails with `UNABLE_TO_LOCK_ROW`.
    pub lock_every: usize,
}

#[derive(Default)]
pub struct BulkIngests(pub VecDeque<Job>);

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Operation {
    Insert,
    Update,
    Upsert,
    Delete,
}

pub struct Job {
    pub id: Id,
    pub operation: Operation,
    pub object: &'static str,
    pub key: Option<String>,
    pub assigns: bool,
    pub crlf: bool,
    pub version: u32,
    pub created: Timestamp,
    pub csv: Option<String>,
    pub closed: Option<Instant>,
    pub aborted: bool,
    pub results: Results,
}

/// The record, and whether it is new.
type Verdict = Result<(Id, bool), Fault>;

#[derive(Default)]
pub struct Results {
    pub names: Vec<String>,
    /// Each row's cells, and its verdict unless it is unprocessed.
    pub rows: Vec<(Vec<String>, Option<Verdict>)>,
    pub failure: Option<String>,
}

impl BulkIngests {
    pub fn add(&mut self, job: Job) {
        self.0.push_back(job);
        if self.0.len() > MAX_JOBS {
            self.0.pop_front();
        }
    }
}

impl Job {
    pub fn state(&self, switches: &BulkIngestSwitches) -> &'static str {
        match self.closed {
            _ if self.aborted => "Aborted",
            None => "Open",
            Some(closed) if closed.elapsed().as_millis() < switches.takes_ms.into() => "InProgress",
            Some(_) if self.results.failure.is_some() => "Failed",
            Some(_) => "JobComplete",
        }
    }
}
