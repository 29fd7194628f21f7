//! Which chains of runs and which samples still exist, for the files that they own.

use std::collections::HashSet;

use sea_orm::{ColumnTrait, EntityTrait, QueryFilter, QuerySelect};

use crate::{
    MAX_LIST, Result, RunRow, Store,
    entity::{run, sample},
};

impl Store {
    /// Those of a zap's `owners` that are neither a sample nor the first run of a chain that still has a run.
    pub async fn gone_owners(&self, zap_id: i64, owners: &[i64]) -> Result<Vec<i64>> {
        let samples = sample::Entity::find().select_only().column(sample::Column::Id);
        let samples = samples.filter(sample::Column::ZapId.eq(zap_id)).into_tuple::<i64>();
        let mut kept: HashSet<i64> = samples.all(&self.readers).await?.into_iter().collect();
        // Only the few whose first run is gone cost a look through the zap's runs.
        for column in [run::Column::Id, run::Column::RootId] {
            let doubtful: Vec<i64> = owners.iter().copied().filter(|owner| !kept.contains(owner)).collect();
            for some in doubtful.chunks(MAX_LIST) {
                let runs = run::Entity::find().select_only().column(column);
                let runs = runs.filter(run::Column::ZapId.eq(zap_id)).filter(column.is_in(some.to_vec()));
                kept.extend(runs.into_tuple::<i64>().all(&self.readers).await?);
            }
        }
        Ok(owners.iter().copied().filter(|owner| !kept.contains(owner)).collect())
    }

    /// The last run of each chain that one of `owners` began.
    pub async fn last_of_chains(&self, zap_id: i64, owners: &[i64]) -> Result<Vec<RunRow>> {
        let mut ends = Vec::<RunRow>::new();
        for column in [run::Column::Id, run::Column::RootId] {
            let found: HashSet<i64> = ends.iter().map(|run| run.root_id).collect();
            let missing: Vec<i64> = owners.iter().copied().filter(|owner| !found.contains(owner)).collect();
            for some in missing.chunks(MAX_LIST) {
                let runs = run::Entity::find().filter(run::Column::ZapId.eq(zap_id));
                let runs = runs.filter(column.is_in(some.to_vec())).filter(run::Column::RerunAs.is_null());
                ends.extend(runs.all(&self.readers).await?);
            }
        }
        Ok(ends)
    }

    /// The event of a sample, or of a run.
    pub async fn event_of_owner(&self, zap_id: i64, owner: i64) -> Result<Option<String>> {
        match sample::Entity::find_by_id((zap_id, owner)).one(&self.readers).await? {
            Some(sample) => Ok(Some(sample.event)),
            None => self.event(owner).await,
        }
    }
}
