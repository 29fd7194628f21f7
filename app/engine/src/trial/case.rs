//! What a draft is tried on: the chosen sample, or a run.

use std::collections::HashMap;

use leadwire_sdk::{Folder, Nature};
use leadwire_store::{RunRow, ZapRow};
use leadwire_zap::Document;
use serde_json::Value;

use crate::{
    Engine, Error, Rerun, Result, StepStatus,
    history::inherit,
    journal::{Inherited, Journal},
};

#[derive(Default)]
pub(super) struct Case {
    pub event: Option<Value>,
    pub subject: Option<String>,
    pub started_at: Option<jiff::Timestamp>,
    pub files: Folder,
    /// What the run's chain has finished, by step id.
    pub done: HashMap<String, Inherited>,
    /// By a loop's id, the round to try.
    pub rounds: HashMap<String, usize>,
    /// The id of a finished write that the draft has no step for.
    pub orphan: Option<String>,
}

impl Case {
    pub fn of_run(run: &RunRow, mut journal: Journal, document: &Document) -> Self {
        let mut case =
            Self { event: Some(journal.event.take()), subject: run.subject.clone(), ..Self::default() };
        case.started_at = jiff::Timestamp::from_millisecond(run.created_at).ok();
        // The round that failed says more about a draft than the first does.
        if let Some(failed) = journal.steps.iter().rfind(|step| step.last.status == StepStatus::Failed && step.last.id.contains('.')) {
            case.rounds = split(&failed.last.id).0.into_iter().map(|(id, number)| (id.into(), number)).collect();
        }
        let steps = document.all_steps();
        for effect in inherit(journal, &Rerun::default()) {
            let (rounds, rest) = split(&effect.id);
            let is_tried = rounds.iter().all(|(id, number)| case.rounds.get(*id).unwrap_or(&1) == number);
            // What follows a step's id is its second write, or a step of its sub-zap.
            let (id, inner) = rest.split_once(['/', ':']).unzip();
            let step = steps.iter().find(|placed| placed.step.id.as_deref() == id.or(Some(rest)));
            if step.is_none_or(|placed| placed.step.uses != effect.uses && inner.is_none()) {
                if effect.nature != Nature::Read {
                    case.orphan = Some(effect.id);
                }
            } else if is_tried {
                case.done.insert(rest.into(), effect);
            }
        }
        case
    }
}

/// The rounds that a place such as `each.3/lead` begins with, and the rest of it.
fn split(mut place: &str) -> (Vec<(&str, usize)>, &str) {
    let mut rounds = Vec::new();
    while let Some((first, rest)) = place.split_once('/')
        && !first.contains(':')
        && let Some((id, number)) = first.split_once('.')
        && let Ok(number) = number.parse()
    {
        rounds.push((id, number));
        place = rest;
    }
    (rounds, place)
}

impl Engine {
    /// A run of this zap, or else the chosen sample.
    pub(super) async fn case(&self, zap: &ZapRow, document: &Document, run: Option<&str>) -> Result<Case> {
        let Some(id) = run else {
            let Some((id, sample)) = self.chosen_for(zap.id, document).await? else {
                return Ok(Case::default());
            };
            let (event, subject) = (Some(sample.trigger), Some(sample.label));
            return Ok(Case { event, subject, files: self.folder(zap.id, id), ..Case::default() });
        };
        let stored = self.stored_run(id).await?;
        if stored.row.zap_id != zap.id {
            return Err(Error::invalid("/run", format!("Run {id} belongs to another zap.")));
        }
        let files = self.folder(zap.id, stored.row.root_id);
        Ok(Case { files, ..Case::of_run(&stored.row, Journal::read(&stored.pages)?, document) })
    }
}
