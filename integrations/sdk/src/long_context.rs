//! What the engine does for a [`LongAction`](crate::LongAction) while it works.

use std::{any::Any, collections::HashSet, sync::Arc};

use futures_util::future::BoxFuture;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::Value;

use crate::{Claims, Failure, Folder, Outcome};

/// A clone may go to another thread. In a dry test it stores nothing but files.
#[derive(Clone)]
pub struct LongContext {
    /// The same for every attempt and re-run of this step for this event, and unique otherwise.
    pub key: String,
    /// The run's files and tables.
    pub files: Folder,
    pub host: Arc<dyn LongHost>,
}

/// How far a step has come.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Headway {
    /// Such as `Reading Account`.
    pub doing: String,
    pub done: u64,
    pub total: Option<u64>,
    /// What it counts, such as `rows`. Empty if nothing.
    pub unit: String,
}

/// What a step keeps between runs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Kept {
    /// For the admin who may reset it, such as `Account in Acme`.
    pub label: String,
    /// Such as `Changes up to 2027-01-04 12:00 UTC`.
    pub summary: String,
    pub value: Value,
}

/// The later steps that work on what a step gives, as they stand to a value that it has kept.
#[derive(Default)]
pub struct Readers {
    /// One of them keeps a copy of the rows.
    pub has_copy: bool,
    /// That one has been added or changed since, and so may lack the earlier rows.
    pub has_new_copy: bool,
    /// The id of one that would act a second time on a row that it is given again.
    pub acting_once: Option<String>,
}

/// The engine's side. [`LongContext`] says what each method means.
pub trait LongHost: Any + Send + Sync {
    fn checkpoint(&self) -> Option<Value>;
    fn is_taking_over(&self) -> bool;
    fn save(&self, checkpoint: Value) -> BoxFuture<'_, Outcome<()>>;
    fn report(&self, headway: Headway);
    fn is_stopped(&self) -> bool;
    fn kept<'a>(&'a self, key: &'a str) -> BoxFuture<'a, Outcome<Option<Value>>>;
    fn readers(&self, key: &str) -> Readers;
    fn keep(&self, key: &str, kept: Kept, needs_load: bool);
    fn claim(&self, claims: Vec<String>);
    fn taken<'a>(&'a self, claims: &'a [String]) -> BoxFuture<'a, Outcome<HashSet<String>>>;
    fn join_lines(&self, keys: HashSet<String>) -> BoxFuture<'_, Outcome<HashSet<String>>>;
    fn leave_lines(&self, keys: Vec<String>);
    fn note(&self, sentence: String);
    fn warn(&self, warning: Failure);
}

impl LongContext {
    /// The last that was saved.
    pub fn checkpoint<T: DeserializeOwned>(&self) -> Outcome<Option<T>> {
        self.host.checkpoint().map(read).transpose()
    }

    /// Whether the checkpoint is that of an earlier run, which failed or was cancelled.
    pub fn is_taking_over(&self) -> bool {
        self.host.is_taking_over()
    }

    /// It is durable when this returns. It fails if the run may not go on.
    pub fn save<T: Serialize>(
        &self,
        checkpoint: &T,
    ) -> impl Future<Output = Outcome<()>> + Send + use<'_, T> {
        self.host.save(serde_json::to_value(checkpoint).expect("a checkpoint is plain data"))
    }

    /// It costs no write of its own, so it may be called for each page or batch.
    pub fn progress(&self, doing: impl Into<String>, done: u64, total: Option<u64>, unit: &str) {
        self.host.report(Headway { doing: doing.into(), done, total, unit: unit.into() });
    }

    /// For work on a blocking thread, which goes on when its future has been dropped.
    pub fn is_stopped(&self) -> bool {
        self.host.is_stopped()
    }

    /// The value that an earlier run of this zap and step left under `key`. Once a checkpoint has been saved,
    /// later calls get the same.
    pub async fn kept<T: DeserializeOwned>(&self, key: &str) -> Outcome<Option<T>> {
        self.host.kept(key).await?.map(read).transpose()
    }

    /// For a value that [`kept`](Self::kept) has found.
    pub fn readers(&self, key: &str) -> Readers {
        self.host.readers(key)
    }

    /// Leaves a value for later runs, from the call that finishes the step. It is stored when the run has ended
    /// well and the steps after this one have too, unless another run or a person has changed it meanwhile.
    pub fn keep(&self, key: &str, kept: Kept) {
        self.host.keep(key, kept, true);
    }

    /// As [`keep`](Self::keep), for a step that gave nothing to load, so that a filter on that holds nothing back.
    pub fn keep_unloaded(&self, key: &str, kept: Kept) {
        self.host.keep(key, kept, false);
    }

    /// [Claims](crate::Written::claim) records that it has created. They are stored with the next checkpoint.
    pub fn claim(&self, claims: impl IntoIterator<Item = String>) {
        self.host.claim(claims.into_iter().collect());
    }

    /// Lines up for [order keys](crate::Route::order_key) of its connection's ordinary steps, and gives those for
    /// which another run is ahead. The step is called again when that one is done. It keeps its places through waits.
    pub async fn join_lines(&self, keys: HashSet<String>) -> Outcome<HashSet<String>> {
        self.host.join_lines(keys).await
    }

    /// Gives up those places with the next checkpoint.
    pub fn leave_lines(&self, keys: Vec<String>) {
        self.host.leave_lines(keys);
    }

    /// A sentence for the run's page or the test, from the call that finishes the step.
    pub fn note(&self, sentence: impl Into<String>) {
        self.host.note(sentence.into());
    }

    /// Puts the run in the inbox under the warning's title though it goes on, as for rows that were
    /// refused. It counts from the call that finishes the step.
    pub fn warn(&self, warning: Failure) {
        self.host.warn(warning);
    }
}

impl Claims for LongContext {
    fn taken<'a>(&'a self, claims: &'a [String]) -> BoxFuture<'a, Outcome<HashSet<String>>> {
        self.host.taken(claims)
    }
}

fn read<T: DeserializeOwned>(stored: Value) -> Outcome<T> {
    serde_json::from_value(stored).map_err(|error| {
        Failure::permanent(
            "UNREADABLE_STATE",
            format!("What this step stored earlier cannot be read: {error}."),
        )
    })
}
