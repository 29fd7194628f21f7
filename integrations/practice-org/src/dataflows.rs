//! CRM Analytics' dataflows and recipes. A job transforms nothing: it waits its turn, runs for a while and ends.

use std::collections::BTreeMap;

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use crate::data::{Id, IdSource};
use crate::fault::{Fault, Outcome};

const USUAL_DAILY_RUNS: u64 = 60;
const USUAL_RUN_MS: u32 = 3000;

/// Name, label, and whether it is a recipe.
const SEEDED: [(&str, &str, bool); 4] = [
    ("Sales_Extract", "Sales Extract", false),
    ("Service_Extract", "Service Extract", false),
    ("Pipeline_Trends", "Pipeline Trends", true),
    ("Account_Health", "Account Health", true),
];

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct DataflowSwitches {
    /// How long a job that starts now runs, in place of 3 seconds.
    pub run_ms: Option<u32>,
    /// How such a job ends, by the name of its dataflow or recipe.
    pub endings: BTreeMap<String, Ending>,
    /// The runs allowed in 24 hours, in place of 60. Every run counts, however short.
    pub daily_runs: Option<u64>,
    /// The org has no CRM Analytics.
    pub disabled: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Ending {
    Success,
    Warning,
    Failure,
    Cancelled,
}

pub struct Dataflow {
    pub id: Id,
    pub name: &'static str,
    pub label: &'static str,
    /// The recipe whose target it is.
    pub recipe: Option<Id>,
}

pub struct Job {
    pub id: Id,
    /// Its position in [`Dataflows::all`].
    pub dataflow: usize,
    pub created: Timestamp,
    pub executed: Timestamp,
    pub end: Timestamp,
    pub ending: Ending,
}

pub struct Dataflows {
    pub all: Vec<Dataflow>,
    /// Oldest first.
    pub jobs: Vec<Job>,
    ids: IdSource,
}

impl DataflowSwitches {
    pub fn most_runs(&self) -> u64 {
        self.daily_runs.unwrap_or(USUAL_DAILY_RUNS)
    }
}

impl Dataflows {
    pub fn new() -> Self {
        let mut ids = IdSource::random();
        let all = SEEDED.map(|(name, label, is_recipe)| Dataflow {
            id: ids.issue("02K"),
            name,
            label,
            recipe: is_recipe.then(|| ids.issue("05v")),
        });
        Self { all: all.into(), jobs: Vec::new(), ids }
    }

    pub fn position(&self, id: &str) -> Outcome<usize> {
        let id = Id::parse(id).filter(|id| id.prefix() == "02K");
        let id = id.ok_or_else(|| Fault::request("INVALID_ID_FIELD", "A dataflow's id starts with 02K."))?;
        self.all.iter().position(|dataflow| dataflow.id == id).ok_or_else(Fault::not_found)
    }

    pub fn job(&self, id: &str) -> Outcome<usize> {
        self.jobs.iter().position(|job| Some(job.id) == Id::parse(id)).ok_or_else(Fault::not_found)
    }

    pub fn runs_left(&self, switches: &DataflowSwitches, now: Timestamp) -> u64 {
        let used = self.jobs.iter().filter(|job| job.created > now - SignedDuration::from_hours(24)).count();
        switches.most_runs().saturating_sub(used as u64)
    }

    /// The org runs one job at a time, and queues the rest.
    pub fn start(&mut self, dataflow: usize, switches: &DataflowSwitches, now: Timestamp) -> Outcome<()> {
        if self.jobs.iter().any(|job| job.dataflow == dataflow && job.end > now) {
            return Err(Fault::request("INVALID_OPERATION", "This dataflow is already queued or running."));
        }
        if self.runs_left(switches, now) == 0 {
            return Err(Fault::request("LIMIT_EXCEEDED", "The org has used its dataflow runs for 24 hours."));
        }
        let Dataflow { name, recipe, .. } = self.all[dataflow];
        let executed = self.jobs.iter().map(|job| job.end).fold(now, Ord::max);
        self.jobs.push(Job {
            id: self.ids.issue(if recipe.is_some() { "0eP" } else { "03C" }),
            dataflow,
            created: now,
            executed,
            end: executed + SignedDuration::from_millis(switches.run_ms.unwrap_or(USUAL_RUN_MS).into()),
            ending: switches.endings.get(name).copied().unwrap_or(Ending::Success),
        });
        Ok(())
    }
}

impl Job {
    pub fn status(&self, now: Timestamp) -> String {
        match now {
            now if now >= self.end => format!("{:?}", self.ending),
            now if now >= self.executed => "Running".into(),
            _ => "Queued".into(),
        }
    }
}
