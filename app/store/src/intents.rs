//! The records behind "never twice": intents, what became of them, and claims.

use std::collections::HashSet;

use sea_orm::{
    ColumnTrait, EntityTrait, QueryFilter, QueryOrder, QuerySelect, QueryTrait, UpdateMany,
    sea_query::{Expr, OnConflict},
};

use crate::{
    IntentRow, IntentState, Lease, MAX_LIST, Pending, Result, RunCause, State, Store, Tx,
    entity::{claim, intent, run},
    now_ms,
    queue::{blocked, unblock},
    transaction::insert,
};

const UNDECIDED: [IntentState; 2] = [IntentState::Open, IntentState::Superseded];

#[derive(Debug)]
pub struct NewIntent {
    pub lease: Lease,
    pub key: String,
    pub scope: String,
    pub step: String,
    pub action: String,
    pub connection: Option<String>,
    pub intent: String,
}

/// What became of an intent.
#[derive(Debug)]
pub struct Finding {
    pub key: String,
    /// `None` forgets the intent.
    pub state: Option<IntentState>,
    /// For the run to read.
    pub detail: Option<String>,
    pub claim: Option<String>,
    /// Shown on the run if it is past acting on the finding.
    pub flag: Option<(String, RunCause)>,
}

impl Store {
    /// Stores intents before they are sent. Gives for each whether it may be sent: not if its run
    /// has been cancelled or its lease is lost.
    pub fn intend(&self, intents: Vec<NewIntent>) -> Pending<Vec<bool>> {
        self.write(async move |tx| {
            let mut allowed = Vec::with_capacity(intents.len());
            for new in &intents {
                allowed.push(intend(tx, new).await?);
            }
            Ok(allowed)
        })
    }

    /// Notes that open intents go out again, after a call that certainly wrote nothing.
    pub fn renew_intents(&self, keys: Vec<String>) -> Pending<u64> {
        self.write(async move |tx| {
            let renew = intent::Entity::update_many().col_expr(intent::Column::SentAt, Expr::value(now_ms()));
            tx.execute(renew.filter(intent::Column::Key.is_in(&keys)).as_query()).await
        })
    }

    /// The scopes that have intents to reconcile.
    pub async fn undecided_scopes(&self) -> Result<Vec<String>> {
        let scopes = intent::Entity::find().select_only().column(intent::Column::Scope).distinct();
        Ok(scopes.filter(intent::Column::State.is_in(UNDECIDED)).into_tuple().all(&self.readers).await?)
    }

    /// Oldest first.
    pub async fn undecided_intents(&self, scope: &str) -> Result<Vec<IntentRow>> {
        let intents = intent::Entity::find()
            .filter(intent::Column::Scope.eq(scope))
            .filter(intent::Column::State.is_in(UNDECIDED))
            .order_by_asc(intent::Column::SentAt)
            .order_by_asc(intent::Column::RunId);
        Ok(intents.all(&self.readers).await?)
    }

    /// Stores findings, and wakes the runs that wait for them.
    pub fn conclude(&self, findings: Vec<Finding>) -> Pending<()> {
        self.write(async move |tx| {
            for finding in &findings {
                conclude(tx, finding).await?;
            }
            Ok(())
        })
    }

    /// Changes what the runs that wait for a verdict in `scope` show. `state` is [`State::Blocked`],
    /// or held for their connection. A verdict wakes them from either.
    pub fn restate_awaiting(&self, scope: &str, state: State) -> Pending<u64> {
        let owners = intent::Entity::find()
            .select_only()
            .column(intent::Column::RunId)
            .filter(intent::Column::Scope.eq(scope))
            .filter(intent::Column::State.eq(IntentState::Open));
        let update =
            state.update(0).filter(run::Column::Id.in_subquery(owners.into_query())).filter(blocked());
        self.write(async move |tx| tx.execute(update.as_query()).await)
    }

    /// Those of `claims` that are taken.
    pub async fn taken_claims(&self, claims: &[String]) -> Result<HashSet<String>> {
        let mut taken = HashSet::new();
        for chunk in claims.chunks(MAX_LIST) {
            let found =
                claim::Entity::find().filter(claim::Column::Claim.is_in(chunk)).all(&self.readers).await?;
            taken.extend(found.into_iter().map(|row| row.claim));
        }
        Ok(taken)
    }
}

fn update(key: &str) -> UpdateMany<intent::Entity> {
    intent::Entity::update_many().filter(intent::Column::Key.eq(key))
}

async fn intend(tx: &Tx<'_>, new: &NewIntent) -> Result<bool> {
    let leased = run::Entity::find_by_id(new.lease.run_id).select_only().column(run::Column::Id);
    let leased =
        leased.filter(run::Column::Lease.eq(new.lease.token)).filter(run::Column::StopRequested.eq(false));
    if tx.first_integer(leased.as_query()).await?.is_none() {
        return Ok(false);
    }
    // An earlier sending stays under another key, for one more look. It keeps its time, which is the
    // one that its record would bear.
    let supersede = update(&new.key)
        .col_expr(intent::Column::Key, Expr::value(format!("{}@{}", new.key, new.lease.token)))
        .col_expr(intent::Column::State, Expr::value(IntentState::Superseded))
        .filter(intent::Column::State.eq(IntentState::NotApplied));
    tx.execute(supersede.as_query()).await?;
    let row = IntentRow {
        key: new.key.clone(),
        scope: new.scope.clone(),
        run_id: new.lease.run_id,
        step: new.step.clone(),
        action: new.action.clone(),
        connection: new.connection.clone(),
        state: IntentState::Open,
        intent: new.intent.clone(),
        sent_at: now_ms(),
        finding: None,
    };
    let undecided = OnConflict::column(intent::Column::Key).do_nothing().to_owned();
    Ok(tx.execute(insert(row).on_conflict(undecided)).await? == 1)
}

pub(crate) async fn conclude(tx: &Tx<'_>, finding: &Finding) -> Result<()> {
    let owner = intent::Entity::find_by_id(&finding.key).select_only().column(intent::Column::RunId);
    let Some(run_id) = tx.first_integer(owner.as_query()).await? else { return Ok(()) };
    if let Some(record) = &finding.claim {
        claim(tx, record).await?;
    }
    if let Some((flag, cause)) = &finding.flag {
        let flagged = crate::progress::flagged(run_id, flag, cause)
            .apply_if(finding.state, |update, _| update.filter(run::Column::FinishedAt.is_not_null()));
        tx.execute(flagged.as_query()).await?;
    }
    let Some(state) = finding.state else { return close(tx, &finding.key).await };
    let decided = update(&finding.key)
        .col_expr(intent::Column::State, Expr::value(state))
        .col_expr(intent::Column::Finding, Expr::value(finding.detail.clone()));
    tx.execute(decided.as_query()).await?;
    unblock(tx, run_id).await?;
    Ok(())
}

pub(crate) async fn close(tx: &Tx<'_>, key: &str) -> Result<()> {
    tx.execute(intent::Entity::delete_many().filter(intent::Column::Key.eq(key)).as_query()).await?;
    Ok(())
}

/// Gives whether the record was still unclaimed.
pub(crate) async fn claim(tx: &Tx<'_>, claim: &str) -> Result<bool> {
    let taken = OnConflict::column(claim::Column::Claim).do_nothing().to_owned();
    let row = claim::Model { claim: claim.into(), claimed_at: now_ms() };
    Ok(tx.execute(insert(row).on_conflict(taken)).await? == 1)
}
