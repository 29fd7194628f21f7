//! `round_robin`: sharing leads among owners.

mod roster;
mod turn;

use std::time::Duration;

use leadwire_sdk::{Failure, Outcome, Payers, Span, decode};
use leadwire_store::{ALL_ZAPS, CellKey};
use leadwire_zap::StepInfo;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use self::{roster::Roster, turn::Turn};
use super::{CoreStep, Trial, Tried, once};
use crate::{
    Engine, Result, digest,
    run::core::{CoreCall, Reply},
};

const REMEMBER_FOR: Duration = Duration::from_hours(365 * 24);

/// Take turns among owners, by weight. With a connection, owners who are inactive there are skipped.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct RoundRobin {
    /// Who takes turns.
    #[schemars(title = "Owners", length(max = 200))]
    #[schemars(extend("x-in-yaml" = "An item may also be just the owner, which has a weight of 1."))]
    owners: Vec<Listed>,
    /// Usually the lead's email address. Someone who comes back gets the same owner, and uses up no turn.
    #[schemars(title = "Know a repeat visitor by")]
    visitor: Option<String>,
    /// Who gets it when nobody is active. Without one, the step then fails.
    #[schemars(title = "If nobody is active", extend("x-search" = { "query": roster::QUERY }))]
    fallback: Option<String>,
    /// How long after a visitor's last visit their owner is remembered.
    #[schemars(title = "Remember visitors for", extend("default" = "365d", "x-advanced" = true))]
    remember_for: Option<Span>,
    /// Steps with the same team name share their turns and visitors, in any zap.
    #[schemars(title = "Team name", extend("x-advanced" = true))]
    team: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(untagged)]
enum Listed {
    Weighted(Weighted),
    Plain(String),
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Weighted {
    /// Any name. With a connection, a user's id, username or email address, or a queue's id.
    #[schemars(title = "Owner", extend("x-search" = { "query": roster::QUERY }))]
    owner: String,
    /// An owner with 2 gets twice as many as one with 1.
    #[schemars(title = "Weight", range(max = 1000), extend("default" = 1))]
    weight: Option<u16>,
    /// Switch it off while the owner is away.
    #[schemars(title = "Active", extend("default" = true))]
    active: Option<bool>,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Assigned {
    /// The owner's id in the connection. Without one, the owner as listed.
    #[schemars(title = "Owner")]
    owner: String,
    /// The owner's name in the connection. Without one, the owner as listed.
    #[schemars(title = "Owner's name")]
    name: String,
    /// The owner's address, if the connection has one.
    #[schemars(title = "Owner's email")]
    email: Option<String>,
    /// Whether the visitor had this owner before.
    #[schemars(title = "Is a repeat visitor")]
    returning: bool,
}

impl CoreStep for RoundRobin {
    const KEY: &str = "round_robin";
    const TITLE: &str = "Round robin";
    const ASKS: Option<&str> = Some(roster::QUERY);

    type Output = Assigned;

    fn check(with: &Value) -> Outcome<()> {
        if with["owners"].as_array().is_some_and(Vec::is_empty) && with["fallback"].is_null() {
            return Err(Failure::invalid("/owners", "Add at least one owner."));
        }
        decode::<Option<Span>>(&with["remember_for"]).map(drop).map_err(|failure| failure.at("/remember_for"))
    }

    async fn rehearse(self, trial: Trial<'_>) -> Outcome<Tried> {
        if let Some(postponed) = once::postponed(&trial) {
            return Ok(postponed);
        }
        let turn = self.turn(trial.engine, trial.zap_id, trial.step).await?;
        once::rehearse(&trial, turn, "A test uses up no turn.").await
    }
}

impl RoundRobin {
    async fn turn(self, engine: &Engine, zap_id: i64, step: &StepInfo) -> Outcome<Turn> {
        let plain = |text: Option<String>| {
            text.map(|text| text.trim().to_lowercase()).filter(|text| !text.is_empty())
        };
        let (zap_id, rotation) =
            plain(self.team).map_or((zap_id, step.id.clone()), |team| (ALL_ZAPS, digest(&team)));
        let visitor = |visitor: String| CellKey {
            zap_id,
            kind: "visitor",
            key: format!("{rotation}/{}", digest(&visitor)),
        };
        Ok(Turn {
            roster: Roster::of(engine, step.connection.as_deref(), self.owners, self.fallback).await?,
            visitor: plain(self.visitor).map(visitor),
            credits: CellKey { zap_id, kind: "credits", key: rotation },
            remember_for: self.remember_for.map_or(REMEMBER_FOR, |span| span.duration),
        })
    }
}

pub(crate) async fn run(call: CoreCall<'_>) -> Result<Reply> {
    let zap_id = call.version.zap_id;
    let turn = async { decode::<RoundRobin>(call.input)?.turn(call.engine, zap_id, call.step).await };
    match Payers::of_batch([call.lease.zap_id]).scope(turn).await {
        Ok(turn) => Ok(match (turn.roster.warning(), once::apply(&call, turn).await?) {
            (Some(warning), done @ Reply::Done { .. }) => Reply::Warned(warning, Box::new(done)),
            (_, reply) => reply,
        }),
        Err(failure) => Ok(Reply::Failed(failure.harmless())),
    }
}
