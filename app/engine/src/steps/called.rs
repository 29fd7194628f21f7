//! The trigger of a zap that other zaps call.

use std::sync::Arc;

use jiff::Timestamp;
use leadwire_expr::did_you_mean;
use leadwire_sdk::{
    Direct, Event, Failure, Health, Outcome, Registry, Source, SourceContext, Watcher, decode,
};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use crate::zaps::Version;

/// Adds what the engine itself offers.
pub fn register(registry: &mut Registry) {
    registry.app("Tables").add_source::<crate::uploads::Uploaded>();
    registry.app("Sub-zaps").add_source::<Called>();
    registry.app("Tables").add_long_action::<super::each_row::ForEachRow>();
}

/// Starts when another zap calls this one. Its steps run as part of that zap's run, or as a run for each row of a table.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Called {
    /// The values that a calling zap gives.
    #[schemars(title = "Inputs")]
    #[serde(default)]
    inputs: Vec<Input>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Input {
    /// What the steps find the value under.
    #[schemars(title = "Name")]
    pub name: String,
    /// It may not be left empty.
    #[schemars(title = "Required")]
    #[serde(default)]
    required: bool,
}

#[derive(JsonSchema)]
#[expect(dead_code, reason = "only its schema is used")]
pub(super) struct Call {
    /// The values that the calling zap gave, by name.
    #[schemars(title = "Inputs")]
    inputs: Map<String, Value>,
}

impl Source for Called {
    const KEY: &str = "zap.called";
    const TITLE: &str = "Called by another zap";

    type Client = Direct;
    type Output = Call;

    fn check(&self) -> Outcome<()> {
        check_inputs(&self.inputs)
    }

    fn place(&self) -> String {
        String::new()
    }

    async fn watch(_: Arc<Direct>, watchers: Vec<Watcher<Self>>, context: SourceContext) -> Outcome<()> {
        watchers.iter().for_each(|watcher| watcher.outlet.report(Health::Working));
        context.stop.cancelled().await;
        Ok(())
    }

    fn manual_event(&self, _: Timestamp) -> Option<Event> {
        Some(Event::new(json!({ "inputs": {} })))
    }

    async fn samples(&self, _: Arc<Direct>) -> Outcome<Vec<Event>> {
        let inputs =
            self.inputs.iter().map(|Input { name, .. }| (name.clone(), format!("Sample {name}").into()));
        Ok(vec![Event::new(json!({ "inputs": inputs.collect::<Map<_, _>>() }))])
    }
}

fn inputs_of(callee: &Version) -> Outcome<Vec<Input>> {
    let (trigger, zap) = (callee.zap.trigger(), &callee.document.name);
    if trigger.uses != Called::KEY {
        let message = format!("“{zap}” cannot be called. Its trigger has to be “{}”.", Called::TITLE);
        return Err(Failure::invalid("/zap", message));
    }
    decode(&trigger.with).map(|Called { inputs }| inputs)
}

pub(super) fn input_names(callee: &Version) -> Outcome<Vec<String>> {
    Ok(inputs_of(callee)?.into_iter().map(|input| input.name).collect())
}

/// The event for a call of `callee` by a step with this `with`.
pub(crate) fn called_with(callee: &Version, with: &Value) -> Outcome<Value> {
    let (inputs, zap) = (inputs_of(callee)?, &callee.document.name);
    let given = with["inputs"].as_object().cloned().unwrap_or_default();
    check_given(&inputs, &given, zap)?;
    Ok(json!({ "inputs": given }))
}

pub(crate) fn check_inputs(inputs: &[Input]) -> Outcome<()> {
    for (index, Input { name, .. }) in inputs.iter().enumerate() {
        let at = format!("/inputs/{index}/name");
        if name.trim().is_empty() {
            return Err(Failure::invalid(at, "Give the input a name."));
        }
        if inputs[..index].iter().any(|earlier| earlier.name == *name) {
            return Err(Failure::invalid(at, format!("There already is an input called “{name}”.")));
        }
    }
    Ok(())
}

pub(crate) fn check_given(inputs: &[Input], given: &Map<String, Value>, zap: &str) -> Outcome<()> {
    let at = |name| leadwire_expr::json::pointer("/inputs", name);
    if let Some(name) = given.keys().find(|name| inputs.iter().all(|input| input.name != **name)) {
        let hint = did_you_mean(name, inputs.iter().map(|input| input.name.as_str()));
        return Err(Failure::invalid(at(name), format!("“{zap}” has no input called “{name}”.{hint}")));
    }
    let is_blank =
        |value: &Value| value.is_null() || value.as_str().is_some_and(|text| text.trim().is_empty());
    match inputs.iter().find(|input| input.required && given.get(&input.name).is_none_or(is_blank)) {
        Some(Input { name, .. }) => {
            Err(Failure::invalid(at(name), format!("“{zap}” needs a value for “{name}”.")))
        }
        None => Ok(()),
    }
}
