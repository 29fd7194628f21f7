//! The registry as the zap language sees it.

use std::collections::HashMap;

use leadwire_sdk::{Entry, Failure, Outcome, Registry, erased::Trigger};
use leadwire_zap::{
    Catalog, ConnectionLookup, Document, Placed, Problem, Spec, Traits, Zap, core_steps, schema,
};
use serde_json::Value;

use crate::{Engine, error::problem_at, steps};

pub(crate) struct Offered<'a> {
    pub registry: &'a Registry,
    /// Each connection's type by name, unless they are to go unchecked.
    pub connections: Option<HashMap<String, String>>,
}

impl Catalog for Offered<'_> {
    fn trigger(&self, key: &str) -> Option<Spec<'_>> {
        self.registry.triggers.get(key).map(|entry| spec(entry))
    }

    fn action(&self, key: &str) -> Option<Spec<'_>> {
        let core = || steps::all().get(key).map(|core| core.spec(self.registry));
        self.registry.actions.get(key).map(|entry| spec(entry)).or_else(core)
    }

    fn trigger_keys(&self) -> Vec<&str> {
        self.registry.triggers.keys().copied().collect()
    }

    fn action_keys(&self) -> Vec<&str> {
        self.registry.actions.keys().chain(steps::all().keys()).copied().collect()
    }

    fn connection(&self, name: &str) -> ConnectionLookup<'_> {
        let Some(connections) = &self.connections else { return ConnectionLookup::Unchecked };
        connections.get(name).map_or(ConnectionLookup::Missing, |kind| ConnectionLookup::Found(kind))
    }
}

impl Offered<'_> {
    /// What the language finds wrong, and then what the integrations do.
    pub fn problems(&self, document: &Document) -> Vec<Problem> {
        let mut problems = Zap::compile(document, self).err().unwrap_or_default();
        let mut ask = |base: String, schema: &Value, with: &Value, refusal: &dyn Fn(&Value) -> Option<_>| {
            if !problems.iter().any(|problem| problem.pointer.starts_with(&base)) {
                let mut with = with.clone();
                schema::coerce(schema, &mut with);
                problems.extend(refusal(&with).map(|failure| problem_at(&base, failure)));
            }
        };
        if let Some(entry) = self.registry.triggers.get(document.trigger.uses.as_str()) {
            ask(
                "/trigger/with".into(),
                &entry.schema,
                &document.trigger.with,
                &|with| match &entry.handler {
                    Trigger::Hook(open) => open(with).err(),
                    Trigger::Source(source) => source.place(with).err(),
                },
            );
        }
        for Placed { step, pointer, .. } in document.all_steps() {
            let Some(Spec { schema, .. }) = self.action(&step.uses) else { continue };
            // A complaint about a template is premature, since only the run knows its value.
            ask(format!("{pointer}/with"), schema, &step.with, &|with| {
                self.refusal(&step.uses, with).filter(|failure| {
                    let setting = failure.pointer.as_deref().unwrap_or_default().trim_start_matches('/');
                    let is_literal = schema["properties"][setting]["x-literal"] == true;
                    let setting = failure.pointer.as_ref().and_then(|at| at.split('/').nth(1));
                    match failure.pointer.as_ref().map(|at| with.pointer(at)) {
                        // The action is given these just as they are written.
                        _ if setting
                            .is_some_and(|key| schema["properties"][key]["x-per-row"].is_string()) =>
                        {
                            true
                        }
                        Some(Some(value)) => is_literal || !has_template(value),
                        // No template elsewhere can supply a core step's setting that is left out.
                        Some(None) if steps::all().contains_key(step.uses.as_str()) => true,
                        _ => !has_template(with),
                    }
                })
            });
        }
        problems.extend(self.paths_without_connection(document));
        problems
    }

    fn paths_without_connection(&self, document: &Document) -> Vec<Problem> {
        let check = |at: &str, spec: Option<Spec>, with: &Value, connection: &Option<String>| {
            let (setting, url) = schema::address(spec?.schema, with)?;
            let message = "The URL must start with https:// or http://, unless you choose a connection.";
            (url.starts_with('/') && connection.is_none())
                .then(|| Problem::new(format!("{at}/with/{setting}"), message))
        };
        let trigger = &document.trigger;
        let steps = document.all_steps().into_iter().map(|Placed { step, pointer, .. }| {
            check(&pointer, self.action(&step.uses), &step.with, &step.connection)
        });
        let first = check("/trigger", self.trigger(&trigger.uses), &trigger.with, &trigger.connection);
        first.into_iter().chain(steps.flatten()).collect()
    }

    /// What an action or a core step has against this input, without asking anybody.
    pub fn refusal(&self, uses: &str, input: &Value) -> Option<Failure> {
        match self.registry.actions.get(uses) {
            Some(action) => action.handler.check(input).and(action.handler.route(input)).err(),
            None => (steps::all().get(uses)?.check)(input, self.registry).err(),
        }
    }

    /// The first thing that is wrong with the trigger.
    pub fn check_trigger(&self, document: &Document) -> Outcome<()> {
        let first =
            self.problems(document).into_iter().find(|problem| problem.pointer.starts_with("/trigger"));
        first.map_or(Ok(()), |problem| Err(Failure::invalid(problem.pointer, problem.message)))
    }
}

pub(crate) fn has_template(value: &Value) -> bool {
    match value {
        Value::String(text) => leadwire_expr::is_template(text),
        Value::Array(items) => items.iter().any(has_template),
        Value::Object(fields) => fields.values().any(has_template),
        _ => false,
    }
}

fn spec<Handler>(entry: &Entry<Handler>) -> Spec<'_> {
    Spec {
        schema: &entry.schema,
        connection_type: entry.connection_type,
        connection_optional: entry.connection_optional,
        traits: Traits::default(),
    }
}

/// A zap's problems, as far as they show without a server.
pub fn check(registry: &Registry, document: &Document) -> Vec<Problem> {
    Offered { registry, connections: None }.problems(document)
}

impl Engine {
    /// The schema of what a step gives, if there is such a step.
    pub(crate) fn output_schema(&self, uses: &str) -> Option<&Value> {
        let action = self.registry.actions.get(uses).map(|action| &action.output);
        let structural = || core_steps().iter().find(|core| core.key == uses).map(|core| &core.output);
        action.or_else(|| Some(&steps::all().get(uses)?.output)).or_else(structural)
    }

    /// What a draft may use, with this server's connections.
    pub(crate) fn offered(&self) -> Offered<'_> {
        Offered { registry: &self.registry, connections: Some(self.connections.types()) }
    }
}
