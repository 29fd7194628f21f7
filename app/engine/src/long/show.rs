//! Long steps as a person sees them: their progress, and the positions that they keep.

use std::collections::HashMap;

use leadwire_sdk::Kept;
use leadwire_store::{CellRow, RunRow};
use leadwire_zap::place;

use super::{HEADWAY, KEPT, kept::address};
use crate::{Engine, Error, Position, Positions, ProgressView, Result, StepView, timestamp};

const MAX_POSITIONS: u64 = 10_000;

impl Engine {
    /// By run, the places of its long steps with their progress, the latest report last.
    pub(crate) async fn progress_of(
        &self,
        runs: &[RunRow],
    ) -> Result<HashMap<i64, Vec<(String, ProgressView)>>> {
        let unfinished = || runs.iter().filter(|run| !run.status.is_finished());
        let mut progress: HashMap<_, _> = unfinished().map(|run| (run.id, Vec::new())).collect();
        if progress.is_empty() {
            return Ok(progress);
        }
        let mut cells =
            self.store.cells_of_chains(HEADWAY, unfinished().map(|run| run.root_id).collect()).await?;
        cells.sort_by_key(|cell| cell.changed_at);
        for CellRow { key, value, .. } in cells {
            let (run, place) = key.split_once('/').unwrap_or_default();
            if let Some(steps) = run.parse().ok().and_then(|run| progress.get_mut(&run)) {
                steps.push((place.into(), serde_json::from_str(&value)?));
            }
        }
        Ok(progress)
    }

    pub(crate) async fn with_progress(
        &self,
        run: &RunRow,
        mut steps: Vec<StepView>,
    ) -> Result<Vec<StepView>> {
        for (place, progress) in self.progress_of(std::slice::from_ref(run)).await?.into_values().flatten() {
            if let Some(step) = steps.iter_mut().find(|step| step.place == place) {
                step.progress = Some(progress);
            }
        }
        Ok(steps)
    }

    pub async fn positions(&self, slug: &str) -> Result<Positions> {
        let mut items = Vec::new();
        for CellRow { key, value, changed_at, .. } in self.kept_cells(slug).await? {
            let Kept { label, summary, .. } = serde_json::from_str(&value)?;
            let step = place::own_id(key.rsplit_once('/').unwrap_or_default().0).into();
            items.push(Position {
                id: crate::digest(&key),
                step,
                label,
                summary,
                changed_at: timestamp(changed_at),
            });
        }
        items.sort_by_cached_key(|position| (position.step.clone(), position.label.to_lowercase()));
        Ok(Positions { items })
    }

    /// A run that is under way has read the old position, and so stores no new one.
    pub async fn reset_position(&self, slug: &str, id: &str) -> Result<()> {
        let found = self.kept_cells(slug).await?.into_iter().find(|cell| crate::digest(&cell.key) == id);
        let cell = found.ok_or_else(|| Error::NotFound(format!("This zap keeps no position “{id}”.")))?;
        Ok(self
            .store
            .change_cells(vec![address(cell.zap_id, &cell.key)], |cells| cells[0].value = None)
            .await?)
    }

    async fn kept_cells(&self, slug: &str) -> Result<Vec<CellRow>> {
        Ok(self.store.cells(self.zap_row(slug).await?.id, KEPT, "", "", MAX_POSITIONS).await?)
    }
}
