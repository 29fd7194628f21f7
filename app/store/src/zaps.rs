//! Zaps: their drafts, versions and cursors.

use std::collections::HashMap;

use sea_orm::{
    ColumnTrait, Condition, EntityTrait, QueryFilter, QueryOrder, QuerySelect, QueryTrait, UpdateMany,
    sea_query::{Expr, OnConflict},
};

use crate::{
    CursorRow, Hold, Pending, Result, RunStatus, State, Store, VersionRow, ZapRow,
    entity::{cursor, dedup_key, journal, own_write, refusal, run, sample, zap, zap_secret, zap_version},
    memory::forget_notes,
    now_ms,
    queue::{make_ready, unfinished_of},
    secrets,
    transaction::insert,
    turns,
};

#[derive(Debug)]
pub struct Draft {
    /// The whole row. Saving changes neither the live version nor the pause of an existing zap.
    pub zap: ZapRow,
    /// References and the sealed secrets that they stand for.
    pub secrets: Vec<(String, Vec<u8>)>,
}

impl Store {
    pub async fn zaps(&self) -> Result<Vec<ZapRow>> {
        Ok(zap::Entity::find().order_by_asc(zap::Column::Slug).all(&self.readers).await?)
    }

    pub async fn zap(&self, slug: &str) -> Result<Option<ZapRow>> {
        Ok(zap::Entity::find().filter(zap::Column::Slug.eq(slug)).one(&self.readers).await?)
    }

    pub async fn zap_by_token(&self, token: &str) -> Result<Option<ZapRow>> {
        Ok(zap::Entity::find().filter(zap::Column::HookToken.eq(token)).one(&self.readers).await?)
    }

    /// The slugs and names of these zaps.
    pub async fn zap_names(
        &self,
        ids: impl IntoIterator<Item = i64>,
    ) -> Result<HashMap<i64, (String, String)>> {
        let columns = [zap::Column::Id, zap::Column::Slug, zap::Column::Name];
        let query = zap::Entity::find().select_only().columns(columns).filter(zap::Column::Id.is_in(ids));
        let rows: Vec<(i64, String, String)> = query.into_tuple().all(&self.readers).await?;
        Ok(rows.into_iter().map(|(id, slug, name)| (id, (slug, name))).collect())
    }

    pub fn save_draft(&self, draft: Draft) -> Pending<()> {
        self.write(async move |tx| {
            use zap::Column::{Draft, Id, Name, Revision, StepIds, UpdatedAt};
            let replace =
                OnConflict::column(Id).update_columns([Name, Draft, Revision, StepIds, UpdatedAt]).to_owned();
            secrets::keep(tx, draft.zap.id, &draft.secrets).await?;
            tx.execute(insert(draft.zap.clone()).on_conflict(replace)).await?;
            Ok(())
        })
    }

    /// Makes a new version the live one.
    pub fn publish(&self, version: VersionRow) -> Pending<u64> {
        self.write(async move |tx| {
            tx.execute(&insert(version.clone())).await?;
            tx.execute(change(version.zap_id, zap::Column::LiveVersion, version.version).as_query()).await
        })
    }

    pub async fn version(&self, zap_id: i64, version: i64) -> Result<Option<VersionRow>> {
        Ok(zap_version::Entity::find_by_id((zap_id, version)).one(&self.readers).await?)
    }

    /// Newest first.
    pub async fn versions(&self, zap_id: i64) -> Result<Vec<VersionRow>> {
        let versions = zap_version::Entity::find().filter(zap_version::Column::ZapId.eq(zap_id));
        Ok(versions.order_by_desc(zap_version::Column::Version).all(&self.readers).await?)
    }

    pub fn pause(&self, zap_id: i64) -> Pending<u64> {
        self.write(async move |tx| tx.execute(change(zap_id, zap::Column::Paused, true).as_query()).await)
    }

    /// Ends a pause. What it held is cancelled, or queued: on `version`, unless it had begun on another.
    pub fn resume(&self, zap_id: i64, version: i64, discard: bool) -> Pending<u64> {
        self.write(async move |tx| {
            tx.execute(change(zap_id, zap::Column::Paused, false).as_query()).await?;
            if discard {
                turns::release_all(tx, held_by_pause(zap_id)).await?;
                return tx
                    .execute(State::cancelled().update(0).filter(held_by_pause(zap_id)).as_query())
                    .await;
            }
            let move_on = run::Entity::update_many().col_expr(run::Column::Version, Expr::value(version));
            let begun = journal::Entity::find()
                .filter(sea_orm::ExprTrait::eq(
                    journal::Column::RunId.into_expr(),
                    run::Column::Id.into_expr(),
                ))
                .filter(journal::Column::Seq.eq(1));
            let fresh = Condition::all().not().add(Expr::exists(begun.into_query()));
            tx.execute(move_on.filter(held_by_pause(zap_id)).filter(fresh).as_query()).await?;
            make_ready(tx, held_by_pause(zap_id)).await
        })
    }

