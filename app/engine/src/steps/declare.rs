//! What a core step says about itself.

use futures_util::future::BoxFuture;
use leadwire_sdk::{Failure, Outcome, Registry, decode, schema_of};
use leadwire_zap::{Compute, Pending, Problem, Spec, StepInfo, Traits};
use schemars::JsonSchema;
use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;

use super::Tried;
use crate::{Engine, error::problem_at};

type Computer<Step> = fn(Step) -> Outcome<<Step as CoreStep>::Output>;

/// The implementing type is the step's `with`: its doc comments and schema drive validation, forms and the reference.
pub(crate) trait CoreStep: DeserializeOwned + JsonSchema + Send + 'static {
    const KEY: &'static str;
    const TITLE: &'static str;
    /// For a step whose output follows from its input alone. Runs, previews and tests then need nothing more.
    const COMPUTE: Option<Computer<Self>> = None;
    /// It may have `steps`, which run once and read its output so far.
    const HOLDS_STEPS: bool = false;
    /// Why it cannot be inside a loop, if it cannot.
    const NOT_IN_LOOP: Option<&'static str> = None;
    /// It may be given a connection that answers this query.
    const ASKS: Option<&'static str> = None;

    type Output: Serialize + JsonSchema;

    /// What its schema cannot say. `with` is as written, and a complaint about a template in it is ignored.
    fn check(_with: &Value) -> Outcome<()> {
        Ok(())
    }

    /// In place of `check`, for a step that needs the registry for it.
    fn check_against(with: &Value, _registry: &Registry) -> Outcome<()> {
        Self::check(with)
    }

    /// What a dry test shows. It changes nothing and waits for nothing.
    fn rehearse(self, _trial: Trial<'_>) -> impl Future<Output = Outcome<Tried>> + Send {
        std::future::ready(Ok(Tried::Postponed { note: "Only a real run carries out this step.".into() }))
    }
}

pub(crate) struct Trial<'a> {
    pub engine: &'a Engine,
    pub zap_id: i64,
    pub step: &'a StepInfo,
    /// The fields that hold a placeholder.
    pub pending: &'a [Pending],
}

pub(crate) struct Declared {
    pub title: &'static str,
    pub schema: Value,
    pub output: Value,
    pub check: fn(&Value, &Registry) -> Outcome<()>,
    pub rehearse: for<'a> fn(&'a Value, Trial<'a>) -> BoxFuture<'a, Outcome<Tried>>,
    traits: Traits,
    asks: Option<&'static str>,
}

impl Declared {
    pub fn spec(&self, registry: &Registry) -> Spec<'_> {
        let mut types = registry.connections.values();
        let answering =
            self.asks.and_then(|query| types.find(|entry| entry.handler.queries.contains(&query)));
        Spec {
            schema: &self.schema,
            connection_type: answering.map(|entry| entry.key),
            connection_optional: answering.is_some(),
            traits: self.traits,
        }
    }
}

pub(super) fn declare<S: CoreStep>() -> (&'static str, Declared) {
    let mut schema = schema_of::<S>();
    schema["title"] = S::TITLE.into();
    let compute = S::COMPUTE.map(|_| compute::<S> as Compute);
    let declared = Declared {
        title: S::TITLE,
        schema,
        output: schema_of::<S::Output>(),
        check: S::check_against,
        rehearse: |input, trial| Box::pin(async move { decode::<S>(input)?.rehearse(trial).await }),
        traits: Traits { compute, holds_steps: S::HOLDS_STEPS, not_in_loop: S::NOT_IN_LOOP },
        asks: S::ASKS,
    };
    (S::KEY, declared)
}

fn compute<S: CoreStep>(input: &Value) -> Result<Value, Problem> {
    let output = decode(input).and_then(|step| S::COMPUTE.map(|compute| compute(step)).transpose());
    output.map(|output| serde_json::json!(output)).map_err(|failure: Failure| problem_at("", failure))
}
