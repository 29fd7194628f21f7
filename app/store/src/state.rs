//! Where a run stands, and the columns that say so.

use sea_orm::{EntityTrait, UpdateMany, sea_query::Expr};

use crate::{Hold, NEVER, READY_LANE, RunStatus, WAIT_LANE, entity::run, now_ms};

/// Where a run stands. Every state but `Running` gives up the lease.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum State {
    #[default]
    Running,
    /// In a lane's backlog, from where it can be claimed at `wake_at`.
    Parked {
        lane: String,
        wake_at: i64,
        status: RunStatus,
        reason: Option<String>,
    },
    /// Waits to be woken by a turn or by a verdict on its intent.
    Blocked {
        reason: String,
    },
    /// In a delay, a digest or an approval, until that time or until it is woken. With a hold, it waits for a person.
    Asleep {
        until: Option<i64>,
        hold: Option<Hold>,
        reason: String,
    },
    Held {
        hold: Hold,
        reason: String,
    },
    Finished {
        status: RunStatus,
        reason: Option<String>,
    },
}

/// The columns that a [`State`] decides.
pub(crate) struct Standing {
    pub status: RunStatus,
    pub hold: Option<Hold>,
    pub reason: Option<String>,
    pub lease: Option<i64>,
    pub lane: Option<String>,
    pub wake_at: Option<i64>,
    pub finished_at: Option<i64>,
}

impl State {
    /// To be picked up as soon as possible.
    pub fn ready() -> Self {
        Self::Parked { lane: READY_LANE.into(), wake_at: now_ms(), status: RunStatus::Queued, reason: None }
    }

    pub fn cancelled() -> Self {
        Self::Finished { status: RunStatus::Cancelled, reason: Some("Someone cancelled it.".into()) }
    }

    pub(crate) fn columns(&self, token: i64) -> Standing {
        let plain = |status, reason| Standing {
            status,
            reason,
            hold: None,
            lease: None,
            lane: None,
            wake_at: None,
            finished_at: None,
        };
        match self.clone() {
            Self::Running => Standing { lease: Some(token), ..plain(RunStatus::Running, None) },
            Self::Parked { lane, wake_at, status, reason } => Standing {
                lane: Some(lane),
                wake_at: Some(wake_at),
                hold: (status == RunStatus::Held).then_some(Hold::Connection),
                ..plain(status, reason)
            },
            Self::Blocked { reason } => plain(RunStatus::Waiting, Some(reason)),
            Self::Asleep { until, hold, reason } => Standing {
                lane: Some(WAIT_LANE.into()),
                wake_at: Some(until.unwrap_or(NEVER)),
                hold,
                ..plain(if hold.is_some() { RunStatus::Held } else { RunStatus::Waiting }, Some(reason))
            },
            Self::Held { hold, reason } => {
                Standing { hold: Some(hold), ..plain(RunStatus::Held, Some(reason)) }
            }
            Self::Finished { status, reason } => {
                Standing { finished_at: Some(now_ms()), ..plain(status, reason) }
            }
        }
    }

    /// An update that puts runs into this state. `token` is their lease if it is `Running`.
    pub(crate) fn update(&self, token: i64) -> UpdateMany<run::Entity> {
        let standing = self.columns(token);
        run::Entity::update_many()
            .col_expr(run::Column::Status, Expr::value(standing.status))
            .col_expr(run::Column::Hold, Expr::value(standing.hold))
            .col_expr(run::Column::Reason, Expr::value(standing.reason))
            .col_expr(run::Column::Lease, Expr::value(standing.lease))
            .col_expr(run::Column::Lane, Expr::value(standing.lane))
            .col_expr(run::Column::WakeAt, Expr::value(standing.wake_at))
            .col_expr(run::Column::FinishedAt, Expr::value(standing.finished_at))
    }
}
