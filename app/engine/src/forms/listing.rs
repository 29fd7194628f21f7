//! The catalog: all that a zap can be made of.

use leadwire_expr::{Operand, Operator, Takes, Transform, operators, transform_groups};
use leadwire_sdk::{Entry, Registry};
use leadwire_zap::core_steps;

use crate::{
    CatalogEntry, CatalogView, ChoiceView, Engine, OperandKind, OperatorView, ParamKind, ParamView,
    TransformView, steps,
};

const CORE_APP: &str = "Logic";

pub fn catalog(registry: &Registry) -> CatalogView {
    let structural = core_steps().iter().map(|step| CatalogEntry {
        key: step.key.into(),
        title: step.title.into(),
        app: CORE_APP.into(),
        description: step.description.into(),
        connection_type: None,
        connection_optional: false,
        schema: step.schema.clone(),
        output: step.output.clone(),
        queries: Vec::new(),
        webhook: false,
    });
    let declared = steps::all().iter().map(|(key, step)| {
        let spec = step.spec(registry);
        CatalogEntry {
            key: (*key).into(),
            title: step.title.into(),
            app: CORE_APP.into(),
            description: step.schema["description"].as_str().unwrap_or_default().into(),
            connection_type: spec.connection_type.map(Into::into),
            connection_optional: spec.connection_optional,
            schema: step.schema.clone(),
            output: step.output.clone(),
            queries: Vec::new(),
            webhook: false,
        }
    });
    let core = structural.chain(declared);
    let triggers = registry.triggers.values().map(|entry| CatalogEntry {
        webhook: matches!(entry.handler, leadwire_sdk::erased::Trigger::Hook(_)),
        ..describe(entry, &[])
    });
    CatalogView {
        triggers: triggers.collect(),
        steps: core.chain(registry.actions.values().map(|entry| describe(entry, &[]))).collect(),
        connections: registry
            .connections
            .values()
            .map(|entry| describe(entry, entry.handler.queries))
            .collect(),
        transforms: transform_groups()
            .iter()
            .flat_map(|(group, rows)| rows.iter().map(move |row| transform(group, row)))
            .collect(),
        operators: operators().iter().map(operator).collect(),
    }
}

fn describe<Handler>(entry: &Entry<Handler>, queries: &[&str]) -> CatalogEntry {
    CatalogEntry {
        key: entry.key.into(),
        title: entry.title.into(),
        app: entry.app.into(),
        description: entry.schema["description"].as_str().unwrap_or_default().into(),
        connection_type: entry.connection_type.map(Into::into),
        connection_optional: entry.connection_optional,
        schema: entry.schema.clone(),
        output: entry.output.clone(),
        queries: queries.iter().map(ToString::to_string).collect(),
        webhook: false,
    }
}

fn transform(group: &str, transform: &Transform) -> TransformView {
    let params = transform.parameters.iter().enumerate().map(|(index, parameter)| {
        let choice =
            |(value, label): &(&str, &str)| ChoiceView { value: (*value).into(), label: (*label).into() };
        let (kind, choices) = match parameter.takes {
            Takes::Text => (ParamKind::Text, None),
            Takes::Number => (ParamKind::Number, None),
            Takes::Any => (ParamKind::Any, None),
            Takes::Choice(choices) => (ParamKind::Choice, Some(choices)),
            Takes::Suggested(choices) | Takes::DateFormat(choices) => (ParamKind::Text, Some(choices)),
            Takes::Zone => (ParamKind::Zone, None),
            Takes::Country => (ParamKind::Country, None),
            Takes::Pattern => (ParamKind::Pattern, None),
        };
        let choices = choices.map(|choices| choices.iter().map(choice).collect());
        let required = index < transform.required;
        ParamView { name: parameter.name.into(), title: parameter.title.into(), required, kind, choices }
    });
    TransformView {
        name: transform.name.into(),
        title: transform.title.into(),
        group: group.into(),
        description: transform.help.into(),
        params: params.collect(),
    }
}

fn operator(operator: &Operator) -> OperatorView {
    OperatorView {
        name: operator.name.into(),
        label: operator.label.into(),
        description: operator.help.into(),
        right: match operator.right {
            Operand::None => OperandKind::None,
            Operand::Text => OperandKind::Text,
            Operand::List => OperandKind::List,
            Operand::Pattern => OperandKind::Pattern,
            Operand::Number => OperandKind::Number,
            Operand::Date => OperandKind::Date,
        },
    }
}

impl Engine {
    pub fn catalog(&self) -> CatalogView {
        catalog(&self.registry)
    }
}
