//! One run in memory, from its lease to its end or its next wait.
//!
//! The walk gives the effects that are open, which are several when rounds go side by side. Each is
//! answered from the journal (`recall`), or started (`effect`, `core`) and then answered (`answer`).
//! One that cannot go on waits, and when all do, the run leaves memory (`rest`).

mod answer;
mod backoff;
pub(crate) mod core;
mod core_reply;
mod diverge;
mod effect;
mod long;
mod order;
mod own_write;
mod recall;
mod record;
mod rest;
mod resting;
mod sub_zap;

use std::{collections::HashMap, sync::Arc, time::Duration};

use futures_util::{FutureExt, StreamExt, future::BoxFuture, stream::FuturesUnordered};
use leadwire_sdk::FailureClass;
use leadwire_store::{IntentRow, Lease, RunStatus, State, StoredRun};
use leadwire_zap::{Next, Overlap, Walk};
pub(crate) use resting::Resting;
use serde_json::Value;

use self::{answer::Answered, effect::Due, order::Turns, record::Unsaved, rest::Wait};
use crate::{Engine, Result, contain, journal::Journal, timestamp, zaps::Version};

const STORE_RETRY_DELAY: Duration = Duration::from_secs(1);
/// How many steps a run walks before it lets other tasks have the thread.
const STEPS_AT_A_STRETCH: usize = 500;

type Calls = FuturesUnordered<BoxFuture<'static, Answered>>;

pub(crate) struct Run {
    engine: Engine,
    version: Arc<Version>,
    lease: Lease,
    root_id: i64,
    event_bytes: usize,
    course: Course,
    /// As they were when the run was loaded.
    intents: Vec<IntentRow>,
    /// The lane whose backlog it has just come from, and since when it was due there.
    fed_by: Option<(String, i64)>,
    /// The effects to start next.
    due: Vec<Due>,
    turns: Turns,
    waits: Vec<Wait>,
    unsaved: Unsaved,
}

/// All that follows from the event and the journal.
pub(crate) struct Course {
    walk: Walk,
    journal: Journal,
    /// The versions of sub-zaps, by the place of the step that calls them.
    callees: HashMap<String, Arc<Version>>,
    /// How it has left the way of its re-run chain.
    diverged: Option<String>,
    next_page: i64,
    last_page: String,
    /// The size of the event and the pages.
    bytes: usize,
}

impl Course {
    fn new(version: &Version, run_id: i64, event: &Value, bytes: usize) -> Self {
        let walk = Walk::new(version.zap.clone(), event, timestamp(run_id / 1000));
        Self {
            walk,
            journal: Journal::default(),
            callees: HashMap::new(),
            diverged: None,
            next_page: 1,
            last_page: String::new(),
            bytes,
        }
    }
}

impl Run {
    pub fn fresh(
        engine: &Engine,
        version: &Arc<Version>,
        id: i64,
        event: &Value,
        event_bytes: usize,
    ) -> Self {
        let lease = Lease { run_id: id, zap_id: version.zap_id, token: id };
        Self::new(engine, version, lease, event_bytes, Course::new(version, id, event, event_bytes))
    }

    /// With `kept`, the stored run has only the pages from its last on.
    pub async fn resumed(
        engine: &Engine,
        lease: Lease,
        stored: StoredRun,
        kept: Option<Course>,
        fed_by: (String, i64),
    ) -> Result<Self> {
        let StoredRun { row, pages, intents } = stored;
        let version = engine.version(row.zap_id, row.version).await?;
        let (event_bytes, mut pages) = (row.event_bytes as usize, pages.into_iter());
        let mut course = match kept {
            Some(course) if pages.next().as_ref() == Some(&course.last_page) => course,
            // Its lease was lost before that page was stored. The next fetch reads all of the journal.
            Some(_) => return Err(leadwire_store::Error::Closed.into()),
            None => {
                let event = serde_json::from_str(&pages.next().unwrap_or_default())?;
                Course::new(&version, row.id, &event, event_bytes)
            }
        };
        for page in pages {
            course.journal.add_page(&page)?;
            course.next_page += 1;
            course.bytes += page.len();
            course.last_page = page;
        }
        course.walk.ask_again();
        let new = Self::new(engine, &version, lease, event_bytes, course);
        let mut run = Self { root_id: row.root_id, intents, fed_by: Some(fed_by), ..new };
        run.unsaved.progress.has_turns = true;
        Ok(run)
    }

