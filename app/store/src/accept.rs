//! Taking events in: runs, dedup keys and the cursor, in one transaction.

use sea_orm::{
    ColumnTrait, Condition, EntityTrait, Iterable, ModelTrait, QueryFilter, QuerySelect, QueryTrait,
    sea_query::{Expr, OnConflict, Query},
};

use crate::{
    Hold, NoteRow, Pending, Result, RunCause, RunKind, RunRow, RunStatus, State, Store, Tx,
    ceiling::has_room,
    digests::is_gathering,
    entity::{cursor, dedup_key, run, zap},
    memory::keep_notes,
    now_ms,
    progress::append_page,
    transaction::insert,
};

/// What one zap's trigger hands over at once.
#[derive(Debug, Default)]
pub struct Intake {
    pub zap_id: i64,
    pub offers: Vec<Offer>,
    pub cursor: Option<CursorMove>,
    /// With this reason, an event is filtered while another run of the zap is on its way.
    pub skip_overlap: Option<&'static str>,
    /// Events past this many in an hour are held.
    pub hourly_ceiling: Option<u32>,
}

#[derive(Debug, Default)]
pub struct Offer {
    pub dedup_key: Option<String>,
    pub stamp: Option<i64>,
    /// Without one, only the key is kept.
    pub run: Option<NewRun>,
}

#[derive(Debug)]
pub struct NewRun {
    /// From [`Store::next_id`]. A run that starts in [`State::Running`] has it as its lease too.
    pub id: i64,
    pub version: i64,
    pub kind: RunKind,
    pub subject: Option<String>,
    /// The journal's first page.
    pub event: String,
    pub state: State,
    /// For a run that fails as it arrives.
    pub cause: Option<RunCause>,
}

