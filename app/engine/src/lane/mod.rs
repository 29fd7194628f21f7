//! A lane carries all effects for one connection or origin. It bounds their concurrency, batches
//! them, takes zaps in turn, and closes while its destination is down.

mod backlog;
mod call;
mod gate;
mod pace;
mod queue;
mod tend;

use std::{
    collections::HashMap,
    sync::Arc,
    time::{Duration, Instant},
};

pub(crate) use gate::Closure;
use leadwire_sdk::{
    Done, EffectContext, Entry, Failure, Nature, Outcome,
    erased::{AnyAction, Opaque},
};
use leadwire_store::{Lease, READY_LANE};
use leadwire_zap::StepRef;
use parking_lot::{Mutex, RwLock};
use tokio::sync::{Notify, oneshot};

use crate::{Engine, Result, journal::Attempt, long, reconcile::Sending, zaps::Version};

/// How long a run is retried, or waits for a destination that is down, before it fails.
pub(crate) const GIVE_UP_AFTER: Duration = Duration::from_secs(72 * 60 * 60);
const CONNECTION_PREFIX: &str = "connection:";
const LONG_PREFIX: &str = "long:";
/// How many long steps of one lane work at once. Each holds some megabytes of rows.
const LONG_CONCURRENCY: usize = 4;
/// The same without a connection, where the work is the processor's.
const LOCAL_CONCURRENCY: usize = 2;

pub(crate) struct Job {
    pub ticket: Ticket,
    pub action: Arc<Entry<Box<dyn AnyAction>>>,
    pub input: Opaque,
    pub effect: EffectContext,
    pub batch_key: String,
    /// The size of its run's event, which stands for the memory that the run holds.
    pub bytes: usize,
    /// The lane itself has called the run in, and so has room for it.
    pub from_backlog: bool,
}

/// Whose job it is.
pub(crate) struct Ticket {
    pub lease: Lease,
    pub root_id: i64,
    /// Known only for a long step.
    pub nature: Nature,
    pub step: StepRef,
    /// The one that has the step.
    pub version: Arc<Version>,
    pub place: String,
    pub intent_key: String,
    pub is_retry: bool,
    /// Other rounds of its run may send beside it.
    pub has_siblings: bool,
}

#[expect(clippy::large_enum_variant, reason = "nearly every answer is the large one")]
pub(crate) enum Answer {
    Called {
        result: Outcome<Done>,
        attempt: Attempt,
        /// The key of the intent that was stored for it.
        once: Option<(String, Arc<Sending>)>,
    },
    Long {
        called: Box<long::Called>,
        attempt: Attempt,
    },
    /// Nothing was sent. The run is to wait in the backlog.
    NoRoom,
    /// Nothing was sent, since the destination takes nothing at present.
    Closed(Closure),
}

type Waiting = (Job, oneshot::Sender<Answer>);

#[derive(Default)]
pub(crate) struct Lanes(RwLock<HashMap<String, Arc<Lane>>>);

pub(crate) struct Lane {
    engine: Engine,
    name: String,
    concurrency: usize,
    state: Mutex<State>,
    /// Tells the lane's task that it may have something to do.
    changed: Notify,
}

struct State {
    queue: queue::Queue<Waiting>,
    backlog: backlog::Backlog,
    gate: gate::Gate,
    calls: usize,
}

pub(crate) fn of_connection(name: &str) -> String {
    format!("{CONNECTION_PREFIX}{name}")
}

/// The name under which the line for an order key is stored.
pub(crate) fn turn(lane: &str, order_key: &str) -> String {
    format!("{lane}/{}", crate::digest(order_key))
}

pub(crate) fn connection_of(lane: &str) -> Option<&str> {
    lane.strip_prefix(LONG_PREFIX).unwrap_or(lane).strip_prefix(CONNECTION_PREFIX)
}

/// The twin of a lane that carries its long steps, so that they take none of its slots.
pub(crate) fn for_long_steps(lane: &str) -> String {
    format!("{LONG_PREFIX}{lane}")
}

impl Lanes {
    pub fn get(&self, name: &str) -> Option<Arc<Lane>> {
        self.0.read().get(name).cloned()
    }

    pub fn of_connection(&self, name: &str) -> impl Iterator<Item = Arc<Lane>> {
        let lane = of_connection(name);
        [self.get(&lane), self.get(&for_long_steps(&lane))].into_iter().flatten()
    }

    /// Whether runs of this zap are queued to be picked up.
    pub fn has_ready(&self, zap_id: i64) -> bool {
        self.get(READY_LANE).is_some_and(|lane| lane.state.lock().backlog.is_due(zap_id))
    }

    /// Sends the long steps that wait for a slot to the backlog. A cancelled run ends on the way, and not hours later.
    pub fn turn_away_long_steps(&self) {
        let long: Vec<_> =
            self.0.read().values().filter(|lane| lane.name.starts_with(LONG_PREFIX)).cloned().collect();
        for lane in long {
            lane.state.lock().queue.drain().for_each(|(_, reply)| drop(reply.send(Answer::NoRoom)));
        }
    }

    pub fn count_closed(&self) -> u64 {
        self.0.read().values().filter(|lane| lane.closure().is_some()).count() as u64
    }
}

impl Engine {
    /// Has the lanes follow the store's backlog, beginning with what the last process left.
    pub(crate) async fn start_lanes(&self) -> Result<()> {
        let engine = Arc::downgrade(&self.0);
        self.store.on_wake(move |wake| {
            if let Some(parts) = engine.upgrade() {
                Self(parts).lane(&wake.lane).expect(wake.zap_id, wake.at);
            }
        });
        for wake in self.store.recover().await? {
            self.lane(&wake.lane).expect(wake.zap_id, wake.at);
        }
        Ok(())
    }

