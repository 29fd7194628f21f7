//! Sends a chunk as a job of Bulk API 2.0. Salesforce does nothing with a job until it is closed, and it is closed
//! only once the ledger has it. So no reply can be lost in a way that sends a row twice.

use std::{
    collections::{HashMap, VecDeque},
    sync::Arc,
};

use jiff::Timestamp;
use leadwire_sdk::{
    Failure, FailureClass, Outcome, Stride,
    table::{Column, Kind, Rows, Shape, Table, TableWriter},
};
use reqwest::{Method as Verb, header::CONTENT_TYPE};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{
    Method, Operation, Waiting, Work,
    calls::Calls,
    ledger::{Did, Ledger, Saved, Stage},
    plan::Line,
    round::until,
    wire::{self, Answer, Upload},
};
use crate::{
    api::fault::Fault,
    bulk::{Job, JobKind, State, next_look},
    naming::text_of,
    values::soql::quote,
    write::{DUPLICATES_DETECTED, OnDuplicate},
};

/// Salesforce's own advice.
pub const BULK_ABOVE_ROWS: u64 = 2000;

#[derive(Serialize, Deserialize)]
pub struct Ingest {
    job: Job,
    created: Timestamp,
    /// The fields that were sent.
    names: Vec<String>,
    /// For each row of the chunk, what tells it in the results. One that was kept for Collections has nothing.
    prints: Table,
}

pub enum Way {
    Collections,
    Bulk { assignment_rule: Option<String> },
}

