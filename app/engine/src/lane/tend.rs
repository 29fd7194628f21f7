//! A lane's own task: it keeps its timers, probes its destination and fetches its backlog.

use std::{
    collections::HashMap,
    sync::Arc,
    time::{Duration, Instant},
};

use leadwire_sdk::{FailureClass, Payers};
use leadwire_store::{RunStatus, State, now_ms};
use tokio::time::timeout_at;

use super::{Answer, GIVE_UP_AFTER, Lane, connection_of, queue::SLOT_BYTES};
use crate::{Error, Result, contain, millis, run::Run};

/// A lane that has had nothing to do for this long goes away, since origins can come from data.
const IDLE_LIFE: Duration = Duration::from_secs(60);
const MAX_FETCH: usize = 400;
const FETCH_RETRY_MS: i64 = 1000;

enum Duty {
    Fetch { zap_id: i64, due_by: i64, slots: usize },
    Probe,
    Rest { until: Instant },
}

impl Lane {
    pub(super) async fn tend(self: Arc<Self>) {
        let stop = &self.engine.stop;
        while !stop.is_cancelled() {
            match self.next_duty() {
                Duty::Fetch { zap_id, due_by, slots } => {
                    let next_due = self.fetch(zap_id, due_by, slots).await.unwrap_or_else(|error| {
                        tracing::error!(lane = self.name, %error, "waiting runs could not be fetched");
                        Some(now_ms() + FETCH_RETRY_MS)
                    });
                    self.state.lock().backlog.end_fetch(next_due);
                }
                Duty::Probe => drop(stop.run_until_cancelled(self.probe()).await),
                Duty::Rest { until } => {
                    let rested =
                        stop.run_until_cancelled(timeout_at(until.into(), self.changed.notified())).await;
                    if matches!(rested, Some(Err(_))) && self.retire() {
                        return;
                    }
                }
            }
        }
        for (_, reply) in self.state.lock().queue.drain() {
            let _ = reply.send(Answer::NoRoom);
        }
        self.engine.lanes.0.write().remove(&self.name);
    }

    fn next_duty(self: &Arc<Self>) -> Duty {
        let (now, wall) = (Instant::now(), now_ms());
        let mut state = self.state.lock();
        self.dispatch(&mut state, now);
        if state.gate.wants_read(now) {
            state.gate.begin_probe();
            return Duty::Probe;
        }
        let is_down = state.gate.closure().is_some_and(|closure| closure.is_lasting);
        let appetite = if state.gate.is_open() {
            state.queue.wants_more().then(|| (wall, state.queue.free_slots()))
        } else if state.gate.wants_run(now) && state.queue.is_empty() {
            Some((wall, 1))
        } else {
            // Runs that have waited too long are fetched to fail.
            is_down.then_some((wall - millis(GIVE_UP_AFTER), MAX_FETCH))
        };
        if let Some((due_by, slots)) = appetite
            && let Some(zap_id) = state.backlog.begin_fetch(due_by)
        {
            return Duty::Fetch { zap_id, due_by, slots };
        }
        let backlog_due = appetite.zip(state.backlog.first_due()).map(|((due_by, _), first)| first - due_by);
        let backlog_due = backlog_due.map(|ms| now + Duration::from_millis(ms.unsigned_abs()).min(IDLE_LIFE));
        let timers = [backlog_due, state.queue.next_ripe(), state.gate.probe_at()];
        Duty::Rest {
            until: timers.into_iter().flatten().filter(|at| *at > now).min().unwrap_or(now + IDLE_LIFE),
        }
    }

    /// Starts some of a zap's parked runs, and gives when its next is due.
    async fn fetch(&self, zap_id: i64, due_by: i64, slots: usize) -> Result<Option<i64>> {
        let engine = &self.engine;
        let (max_runs, max_bytes) = (slots.min(MAX_FETCH) as u64, (slots * SLOT_BYTES) as i64);
        let claimed = engine.store.claim(&self.name, zap_id, due_by, max_runs, max_bytes).await?;
        let ids: Vec<i64> = claimed.leases.iter().map(|(lease, _)| lease.run_id).collect();
        let mut kept: HashMap<_, _> =
            ids.iter().filter_map(|id| Some((*id, engine.resting.take(*id)?))).collect();
        let known = kept.iter().map(|(id, course)| (*id, course.last_page())).collect();
        let loaded = engine
            .store
            .load_rest(&ids, &known)
            .await
            .inspect_err(|error| tracing::error!(%error, "runs could not be read"));
        let mut loaded: HashMap<_, _> = loaded.into_iter().flatten().map(|run| (run.row.id, run)).collect();
        for (lease, due_since) in claimed.leases {
            let run = match loaded.remove(&lease.run_id) {
                Some(stored) => {
                    let kept = kept.remove(&lease.run_id);
                    Run::resumed(engine, lease, stored, kept, (self.name.clone(), due_since)).await
                }
                None => Err(leadwire_store::Error::Closed.into()),
            };
            let state = match run {
                Ok(run) => {
                    run.start();
                    continue;
                }
                Err(Error::Store(_)) => State::ready(),
                Err(error) => State::Finished { status: RunStatus::Failed, reason: Some(error.to_string()) },
            };
            let owner = engine.clone();
            engine.tasks.spawn(async move { owner.put_back(lease, state).await });
        }
        Ok(claimed.next_wake)
    }

    async fn probe(self: &Arc<Self>) {
        let read = async {
            let client = self.engine.connections.client(connection_of(&self.name))?;
            let Some(read) = client.probe() else { return Ok(()) };
            // As work, so that it keeps the lane closed while the allowance is spent.
            Payers::of_batch([]).scope(read).await
        };
        // A refusal is an answer too, and the runs can then find out for themselves.
        let trouble = contain(FailureClass::Permanent, read).await.err();
        self.report(trouble.filter(|failure| failure.class != FailureClass::Permanent), true, false);
    }

    fn retire(self: &Arc<Self>) -> bool {
        let mut lanes = self.engine.lanes.0.write();
        // One is the map's and one is this task's. Any other could still submit a job.
        let is_idle = Arc::strong_count(self) == 2 && {
            let state = self.state.lock();
            state.queue.is_empty() && state.backlog.is_empty() && state.gate.is_open()
        };
        is_idle && lanes.remove(&self.name).is_some()
    }
}
