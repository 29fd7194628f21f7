//! Proposes a step's mapping from a sample. It knows no integration, only the marks in their schemas.
//!
//! A field that is left empty costs a click, and a wrong one spoils a record, so it does not guess.

mod envelope;
mod label;
mod matcher;
mod recognise;
mod shape;
mod source;
mod target;
mod vocabulary;

use std::collections::HashMap;

use leadwire_expr::{Scope, is_empty, json::pointer, written_key};
use serde_json::Value;

use self::{
    matcher::{Matcher, PASSES},
    source::{Origin, Sources},
    target::{Target, in_braces, render},
};
use crate::{Step, Trigger, core_steps::LOOP};

pub struct Request<'a> {
    pub step: &'a Step,
    /// The step's schema, with its dynamic settings filled in.
    pub form: &'a Value,
    pub sample: Option<Value>,
    /// The schema of the trigger's output.
    pub sample_schema: &'a Value,
    /// The trigger and its schema, which may say that its event is about a record.
    pub trigger: Option<(&'a Trigger, &'a Value)>,
    /// The steps that it may read, in order. A loop is among them only if the step is in it.
    pub earlier: &'a [Earlier<'a>],
}

pub struct Earlier<'a> {
    pub step: &'a Step,
    pub schema: &'a Value,
    pub output_schema: &'a Value,
    /// What a test of it gave, or null.
    pub output: &'a Value,
}

#[derive(Debug, PartialEq)]
pub struct Proposal {
    /// Within the step's `with`.
    pub pointer: String,
    pub title: String,
    pub template: String,
    /// The result for the sample.
    pub value: Value,
    /// The template that is there now, and finds nothing in the sample.
    pub replaces: Option<String>,
}

/// Proposals for the fields that are empty or find nothing in the sample, in the form's order.
pub fn propose(Request { step, form, sample, sample_schema, trigger, earlier }: Request) -> Vec<Proposal> {
    let has_sample = sample.is_some();
    let mut scope = Scope::new();
    scope.put("trigger", source::unpacked(sample.unwrap_or_default()));
    scope.put(
        "steps",
        earlier.iter().filter_map(|one| Some((one.step.id.clone()?, one.output.clone()))).collect(),
    );
    let mut sources = Sources::default();
    sources.add("trigger", scope.get("trigger").unwrap_or(&Value::Null), sample_schema, Origin::Event);
    for (root, one) in earlier.iter().filter_map(|one| Some((one.root()?, one))) {
        let origin = if one.step.uses == LOOP { Origin::Round } else { Origin::Output };
        sources.add(&root, one.output, one.output_schema, origin);
    }
    let mut matcher = Matcher::new(&scope, &sources.found, sample_schema);
    let of_trigger = trigger.filter(|(trigger, _)| trigger.connection == step.connection);
    let of_trigger = of_trigger.and_then(|(trigger, schema)| id_given(&trigger.with, schema, "trigger"));
    let of_steps = earlier.iter().filter(|one| one.step.connection == step.connection);
    let of_steps = of_steps.filter_map(|one| id_given(&one.step.with, one.schema, &one.root()?));
    let mut ids: Vec<(&str, String)> = of_trigger.into_iter().chain(of_steps).collect();

    let mut proposals = Vec::new();
    for (name, setting) in form["properties"].as_object().into_iter().flatten() {
        let is_open = |target: &Target| {
            is_empty(target.written)
                || has_sample && (target.finds_nothing(&scope) || target.fallen_back(&scope).is_some())
        };
        let (mut open, kept): (Vec<_>, Vec<_>) =
            targets(name, setting, &step.with[name]).into_iter().partition(is_open);
        for template in kept.iter().filter_map(|target| target.written.as_str()) {
            matcher.leave(template);
            ids.retain(|(_, id)| !template.contains(id));
        }
        let takes_one = setting["x-automap"] == "one";
        if takes_one && step.with[name].as_object().is_some_and(|given| !given.values().all(is_empty)) {
            open.retain(|target| !is_empty(target.written));
        }
        let templates = templates(&open, &mut matcher, &mut ids, has_sample);
        let found =
            open.iter().zip(templates).filter_map(|(target, template)| proposal(target, template?, &scope));
        proposals.extend(found.take(if takes_one { 1 } else { usize::MAX }));
    }
    proposals
}

/// The fields of a group, or the setting itself if it takes a record's id.
fn targets<'a>(name: &'a str, setting: &'a Value, written: &'a Value) -> Vec<Target<'a>> {
    let base = pointer("", name);
    let Some(members) = setting["properties"].as_object() else {
        let target = Target { pointer: base, name, schema: setting, written };
        return Vec::from_iter(setting.get("x-id-of").map(|_| target));
    };
    // A step may spell a field's name in any case.
    let given: HashMap<String, (&String, &Value)> = written
        .as_object()
        .into_iter()
        .flatten()
        .map(|(key, value)| (key.trim().to_lowercase(), (key, value)))
        .collect();
    let target = |(name, schema): (&'a String, &'a Value)| {
        let (key, written) = given.get(&name.to_lowercase()).copied().unwrap_or((name, &Value::Null));
        Target { pointer: pointer(&base, key), name, schema, written }
    };
    members.iter().filter(|(_, schema)| schema["x-automap"] != "never").map(target).collect()
}

/// `ids` has the kind of record and the expression of each id that no field reads yet.
fn templates(
    targets: &[Target],
    matcher: &mut Matcher,
    ids: &mut Vec<(&str, String)>,
    has_sample: bool,
) -> Vec<Option<String>> {
    let mut link = |target: &Target| {
        let kinds = target.schema["x-id-of"].as_array()?;
        let is_wanted =
            |kind: &str| kinds.iter().filter_map(Value::as_str).any(|one| one.eq_ignore_ascii_case(kind));
        Some(in_braces(&ids.remove(ids.iter().rposition(|(kind, _)| kind.split('|').all(is_wanted))?).1))
    };
    let mut templates: Vec<Option<String>> = targets.iter().map(&mut link).collect();
    for pass in PASSES {
        for (target, template) in targets.iter().zip(&mut templates) {
            // An id in an event is the sender's own.
            if template.is_none() && target.schema.get("x-id-of").is_none() {
                *template = matcher.template(target, pass);
            }
        }
    }
    for (target, template) in targets.iter().zip(&mut templates) {
        if template.is_none() && has_sample && is_empty(target.written) {
            *template = target.fallback().map(str::to_owned);
        }
    }
    templates
}

fn proposal(target: &Target, template: String, scope: &Scope) -> Option<Proposal> {
    let replaces = target.written.as_str().filter(|_| !is_empty(target.written)).map(str::to_owned);
    let value = render(&template, scope).filter(|_| replaces.as_ref() != Some(&template))?;
    if !target.finds_nothing(scope) && target.fallen_back(scope).as_ref() == Some(&value) {
        return None;
    }
    Some(Proposal {
        pointer: target.pointer.clone(),
        title: target.title().into(),
        template,
        value,
        replaces,
    })
}

impl Earlier<'_> {
    fn root(&self) -> Option<String> {
        Some(format!("steps{}", written_key(&self.step.id.as_deref()?.into())))
    }
}

/// The kind of record whose id a step or a trigger gives, and the expression that reads the id under `root`.
fn id_given<'a>(with: &'a Value, schema: &'a Value, root: &str) -> Option<(&'a str, String)> {
    let mark = &schema["x-gives-id"];
    let kind = mark["of"].as_str().or_else(|| with[mark["of_setting"].as_str()?].as_str())?;
    Some((kind.trim(), format!("{root}.{}", mark["path"].as_str()?)))
}
