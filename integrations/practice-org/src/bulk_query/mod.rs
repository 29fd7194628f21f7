//! Query jobs of Bulk API 2.0. A job's rows are those of the moment at which it was made.

mod ready_made;
mod results;

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;
use std::time::Instant;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

pub use self::ready_made::make_ready;
pub use self::results::Results;
use crate::data::Id;

/// Stands in for Salesforce's seven days: the oldest job goes when there are more.
const MAX_JOBS: usize = 100;

/// How Bulk API 2.0 queries behave.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct BulkQuerySwitches {
    /// A job is in progress for this long.
    pub takes_ms: u64,
    /// New jobs end as `Failed`, with this message.
    pub fail_with: Option<String>,
    /// A page holds no more rows than this, whatever is asked for.
    pub page_rows: Option<usize>,
    /// Pages from this row on, counted from 0, are answered with 503.
    pub unavailable_from_row: Option<usize>,
    /// The objects that Bulk does not support.
    pub unsupported: Vec<String>,
}

#[derive(Default)]
pub struct BulkQueries {
    pub jobs: VecDeque<Job>,
    /// By object.
    pub ready_made: HashMap<&'static str, Arc<Results>>,
}

pub struct Job {
    pub id: Id,
    pub operation: String,
    pub object: &'static str,
    pub version: u32,
    pub created: Timestamp,
    pub began: Instant,
    pub failure: Option<String>,
    pub aborted: bool,
    pub results: Arc<Results>,
}

impl BulkQueries {
    pub fn add(&mut self, job: Job) {
        self.jobs.push_back(job);
        if self.jobs.len() > MAX_JOBS {
            self.jobs.pop_front();
        }
    }
}

impl Job {
    pub fn state(&self, switches: &BulkQuerySwitches) -> &'static str {
        match &self.failure {
            _ if self.aborted => "Aborted",
            _ if self.began.elapsed().as_millis() < switches.takes_ms.into() => "InProgress",
            Some(_) => "Failed",
            None => "JobComplete",
        }
    }
}