impl Work<'_> {
    pub(super) async fn way(self) -> Outcome<Way> {
        let (step, object) = (&self.plan.step, &self.plan.object.name);
        let is_small = step.method == Method::Auto && step.table.row_count <= BULK_ABOVE_ROWS;
        // A job's rows take no turns, so without a unique key a live event could make the same record.
        let may_make_twins = step.method == Method::Auto
            && step.operation == Operation::Upsert
            && self.plan.key.as_ref().is_some_and(|key| !key.unique);
        if is_small || may_make_twins || step.method == Method::Collections || self.plan.looks_up_people() {
            return Ok(Way::Collections);
        }
        let creates = matches!(step.operation, Operation::Create | Operation::Upsert);
        let has_rules = ["Lead", "Case"].contains(&object.as_str()) && step.operation != Operation::Delete;
        if !has_rules || !step.assignment_rules.unwrap_or(creates) {
            return Ok(Way::Bulk { assignment_rule: None });
        }
        let soql =
            format!("SELECT Id FROM AssignmentRule WHERE SobjectType = {} AND Active = true", quote(object));
        let why_not = match self.salesforce.api.first(&soql).await {
            Err(failure) if failure.class == FailureClass::Permanent => {
                "The connection's user may not read assignment rules"
            }
            Ok(Some(_)) if step.operation == Operation::Upsert && step.assignment_rules.is_none() => {
                "The Bulk API cannot run assignment rules for new records alone"
            }
            rule => return Ok(Way::Bulk { assignment_rule: rule?.and_then(|rule| text_of(&rule, "Id")) }),
        };
        let refusal =
            Failure::invalid("/assignment_rules", format!("{why_not}. Change this, or the method."));
        if step.method == Method::Auto { Ok(Way::Collections) } else { Err(refusal) }
    }

    pub(super) async fn begin_chunk(self, ledger: &mut Ledger, lines: &Arc<Vec<Line>>) -> Outcome<()> {
        let (api, by_calls) = (&self.salesforce.api, Stage::Calls(Calls::default()));
        let Way::Bulk { assignment_rule } = self.way().await? else {
            ledger.stage = by_calls;
            return Ok(());
        };
        let Upload { names, csv, prints } = Upload::of(self.plan, lines, assignment_rule.is_some()).await?;
        if prints.iter().all(Option::is_none) {
            ledger.stage = by_calls;
            return Ok(());
        }
        let job = match Job::create(api, JobKind::Ingest, api.version, &self.asked(assignment_rule)).await {
            Err(failure) if &*failure.code == "INVALIDENTITY" && self.plan.step.method == Method::Auto => {
                ledger.stage = by_calls;
                return Ok(());
            }
            job => job.map_err(Failure::harmless)?,
        };
        let with_rows =
            |request: reqwest::RequestBuilder| request.header(CONTENT_TYPE, "text/csv").body(csv.clone());
        if let Err(failure) = job.send(api, Verb::PUT, "/batches", with_rows).await {
            // Left open, it would do no harm, and end after a day.
            let _ = job.set_state(api, State::Aborted).await;
            return Err(failure.harmless());
        }
        let mut rows = Rows::default();
        prints.iter().for_each(|print| rows.push([print.as_ref()]));
        let mut writer =
            TableWriter::new(&self.context.files, Shape::new(vec![Column::new("print", Kind::Text)]));
        writer.append(rows).await?;
        let prints = writer.finish().await?;
        ledger.stage = Stage::Job(Box::new(Ingest { job, created: Timestamp::now(), names, prints }));
        self.context.save(ledger).await
    }

    fn asked(self, assignment_rule: Option<String>) -> Value {
        let (operation, key) = match (self.plan.step.operation, &self.plan.key) {
            (Operation::Delete, _) => ("delete", None),
            (_, Some(key)) if key.name == "Id" => ("update", None),
            (_, Some(key)) => ("upsert", Some(key.name.clone())),
            (_, None) => ("insert", None),
        };
        let mut asked =
            json!({ "object": self.plan.object.name, "operation": operation, "lineEnding": "LF" });
        for (name, value) in [("externalIdFieldName", key), ("assignmentRuleId", assignment_rule)] {
            value.into_iter().for_each(|value| asked[name] = value.into());
        }
        asked
    }

    /// Closes the job if it is open, and waits for its end.
    pub(super) async fn watch(self, ingest: &Ingest, ledger: &Ledger) -> Outcome<Waiting> {
        let (api, job) = (&self.salesforce.api, &ingest.job);
        let status = job.status(api).await?;
        match status.state {
            State::JobComplete | State::Failed | State::Aborted => return Ok(None),
            // If an earlier closing has come through meanwhile, the next look shows that.
            State::Open => match job.set_state(api, State::UploadComplete).await {
                Err(failure) if &*failure.code == "INVALIDJOBSTATE" => {}
                closed => closed.map_err(Failure::harmless)?,
            },
            State::UploadComplete | State::InProgress => self.report(ledger, status.number_records_processed),
        }
        let reason = format!("Salesforce is working on the bulk job {}.", job.id);
        Ok(Some(Stride::pending(until(next_look(ingest.created)), reason)))
    }

    /// Enters the rows that the job has settled, and leaves the rest to Collections.
    pub(super) async fn take_results(self, ledger: &mut Ledger, lines: &[Line]) -> Outcome<()> {
        let Stage::Job(ingest) = &ledger.stage else { return Ok(()) };
        let (Ingest { job, names, prints, .. }, api) = (&**ingest, &self.salesforce.api);
        let status = job.status(api).await?;
        let stopped = status.failure();
        if let Some(failure) = stopped.clone().filter(|_| {
            status.number_records_processed + status.number_records_failed == 0
                && status.state == State::Failed
        }) {
            ledger.stage = Stage::Fresh;
            return Err(failure);
        }
        let mut answers = HashMap::<String, VecDeque<Answer>>::new();
        let unprocessed = stopped.as_ref().map(|_| "/unprocessedrecords/");
        for list in ["/successfulResults/", "/failedResults/"].into_iter().chain(unprocessed) {
            let reply = job.send(api, Verb::GET, list, |request| request).await.map_err(Failure::harmless)?;
            for (print, answer) in wire::answers(&self.plan.object, names, reply.body).await? {
                answers.entry(print).or_default().push_back(answer);
            }
        }
        let (mut verdicts, mut later) = (Vec::new(), Vec::new());
        let mut prints = prints.part(&self.context.files, 0).await?.rows();
        for (at, line) in lines.iter().enumerate() {
            let print = prints.read()?.and_then(|row| row.get(0));
            let answer = print.map(|print| answers.get_mut(print).and_then(VecDeque::pop_front));
            match answer {
                None | Some(Some(Answer::Unprocessed)) => later.push(at),
                Some(Some(Answer::Refused(fault))) if self.is_worth_a_call(&fault) => later.push(at),
                Some(Some(Answer::Refused(fault))) => verdicts.push((line, Err(fault.explain()))),
                Some(Some(Answer::Saved { id, created })) => {
                    let changed = if self.plan.step.operation == Operation::Delete {
                        Did::Deleted
                    } else {
                        Did::Updated
                    };
                    let done = if created { Did::Created } else { changed };
                    verdicts.push((line, Ok(Saved { id, done, remark: None })));
                }
                Some(None) => {
                    let cause = format!(
                        "The bulk job {} does not say what became of it, so it may be saved.",
                        job.id
                    );
                    verdicts.push((line, Err(cause)));
                }
            }
        }
        let (session, saved) = (api.session().await?, verdicts.iter().flat_map(|(_, verdict)| verdict));
        self.context
            .claim(saved.filter(|saved| saved.done == Did::Created).map(|saved| session.claim(&saved.id)));
        ledger.enter(&self.context.files, verdicts).await?;
        ledger.stage = Stage::Calls(Calls::of(later));
        self.context.save(ledger).await?;
        stopped.map_or(Ok(()), Err)
    }

    /// Whether Collections may do better with a row that was not saved.
    fn is_worth_a_call(self, fault: &Fault) -> bool {
        let step = &self.plan.step;
        fault.class() == FailureClass::Retry
            || fault.code == DUPLICATES_DETECTED && step.on_duplicate != OnDuplicate::Fail
            || fault.code == "ENTITY_IS_DELETED" && step.operation == Operation::Delete
    }
}
