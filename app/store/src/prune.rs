//! Deleting what has outlived its use, in small transactions that hold up no run.

use sea_orm::{
    ColumnTrait, Condition, EntityTrait, QueryFilter, QueryOrder, QuerySelect, QueryTrait,
    sea_query::{DeleteStatement, Expr, ExprTrait},
};

use crate::{
    MAX_LIST, Result, RunKind, RunStatus, Store,
    entity::{claim, cursor, dedup_key, intent, journal, run, snapshot},
    search, waits,
};

const DAY_MS: i64 = 24 * 60 * 60 * 1000;
const DEDUP_DAYS: i64 = 7;
const JOB_DAYS: i64 = 7;
const REFUSAL_DAYS: i64 = 7;

impl Store {
    /// Deletes the runs that finished over `keep_ms` before `now`, but for flagged ones and failures
    /// that nobody has dealt with. Gives their number.
    pub async fn prune(&self, now: i64, keep_ms: i64) -> Result<u64> {
        let cutoff = now - keep_ms;
        let dealt_with = Condition::any()
            .add(ColumnTrait::ne(&run::Column::Status, RunStatus::Failed))
            .add(ColumnTrait::eq(&run::Column::Dismissed, true))
            .add(ColumnTrait::eq(&run::Column::Kind, RunKind::Test))
            .add(run::Column::RerunAs.is_not_null());
        let old = Condition::all()
            // Ids are times, so this spares a scan of the recent runs.
            .add(ColumnTrait::lt(&run::Column::Id, cutoff.saturating_mul(1000)))
            .add(ColumnTrait::lt(&run::Column::FinishedAt, cutoff))
            .add(run::Column::Flag.is_null())
            .add(dealt_with);
        let pruned = self.delete_runs(old).await?;
        self.prune_dedup_keys(now - DEDUP_DAYS * DAY_MS).await?;
        self.prune_claims(cutoff).await?;
        self.prune_caught(cutoff.saturating_mul(1000)).await?;
        self.prune_own_writes(cutoff.saturating_mul(1000)).await?;
        self.prune_cells(now, cutoff.saturating_mul(1000)).await?;
        self.prune_secrets(now).await?;
        self.prune_jobs(now - JOB_DAYS * DAY_MS).await?;
        self.prune_refusals(now - REFUSAL_DAYS * DAY_MS).await?;
        self.prune_admissions(now - DEDUP_DAYS * DAY_MS).await?;
        self.prune_tallies().await?;
        Ok(pruned)
    }

    pub(crate) async fn delete_runs(&self, which: Condition) -> Result<u64> {
        let (mut deleted, mut after) = (0, 0);
        loop {
            let ids: Vec<i64> = run::Entity::find()
                .select_only()
                .column(run::Column::Id)
                .filter(which.clone())
                .filter(ColumnTrait::gt(&run::Column::Id, after))
                .order_by_asc(run::Column::Id)
                .limit(MAX_LIST as u64)
                .into_tuple()
                .all(&self.readers)
                .await?;
            let Some(&last) = ids.last() else { return Ok(deleted) };
            after = last;
            let delete = self.write(async move |tx| {
                let listed = || ids.iter().copied();
                search::forget(tx, &ids).await?;
                waits::forget(tx, &ids).await?;
                tx.execute(
                    journal::Entity::delete_many().filter(journal::Column::RunId.is_in(listed())).as_query(),
                )
                .await?;
                tx.execute(
                    intent::Entity::delete_many().filter(intent::Column::RunId.is_in(listed())).as_query(),
                )
                .await?;
                let snapshots =
                    snapshot::Entity::delete_many().filter(snapshot::Column::RunId.is_in(listed()));
                tx.execute(snapshots.as_query()).await?;
                tx.execute(run::Entity::delete_many().filter(run::Column::Id.is_in(listed())).as_query())
                    .await
            });
            deleted += delete.await?;
        }
    }

    async fn prune_dedup_keys(&self, cutoff: i64) -> Result<()> {
        let rescanned = cursor::Entity::find()
            .filter(cursor::Column::ZapId.into_expr().eq(dedup_key::Column::ZapId.into_expr()))
            .filter(cursor::Column::RescanFrom.into_expr().lte(dedup_key::Column::Stamp.into_expr()));
        let key = [dedup_key::Column::ZapId, dedup_key::Column::Key];
        let expired = dedup_key::Entity::find()
            .select_only()
            .columns(key)
            .filter(ColumnTrait::lt(&dedup_key::Column::SeenAt, cutoff))
            .filter(Expr::exists(rescanned.into_query()).not())
            .limit(MAX_LIST as u64);
        let listed = Expr::tuple(key.map(ColumnTrait::into_expr)).in_subquery(expired.into_query());
        self.repeat(dedup_key::Entity::delete_many().filter(listed).into_query()).await
    }

    /// A claim matters for as long as an intent might take its record for its own.
    async fn prune_claims(&self, cutoff: i64) -> Result<()> {
        let oldest = intent::Entity::find().order_by_asc(intent::Column::SentAt).one(&self.readers).await?;
        let cutoff = oldest.map_or(cutoff, |intent| Ord::min(intent.sent_at, cutoff)) - DAY_MS;
        let expired = claim::Entity::find()
            .select_only()
            .column(claim::Column::Claim)
            .filter(ColumnTrait::lt(&claim::Column::ClaimedAt, cutoff))
            .limit(MAX_LIST as u64);
        let listed = claim::Column::Claim.in_subquery(expired.into_query());
        self.repeat(claim::Entity::delete_many().filter(listed).into_query()).await
    }

    pub(crate) async fn repeat(&self, delete: DeleteStatement) -> Result<()> {
        loop {
            let delete = delete.clone();
            if self.write(async move |tx| tx.execute(&delete).await).await? == 0 {
                return Ok(());
            }
        }
    }
}
