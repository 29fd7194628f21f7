//! What one call of a long action works with.

use std::{
    any::Any,
    collections::{BTreeMap, HashSet},
    sync::Arc,
};

use futures_util::future::BoxFuture;
use leadwire_sdk::{Failure, Headway, Kept, LongContext, LongHost, Nature, Outcome, Readers};
use leadwire_store::{Cell, CellKey, CellWrite, Lease, Progress, Starts};
use leadwire_zap::place;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tokio_util::sync::CancellationToken;

use super::{
    CHECKPOINT, HEADWAY, Proposal,
    kept::{self, Stored},
    readers::Downstream,
};
use crate::{
    Engine,
    lane::{self, Ticket},
    sources::not_stored,
    to_json,
    zaps::Version,
};

pub(crate) struct Desk {
    pub engine: Engine,
    zap_id: i64,
    place: String,
    /// A dry test has none.
    seat: Option<Seat>,
    pub stop: CancellationToken,
    state: Mutex<State>,
}

struct Seat {
    lease: Lease,
    root_id: i64,
    checkpoint: CellKey,
    version: Arc<Version>,
    /// That of its connection's ordinary steps.
    lane: String,
}

#[derive(Default)]
struct State {
    saved: Saved,
    /// Not yet stored.
    headway: Option<Headway>,
    /// Not yet stored.
    claims: Vec<String>,
    /// Not yet stored.
    left_lines: Vec<String>,
    findings: Findings,
}

#[derive(Default, Serialize, Deserialize)]
struct Saved {
    run_id: i64,
    checkpoint: Option<Value>,
    /// The kept cells as the step found them, by their keys.
    read: BTreeMap<String, Option<String>>,
}

/// What a finished step has to say beside its output.
#[derive(Default)]
pub(crate) struct Findings {
    pub note: Option<String>,
    pub warning: Option<Failure>,
    pub proposals: Vec<Proposal>,
}

impl Desk {
    pub fn for_test(engine: &Engine, zap_id: i64, place: &str) -> Self {
        let (engine, stop) = (engine.clone(), engine.stop.child_token());
        Self { engine, zap_id, place: place.into(), seat: None, stop, state: Mutex::default() }
    }

    pub async fn open(engine: &Engine, ticket: &Ticket) -> Outcome<Self> {
        let Ticket { lease, root_id, .. } = *ticket;
        let checkpoint = CellKey { zap_id: lease.zap_id, kind: CHECKPOINT, key: ticket.intent_key.clone() };
        let stored = engine.store.cell(&checkpoint).await.map_err(not_stored)?.value;
        let saved =
            stored.map(|text| serde_json::from_str::<Saved>(&text)).transpose().map_err(not_stored)?;
        let saved = saved.filter(|saved| saved.run_id == lease.run_id || ticket.nature == Nature::Message);
        let saved = saved.unwrap_or(Saved { run_id: lease.run_id, ..Saved::default() });
        let lane = lane::of_connection(ticket.step.connection.as_deref().unwrap_or_default());
        Ok(Self {
            seat: Some(Seat { lease, root_id, checkpoint, lane, version: ticket.version.clone() }),
            state: Mutex::new(State { saved, ..State::default() }),
            ..Self::for_test(engine, lease.zap_id, &ticket.place)
        })
    }

    /// For a long action of the engine's own.
    pub fn of(context: &LongContext) -> &Self {
        (&*context.host as &dyn Any).downcast_ref().expect("the engine made the context")
    }

    /// Stores a checkpoint, and new runs in the same transaction.
    pub async fn save_starting(&self, checkpoint: Value, starts: Option<Box<Starts>>) -> Outcome<()> {
        let saved = {
            let saved = &mut self.state.lock().saved;
            (saved.checkpoint, saved.run_id) = (Some(checkpoint), self.run_id());
            to_json(saved)
        };
        let Some(seat) = &self.seat else { return Ok(()) };
        let checkpoint = CellWrite::new(seat.checkpoint.clone(), seat.cell(Some(saved)));
        let cells = self.new_headway().into_iter().chain([checkpoint]).collect();
        let claims = std::mem::take(&mut self.state.lock().claims);
        let left = std::mem::take(&mut self.state.lock().left_lines);
        let release_turns = left.iter().map(|key| lane::turn(&seat.lane, key)).collect();
        self.write(seat, Progress { cells, starts, claims, release_turns, ..Progress::default() }).await
    }

    /// Stores new headway, and stops the step if its run has been cancelled.
    pub async fn touch(&self) -> Outcome<()> {
        let Some(seat) = &self.seat else { return Ok(()) };
        match self.new_headway() {
            Some(headway) => self.write(seat, Progress { cells: vec![headway], ..Progress::default() }).await,
            None => self.stop_unless(self.engine.store.may_go_on(seat.lease).await.map_err(not_stored)?),
        }
    }

    pub fn new_headway(&self) -> Option<CellWrite> {
        let headway = self.state.lock().headway.take()?;
        Some(self.headway_cell(self.seat.as_ref()?, Some(&headway)))
    }

    /// Deletes the headway, and the checkpoint too if it `is_spent`.
    pub fn clearing(&self, is_spent: bool) -> Vec<CellWrite> {
        let Some(seat) = &self.seat else { return Vec::new() };
        let checkpoint = is_spent.then(|| CellWrite::new(seat.checkpoint.clone(), Cell::default()));
        checkpoint.into_iter().chain([self.headway_cell(seat, None)]).collect()
    }

    pub fn take_findings(&self) -> Findings {
        std::mem::take(&mut self.state.lock().findings)
    }

