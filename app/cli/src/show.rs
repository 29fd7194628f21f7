//! Runs as text.

use anyhow::Result;
use leadwire_engine::{RunKind, RunSummary, RunView, StepView};
use serde_json::Value;

use crate::terminal::{one_line, say, table};

const LIST_REASON_CHARS: usize = 80;

pub fn json(value: &Value) -> Result<()> {
    say(&format!("{value:#}"))
}

pub fn run_list(runs: &[RunSummary]) -> Result<()> {
    let heading = ["ID", "STARTED", "ZAP", "STATUS", "ABOUT", "WHY"].map(String::from);
    let rows = runs.iter().map(|run| {
        let why = run.flag.as_deref().or(run.reason.as_deref()).unwrap_or_default();
        [
            run.id.clone(),
            format!("{:.0}", run.created_at),
            run.zap.clone(),
            run.status.as_str().into(),
            run.subject.clone().unwrap_or_default(),
            match why.char_indices().nth(LIST_REASON_CHARS) {
                Some((end, _)) => format!("{}…", &why[..end]),
                None => why.into(),
            },
        ]
    });
    say(&table([heading].into_iter().chain(rows))?)
}

pub fn run(RunView { summary: run, steps, candidates, .. }: &RunView) -> Result<()> {
    let version =
        if run.kind == RunKind::Test { "a test".into() } else { format!("version {}", run.version) };
    let mut text = format!("Run {} of {} ({version}): {}\n", run.id, run.zap, run.status.as_str());
    text += &facts([
        ("Started", Some(format!("{:.0}", run.created_at))),
        ("About", run.subject.clone()),
        ("Why", run.reason.clone()),
        ("Flag", run.flag.clone()),
        ("Next try", run.wake_at.map(|time| format!("{time:.0}"))),
        ("Re-run of", run.rerun_of.clone()),
        ("Re-run as", run.rerun_as.clone()),
    ]);
    for candidate in candidates {
        text += &facts([("Candidate", Some(format!("{} {}", candidate.record.label, candidate.record.id)))]);
    }
    for step in steps {
        text += &describe_step(step);
    }
    say(&text)
}

fn describe_step(step: &StepView) -> String {
    let status = format!("{:?}", step.status).to_lowercase();
    let (record, error) = (step.record.as_ref(), step.error.as_ref());
    let details = facts([
        (
            "Record",
            record.map(|record| format!("{} {}", record.label, record.url.as_ref().unwrap_or(&record.id))),
        ),
        ("Error", error.map(|error| format!("{} ({})", error.message, error.code))),
        ("Field", error.and_then(|error| error.pointer.clone())),
        ("Note", step.note.clone()),
        ("Missing", Some(step.missing.join(", "))),
        ("Attempts", (step.attempts.len() > 1).then(|| step.attempts.len().to_string())),
    ]);
    let handled = if step.handled { ", and the run went on" } else { "" };
    format!("Step {} ({}): {status}{handled}\n{details}", step.place, step.uses)
}

/// One indented line for each fact that has a value.
fn facts<const COUNT: usize>(facts: [(&str, Option<String>); COUNT]) -> String {
    let known =
        facts.into_iter().filter_map(|(label, value)| Some((label, value.filter(|v| !v.is_empty())?)));
    known.map(|(label, value)| format!("  {label:<11}{}\n", one_line(&value))).collect()
}