    pub(crate) fn lane(&self, name: &str) -> Arc<Lane> {
        self.lanes.get(name).unwrap_or_else(|| {
            let client = self.connections.client(connection_of(name)).ok();
            let state = State {
                queue: queue::Queue::default(),
                backlog: backlog::Backlog::default(),
                gate: gate::Gate::new(client.as_ref().is_some_and(|client| client.probe().is_some())),
                calls: 0,
            };
            let concurrency = client.map_or(1, |client| client.concurrency);
            let concurrency = match (name.starts_with(LONG_PREFIX), connection_of(name)) {
                (false, _) => concurrency,
                (true, Some(_)) => concurrency.min(LONG_CONCURRENCY),
                (true, None) => LOCAL_CONCURRENCY,
            };
            let mut lanes = self.lanes.0.write();
            let lane = lanes.entry(name.into()).or_insert_with(|| {
                let (engine, name, state) = (self.clone(), name.into(), Mutex::new(state));
                let lane = Arc::new(Lane { engine, name, concurrency, state, changed: Notify::new() });
                self.tasks.spawn(lane.clone().tend());
                lane
            });
            lane.clone()
        })
    }
}

impl Lane {
    /// The job joins the queue at once, before the answer is awaited.
    pub fn submit(self: Arc<Self>, job: Job) -> impl Future<Output = Answer> {
        let (reply, answer) = oneshot::channel();
        let now = Instant::now();
        let mut state = self.state.lock();
        let zap_id = job.ticket.lease.zap_id;
        let has_room = job.from_backlog || (state.queue.has_room(zap_id) && !state.backlog.is_due(zap_id));
        let refusal = match state.gate.closure() {
            _ if self.engine.stop.is_cancelled() => Some(Answer::NoRoom),
            Some(_) if state.gate.wants_run(now) && state.queue.is_empty() => None,
            Some(closure) => Some(Answer::Closed(closure)),
            None => (!has_room).then_some(Answer::NoRoom),
        };
        match refusal {
            Some(refusal) => drop(reply.send(refusal)),
            None => {
                let kind = queue::Kind { action: job.action.key, key: job.batch_key.clone() };
                let lone_run = (!job.ticket.has_siblings).then_some(job.ticket.lease.run_id);
                let from = queue::Sender { zap_id, lone_run };
                state.queue.push(kind, job.action.handler.max_batch(), from, job.bytes, (job, reply), now);
                self.dispatch(&mut state, now);
                self.tell_task(&state);
            }
        }
        drop(state);
        // Without an answer the run looks again, and finds its intent if one was stored.
        async { answer.await.unwrap_or(Answer::NoRoom) }
    }

    /// Why the lane takes nothing, if it doesn't.
    pub fn closure(&self) -> Option<Closure> {
        self.state.lock().gate.closure()
    }

    /// Someone has mended the connection.
    pub fn reopen(self: &Arc<Self>) {
        let mut state = self.state.lock();
        state.gate.reset();
        self.hasten(&state);
        self.dispatch(&mut state, Instant::now());
        self.changed.notify_one();
    }

    /// A run of this zap has been parked here until `at`.
    fn expect(&self, zap_id: i64, at: i64) {
        if self.state.lock().backlog.expect(zap_id, at) {
            self.changed.notify_one();
        }
    }

    /// Starts as many calls as the gate, the concurrency and the batches allow.
    fn dispatch(self: &Arc<Self>, state: &mut State, now: Instant) {
        while state.calls < self.concurrency {
            let is_probe = !state.gate.is_open();
            if is_probe && !state.gate.wants_run(now) {
                break;
            }
            let Some(batch) = state.queue.take_batch(now, is_probe) else { break };
            if is_probe {
                state.gate.begin_probe();
            }
            state.calls += 1;
            let lane = self.clone();
            self.engine.tasks.spawn(async move {
                let is_first_try = batch.iter().any(|(job, _)| !job.ticket.is_retry);
                let trouble = lane.call(batch).await;
                lane.state.lock().calls -= 1;
                lane.report(trouble, is_probe, is_first_try);
            });
        }
    }

    /// Takes in what a call or a probe showed about the destination.
    fn report(self: &Arc<Self>, trouble: Option<Failure>, was_probe: bool, was_first_try: bool) {
        let now = Instant::now();
        let mut state = self.state.lock();
        let was_closed = state.gate.closure().is_some();
        match trouble {
            Some(failure) => state.gate.failed(failure, was_probe, was_first_try, now),
            None => state.gate.succeeded(was_probe),
        }
        match (was_closed, state.gate.closure()) {
            (false, Some(closure)) => {
                tracing::warn!(lane = self.name, cause = ?closure.reason, "a destination takes nothing");
                for (_, reply) in state.queue.drain() {
                    let _ = reply.send(Answer::Closed(closure.clone()));
                }
            }
            (true, None) => {
                tracing::info!(lane = self.name, "a destination works again");
                self.hasten(&state);
            }
            _ => {}
        }
        self.dispatch(&mut state, now);
        self.tell_task(&state);
    }

    /// Wakes the lane's task only if it has a timer to set or runs to fetch, which a lane that
    /// keeps up never has.
    fn tell_task(&self, state: &State) {
        let is_lingering = state.calls < self.concurrency && !state.queue.is_empty();
        if is_lingering || !state.gate.is_open() || (!state.backlog.is_empty() && state.queue.wants_more()) {
            self.changed.notify_one();
        }
    }

    fn hasten(&self, state: &State) {
        for zap_id in state.backlog.zaps() {
            // If this write fails, the runs only wait out their backoff.
            drop(self.engine.store.hasten(&self.name, zap_id));
        }
    }
}
