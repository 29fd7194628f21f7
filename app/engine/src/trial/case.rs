//! What a draft is tried on: the chosen sample, or a run.

use std::collections::HashMap;

use leadwire_sdk::{Folder, Nature};
use leadwire_store::{RunRow, ZapRow};
use leadwire_zap::{Document, place};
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
        let failed = journal
            .steps
            .iter()
            .rfind(|step| step.last.error.is_some() && step.last.status == StepStatus::Failed);
        let own = failed.and_then(|step| step.last.id.split(':').next()).unwrap_or_default();
        case.rounds = place::rounds(own).map(|(a_loop, number)| (place::id(a_loop).into(), number)).collect();
        let steps = document.all_steps();
        for effect in inherit(journal, &Rerun::default()).into_iter().filter(|effect| effect.stop.is_none()) {
            let (id, is_own) = (place::own_id(&effect.id), place::caller(&effect.id).is_none());
            let step = steps.iter().find(|placed| placed.step.id.as_deref() == Some(id));
            let is_tried = |(a_loop, number)| case.rounds.get(place::id(a_loop)).unwrap_or(&1) == &number;
            if step.is_none_or(|placed| is_own && placed.step.uses != effect.uses) {
                if effect.nature != Nature::Read {
                    case.orphan = Some(id.into());
                }
            } else if is_own
                && !effect.id.ends_with(place::FOLLOW_UP)
                && place::rounds(&effect.id).all(is_tried)
            {
                case.done.insert(id.into(), effect);
            }
        }
        case
    }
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
