//! A leased run's writes.

use sea_orm::{
    ColumnTrait, EntityTrait, QueryFilter, QueryTrait, UpdateMany,
    sea_query::{Expr, OnConflict},
};

use crate::{
    CellWrite, Hold, NewRun, OwnWriteRow, Pending, Result, RunCause, RunRow, RunStatus, State, Store, Tx,
    Wake,
    accept::insert_run,
    entity::{journal, run, unindexed_run},
    intents,
    state::Standing,
    transaction::insert,
    turns,
};

/// In pages.
const SHORT_JOURNAL: i64 = 32;

/// The right to write to a run. Every write checks the token.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lease {
    pub run_id: i64,
    pub zap_id: i64,
    pub token: i64,
}

#[derive(Debug, Default)]
pub struct Progress {
    pub state: State,
    /// The journal's next page and its number.
    pub page: Option<(i64, String)>,
    pub subject: Option<String>,
    /// Records that the run has just created.
    pub claims: Vec<String>,
    /// Writes that the zap's own trigger may see.
    pub wrote: Vec<OwnWriteRow>,
    /// The keys of intents that have their answers.
    pub close_intents: Vec<String>,
    /// Order keys that the run is done with.
    pub release_turns: Vec<String>,
    /// Some of its calls are under way. If it has been cancelled, it keeps its lease to record them.
    pub is_calling: bool,
    /// It may be in line for order keys, all of which it gives up if it finishes.
    pub has_turns: bool,
    /// Why it has failed, or is held for a person.
    pub cause: Option<RunCause>,
    pub cells: Vec<CellWrite>,
    pub starts: Option<Box<Starts>>,
    /// What a person should know, though the run goes on.
    pub flag: Option<Box<(String, RunCause)>>,
    /// If it is a re-run, the first run of its chain.
    pub root_id: Option<i64>,
}

/// New runs of another zap, which [`Store::job_outcomes`] counts by `job_id`.
#[derive(Debug)]
pub struct Starts {
    pub zap_id: i64,
    pub job_id: i64,
    pub runs: Vec<NewRun>,
}

impl Store {
    /// Gives whether the run is still the caller's to go on with. It is not if the new state gives
    /// up the lease, if the run has been cancelled, or if the lease was lost and nothing was stored.
    pub fn save(&self, lease: Lease, progress: Progress) -> Pending<bool> {
        self.write(async move |tx| save(tx, lease, &progress).await)
    }

    /// Whether the run still has this lease, and has not been cancelled.
    pub async fn may_go_on(&self, lease: Lease) -> Result<bool> {
        let run = run::Entity::find_by_id(lease.run_id).one(&self.readers).await?;
        Ok(run.is_some_and(|run| run.lease == Some(lease.token) && !run.stop_requested))
    }
}

pub(crate) async fn save(tx: &Tx<'_>, lease: Lease, progress: &Progress) -> Result<bool> {
    let Some(state) = settle(tx, lease, progress).await? else { return Ok(false) };
    if let Some((seq, page)) = &progress.page {
        // Indexing reads the whole journal, so a long one is indexed each time it has doubled, and at its end.
        let is_due = *seq < SHORT_JOURNAL || seq.count_ones() == 1;
        if is_due || matches!(state, State::Finished { .. } | State::Held { .. }) {
            append_page(tx, lease.run_id, *seq, page).await?;
        } else {
            tx.execute(&insert(journal::Model { run_id: lease.run_id, seq: *seq, body: page.clone() }))
                .await?;
        }
    }
    if let (State::Finished { status: RunStatus::Succeeded, .. }, Some(root_id)) = (&state, progress.root_id)
    {
        let mend = run::Entity::update_many().col_expr(run::Column::Mended, Expr::value(true));
        let earlier = mend.filter(run::Column::RootId.eq(root_id)).filter(run::Column::RerunAs.is_not_null());
        tx.execute(earlier.as_query()).await?;
    }
    for claim in &progress.claims {
        intents::claim(tx, claim).await?;
    }
    for write in &progress.wrote {
        tx.execute(&insert(write.clone())).await?;
    }
    for write in &progress.cells {
        write.apply(tx).await?;
    }
    if let Some(Starts { zap_id, job_id, runs }) = progress.starts.as_deref() {
        for new in runs {
            insert_run(tx, RunRow { job_id: Some(*job_id), ..new.row(*zap_id, &new.state) }, &new.event)
                .await?;
        }
    }
    if let Some((flag, cause)) = progress.flag.as_deref() {
        tx.execute(flagged(lease.run_id, flag, cause).as_query()).await?;
    }
    for key in &progress.close_intents {
        intents::close(tx, key).await?;
    }
    if progress.has_turns && matches!(state, State::Finished { .. }) {
        turns::release(tx, lease.run_id, None).await?;
    } else {
        for key in &progress.release_turns {
            turns::release(tx, lease.run_id, Some(key)).await?;
        }
    }
    if let Standing { lane: Some(lane), wake_at: Some(at), .. } = state.columns(lease.token) {
        tx.announce(Wake { lane, zap_id: lease.zap_id, at });
    }
    Ok(state == State::Running)
}

