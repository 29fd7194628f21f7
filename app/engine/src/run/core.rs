//! Where the core steps that need the clock or the store plug in.

use leadwire_sdk::Failure;
use leadwire_store::{Hold, Lease, RunStatus};
use leadwire_zap::StepInfo;
use serde_json::Value;

use crate::{Engine, Result, zaps::Version};

pub(crate) struct CoreCall<'a> {
    pub engine: &'a Engine,
    /// Of the zap that has the step, which may be a sub-zap of the run's.
    pub version: &'a Version,
    pub lease: Lease,
    /// The first run of the re-run chain.
    pub root_id: i64,
    pub step: &'a StepInfo,
    /// The step's id after its path through loops and sub-zaps.
    pub place: &'a str,
    /// The effect key, which is the same after a crash and in a re-run.
    pub key: &'a str,
    pub input: &'a Value,
    /// What the step's last [`Reply::Wait`] left.
    pub state: Option<&'a Value>,
}

pub(crate) enum Reply {
    Done {
        output: Value,
        note: Option<String>,
    },
    Failed(Failure),
    /// The reply, and what a person should know all the same.
    Warned(Failure, Box<Reply>),
    /// As a filter: ends the path or the round, or else the run.
    Stop {
        output: Value,
        why: String,
    },
    /// As `Stop`, but a run that it ends has this status.
    End {
        output: Value,
        status: RunStatus,
        why: String,
    },
    /// The step is called again at `until`, and whenever the run is woken before that.
    /// With `hold`, the run waits for a person.
    Wait {
        until: Option<i64>,
        hold: Option<Hold>,
        reason: String,
        state: Value,
    },
}

pub(super) async fn carry_out(call: CoreCall<'_>) -> Result<Reply> {
    match call.step.uses.as_str() {
        "approval" => crate::steps::approval::run(call).await,
        "delay" => crate::steps::delay::run(call).await,
        "digest" => crate::steps::digest::run(call).await,
        "webhook.respond" => Ok(crate::steps::respond::respond(&call)),
        "round_robin" => crate::steps::round_robin::run(call).await,
        "storage" => crate::steps::storage::run(call).await,
        other => {
            Ok(Reply::Failed(Failure::permanent("UNKNOWN_STEP", format!("There is no step “{other}”."))))
        }
    }
}
