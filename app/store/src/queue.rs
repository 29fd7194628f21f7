//! The backlog: runs that are parked in a lane, and their way back into memory.

use sea_orm::{
    ColumnTrait, Condition, EntityTrait, Iterable, QueryFilter, QueryOrder, QuerySelect, QueryTrait,
    sea_query::Expr,
};

use crate::{
    Hold, Lease, Pending, Result, RunStatus, State, Store, Tx, WAIT_LANE, entity::run, now_ms, waits,
};

/// The lane of runs that wait for no destination, only to be picked up.
pub const READY_LANE: &str = "";

/// A zap has a run parked in a lane until `at`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Wake {
    pub lane: String,
    pub zap_id: i64,
    pub at: i64,
}

#[derive(Debug, Default)]
pub struct Claimed {
    /// Oldest first, each with the time since which it has been due.
    pub leases: Vec<(Lease, i64)>,
    /// When the first of the runs that stay parked is due.
    pub next_wake: Option<i64>,
}

impl Store {
    /// Calls `listener` on the writer's thread whenever a run has been parked.
    pub fn on_wake(&self, listener: impl Fn(Wake) + Send + Sync + 'static) {
        self.writer.listener.get_or_init(|| Box::new(listener));
    }

    /// Takes back the runs that an earlier process had in memory, and gives the first wake of
    /// each zap in each lane. Only the one process that runs this database may call it.
    pub async fn recover(&self) -> Result<Vec<Wake>> {
        self.write(async |tx| {
            make_ready(tx, Condition::all().add(run::Column::Status.eq(RunStatus::Running))).await
        })
        .await?;
        let firsts: Vec<(String, i64, i64)> = run::Entity::find()
            .select_only()
            .columns([run::Column::Lane, run::Column::ZapId])
            .column_as(run::Column::WakeAt.min(), "at")
            .filter(run::Column::Lane.is_not_null())
            .group_by(run::Column::Lane)
            .group_by(run::Column::ZapId)
            .into_tuple()
            .all(&self.readers)
            .await?;
        Ok(firsts.into_iter().map(|(lane, zap_id, at)| Wake { lane, zap_id, at }).collect())
    }

    /// Leases a zap's runs that are due by `due_by`, until their events reach `max_bytes`.
    pub fn claim(
        &self,
        lane: &str,
        zap_id: i64,
        due_by: i64,
        max_runs: u64,
        max_bytes: i64,
    ) -> Pending<Claimed> {
        let token = self.next_id();
        let parked = run::Entity::find()
            .select_only()
            .columns([run::Column::Id, run::Column::WakeAt, run::Column::EventBytes])
            .filter(run::Column::Lane.eq(lane))
            .filter(run::Column::ZapId.eq(zap_id))
            .order_by_asc(run::Column::WakeAt)
            .order_by_asc(run::Column::Id)
            .limit(max_runs + 1);
        let ends_waits = lane == WAIT_LANE;
        self.write(async move |tx| {
            if ends_waits {
                waits::hold_if_paused(tx, zap_id, due_by).await?;
            }
            let (mut claimed, mut bytes) = (Claimed::default(), 0);
            for [run_id, wake_at, event_bytes] in tx.integers(parked.as_query()).await? {
                if wake_at > due_by || claimed.leases.len() as u64 == max_runs || bytes >= max_bytes {
                    claimed.next_wake = Some(wake_at);
                    break;
                }
                bytes += event_bytes;
                claimed.leases.push((Lease { run_id, zap_id, token }, wake_at));
            }
            let ids = claimed.leases.iter().map(|(lease, _)| lease.run_id);
            tx.execute(State::Running.update(token).filter(run::Column::Id.is_in(ids)).as_query()).await?;
            Ok(claimed)
        })
    }

    /// Makes due the runs that back off in a lane, since its destination works again.
    pub fn hasten(&self, lane: &str, zap_id: i64) -> Pending<()> {
        let lane = lane.to_owned();
        self.write(async move |tx| {
            let at = now_ms();
            let update = run::Entity::update_many()
                .col_expr(run::Column::WakeAt, Expr::value(at))
                .filter(run::Column::Lane.eq(&lane))
                .filter(run::Column::ZapId.eq(zap_id))
                .filter(run::Column::WakeAt.gt(at));
            if tx.execute(update.as_query()).await? > 0 {
                tx.announce(Wake { lane: lane.clone(), zap_id, at });
            }
            Ok(())
        })
    }
}

pub(crate) fn unfinished_of(zap_id: i64) -> Condition {
    let unfinished = RunStatus::iter().filter(|status| !status.is_finished());
    Condition::all().add(run::Column::ZapId.eq(zap_id)).add(run::Column::Status.is_in(unfinished))
}

/// The runs that wait for a turn or a verdict. The look for a verdict may need their connection mended.
pub(crate) fn blocked() -> Condition {
    let waits = run::Column::Status.eq(RunStatus::Waiting);
    let waits = Condition::any().add(waits).add(run::Column::Hold.eq(Hold::Connection));
    Condition::all().add(waits).add(run::Column::Lane.is_null())
}

/// Wakes a run that has begun. It looks again at all that it waits for, so a needless wake does no harm.
/// A leased run is marked by a `wake_at`, which keeps it from resting before it has looked.
pub(crate) async fn unblock(tx: &Tx<'_>, run_id: i64) -> Result<u64> {
    let it = Condition::all().add(run::Column::Id.eq(run_id)).add(run::Column::FinishedAt.is_null());
    let mark = run::Entity::update_many().col_expr(run::Column::WakeAt, Expr::value(now_ms()));
    if tx.execute(mark.filter(it.clone()).filter(run::Column::Lease.is_not_null()).as_query()).await? == 1 {
        return Ok(1);
    }
    let may_go_on =
        run::Column::Hold.is_not_in([Hold::Paused, Hold::Flood, Hold::Ceiling, Hold::ChangedSteps]);
    make_ready(tx, it.add(Condition::any().add(run::Column::Hold.is_null()).add(may_go_on))).await
}

/// Moves runs to the ready lane, and gives their number.
pub(crate) async fn make_ready(tx: &Tx<'_>, which: Condition) -> Result<u64> {
    let zaps = run::Entity::find().select_only().column(run::Column::ZapId).distinct().filter(which.clone());
    for [zap_id] in tx.integers(zaps.as_query()).await? {
        tx.announce(Wake { lane: READY_LANE.into(), zap_id, at: now_ms() });
    }
    tx.execute(State::ready().update(0).filter(which).as_query()).await
}
