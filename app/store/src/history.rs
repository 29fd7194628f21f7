//! Reading runs.

use std::collections::HashMap;

use sea_orm::{ColumnTrait, EntityTrait, QueryFilter, QueryOrder, QuerySelect, QueryTrait, sea_query::Expr};

use crate::{
    IntentRow, IntentState, Result, RunRow, RunStatus, Store,
    entity::{intent, journal, run},
};

#[derive(Debug)]
pub struct StoredRun {
    pub row: RunRow,
    /// In order. The first is the event.
    pub pages: Vec<String>,
    /// Its effects that were sent and have no result in the journal.
    pub intents: Vec<IntentRow>,
}

impl Store {
    /// Those of the runs that exist, newest first.
    pub async fn rows(&self, ids: &[i64]) -> Result<Vec<RunRow>> {
        let rows = run::Entity::find().filter(run::Column::Id.is_in(ids.iter().copied()));
        Ok(rows.order_by_desc(run::Column::Id).all(&self.readers).await?)
    }

    /// Those of the runs that exist, in the order asked for.
    pub async fn load(&self, ids: &[i64]) -> Result<Vec<StoredRun>> {
        self.load_rest(ids, &HashMap::new()).await
    }

    /// [`Store::load`], without the first pages of the runs in `known`, which has their number.
    pub async fn load_rest(&self, ids: &[i64], known: &HashMap<i64, i64>) -> Result<Vec<StoredRun>> {
        let listed = || ids.iter().copied();
        // The rows are read first, so a journal is never older than its run's status.
        let rows = self.rows(ids).await?;
        let mut runs: HashMap<i64, StoredRun> = rows
            .into_iter()
            .map(|row| (row.id, StoredRun { row, pages: Vec::new(), intents: Vec::new() }))
            .collect();
        let unknown: Vec<i64> = listed().filter(|id| !known.contains_key(id)).collect();
        let mut pages = self.pages(&unknown).await?;
        for (run_id, count) in known {
            let rest = journal::Entity::find()
                .filter(journal::Column::RunId.eq(*run_id))
                .filter(journal::Column::Seq.gte(*count));
            pages.extend(rest.order_by_asc(journal::Column::Seq).all(&self.readers).await?);
        }
        for page in pages {
            runs.entry(page.run_id).and_modify(|run| run.pages.push(page.body));
        }
        let intents = intent::Entity::find()
            .filter(intent::Column::RunId.is_in(listed()))
            .filter(intent::Column::State.ne(IntentState::Superseded));
        for intent in intents.all(&self.readers).await? {
            runs.entry(intent.run_id).and_modify(|run| run.intents.push(intent));
        }
        Ok(listed().filter_map(|id| runs.remove(&id)).collect())
    }

    pub(crate) async fn pages(&self, run_ids: &[i64]) -> Result<Vec<journal::Model>> {
        let pages = journal::Entity::find()
            .filter(journal::Column::RunId.is_in(run_ids.iter().copied()))
            .order_by_asc(journal::Column::RunId)
            .order_by_asc(journal::Column::Seq);
        Ok(pages.all(&self.readers).await?)
    }

    /// The status of the last run of each of these re-run chains, by the id of its first.
    pub async fn chain_ends(&self, root_ids: &[i64]) -> Result<HashMap<i64, RunStatus>> {
        let last_ids = run::Entity::find()
            .select_only()
            .expr(run::Column::RerunAs.max())
            .filter(run::Column::RootId.is_in(root_ids.iter().copied()))
            .filter(run::Column::RerunAs.is_not_null())
            .group_by(run::Column::RootId);
        let ends = run::Entity::find()
            .select_only()
            .columns([run::Column::RootId, run::Column::Status])
            .filter(run::Column::Id.in_subquery(last_ids.into_query()));
        Ok(ends.into_tuple().all(&self.readers).await?.into_iter().collect())
    }

    /// A run's group in the inbox, if it needs a person.
    pub async fn attention_of(&self, run_id: i64) -> Result<Option<String>> {
        let group = run::Entity::find_by_id(run_id).select_only().expr(Expr::col("attention"));
        Ok(group.into_tuple::<Option<String>>().one(&self.readers).await?.flatten())
    }
}