    pub async fn count_held_by_pause(&self, zap_id: i64) -> Result<u64> {
        let tallies = self.state_tallies(Some(zap_id)).await?;
        Ok(tallies.iter().filter(|tally| tally.attention == "paused").map(|tally| tally.count()).sum())
    }

    /// Deletes a zap, unless it has unfinished runs. Gives whether it did.
    pub fn delete_zap(&self, zap_id: i64) -> Pending<bool> {
        self.write(async move |tx| {
            let unfinished =
                run::Entity::find().select_only().column(run::Column::Id).filter(unfinished_of(zap_id));
            if tx.first_integer(unfinished.limit(1).as_query()).await?.is_some() {
                return Ok(false);
            }
            for delete in [
                zap::Entity::delete_many().filter(zap::Column::Id.eq(zap_id)).into_query(),
                zap_version::Entity::delete_many().filter(zap_version::Column::ZapId.eq(zap_id)).into_query(),
                zap_secret::Entity::delete_many().filter(zap_secret::Column::ZapId.eq(zap_id)).into_query(),
                sample::Entity::delete_many().filter(sample::Column::ZapId.eq(zap_id)).into_query(),
                cursor::Entity::delete_many().filter(cursor::Column::ZapId.eq(zap_id)).into_query(),
                dedup_key::Entity::delete_many().filter(dedup_key::Column::ZapId.eq(zap_id)).into_query(),
                refusal::Entity::delete_many().filter(refusal::Column::ZapId.eq(zap_id)).into_query(),
                own_write::Entity::delete_many().filter(own_write::Column::ZapId.eq(zap_id)).into_query(),
            ] {
                tx.execute(&delete).await?;
            }
            forget_notes(tx, zap_id).await?;
            Ok(true)
        })
    }

    pub async fn delete_history(&self, zap_id: i64) -> Result<()> {
        self.delete_runs(Condition::all().add(run::Column::ZapId.eq(zap_id))).await?;
        self.delete_cells_of(zap_id).await
    }

    /// A zap's cursor in `place`, as of all earlier writes. One in another place is started afresh.
    pub async fn cursor(&self, zap_id: i64, place: &str) -> Result<CursorRow> {
        let fresh =
            CursorRow { zap_id, place: place.into(), since: now_ms(), position: None, rescan_from: None };
        let row = fresh.clone();
        self.write(async move |tx| {
            let elsewhere = cursor::Entity::delete_many()
                .filter(cursor::Column::ZapId.eq(zap_id))
                .filter(cursor::Column::Place.ne(&row.place));
            if tx.execute(elsewhere.as_query()).await? == 1 {
                forget_notes(tx, zap_id).await?;
            }
            let keep = OnConflict::column(cursor::Column::ZapId).do_nothing().to_owned();
            tx.execute(insert(row.clone()).on_conflict(keep)).await
        })
        .await?;
        Ok(cursor::Entity::find_by_id(zap_id).one(&self.readers).await?.unwrap_or(fresh))
    }

    pub fn drop_cursor(&self, zap_id: i64) -> Pending<u64> {
        let delete = cursor::Entity::delete_many().filter(cursor::Column::ZapId.eq(zap_id));
        self.write(async move |tx| {
            forget_notes(tx, zap_id).await?;
            tx.execute(delete.as_query()).await
        })
    }
}

fn change(zap_id: i64, column: zap::Column, value: impl Into<sea_orm::Value>) -> UpdateMany<zap::Entity> {
    zap::Entity::update_many()
        .col_expr(column, Expr::value(value))
        .col_expr(zap::Column::UpdatedAt, Expr::value(now_ms()))
        .filter(zap::Column::Id.eq(zap_id))
}

fn held_by_pause(zap_id: i64) -> Condition {
    unfinished_of(zap_id).add(run::Column::Status.eq(RunStatus::Held)).add(run::Column::Hold.eq(Hold::Paused))
}