#[derive(Debug)]
pub struct CursorMove {
    /// The move is dropped if the zap has gone on to watch another place.
    pub place: String,
    pub position: String,
    pub rescan_from: Option<i64>,
    pub notes: Vec<NoteRow>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Admission {
    Duplicate,
    /// Stored, with nothing for the caller to do.
    Stored,
    /// Stored and leased to the caller, who must run it.
    Leased,
}

impl Store {
    /// Gives one admission for each offer.
    pub fn accept(&self, intake: Intake) -> Pending<Vec<Admission>> {
        self.write(async move |tx| {
            let mut admissions = Vec::with_capacity(intake.offers.len());
            for offer in &intake.offers {
                admissions.push(admit(tx, &intake, offer).await?);
            }
            if let Some(moved) = &intake.cursor {
                let update = cursor::Entity::update_many()
                    .col_expr(cursor::Column::Position, Expr::value(&moved.position))
                    .col_expr(cursor::Column::RescanFrom, Expr::value(moved.rescan_from))
                    .filter(cursor::Column::ZapId.eq(intake.zap_id))
                    .filter(cursor::Column::Place.eq(&moved.place));
                if tx.execute(update.as_query()).await? == 1 {
                    keep_notes(tx, intake.zap_id, moved).await?;
                }
            }
            Ok(admissions)
        })
    }
}

async fn admit(tx: &Tx<'_>, intake: &Intake, offer: &Offer) -> Result<Admission> {
    let zap_id = intake.zap_id;
    if let Some(key) = offer.dedup_key.clone() {
        let row = dedup_key::Model { zap_id, key, seen_at: now_ms(), stamp: offer.stamp };
        let seen =
            OnConflict::columns([dedup_key::Column::ZapId, dedup_key::Column::Key]).do_nothing().to_owned();
        if tx.execute(insert(row).on_conflict(seen)).await? == 0 {
            return Ok(Admission::Duplicate);
        }
    }
    let Some(new) = &offer.run else { return Ok(Admission::Stored) };
    let state = match (&new.state, intake.skip_overlap) {
        (State::Running | State::Parked { .. }, Some(reason)) if is_busy(tx, zap_id).await? => {
            State::Finished { status: RunStatus::Filtered, reason: Some(reason.into()) }
        }
        // A resume may have slipped in since the caller looked, and would never see this run.
        (State::Held { hold: Hold::Paused, .. }, _) if !is_paused(tx, zap_id).await? => State::ready(),
        (state, _) => state.clone(),
    };
    let is_to_run =
        matches!(state, State::Running | State::Parked { .. } | State::Held { hold: Hold::Paused, .. });
    let state = match intake.hourly_ceiling.filter(|_| is_to_run) {
        Some(ceiling) if !has_room(tx, zap_id, offer.stamp.unwrap_or_else(now_ms), ceiling).await? => {
            State::Held {
                hold: Hold::Ceiling,
                reason: format!(
                    "More than {ceiling} came within an hour, which is the most that this zap may run."
                ),
            }
        }
        _ => state,
    };
    insert_run(tx, new.row(zap_id, &state), &new.event).await?;
    Ok(if state == State::Running { Admission::Leased } else { Admission::Stored })
}

impl NewRun {
    pub(crate) fn row(&self, zap_id: i64, state: &State) -> RunRow {
        let standing = state.columns(self.id);
        RunRow {
            id: self.id,
            zap_id,
            version: self.version,
            kind: self.kind,
            status: standing.status,
            hold: standing.hold,
            reason: standing.reason,
            flag: None,
            subject: self.subject.clone(),
            root_id: self.id,
            rerun_of: None,
            rerun_as: None,
            event_bytes: self.event.len() as i64,
            dismissed: false,
            stop_requested: false,
            lease: standing.lease,
            lane: standing.lane,
            wake_at: standing.wake_at,
            created_at: self.id / 1000,
            cause_key: self.cause.as_ref().map(|cause| cause.key.clone()),
            cause: self.cause.as_ref().map(|cause| cause.detail.clone()),
            flag_cause_key: None,
            flag_cause: None,
            mended: false,
            job_id: None,
            hurried_at: None,
            finished_at: standing.finished_at,
        }
    }
}

pub(crate) async fn insert_run(tx: &Tx<'_>, row: RunRow, event: &str) -> Result<()> {
    let id = row.id;
    if let (Some(lane), Some(at)) = (row.lane.clone(), row.wake_at) {
        tx.announce(crate::Wake { lane, zap_id: row.zap_id, at });
    }
    // Half of a new run's columns are null, and every event would pay for spelling them out.
    let cells =
        run::Column::iter().map(|column| (column, row.get(column))).filter(|(_, value)| value.is_some());
    let (columns, values): (Vec<_>, Vec<_>) =
        cells.map(|(column, value)| (column, Expr::value(value))).unzip();
    tx.execute(&Query::insert().into_table(run::Entity).columns(columns).values_panic(values).take()).await?;
    append_page(tx, id, 0, event).await
}

/// A held run or a test doesn't count, or one forgotten run would silence a schedule for good. Nor does
/// one in a digest, which waits for the next ones.
async fn is_busy(tx: &Tx<'_>, zap_id: i64) -> Result<bool> {
    let moving = [RunStatus::Queued, RunStatus::Running, RunStatus::Waiting];
    let query = run::Entity::find().select_only().column(run::Column::Id).limit(1);
    let query = query.filter(crate::queue::unfinished_of(zap_id)).filter(run::Column::Status.is_in(moving));
    let query =
        query.filter(run::Column::Kind.ne(RunKind::Test)).filter(Condition::all().not().add(is_gathering()));
    Ok(tx.first_integer(query.as_query()).await?.is_some())
}

pub(crate) async fn is_paused(tx: &Tx<'_>, zap_id: i64) -> Result<bool> {
    let query = zap::Entity::find_by_id(zap_id).select_only().column(zap::Column::Id);
    Ok(tx.first_integer(query.filter(zap::Column::Paused.eq(true)).as_query()).await?.is_some())
}
