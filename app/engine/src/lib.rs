//! Hosts triggers, and carries runs through lanes, retries and recovery.
//!
//! An event's way: `intake` stores it, `run` walks its zap, a `lane` sends each effect, and
//! `reconcile` finds out what became of those that got no answer.

mod catalog;
mod connections;
mod error;
mod files;
mod fit;
mod flood;
mod forms;
mod history;
mod hooks;
mod intake;
mod journal;
mod lane;
mod long;
mod outlet;
mod reconcile;
mod run;
mod samples;
mod sources;
mod steps;
mod trial;
mod uploads;
mod vault;
pub mod view;
mod zaps;

use std::{ops::Deref, panic::AssertUnwindSafe, sync::Arc, time::Duration};

pub use catalog::check;
pub use connections::CALLBACK_PATH;
pub use error::{Error, Result};
pub use forms::catalog;
use futures_util::FutureExt;
pub use history::Download;
pub use intake::Received;
use jiff::Timestamp;
pub use leadwire_sdk::OAuthError;
use leadwire_sdk::{Failure, FailureClass, FileStore, Network, Outcome, Registry};
use leadwire_store::Store;
use sha2::{Digest, Sha256};
pub use steps::register;
use tokio_util::{sync::CancellationToken, task::TaskTracker};
pub use uploads::Upload;
pub use vault::SecretKey;
pub use view::*;

/// How long a shutdown waits for calls under way. Those that outlast it are reconciled on start.
const SHUTDOWN_GRACE: Duration = Duration::from_secs(25);
/// How long it then waits for a token that is being refreshed.
const LAST_REFRESH_GRACE: Duration = Duration::from_secs(4);

pub struct Config {
    /// Without a trailing slash.
    pub public_url: String,
    pub secret_key: SecretKey,
    pub network: Network,
    pub files: FileStore,
    /// How long finished runs are kept.
    pub retention: Duration,
    /// The bytes that the tables of one zap's finished runs may take.
    pub table_space: u64,
    /// How often every zap is checked against its connections.
    pub check_every: Duration,
}

#[derive(Clone)]
pub struct Engine(Arc<Parts>);

/// What the engine's tasks share.
#[doc(hidden)]
pub struct Parts {
    store: Store,
    registry: Registry,
    config: Config,
    /// Makes effect keys differ from those of any other installation.
    installation: String,
    connections: connections::Connections,
    zaps: zaps::LiveZaps,
    checks: fit::Checks,
    listeners: samples::Listeners,
    callers: hooks::Callers,
    refusals: hooks::Unstored,
    sources: sources::Sources,
    lanes: lane::Lanes,
    resting: run::Resting,
    scopes: reconcile::Scopes,
    indexer: history::Indexer,
    /// This installation's part, so that a start on the wrong database sweeps none of its files away.
    files: FileStore,
    arrivals: files::Arrivals,
    unswept: long::Unswept,
    /// Held through each change to a zap or a connection.
    editing: tokio::sync::Mutex<()>,
    tasks: TaskTracker,
    stop: CancellationToken,
}

impl Deref for Engine {
    type Target = Parts;

    fn deref(&self) -> &Parts {
        &self.0
    }
}

impl Engine {
    /// Takes back unfinished runs and starts the triggers. No other engine may use the database.
    pub async fn start(store: Store, registry: Registry, config: Config) -> Result<Self> {
        config.secret_key.check(&store).await?;
        let installation = store.setting("installation", random_hex::<4>()).await?;
        let engine = Self(Arc::new(Parts {
            files: config.files.part(&installation),
            installation,
            connections: connections::Connections::new(&config.network),
            store,
            registry,
            config,
            zaps: Default::default(),
            checks: Default::default(),
            listeners: Default::default(),
            callers: Default::default(),
            refusals: Default::default(),
            sources: Default::default(),
            lanes: Default::default(),
            resting: Default::default(),
            scopes: Default::default(),
            indexer: Default::default(),
            arrivals: Default::default(),
            unswept: Default::default(),
            editing: Default::default(),
            tasks: TaskTracker::new(),
            stop: CancellationToken::new(),
        }));
        engine.load_connections().await?;
        engine.load_zaps().await?;
        engine.start_lanes().await?;
        for scope in engine.store.undecided_scopes().await? {
            engine.scope(&scope).nudge();
        }
        engine.sync_sources().await;
        engine.resume_jobs().await?;
        engine.background(engine.clone().keep_indexing());
        engine.background(engine.clone().keep_pruning());
        engine.background(engine.clone().keep_sweeping_tables());
        engine.background(engine.clone().keep_checking());
        engine.background(engine.clone().keep_storing_memories());
        Ok(engine)
    }

    /// Stops the triggers, lets calls under way finish, and parks all other runs.
    pub async fn shutdown(&self) {
        self.stop.cancel();
        self.tasks.close();
        if tokio::time::timeout(SHUTDOWN_GRACE, self.tasks.wait()).await.is_err() {
            tracing::warn!("some calls are still unanswered; they will be checked on the next start");
        }
        let _ = tokio::time::timeout(LAST_REFRESH_GRACE, self.store_memories(true)).await;
    }

    pub async fn metrics(&self) -> Result<Metrics> {
        Ok(Metrics {
            runs: self.store.count_by_status().await?,
            unindexed_runs: self.store.count_unindexed().await?,
            failing_triggers: self.sources.count_failing(),
            closed_lanes: self.lanes.count_closed(),
        })
    }

    /// Runs a chore that can be dropped at any await, until shutdown.
    fn background(&self, chore: impl Future<Output = ()> + Send + 'static) {
        self.tasks.spawn(self.stop.clone().run_until_cancelled_owned(chore));
    }

    /// Runs `work` to its end even if the caller goes away, as an HTTP client may at any moment.
    async fn to_the_end<T: Send + 'static>(
        &self,
        work: impl Future<Output = Result<T>> + Send + 'static,
    ) -> Result<T> {
        self.tasks.spawn(work).await?
    }
}

/// Turns a panic in an integration or a run into a failure of the given class.
async fn contain<T>(class: FailureClass, work: impl Future<Output = Outcome<T>>) -> Outcome<T> {
    AssertUnwindSafe(work).catch_unwind().await.unwrap_or_else(|_| {
        Err(Failure::new(
            class,
            "INTERNAL",
            "Leadwire hit a fault of its own. The server's log has the details.",
        ))
    })
}

fn random_hex<const BYTES: usize>() -> String {
    hex::encode(rand::random::<[u8; BYTES]>())
}

/// Gives a key from users' data a fixed size.
fn digest(key: &str) -> String {
    hex::encode(&Sha256::digest(key)[..16])
}

fn timestamp(ms: i64) -> Timestamp {
    Timestamp::from_millisecond(ms).unwrap_or_default()
}

fn millis(duration: Duration) -> i64 {
    i64::try_from(duration.as_millis()).unwrap_or(i64::MAX / 2)
}

fn to_json(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).expect("our own data serialises")
}

/// Slugs and connection names stand in URLs and file names.
fn check_name(what: &str, name: &str) -> Result<()> {
    let allowed = |c: char| c.is_ascii_alphanumeric() || matches!(c, '-' | '_');
    if (1..=64).contains(&name.len()) && name.chars().all(allowed) {
        return Ok(());
    }
    Err(Error::invalid("", format!("{what} has 1 to 64 letters, digits, hyphens and underscores.")))
}