/// Moves the run, and gives the state that it is to be treated as being in. Gives none if the lease is lost.
async fn settle(tx: &Tx<'_>, lease: Lease, progress: &Progress) -> Result<Option<State>> {
    if move_to(tx, lease, &progress.state, progress, run::Column::WakeAt.is_null()).await? {
        return Ok(Some(progress.state.clone()));
    }
    // It was woken since it last looked at what it waits for, and that wake will not come again.
    let (ready, anyhow) = (State::ready(), || Expr::value(true));
    if progress.state != State::Running && move_to(tx, lease, &ready, progress, anyhow()).await? {
        return Ok(Some(ready));
    }
    if progress.is_calling {
        let is_ours = tx.execute(renew(lease).as_query()).await? == 1;
        return Ok(is_ours.then(|| State::Blocked { reason: String::new() }));
    }
    let cancelled = State::cancelled();
    Ok(move_to(tx, lease, &cancelled, progress, anyhow()).await?.then_some(cancelled))
}

pub(crate) fn flagged(run_id: i64, flag: &str, cause: &RunCause) -> UpdateMany<run::Entity> {
    run::Entity::update_many()
        .col_expr(run::Column::Flag, Expr::value(flag))
        .col_expr(run::Column::FlagCauseKey, Expr::value(&cause.key))
        .col_expr(run::Column::FlagCause, Expr::value(&cause.detail))
        .filter(run::Column::Id.eq(run_id))
}

fn renew(lease: Lease) -> UpdateMany<run::Entity> {
    leased(run::Entity::update_many().col_expr(run::Column::Lease, Expr::value(lease.token)), lease)
}

fn leased(update: UpdateMany<run::Entity>, lease: Lease) -> UpdateMany<run::Entity> {
    update.filter(run::Column::Id.eq(lease.run_id)).filter(run::Column::Lease.eq(lease.token))
}

/// Fails if the lease is lost. A run that has been asked to stop can only finish, and any can rest only if `may_rest`.
async fn move_to(
    tx: &Tx<'_>,
    lease: Lease,
    state: &State,
    progress: &Progress,
    may_rest: Expr,
) -> Result<bool> {
    let mut update = match state {
        // This leaves the mark of a wake in place.
        State::Running => renew(lease),
        State::Finished { .. } | State::Held { hold: Hold::ChangedSteps, .. } => {
            leased(state.update(lease.token), lease)
        }
        _ => leased(state.update(lease.token), lease).filter(may_rest),
    };
    if matches!(
        state,
        State::Finished { status: RunStatus::Failed, .. } | State::Held { .. } | State::Asleep { .. }
    ) {
        let (key, detail) = progress.cause.clone().map(|cause| (cause.key, cause.detail)).unzip();
        update =
            update.col_expr(run::Column::CauseKey, key.into()).col_expr(run::Column::Cause, detail.into());
    }
    if let Some(subject) = &progress.subject {
        update = update.col_expr(run::Column::Subject, Expr::value(subject));
    }
    if !matches!(state, State::Finished { .. }) {
        update = update.filter(run::Column::StopRequested.eq(false));
    }
    Ok(tx.execute(update.as_query()).await? == 1)
}

pub(crate) async fn append_page(tx: &Tx<'_>, run_id: i64, seq: i64, page: &str) -> Result<()> {
    tx.execute(&insert(journal::Model { run_id, seq, body: page.into() })).await?;
    let newer =
        OnConflict::column(unindexed_run::Column::RunId).update_column(unindexed_run::Column::Seq).to_owned();
    tx.execute(insert(unindexed_run::Model { run_id, seq }).on_conflict(newer)).await?;
    Ok(())
}
