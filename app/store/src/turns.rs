//! Order keys. The line is kept in the database, so it holds through retries and restarts and
//! costs no memory.

use std::sync::atomic::AtomicI64;

use sea_orm::{
    ColumnTrait, EntityTrait, QueryFilter, QueryOrder, QuerySelect, QueryTrait, Select, sea_query::OnConflict,
};

use crate::{
    Lease, Pending, Progress, Result, State, Store, Tx,
    entity::{run, turn},
    id_after,
    progress::save,
    queue::unblock,
    transaction::insert,
};

pub const BEHIND_ANOTHER: &str = "It waits for its turn behind an earlier run.";

impl Store {
    /// Puts the run in line for `key`, unless it is already, and stores its progress. If another
    /// run is ahead, this one is blocked until its turn. Gives whether the caller may go on.
    pub fn take_turn(&self, lease: Lease, key: String, progress: Progress) -> Pending<bool> {
        let last_id = self.last_id.clone();
        self.write(async move |tx| {
            if !save(tx, lease, &progress).await? {
                return Ok(false);
            }
            if join(tx, lease.run_id, &key, &last_id).await? {
                return Ok(true);
            }
            let state = State::Blocked { reason: BEHIND_ANOTHER.into() };
            save(tx, lease, &Progress { state, ..Progress::default() }).await
        })
    }

    /// [`Store::take_turn`] for a run with rounds under way, which keeps its lease. Gives for each
    /// key whether the run has the turn, or none if it may not go on.
    pub fn join_lines(
        &self,
        lease: Lease,
        keys: Vec<String>,
        progress: Progress,
    ) -> Pending<Option<Vec<bool>>> {
        let last_id = self.last_id.clone();
        self.write(async move |tx| {
            if !save(tx, lease, &progress).await? {
                return Ok(None);
            }
            let mut turns = Vec::with_capacity(keys.len());
            for key in &keys {
                turns.push(join(tx, lease.run_id, key, &last_id).await?);
            }
            Ok(Some(turns))
        })
    }
}

/// Gives whether the run is first.
async fn join(tx: &Tx<'_>, run_id: i64, key: &str, last_id: &AtomicI64) -> Result<bool> {
    let in_line = OnConflict::columns([turn::Column::RunId, turn::Column::Key]).do_nothing().to_owned();
    // Drawn any earlier, a place could land ahead of a run that has been let through already.
    let row = turn::Model { run_id, key: key.into(), place: id_after(last_id) };
    tx.execute(insert(row).on_conflict(in_line)).await?;
    let first = tx.first_integer(first_in_line().filter(turn::Column::Key.eq(key)).as_query()).await?;
    Ok(first == Some(run_id))
}

fn first_in_line() -> Select<turn::Entity> {
    turn::Entity::find().select_only().column(turn::Column::RunId).order_by_asc(turn::Column::Place).limit(1)
}

/// Takes runs that are about to be ended out of their lines.
pub(crate) async fn release_all(tx: &Tx<'_>, which: sea_orm::Condition) -> Result<()> {
    let runs = run::Entity::find().select_only().column(run::Column::Id).filter(which).into_query();
    let in_line = turn::Entity::find().select_only().column(turn::Column::RunId).distinct();
    for [run_id] in tx.integers(in_line.filter(turn::Column::RunId.in_subquery(runs)).as_query()).await? {
        release(tx, run_id, None).await?;
    }
    Ok(())
}

/// Takes a run out of one line, or out of all, and wakes whoever is next.
pub(crate) async fn release(tx: &Tx<'_>, run_id: i64, key: Option<&str>) -> Result<()> {
    let own = sea_orm::Condition::all()
        .add(turn::Column::RunId.eq(run_id))
        .add_option(key.map(|key| turn::Column::Key.eq(key)));
    let places = turn::Entity::find().select_only().column(turn::Column::Place).filter(own.clone());
    for [place] in tx.integers(places.as_query()).await? {
        let key = turn::Entity::find().select_only().column(turn::Column::Key).filter(own.clone());
        let key = key.filter(turn::Column::Place.eq(place)).into_query();
        let next = first_in_line()
            .filter(sea_orm::ExprTrait::eq(turn::Column::Key.into_expr(), key))
            .filter(turn::Column::RunId.ne(run_id))
            .column(turn::Column::Place);
        for [next, its_place] in tx.integers(next.as_query()).await? {
            if its_place > place {
                unblock(tx, next).await?;
            }
        }
    }
    tx.execute(turn::Entity::delete_many().filter(own).as_query()).await?;
    Ok(())
}
