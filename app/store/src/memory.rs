//! What sources look up: their own notes, their zaps' runs, and what their zaps have written.

use sea_orm::{
    ColumnTrait, Condition, EntityTrait, QueryFilter, QueryOrder, QuerySelect, QueryTrait,
    sea_query::OnConflict,
};

use crate::{
    CursorMove, MAX_LIST, NoteRow, OwnWriteRow, READY_LANE, Result, RunKind, RunRow, RunStatus, Store, Tx,
    entity::{journal, note, own_write, run},
    queue::unfinished_of,
    transaction::insert,
};

impl Store {
    pub async fn notes(&self, zap_id: i64, keys: &[String]) -> Result<Vec<NoteRow>> {
        let mut notes = Vec::new();
        for chunk in keys.chunks(MAX_LIST) {
            let of_zap = note::Entity::find().filter(note::Column::ZapId.eq(zap_id));
            notes.extend(of_zap.filter(note::Column::Key.is_in(chunk)).all(&self.readers).await?);
        }
        Ok(notes)
    }

    /// Oldest first.
    pub async fn own_writes(&self, zap_id: i64, records: &[String]) -> Result<Vec<OwnWriteRow>> {
        let mut writes = Vec::new();
        for chunk in records.chunks(MAX_LIST) {
            let of_zap = own_write::Entity::find().filter(own_write::Column::ZapId.eq(zap_id));
            writes.extend(of_zap.filter(own_write::Column::Record.is_in(chunk)).all(&self.readers).await?);
        }
        writes.sort_by_key(|write| write.id);
        Ok(writes)
    }

    /// The zap's oldest run that is on its way, unless it is parked for another destination than `lane`.
    pub async fn oldest_under_way(&self, zap_id: i64, lane: &str) -> Result<Option<i64>> {
        let here = Condition::any()
            .add(run::Column::Lane.is_null())
            .add(run::Column::Lane.is_in([lane, READY_LANE]));
        let oldest = run::Entity::find()
            .select_only()
            .column(run::Column::Id)
            .filter(run::Column::ZapId.eq(zap_id))
            .filter(run::Column::Status.is_in([RunStatus::Queued, RunStatus::Running, RunStatus::Waiting]))
            .filter(here)
            .order_by_asc(run::Column::Id);
        Ok(oldest.into_tuple().one(&self.readers).await?)
    }

    /// The zap's unfinished runs and its failed ones from `first_id` on, with their events. Tests don't count.
    pub async fn open_runs(&self, zap_id: i64, first_id: i64) -> Result<Vec<(RunRow, String)>> {
        let failed = Condition::all()
            .add(run::Column::ZapId.eq(zap_id))
            .add(run::Column::Id.gte(first_id))
            .add(run::Column::Status.eq(RunStatus::Failed));
        let mut runs = Vec::new();
        // In this order, a run that fails meanwhile shows in one of the two answers.
        for wanted in [unfinished_of(zap_id), failed] {
            let rows = run::Entity::find().filter(wanted).filter(run::Column::Kind.ne(RunKind::Test));
            for row in rows.limit(MAX_LIST as u64).all(&self.readers).await? {
                let first = journal::Entity::find()
                    .filter(journal::Column::RunId.eq(row.id))
                    .filter(journal::Column::Seq.eq(0));
                runs.extend(first.one(&self.readers).await?.map(|first| (row, first.body)));
            }
        }
        Ok(runs)
    }

    pub(crate) async fn prune_own_writes(&self, before_id: i64) -> Result<()> {
        let expired = own_write::Entity::find()
            .select_only()
            .column(own_write::Column::Id)
            .filter(own_write::Column::Id.lt(before_id))
            .limit(MAX_LIST as u64);
        let listed = own_write::Column::Id.in_subquery(expired.into_query());
        self.repeat(own_write::Entity::delete_many().filter(listed).into_query()).await
    }
}

/// Stores the notes of a cursor's move, and deletes those that it has passed.
pub(crate) async fn keep_notes(tx: &Tx<'_>, zap_id: i64, moved: &CursorMove) -> Result<()> {
    use note::Column::{Key, Until, Value, ZapId};
    for row in &moved.notes {
        let replace = OnConflict::columns([ZapId, Key]).update_columns([Value, Until]).to_owned();
        tx.execute(insert(row.clone()).on_conflict(replace)).await?;
    }
    if let Some(passed) = moved.rescan_from {
        let expired = note::Entity::delete_many().filter(ZapId.eq(zap_id)).filter(Until.lt(passed));
        tx.execute(expired.as_query()).await?;
    }
    Ok(())
}

pub(crate) async fn forget_notes(tx: &Tx<'_>, zap_id: i64) -> Result<u64> {
    tx.execute(note::Entity::delete_many().filter(note::Column::ZapId.eq(zap_id)).as_query()).await
}
