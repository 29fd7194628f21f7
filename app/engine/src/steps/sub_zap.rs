//! Calling another zap, and returning from one. `run::sub_zap` walks the call.

use std::sync::Arc;

use leadwire_sdk::{Failure, Outcome};
use leadwire_zap::RETURN;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::{CoreStep, Trial, Tried, called_with};
use crate::{Engine, Result, sources::not_stored, zaps::Version};

pub(crate) const SUB_ZAP: &str = "sub_zap";

/// Run the steps of another zap, and go on with the values that it returns.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct SubZap {
    /// A published zap that starts when another zap calls it.
    #[schemars(title = "Zap")]
    zap: String,
    /// A value for each input that it asks for.
    #[schemars(title = "Inputs")]
    #[serde(default)]
    inputs: Map<String, Value>,
}

impl CoreStep for SubZap {
    const KEY: &str = SUB_ZAP;
    const TITLE: &str = "Call a sub-zap";

    type Output = Map<String, Value>;

    fn check(with: &Value) -> Outcome<()> {
        match with["zap"].as_str() {
            Some(slug) if crate::check_name("", slug).is_err() => {
                Err(Failure::invalid("/zap", "Choose a zap."))
            }
            _ => Ok(()),
        }
    }

    async fn rehearse(self, trial: Trial<'_>) -> Outcome<Tried> {
        let callee = Callee(&self.zap).find(trial.engine).await.map_err(not_stored)??;
        called_with(&callee, &json!({ "inputs": self.inputs }))?;
        let note =
            format!("The inputs fit “{}”. Only a real run carries out its steps.", callee.document.name);
        Ok(Tried::Postponed { note })
    }
}

/// End this sub-zap, and give values back to the zap that called it.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Return {
    /// The calling zap finds each value under its name.
    #[schemars(title = "Values")]
    #[serde(default)]
    values: Map<String, Value>,
}

impl CoreStep for Return {
    const KEY: &str = RETURN;
    const TITLE: &str = "Return values";
    const COMPUTE: Option<fn(Self) -> Outcome<Self::Output>> = Some(|step| Ok(step.values));

    type Output = Map<String, Value>;
}

/// The slug of the zap that a step calls.
pub(crate) struct Callee<'a>(pub &'a str);

impl<'a> Callee<'a> {
    pub fn named(with: &'a Value) -> Self {
        Self(with["zap"].as_str().unwrap_or_default())
    }

    /// Its live version, and whether it is paused.
    pub async fn live(&self, engine: &Engine) -> Result<Outcome<(Arc<Version>, bool)>> {
        let Some(row) = engine.store.zap(self.0).await? else { return Ok(Err(self.is_gone())) };
        Ok(match row.live_version {
            Some(number) => Ok((engine.version(row.id, number).await?, row.paused)),
            None => Err(self.refusal("SUB_ZAP_UNPUBLISHED", "has not been published")),
        })
    }

    /// The version to call.
    pub async fn find(&self, engine: &Engine) -> Result<Outcome<Arc<Version>>> {
        Ok(self.live(engine).await?.and_then(|(version, is_paused)| {
            if is_paused { Err(self.refusal("SUB_ZAP_PAUSED", "is paused")) } else { Ok(version) }
        }))
    }

    pub fn is_gone(&self) -> Failure {
        self.refusal("SUB_ZAP_MISSING", "does not exist")
    }

    fn refusal(&self, code: &str, fault: &str) -> Failure {
        let failure = Failure::permanent(code, format!("The sub-zap “{}” {fault}.", self.0));
        failure.at("/zap").titled(&*format!("A sub-zap {fault}"))
    }
}
