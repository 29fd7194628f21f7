//! The step opens a question, lets its inner steps send the link, and then waits for the answer.

mod answer;

use jiff::Timestamp;
use leadwire_expr::to_text;
use leadwire_sdk::{Failure, Outcome, Span, decode};
use leadwire_store::{ApprovalRow, Hold, now_ms};
use leadwire_zap::place;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::{
    CoreStep, Trial, Tried,
    wait::{check_settled, in_words, within_limit},
};
use crate::{
    ApprovalAnswer, ApprovalDetail, Decision, Result, digest,
    journal::short_label,
    millis,
    run::core::{CoreCall, Reply},
    timestamp, to_json,
};

const MAX_REQUEST_BYTES: usize = 64 * 1024;
const USUAL_TIMEOUT: &str = "7d";

/// Waits for a person to approve or reject, by a link or in the dashboard.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Approval {
    /// What the approver is asked. Anyone who has the link can read it.
    #[schemars(title = "Question")]
    question: String,
    /// What the approver needs to know, each with a label.
    #[serde(default)]
    #[schemars(title = "Details")]
    details: Map<String, Value>,
    /// How long to wait for an answer.
    #[serde(default = "usual_timeout")]
    #[schemars(title = "Time to answer", extend("default" = USUAL_TIMEOUT))]
    timeout: Span,
    /// What happens when that time is up.
    #[serde(default)]
    #[schemars(title = "If nobody answers", extend("x-choices" = [
        { "value": "fail", "label": "Fail the run, so that it shows in the inbox" },
        { "value": "reject", "label": "Count it as rejected" },
        { "value": "approve", "label": "Count it as approved" },
    ]))]
    on_timeout: OnTimeout,
    /// Whether later steps run after a rejection. They can tell from this step's result.
    #[serde(default)]
    #[schemars(title = "If it is rejected", extend("x-choices" = [
        { "value": "stop", "label": "Stop here" },
        { "value": "continue", "label": "Go on to the next step" },
    ]))]
    on_reject: OnReject,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum OnTimeout {
    #[default]
    Fail,
    Reject,
    Approve,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum OnReject {
    #[default]
    Stop,
    Continue,
}

#[derive(Serialize, JsonSchema)]
pub struct Asked {
    /// The page on which to answer. The steps inside this one send it.
    url: String,
    /// What the approver is asked.
    question: String,
    /// When the link stops taking an answer, in UTC.
    expires_at: String,
    /// Whether it was approved, by a person or by the timeout.
    approved: bool,
    /// Whether the time to answer ran out.
    timed_out: bool,
    /// Who answered. On the link's page, people give their own name.
    by: Option<String>,
    /// What they wrote with their answer.
    comment: Option<String>,
}

/// What the store keeps of the question.
#[derive(Serialize, Deserialize)]
struct Request {
    /// The effect key, from which the link is made.
    key: String,
    question: String,
    details: Vec<ApprovalDetail>,
}

fn usual_timeout() -> Span {
    USUAL_TIMEOUT.parse().expect("it is a length of time")
}

impl CoreStep for Approval {
    const KEY: &str = "approval";
    const TITLE: &str = "Approval";
    const HOLDS_STEPS: bool = true;

    type Output = Asked;

    fn check(with: &Value) -> Outcome<()> {
        check_settled(with, &[("question", "question")], |step: Self| step.request("").map(drop))
    }

    async fn rehearse(self, trial: Trial<'_>) -> Outcome<Tried> {
        let (_, expires_at) = self.request("")?;
        let answer = ApprovalAnswer::now(Decision::Approved, Some("A test".into()), None);
        let output = self.output(trial.engine.approval_page("example"), expires_at, Some(&answer));
        let note = "A run would wait for an answer. The test goes on as if it had been approved.";
        Ok(Tried::Done { output, note: Some(note.into()) })
    }
}

impl Approval {
    /// The question as it is stored, and when it expires if it is asked now.
    fn request(&self, key: &str) -> Outcome<(String, i64)> {
        if self.question.trim().is_empty() {
            return Err(Failure::invalid("/question", "The question is empty."));
        }
        let detail = |(label, value): (&String, &Value)| ApprovalDetail {
            label: label.clone(),
            value: to_text(value),
        };
        let details = self.details.iter().map(detail).collect();
        let request = to_json(&Request { key: key.into(), question: self.question.clone(), details });
        if request.len() > MAX_REQUEST_BYTES {
            let message = "The question and its details can have 64 KB at most. Shorten their long values.";
            return Err(Failure::invalid("/details", message).titled("The approval's details are too long"));
        }
        Ok((request, now_ms() + millis(within_limit("/timeout", self.timeout.duration)?)))
    }

    fn output(&self, url: String, expires_at: i64, answer: Option<&ApprovalAnswer>) -> Value {
        let timed_out = answer.is_some_and(|answer| answer.decision == Decision::TimedOut);
        json!(Asked {
            url,
            question: self.question.clone(),
            expires_at: format!("{:.0}", timestamp(expires_at)),
            approved: answer.is_some_and(|answer| answer.decision == Decision::Approved)
                || timed_out && self.on_timeout == OnTimeout::Approve,
            timed_out,
            by: answer.and_then(|answer| answer.by.clone()),
            comment: answer.and_then(|answer| answer.comment.clone()),
        })
    }

    fn conclude(&self, output: Value, answer: &ApprovalAnswer, expired: Timestamp) -> Reply {
        let by = answer.by.as_deref().unwrap_or("Someone");
        let nobody = || format!("Nobody answered by {}", in_words(expired, None));
        let why = match (answer.decision, self.on_timeout) {
            (Decision::Approved, _) => format!("{by} approved it."),
            (Decision::Rejected, _) => format!("{by} rejected it."),
            (Decision::TimedOut, OnTimeout::Approve) => format!("{}, which counts as an approval.", nobody()),
            (Decision::TimedOut, OnTimeout::Reject) => format!("{}, which counts as a rejection.", nobody()),
            (Decision::TimedOut, OnTimeout::Fail) => {
                let failure =
                    Failure::permanent("APPROVAL_TIMED_OUT", format!("{}. A re-run asks again.", nobody()));
                return Reply::Failed(failure.at("/timeout").titled("Nobody answered in time"));
            }
        };
        if output["approved"] == true || self.on_reject == OnReject::Continue {
            return Reply::Done { output, note: Some(why) };
        }
        Reply::Stop { output, why }
    }
}

pub(crate) async fn run(call: CoreCall<'_>) -> Result<Reply> {
    let is_first_call = place::of_step(call.place) == call.place;
    let key = call.key.strip_suffix(place::ANSWER).filter(|_| !is_first_call).unwrap_or(call.key);
    let (step, (request, expires_at)) = match decode::<Approval>(call.input)
        .and_then(|step| step.request(key).map(|request| (step, request)))
    {
        Ok(read) => read,
        Err(failure) => return Ok(Reply::Failed(failure)),
    };
    let (store, secret) = (&call.engine.store, call.engine.approval_secret(key));
    let fresh = ApprovalRow {
        token: digest(&secret),
        run_id: call.lease.run_id,
        asked_at: now_ms(),
        request,
        expires_at,
        answer: None,
    };
    let mut asked = match store.approval(&fresh.token).await? {
        Some(row) if row.run_id == fresh.run_id || still_holds(&row, &fresh)? => row,
        _ => store.ask(fresh.clone()).await.map(|_| fresh)?,
    };
    let output = |row: &ApprovalRow, answer: Option<&ApprovalAnswer>| {
        step.output(call.engine.approval_page(&secret), row.expires_at, answer)
    };
    let steps = call.version.document.all_steps();
    if is_first_call
        && steps
            .iter()
            .any(|placed| placed.step.id.as_ref() == Some(&call.step.id) && !placed.step.steps.is_empty())
    {
        return Ok(Reply::Done { output: output(&asked, None), note: None });
    }
    if asked.answer.is_none() && asked.expires_at <= now_ms() {
        store.expire(&asked.token, &to_json(&ApprovalAnswer::now(Decision::TimedOut, None, None))).await?;
        asked = store.approval(&asked.token).await?.unwrap_or(asked);
    }
    Ok(match answer::of(&asked)? {
        Some(answer) => step.conclude(output(&asked, Some(&answer)), &answer, timestamp(asked.expires_at)),
        None => Reply::Wait {
            until: Some(asked.expires_at),
            hold: Some(Hold::Approval),
            reason: format!("It needs approval: {}", short_label(&step.question)),
            // Null would read back from the journal as a step that has never waited.
            state: json!(asked.expires_at),
        },
    })
}

/// What a person approved for an earlier run stays approved for its re-run, unless the question has changed.
fn still_holds(earlier: &ApprovalRow, fresh: &ApprovalRow) -> Result<bool> {
    let is_approved = answer::of(earlier)?.is_some_and(|answer| answer.decision == Decision::Approved);
    Ok(is_approved && earlier.request == fresh.request)
}
