//! The deliveries that hooks have refused, counted by reason.

use sea_orm::{
    ColumnTrait, EntityTrait, QueryFilter, QueryOrder, QueryTrait,
    sea_query::{Expr, ExprTrait, OnConflict},
};

use crate::{
    Pending, RefusalRow, Result, Store,
    entity::refusal::{Column, Entity},
    transaction::insert,
};

impl Store {
    /// Adds each row's count to that of its reason.
    pub fn add_refusals(&self, rows: Vec<RefusalRow>) -> Pending<()> {
        self.write(async move |tx| {
            for row in &rows {
                let add = OnConflict::columns([Column::ZapId, Column::Reason])
                    .update_columns([Column::Status, Column::Message, Column::LastAt])
                    .value(Column::Count, Expr::col((Entity, Column::Count)).add(row.count))
                    .to_owned();
                tx.execute(insert(row.clone()).on_conflict(add)).await?;
            }
            Ok(())
        })
    }

    /// The latest first.
    pub async fn refusals(&self, zap_id: i64) -> Result<Vec<RefusalRow>> {
        let of_zap = Entity::find().filter(ColumnTrait::eq(&Column::ZapId, zap_id));
        Ok(of_zap.order_by_desc(Column::LastAt).all(&self.readers).await?)
    }

    pub fn clear_refusals(&self, zap_id: i64) -> Pending<u64> {
        let delete = Entity::delete_many().filter(ColumnTrait::eq(&Column::ZapId, zap_id)).into_query();
        self.write(async move |tx| tx.execute(&delete).await)
    }

    pub(crate) async fn prune_refusals(&self, cutoff: i64) -> Result<()> {
        self.repeat(Entity::delete_many().filter(ColumnTrait::lt(&Column::LastAt, cutoff)).into_query()).await
    }
}
