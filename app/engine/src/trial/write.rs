//! A test that writes: a run like any other, on a snapshot of the draft.

use leadwire_sdk::File;
use leadwire_store::{NewRun, RunKind, State, ZapRow};
use leadwire_zap::Document;
use serde_json::{Map, Value, json};

use super::Case;
use crate::{Engine, Error, Result, files::unusable, to_json, zaps::Snapshot};

impl Engine {
    /// Gives the run's id once it is stored.
    pub(super) async fn start_test(
        &self,
        zap: &ZapRow,
        document: Document,
        mut case: Case,
        only: Option<usize>,
        mut given: Map<String, Value>,
    ) -> Result<String> {
        let placed = only.and_then(|index| document.step_at(index));
        let tested = placed.as_ref().map_or("/steps".into(), |placed| format!("{}/", placed.pointer));
        let mut problems = self.problems(zap.id, &document).await?;
        problems.retain(|problem| problem.pointer.starts_with(&tested));
        if !problems.is_empty() {
            return Err(Error::Invalid(problems));
        }
        let payload = case.event.clone().unwrap_or_default();
        let event = to_json(&payload);
        if let Some(index) = only {
            let rehearsal = self.rehearse(&document, &mut case, &given)?;
            if let Some(field) = rehearsal.awaited_from_outside(index) {
                return Err(Error::Conflict(format!(
                    "This step reads {}. Test that step for real first, or test the whole zap.",
                    field.awaited()
                )));
            }
            given = rehearsal.given_to(index);
        }
        let only = placed.and_then(|placed| placed.step.id.clone());
        // An earlier step's dry test may have written a file.
        let reads = json!([payload, given]);
        let snapshot = Snapshot { document, only, given };
        let (id, body) = (self.store.next_id(), to_json(&snapshot));
        self.compile_snapshot(zap.id, -id, snapshot).await?;

        let (subject, state) = (case.subject, State::ready());
        let run = NewRun { id, version: -id, kind: RunKind::Test, subject, event, state, cause: None };
        let zap = zap.clone();
        // Not while the zap is being deleted, which would leave a run that nothing can finish.
        self.edit(async move |engine| {
            if engine.zap_row(&zap.slug).await?.id != zap.id {
                return Err(Error::zap_deleted());
            }
            let _arrival = engine.begin_arrival().await;
            let folder = engine.folder(zap.id, id);
            case.files.copy_to(&folder, &File::ids_within(&reads)).await.map_err(unusable)?;
            engine.store.start_test(zap.id, run, body).await?;
            engine.indexer.note_activity();
            Ok(id.to_string())
        })
        .await
    }
}
