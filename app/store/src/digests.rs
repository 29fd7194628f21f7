//! Digests. Each run adds an entry and sleeps; a release hands the entries to the newest of those runs.

use sea_orm::{
    ColumnTrait, Condition, EntityTrait, QueryFilter, QueryOrder, QuerySelect, QueryTrait,
    sea_query::{Expr, OnConflict},
};

use crate::{
    MAX_LIST, Pending, Result, RunKind, Store, Tx,
    entity::{
        digest_entry::{self, Column, Entity},
        run,
    },
    id_after,
    transaction::insert,
    turns,
    waits::rouse,
};

/// More entries than this are released as several digests.
pub const MAX_DIGEST_ENTRIES: u64 = MAX_LIST as u64;
const UNRELEASED: i64 = 0;

#[derive(Clone, Debug)]
pub struct Contribution {
    /// The effect key.
    pub key: String,
    pub digest: String,
    pub run_id: i64,
    pub entry: String,
    /// Release the digest once it has this many entries.
    pub count: Option<u64>,
    /// Release it now.
    pub is_due: bool,
    /// An order key that the run gives up, since the runs behind it are the ones that it waits for.
    pub turn: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gathered {
    /// The run is a test, whose entry is not taken.
    Test,
    Waiting,
    /// This run goes on, with the entries of this batch.
    Carries {
        batch: i64,
    },
    /// Another run has gone on with its entry. That one may have been pruned since.
    Handed {
        to: Option<i64>,
    },
}

impl Store {
    /// Adds the entry unless it is there, releases the digest if it is time, and says where the entry stands.
    pub fn gather(&self, part: Contribution) -> Pending<Gathered> {
        let last_id = self.last_id.clone();
        self.write(async move |tx| {
            let run = run::Entity::find_by_id(part.run_id).select_only().column(run::Column::Id);
            if tx.first_integer(run.filter(run::Column::Kind.eq(RunKind::Test)).as_query()).await?.is_some() {
                return Ok(Gathered::Test);
            }
            add(tx, &part, id_after(&last_id)).await?;
            turns::release(tx, part.run_id, Some(&part.turn)).await?;
            loop {
                let own = Entity::find_by_id(&part.key).select_only().columns([Column::Place, Column::Batch]);
                match tx.integers(own.as_query()).await?.pop() {
                    Some([place, batch]) if batch == place => return Ok(Gathered::Carries { batch }),
                    Some([_, batch]) if batch != UNRELEASED => {
                        let carrier = Entity::find().select_only().column(Column::RunId);
                        let carrier = carrier.filter(Column::Batch.eq(batch)).filter(Column::Place.eq(batch));
                        return Ok(Gathered::Handed { to: tx.first_integer(carrier.as_query()).await? });
                    }
                    Some(_) if release(tx, &part).await? => {}
                    _ => return Ok(Gathered::Waiting),
                }
            }
        })
    }

    /// Oldest first.
    pub async fn digest_entries(&self, batch: i64) -> Result<Vec<String>> {
        let entries = Entity::find().select_only().column(Column::Entry).filter(Column::Batch.eq(batch));
        Ok(entries.order_by_asc(Column::Place).into_tuple().all(&self.readers).await?)
    }
}

/// A re-run replaces an entry that is still waiting, and takes over one that has been released.
async fn add(tx: &Tx<'_>, part: &Contribution, place: i64) -> Result<()> {
    let stale = Entity::delete_many()
        .filter(Column::Key.eq(&part.key))
        .filter(Column::RunId.lt(part.run_id))
        .filter(Column::Batch.eq(UNRELEASED));
    tx.execute(stale.as_query()).await?;
    let Contribution { key, digest, run_id, entry, .. } = part.clone();
    let row = digest_entry::Model { key, digest, run_id, place, entry, batch: UNRELEASED };
    let take_over = OnConflict::column(Column::Key).update_column(Column::RunId).to_owned();
    tx.execute(insert(row).on_conflict(take_over)).await?;
    Ok(())
}

/// Releases the oldest entries if they are due or enough, and gives whether it did.
async fn release(tx: &Tx<'_>, part: &Contribution) -> Result<bool> {
    let Some(least) = part.is_due.then_some(1).or(part.count) else { return Ok(false) };
    let waiting = || Condition::all().add(Column::Batch.eq(UNRELEASED)).add(Column::Digest.eq(&part.digest));
    let in_order = || Entity::find().select_only().filter(waiting()).order_by_asc(Column::Place);
    if tx
        .first_integer(in_order().column(Column::Place).offset(least - 1).limit(1).as_query())
        .await?
        .is_none()
    {
        return Ok(false);
    }
    // Cancelling a run takes its entry out.
    let ended = run::Entity::find()
        .filter(sea_orm::ExprTrait::eq(run::Column::Id.into_expr(), Column::RunId.into_expr()))
        .filter(
            Condition::any()
                .add(run::Column::FinishedAt.is_not_null())
                .add(run::Column::StopRequested.eq(true)),
        );
    tx.execute(Entity::delete_many().filter(waiting()).filter(Expr::exists(ended.into_query())).as_query())
        .await?;

    let oldest =
        in_order().columns([Column::Place, Column::RunId]).limit(part.count.unwrap_or(MAX_DIGEST_ENTRIES));
    let entries: Vec<[i64; 2]> = tx.integers(oldest.as_query()).await?;
    let Some([batch, _]) = entries.last().filter(|_| entries.len() as u64 >= least) else { return Ok(false) };
    let hand_over = Entity::update_many().col_expr(Column::Batch, Expr::value(*batch));
    tx.execute(hand_over.filter(waiting()).filter(Column::Place.lte(*batch)).as_query()).await?;
    rouse(tx, &entries.iter().map(|[_, run_id]| *run_id).collect::<Vec<_>>()).await?;
    Ok(true)
}

/// True of a run whose entry waits in a digest.
pub(crate) fn is_gathering() -> Expr {
    let own =
        Entity::find().filter(sea_orm::ExprTrait::eq(Column::RunId.into_expr(), run::Column::Id.into_expr()));
    Expr::exists(own.filter(Column::Batch.eq(UNRELEASED)).into_query())
}