    fn headway_cell(&self, seat: &Seat, headway: Option<&Headway>) -> CellWrite {
        let key = format!("{}/{}", seat.lease.run_id, self.place);
        CellWrite::new(CellKey { zap_id: self.zap_id, kind: HEADWAY, key }, seat.cell(headway.map(to_json)))
    }

    async fn write(&self, seat: &Seat, progress: Progress) -> Outcome<()> {
        let saved = self.engine.store.save(seat.lease, Progress { is_calling: true, ..progress });
        self.stop_unless(saved.await.map_err(not_stored)?)
    }

    fn stop_unless(&self, may_go_on: bool) -> Outcome<()> {
        if may_go_on {
            return Ok(());
        }
        self.stop.cancel();
        Err(Failure::retry("STOPPED", "The run is stopping."))
    }

    pub fn run_id(&self) -> i64 {
        self.seat.as_ref().map_or(0, |seat| seat.lease.run_id)
    }

    fn downstream(&self) -> Downstream {
        let of = |seat: &Seat| Downstream::of(&self.engine, &seat.version.document, place::id(&self.place));
        self.seat.as_ref().map(of).unwrap_or_default()
    }

    fn kept_key(&self, key: &str) -> String {
        format!("{}/{}", place::shape(&self.place), crate::digest(key))
    }
}

impl Seat {
    fn cell(&self, value: Option<String>) -> Cell {
        Cell { value, expires_at: None, root_id: Some(self.root_id) }
    }
}

impl LongHost for Desk {
    fn checkpoint(&self) -> Option<Value> {
        self.state.lock().saved.checkpoint.clone()
    }

    fn is_taking_over(&self) -> bool {
        self.state.lock().saved.run_id != self.run_id()
    }

    fn save(&self, checkpoint: Value) -> BoxFuture<'_, Outcome<()>> {
        Box::pin(self.save_starting(checkpoint, None))
    }

    fn report(&self, headway: Headway) {
        self.state.lock().headway = Some(headway);
    }

    fn is_stopped(&self) -> bool {
        self.stop.is_cancelled()
    }

    fn kept<'a>(&'a self, key: &'a str) -> BoxFuture<'a, Outcome<Option<Value>>> {
        Box::pin(async move {
            let key = self.kept_key(key);
            let known = self.state.lock().saved.read.get(&key).cloned();
            let text = match known {
                Some(text) => text,
                None => {
                    self.engine.store.cell(&kept::address(self.zap_id, &key)).await.map_err(not_stored)?.value
                }
            };
            let kept = text.as_deref().map(serde_json::from_str::<Kept>).transpose().map_err(not_stored)?;
            self.state.lock().saved.read.insert(key, text);
            Ok(kept.map(|kept| kept.value))
        })
    }

    fn readers(&self, key: &str) -> Readers {
        let Downstream { ids, copies } = self.downstream();
        let found = self.state.lock().saved.read.get(&self.kept_key(key)).cloned().flatten();
        let Some(stored) = Stored::read(found.as_deref()) else { return Readers::default() };
        Readers {
            has_copy: !copies.is_empty(),
            has_new_copy: copies.iter().any(|copy| !stored.copies.contains(copy)),
            acting_once: stored.acted_once.into_iter().find(|id| ids.contains(id)),
        }
    }

    fn keep(&self, key: &str, kept: Kept, needs_load: bool) {
        let downstream = self.downstream();
        let (key, mut state) = (self.kept_key(key), self.state.lock());
        let found = state.saved.read.get(&key).cloned();
        let (is_blind, found) = (found.is_none(), found.flatten());
        state.findings.proposals.retain(|earlier| earlier.key != key);
        state.findings.proposals.push(Proposal { key, found, is_blind, kept, needs_load, downstream });
    }

    fn claim(&self, claims: Vec<String>) {
        self.state.lock().claims.extend(claims);
    }

    fn taken<'a>(&'a self, claims: &'a [String]) -> BoxFuture<'a, Outcome<HashSet<String>>> {
        Box::pin(async move {
            let mut taken = self.engine.store.taken_claims(claims).await.map_err(not_stored)?;
            taken.extend(self.state.lock().claims.iter().filter(|own| claims.contains(own)).cloned());
            Ok(taken)
        })
    }

    fn join_lines(&self, keys: HashSet<String>) -> BoxFuture<'_, Outcome<HashSet<String>>> {
        Box::pin(async move {
            let Some(seat) = self.seat.as_ref().filter(|_| !keys.is_empty()) else {
                return Ok(HashSet::new());
            };
            let keys = Vec::from_iter(keys);
            let turns = keys.iter().map(|key| lane::turn(&seat.lane, key)).collect();
            let progress = Progress { is_calling: true, ..Progress::default() };
            let firsts =
                self.engine.store.join_lines(seat.lease, turns, progress).await.map_err(not_stored)?;
            self.stop_unless(firsts.is_some())?;
            let places = keys.into_iter().zip(firsts.into_iter().flatten());
            Ok(places.filter_map(|(key, is_first)| (!is_first).then_some(key)).collect())
        })
    }

    fn leave_lines(&self, keys: Vec<String>) {
        self.state.lock().left_lines.extend(keys);
    }

    fn note(&self, sentence: String) {
        let note = &mut self.state.lock().findings.note;
        *note = Some(note.take().map_or(sentence.clone(), |earlier| format!("{earlier} {sentence}")));
    }

    fn warn(&self, warning: Failure) {
        self.note(warning.message.clone());
        self.state.lock().findings.warning.get_or_insert(warning);
    }
}