    fn new(
        engine: &Engine,
        version: &Arc<Version>,
        lease: Lease,
        event_bytes: usize,
        course: Course,
    ) -> Self {
        Self {
            engine: engine.clone(),
            version: version.clone(),
            lease,
            root_id: lease.run_id,
            event_bytes,
            course,
            intents: Vec::new(),
            fed_by: None,
            due: Vec::new(),
            turns: Turns::default(),
            waits: Vec::new(),
            unsaved: Unsaved::default(),
        }
    }

    /// Goes as far as it can right here, and then on in a task of its own. So runs that are
    /// started in order reach their lanes and order keys in that order.
    pub fn start(self) {
        let engine = self.engine.clone();
        let mut life = Box::pin(self.live());
        if life.as_mut().now_or_never().is_none() {
            engine.tasks.spawn(life);
        }
    }

    async fn live(mut self) {
        let state = match contain(FailureClass::Permanent, self.walk_on().map(Ok)).await {
            Ok(Ok(Leaving::Rests)) => return self.engine.resting.keep(self.lease.run_id, self.course),
            Ok(Ok(Leaving::Gone)) => return,
            Ok(Err(error)) => {
                tracing::error!(run = self.lease.run_id, %error, "a run's progress could not be stored");
                State::ready()
            }
            Err(fault) => State::Finished { status: RunStatus::Failed, reason: Some(fault.message) },
        };
        let (engine, lease) = (self.engine.clone(), self.lease);
        drop(self);
        engine.put_back(lease, state).await;
    }

    async fn walk_on(&mut self) -> Result<Leaving> {
        if self.version.overlap == Overlap::Queue
            && !self.take_turn(format!("zap/{}", self.lease.zap_id)).await?
        {
            return Ok(Leaving::Gone);
        }
        let (mut calls, mut steps) = (Calls::new(), 0);
        loop {
            steps += 1;
            if steps % STEPS_AT_A_STRETCH == 0 {
                tokio::task::yield_now().await;
            }
            match self.course.walk.advance() {
                Next::Computed(computed) => self.note_computed(computed),
                Next::Effect(effect) => self.meet(effect).await?,
                Next::End(ending) => {
                    let state = self.end(ending);
                    self.save(state, false).await?;
                    self.leave_tables();
                    return Ok(Leaving::Gone);
                }
                Next::Idle if !self.due.is_empty() => {
                    if let Some(leaving) = self.start_due(&mut calls).await? {
                        return self.wind_down(calls).await.map(|()| leaving);
                    }
                }
                Next::Idle if calls.is_empty() => return self.rest().await,
                Next::Idle => {
                    // A result is never kept waiting for another, since the reconciler waits for it to be stored.
                    if self.unsaved.is_urgent() && !self.save(State::Running, true).await? {
                        return self.wind_down(calls).await.map(|()| Leaving::Gone);
                    }
                    self.take_answers(&mut calls).await?;
                }
            }
        }
    }

    /// Waits for one answer, and takes all that have come.
    async fn take_answers(&mut self, calls: &mut Calls) -> Result<()> {
        let mut next = calls.next().await;
        while let Some(answered) = next {
            self.take_answer(answered)?;
            next = calls.next().now_or_never().flatten();
        }
        Ok(())
    }

    /// The run may not go on, but the calls under way still have their results recorded.
    async fn wind_down(&mut self, mut calls: Calls) -> Result<()> {
        while !calls.is_empty() {
            self.take_answers(&mut calls).await?;
            self.save(State::Running, !calls.is_empty()).await?;
        }
        Ok(())
    }
}

enum Leaving {
    /// All that it knows is stored, and it will be back.
    Rests,
    Gone,
}

impl Engine {
    /// Gives up a lease, however long the database takes to come back. What the run had not
    /// stored is made good as after a crash.
    pub(crate) async fn put_back(&self, lease: Lease, state: State) {
        let progress =
            || leadwire_store::Progress { state: state.clone(), has_turns: true, ..Default::default() };
        let insist = async {
            loop {
                tokio::time::sleep(STORE_RETRY_DELAY).await;
                if self.store.save(lease, progress()).await.is_ok() {
                    return;
                }
            }
        };
        self.stop.run_until_cancelled(insist).await;
    }
}
