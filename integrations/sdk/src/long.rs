use schemars::JsonSchema;
use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;
use std::{sync::Arc, time::Duration};

use crate::{Client, Draft, LongContext, Outcome, Preview, Resolved, Route};

/// A step that may take hours, such as an export. The implementing type is its `with`, as for an
/// [`Action`](crate::Action). It has lanes of its own, so it delays no ordinary step.
pub trait LongAction: DeserializeOwned + JsonSchema + Send + Sync + 'static {
    const KEY: &'static str;
    const TITLE: &'static str;

    type Client: Client;
    type Output: Serialize + JsonSchema + Send;

    /// Fills in the settings marked `x-dynamic`, given the form so far. It only reads.
    fn resolve(_client: &Self::Client, _draft: &Draft) -> impl Future<Output = Outcome<Resolved>> + Send {
        std::future::ready(Ok(Resolved::new()))
    }

    /// Checks the `with` as it is written.
    fn check(_with: &Value) -> Outcome<()> {
        Ok(())
    }

    /// Its order key is held through its waits. Its nature says what a re-run does:
    ///
    /// - `Read`, and `Record` for a write that is safe to repeat: a re-run that carries it out begins afresh.
    /// - `Message`, for a write that is not: a re-run gets the checkpoint of one that was left unfinished, even
    ///   if its input has changed since, and skips one that was finished.
    fn route(&self) -> Outcome<Route>;

    /// What a dry test shows. It changes nothing outside, and is quick however much data there is.
    fn rehearse(
        self,
        client: &Arc<Self::Client>,
        context: &LongContext,
    ) -> impl Future<Output = Outcome<Rehearsal<Self::Output>>> + Send;

    /// Goes on from its checkpoint. It is called again after [`Stride::Pending`], a restart, and any failure
    /// but a permanent one. A cancel or a shutdown drops it at any await, as a kill would.
    ///
    /// So before a call that must not be made twice, it saves what it needs to find out whether it was.
    fn run(
        self,
        client: &Arc<Self::Client>,
        context: &LongContext,
    ) -> impl Future<Output = Outcome<Stride<Self::Output>>> + Send;
}

/// How far one call has brought a long action.
#[derive(Debug)]
pub enum Stride<Output = Value> {
    Done(Output),
    /// The run leaves memory, and the action is called again after `wait`, or sooner.
    Pending {
        wait: Duration,
        /// A sentence for the run's page.
        reason: String,
    },
}

#[derive(Debug)]
pub enum Rehearsal<Output = Value> {
    /// What a read gives, perhaps cut short. Later steps of the test work with it.
    Read(Output),
    Write(Preview),
}

impl<Output> Stride<Output> {
    pub fn pending(wait: Duration, reason: impl Into<String>) -> Self {
        Self::Pending { wait, reason: reason.into() }
    }
}
