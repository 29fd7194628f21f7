//! A step's way from waiting for room, through starting its job once, to the job's end.

use std::time::Duration;

use jiff::Timestamp;
use leadwire_sdk::{Failure, FailureClass, LongContext, Outcome, Stride};
use serde::{Deserialize, Serialize};

use super::{
    RunDataflow, is_success,
    wave::{self, Dataflow, Job},
};
use crate::{Salesforce, bulk::next_look};

/// A day for the allowance to come back, and a day to run.
const DEFAULT_TIMEOUT: Duration = Duration::from_hours(48);
/// The allowance comes back slowly, so it is looked at this many times less often than a job.
const PATIENCE: u32 = 5;

pub struct Course<'a> {
    step: &'a RunDataflow,
    salesforce: &'a Salesforce,
    context: &'a LongContext,
    state: State,
}

#[derive(Serialize, Deserialize)]
struct State {
    /// The setting that named the dataflow.
    asked: String,
    dataflow: Dataflow,
    began: Timestamp,
    stage: Stage,
    stage_since: Timestamp,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Stage {
    Waiting,
    /// The request may have gone out. A job carries no mark of ours, so it is known by being newer than these.
    Sent {
        newest: Option<Timestamp>,
        as_new: Vec<String>,
    },
    Started(String),
}

impl<'a> Course<'a> {
    pub async fn open(
        step: &'a RunDataflow,
        salesforce: &'a Salesforce,
        context: &'a LongContext,
    ) -> Outcome<Self> {
        let (api, now) = (&salesforce.api, Timestamp::now());
        let state = match context.checkpoint::<State>()?.filter(|state| state.asked == step.dataflow) {
            Some(state) if !context.is_taking_over() => return Ok(Self { step, salesforce, context, state }),
            Some(state) if !state.is_spent(salesforce).await? => State { began: now, ..state },
            _ => {
                let (asked, dataflow) = (step.dataflow.clone(), Dataflow::find(api, &step.dataflow).await?);
                State { asked, dataflow, began: now, stage: Stage::Waiting, stage_since: now }
            }
        };
        context.save(&state).await?;
        Ok(Self { step, salesforce, context, state })
    }

    pub fn dataflow(&self) -> &Dataflow {
        &self.state.dataflow
    }

    pub async fn advance(&mut self) -> Outcome<Stride<Job>> {
        match self.state.stage.clone() {
            Stage::Waiting => self.start().await,
            Stage::Sent { newest, as_new } => self.look_for(newest, &as_new).await,
            Stage::Started(id) => self.follow(Job::read(&self.salesforce.api, &id).await?),
        }
    }

    async fn start(&mut self) -> Outcome<Stride<Job>> {
        let api = &self.salesforce.api;
        let jobs = self.dataflow().jobs(api).await?;
        // That job may have read its data before this run's earlier steps wrote theirs.
        if !jobs.iter().all(Job::has_ended) {
            return self.wait(1, "is running already, and is started when that job has ended");
        }
        let allowance = wave::allowance(api).await?;
        if let Some(runs) = allowance.filter(|runs| runs.remaining <= self.step.leave_runs.into()) {
            let left = runs.remaining.max(0);
            return self.wait(
                PATIENCE,
                &format!("waits, since the org has {left} of its {} daily runs left", runs.max),
            );
        }
        let newest = jobs.iter().map(|job| job.created_date).max();
        let as_new =
            jobs.into_iter().filter(|job| Some(job.created_date) == newest).map(|job| job.id).collect();
        self.enter(Stage::Sent { newest, as_new }).await?;
        match self.dataflow().start(api).await {
            Ok(job) => self.adopt(job).await,
            Err(failure) if failure.class == FailureClass::Unknown => self.wait(1, UNANSWERED),
            Err(failure) => {
                self.enter(Stage::Waiting).await?;
                if failure.class == FailureClass::Permanent && self.was_beaten().await? {
                    return self.wait(1, "was started by someone else just now, so it waits");
                }
                Err(failure)
            }
        }
    }

    /// Whether another job took its place or the last of the allowance between the look and the start.
    async fn was_beaten(&self) -> Outcome<bool> {
        let api = &self.salesforce.api;
        Ok(!self.dataflow().jobs(api).await?.iter().all(Job::has_ended)
            || wave::allowance(api).await?.is_some_and(|runs| runs.remaining <= 0))
    }

    async fn look_for(&mut self, newest: Option<Timestamp>, as_new: &[String]) -> Outcome<Stride<Job>> {
        let is_settled = self.state.stage_since.duration_until(Timestamp::now()) >= self.salesforce.settle;
        let jobs = self.dataflow().jobs(&self.salesforce.api).await?.into_iter();
        let newer = jobs.filter(|job| Some(job.created_date) >= newest && !as_new.contains(&job.id));
        match newer.min_by_key(|job| job.created_date) {
            Some(job) => self.adopt(job).await,
            None if is_settled => {
                self.enter(Stage::Waiting).await?;
                self.start().await
            }
            None => self.wait(1, UNANSWERED),
        }
    }

    async fn adopt(&mut self, job: Job) -> Outcome<Stride<Job>> {
        self.enter(Stage::Started(job.id.clone())).await?;
        self.follow(job)
    }

    fn follow(&self, job: Job) -> Outcome<Stride<Job>> {
        if job.has_ended() {
            return Ok(Stride::Done(job));
        }
        let percent = (job.progress.unwrap_or_default() * 100.0).round().clamp(0.0, 100.0) as u64;
        self.context.progress(&self.dataflow().label, percent, Some(100), "%");
        self.wait(1, if job.status == "Queued" { "is in Salesforce's queue" } else { "is running" })
    }

    async fn enter(&mut self, stage: Stage) -> Outcome<()> {
        (self.state.stage, self.state.stage_since) = (stage, Timestamp::now());
        self.context.save(&self.state).await
    }

    fn wait(&self, patience: u32, how: &str) -> Outcome<Stride<Job>> {
        let (dataflow, now) = (self.dataflow(), Timestamp::now());
        let reason = format!("The {} “{}” {how}.", dataflow.kind(), dataflow.label);
        let timeout = self.step.timeout.map_or(DEFAULT_TIMEOUT, |timeout| timeout.duration);
        let Some(left) = timeout.checked_sub(now.duration_since(self.state.began).unsigned_abs()) else {
            let message = format!("The step's time is up. {reason} A re-run goes on waiting.");
            return Err(
                Failure::permanent("DATAFLOW_TOO_SLOW", message).titled("A dataflow or recipe took too long")
            );
        };
        let wait = now.duration_until(next_look(self.state.stage_since)).unsigned_abs() * patience;
        Ok(Stride::pending(wait.min(left), reason))
    }
}

const UNANSWERED: &str =
    "was asked to start, and no answer came. Leadwire looks for its job before it asks again";

impl State {
    /// Whether a re-run has no job of its chain to wait for.
    async fn is_spent(&self, salesforce: &Salesforce) -> Outcome<bool> {
        match &self.stage {
            Stage::Waiting => Ok(true),
            Stage::Sent { .. } => Ok(false),
            Stage::Started(id) => match Job::read(&salesforce.api, id).await {
                // The job monitor forgets old jobs.
                Err(failure) if &*failure.code == "NOT_FOUND" => Ok(true),
                job => job.map(|job| job.has_ended() && !is_success(&job)),
            },
        }
    }
}
