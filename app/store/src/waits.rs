//! Runs that sleep in a step of their own zap: a delay, a digest or an approval.

use sea_orm::{ColumnTrait, Condition, EntityTrait, QueryFilter, QuerySelect, QueryTrait, sea_query::Expr};

use crate::{
    Hold, Pending, Result, RunKind, RunStatus, State, Store, Tx, Wake,
    accept::is_paused,
    entity::{approval, digest_entry, run},
    now_ms,
    queue::unblock,
};

pub const WAIT_LANE: &str = "wait";
/// When a run is due that only something else can wake.
pub const NEVER: i64 = i64::MAX / 2;
const PAUSED_REASON: &str =
    "The zap was paused when this run's wait ended. It goes on when the zap is resumed.";

impl Store {
    /// Asks a sleeping run to end the waits that it has begun. Gives whether it was asleep.
    pub fn hurry(&self, run_id: i64) -> Pending<bool> {
        self.write(async move |tx| {
            let hurry = run::Entity::update_many().col_expr(run::Column::HurriedAt, Expr::value(now_ms()));
            let asleep = hurry.filter(run::Column::Id.eq(run_id)).filter(run::Column::Lane.eq(WAIT_LANE));
            if tx.execute(asleep.filter(run::Column::Hold.is_null()).as_query()).await? == 0 {
                return Ok(false);
            }
            rouse(tx, &[run_id]).await?;
            Ok(true)
        })
    }

    pub async fn hurried_at(&self, run_id: i64) -> Result<Option<i64>> {
        let query = run::Entity::find_by_id(run_id).select_only().column(run::Column::HurriedAt);
        Ok(query.into_tuple::<Option<i64>>().one(&self.readers).await?.flatten())
    }
}

/// Has runs look again at what they wait for. Those that are asleep keep their lane, so that a pause holds them.
pub(crate) async fn rouse(tx: &Tx<'_>, run_ids: &[i64]) -> Result<()> {
    let listed = || run::Column::Id.is_in(run_ids.iter().copied());
    let elsewhere = Condition::any().add(run::Column::Lane.is_null()).add(run::Column::Lane.ne(WAIT_LANE));
    let find = |column| run::Entity::find().select_only().column(column).filter(listed());
    for [run_id] in tx.integers(find(run::Column::Id).filter(elsewhere).as_query()).await? {
        unblock(tx, run_id).await?;
    }
    let at = now_ms();
    for [zap_id] in tx.integers(find(run::Column::ZapId).distinct().as_query()).await? {
        tx.announce(Wake { lane: WAIT_LANE.into(), zap_id, at });
    }
    let due = State::Parked { lane: WAIT_LANE.into(), wake_at: at, status: RunStatus::Queued, reason: None };
    tx.execute(due.update(0).filter(listed()).filter(run::Column::Lane.eq(WAIT_LANE)).as_query()).await?;
    Ok(())
}

/// A pause would be of little use if a zap's delayed steps went on through it.
pub(crate) async fn hold_if_paused(tx: &Tx<'_>, zap_id: i64, due_by: i64) -> Result<()> {
    if is_paused(tx, zap_id).await? {
        let hold = State::Held { hold: Hold::Paused, reason: PAUSED_REASON.into() }
            .update(0)
            .filter(run::Column::Lane.eq(WAIT_LANE))
            .filter(run::Column::ZapId.eq(zap_id))
            .filter(run::Column::WakeAt.lte(due_by))
            .filter(run::Column::Kind.ne(RunKind::Test));
        tx.execute(hold.as_query()).await?;
    }
    Ok(())
}

pub(crate) async fn forget(tx: &Tx<'_>, run_ids: &[i64]) -> Result<()> {
    let listed = || run_ids.iter().copied();
    for delete in [
        approval::Entity::delete_many().filter(approval::Column::RunId.is_in(listed())).into_query(),
        digest_entry::Entity::delete_many().filter(digest_entry::Column::RunId.is_in(listed())).into_query(),
    ] {
        tx.execute(&delete).await?;
    }
    Ok(())
}
