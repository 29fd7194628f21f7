//! Running a dataflow or a recipe of CRM Analytics.

mod course;
mod wave;

use std::sync::Arc;

use jiff::Timestamp;
use leadwire_sdk::{
    Draft, Failure, LongAction, LongContext, Nature, Outcome, Preview, Rehearsal, Resolved, Route, Span,
    Stride, choices,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use self::{
    course::Course,
    wave::{Dataflow, Job},
};
use crate::{Salesforce, api::fault::Fault};

/// Run a dataflow or a recipe, wait for it to end, and get its outcome.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RunDataflow {
    /// If it is running already, the step waits for that to end and then starts it.
    #[schemars(title = "Dataflow or recipe")]
    #[schemars(extend("x-dynamic" = [], "x-in-yaml" = "Its name, its label or its id."))]
    dataflow: String,
    /// A cancelled job counts as failed, and one with warnings as a success.
    #[serde(default)]
    #[schemars(title = "If its job fails", extend("default" = "fail"))]
    #[schemars(extend("x-choices" = choices([
        ("fail", "Fail this run"),
        ("go_on", "Go on, so that later steps can branch on the outcome"),
    ])))]
    on_failure: OnFailure,
    /// The step waits while the org has no more than this many of its daily runs left.
    #[serde(default)]
    #[schemars(title = "Runs to leave for others", extend("x-advanced" = true))]
    leave_runs: u16,
    /// The step fails if the job has not ended by then. The job itself goes on.
    #[schemars(title = "Give up after", extend("x-advanced" = true, "default" = "48h"))]
    timeout: Option<Span>,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum OnFailure {
    #[default]
    Fail,
    GoOn,
}

#[derive(Serialize, JsonSchema)]
pub struct Ended {
    /// True if it ended with Success or Warning.
    succeeded: bool,
    /// Success, Warning, Failure or Cancelled.
    status: String,
    /// What Salesforce says about a warning or a failure.
    message: Option<String>,
    /// The label of the dataflow or recipe.
    label: String,
    /// The job's id in the job monitor.
    job_id: String,
    /// When it left the queue.
    #[schemars(with = "Option<String>", extend("format" = "date-time"))]
    started_at: Option<Timestamp>,
    /// When it ended.
    #[schemars(with = "Option<String>", extend("format" = "date-time"))]
    ended_at: Option<Timestamp>,
    /// How long it ran.
    seconds: Option<u64>,
}

impl LongAction for RunDataflow {
    const KEY: &'static str = "analytics.run";
    const TITLE: &'static str = "Run a dataflow or recipe";

    type Client = Salesforce;
    type Output = Ended;

    async fn resolve(salesforce: &Salesforce, _: &Draft) -> Outcome<Resolved> {
        let all = Dataflow::all(&salesforce.api).await?;
        // A name is the same in a sandbox, where an id may not be.
        let offered = choices(all.iter().map(|one| {
            let is_shared = all.iter().filter(|other| other.name.eq_ignore_ascii_case(&one.name)).count() > 1;
            (if is_shared { &*one.id } else { &*one.name }, format!("{} ({})", one.label, one.kind()))
        }));
        let unlisted: Vec<_> = all.iter().flat_map(|one| [&one.label, &one.id]).collect();
        Ok(vec![("dataflow", json!({ "x-choices": offered, "x-unlisted": unlisted }))])
    }

    fn route(&self) -> Outcome<Route> {
        let order_key = Some(format!("dataflow/{}", self.dataflow.trim().to_lowercase()));
        Ok(Route { nature: Nature::Message, order_key, ..Route::default() })
    }

    async fn rehearse(self, salesforce: &Arc<Salesforce>, _: &LongContext) -> Outcome<Rehearsal<Ended>> {
        let api = &salesforce.api;
        let dataflow = Dataflow::find(api, &self.dataflow).await?;
        let last = dataflow.jobs(api).await?.into_iter().max_by_key(|job| job.created_date);
        let left = wave::allowance(api).await?.map(|runs| format!("{} of {}", runs.remaining, runs.max));
        Ok(Rehearsal::Write(Preview {
            summary: format!("Start the {} “{}”, and wait for it to end", dataflow.kind(), dataflow.label),
            values: json!({
                "Its last job": last.map_or("None lately".into(), |job| job.status),
                "The org's daily runs left": left.as_deref().unwrap_or("Unknown"),
            }),
        }))
    }

    async fn run(self, salesforce: &Arc<Salesforce>, context: &LongContext) -> Outcome<Stride<Ended>> {
        let mut course = Course::open(&self, salesforce, context).await?;
        Ok(match course.advance().await? {
            Stride::Done(job) => Stride::Done(self.outcome(course.dataflow(), job, context)?),
            Stride::Pending { wait, reason } => Stride::Pending { wait, reason },
        })
    }
}

impl RunDataflow {
    fn outcome(&self, dataflow: &Dataflow, job: Job, context: &LongContext) -> Outcome<Ended> {
        let (kind, label, succeeded) = (dataflow.kind(), &dataflow.label, is_success(&job));
        let (code, how) = match &*job.status {
            "Success" => ("", "succeeded"),
            "Warning" => ("", "ended with warnings"),
            "Cancelled" => ("DATAFLOW_CANCELLED", "was cancelled in Salesforce"),
            _ => ("DATAFLOW_FAILED", "failed"),
        };
        let said = job.message.clone().map(|said| Fault { message: Some(said), ..Fault::default() }.quoted());
        let sentence = format!("The {kind} “{label}” {how}. {}", said.unwrap_or_default()).trim().to_owned();
        if !succeeded && self.on_failure == OnFailure::Fail {
            return Err(Failure::permanent(code, sentence).titled(format!("A {kind} {how}")));
        }
        context.note(sentence);
        Ok(Ended {
            succeeded,
            status: job.status,
            message: job.message,
            label: label.clone(),
            job_id: job.id,
            started_at: job.executed_date,
            ended_at: job.end_date,
            seconds: job.duration.map(|seconds| seconds.round() as u64),
        })
    }
}

fn is_success(job: &Job) -> bool {
    matches!(&*job.status, "Success" | "Warning")
}
