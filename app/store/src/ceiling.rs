//! The hourly ceiling. It counts in the transaction that stores a run, so duplicates and crashes cost no place.

use sea_orm::{
    ColumnTrait, EntityTrait, QueryFilter, QuerySelect, QueryTrait,
    sea_query::{Expr, ExprTrait, InsertStatement, OnConflict},
};

use crate::{
    Result, Store, Tx,
    entity::admission::{Column, Entity, Model},
    transaction::insert,
};

const MINUTE_MS: i64 = 60_000;
const WINDOW_MINUTES: i64 = 60;

/// Takes a place for an event that happened `at`, unless the hour up to then has had `ceiling` events.
pub(crate) async fn has_room(tx: &Tx<'_>, zap_id: i64, at: i64, ceiling: u32) -> Result<bool> {
    let minute = at / MINUTE_MS;
    // Counting first locks the minute's row, so that two writers cannot both take the last place.
    tx.execute(&add(zap_id, minute, 1)).await?;
    let hour = Entity::find()
        .select_only()
        .column(Column::Count)
        .filter(ColumnTrait::eq(&Column::ZapId, zap_id))
        .filter(ColumnTrait::between(&Column::Minute, minute - WINDOW_MINUTES, minute));
    let taken: i64 = tx.integers::<1>(hour.as_query()).await?.iter().map(|[count]| count).sum();
    let has_room = taken <= i64::from(ceiling);
    if !has_room {
        tx.execute(&add(zap_id, minute, -1)).await?;
    }
    Ok(has_room)
}

fn add(zap_id: i64, minute: i64, count: i64) -> InsertStatement {
    let add = OnConflict::columns([Column::ZapId, Column::Minute])
        .value(Column::Count, Expr::col((Entity, Column::Count)).add(count))
        .to_owned();
    insert(Model { zap_id, minute, count }).on_conflict(add).to_owned()
}

impl Store {
    pub(crate) async fn prune_admissions(&self, cutoff: i64) -> Result<()> {
        let expired = Entity::delete_many().filter(ColumnTrait::lt(&Column::Minute, cutoff / MINUTE_MS));
        self.repeat(expired.into_query()).await
    }
}
