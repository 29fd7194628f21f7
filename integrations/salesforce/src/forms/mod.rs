//! The actions' forms, made from what the org says about itself.

pub mod flow;
mod group;
mod lookup;
mod member;
mod picklist;
mod reading;
pub mod statement;
mod usual;

use std::{
    collections::HashMap,
    sync::Arc,
    time::{Duration, Instant},
};

use leadwire_sdk::{Draft, Outcome, Resolved, choices};
use serde_json::{Value, json};

use self::group::Group;
pub use self::lookup::records;
pub use self::reading::{conditions, of_selection, of_target};
use crate::{
    Salesforce,
    describe::{Field, Freshness, Kind, Object, Summary},
};

/// A field that was just added in Setup is in the form this much later, at the latest.
const FIELDS_MAX_AGE: Duration = Duration::from_secs(15);
/// The list of objects is long, and changes less often.
const OBJECTS_MAX_AGE: Duration = Duration::from_secs(60);

/// The `type` of a setting whose input is a plain one, though a field may bring it a list or a group.
pub const TEXT_OR_NESTED: [&str; 4] = ["string", "array", "object", "null"];

/// What a step does with the fields in its form.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Create,
    Update,
    Upsert,
    Find,
}

impl Purpose {
    fn suits(self, object: &Summary) -> bool {
        match self {
            Self::Create => object.createable,
            Self::Update => object.updateable,
            Self::Upsert => object.createable && object.updateable,
            Self::Find => object.queryable,
        }
    }

    fn takes(self, field: &Field) -> bool {
        match self {
            Self::Create => field.createable,
            Self::Update => field.updateable,
            Self::Upsert => field.createable || field.updateable,
            Self::Find => field.filterable && field.kind != Kind::Other,
        }
    }
}

/// `only` is the object of an action that has no `object` setting.
pub async fn resolve(
    salesforce: &Salesforce,
    draft: &Draft,
    purpose: Purpose,
    only: Option<&str>,
) -> Outcome<Resolved> {
    let (mut resolved, object) =
        chosen_object(salesforce, draft, |object| purpose.suits(object), only).await?;
    let Some(object) = object else { return Ok(resolved) };
    let setting = if purpose == Purpose::Find { "where" } else { "fields" };
    let group = Group::new(salesforce, &object, purpose, draft, setting).await?;
    resolved.push((setting, group.schema()));
    if matches!(purpose, Purpose::Update | Purpose::Upsert) {
        let can_be_empty =
            |field: &Field| field.updateable && (field.nillable || field.kind == Kind::Boolean);
        let items = json!({ "type": "string", "x-choices": field_choices(&object, can_be_empty) });
        resolved.push(("clear", json!({ "items": items })));
    }
    if purpose == Purpose::Upsert {
        resolved.push(("match_on", json!({ "x-choices": field_choices(&object, Field::is_upsert_key) })));
    }
    if purpose == Purpose::Update {
        resolved.push(("id", record_picker(&object)));
    }
    Ok(resolved)
}

/// The choices for `object`, and the one that is chosen.
pub async fn chosen_object(
    salesforce: &Salesforce,
    draft: &Draft,
    suits: impl Fn(&Summary) -> bool,
    only: Option<&str>,
) -> Outcome<(Resolved, Option<Arc<Object>>)> {
    let within = |age| within(draft, age);
    let mut resolved = Resolved::new();
    if only.is_none() {
        let list = salesforce.describes.list(&salesforce.api, within(OBJECTS_MAX_AGE)).await?;
        resolved.push(("object", object_choices(&list.sobjects, suits)));
    }
    let Some(name) = only.or(draft.fixed("object")) else { return Ok((resolved, None)) };
    let object = match salesforce.describe(name, within(FIELDS_MAX_AGE)).await {
        // The form must still open, so that another object can be chosen.
        Err(failure) if only.is_none() && &*failure.code == "INVALID_TYPE" => return Ok((resolved, None)),
        outcome => outcome?,
    };
    if let Some((_, setting)) = resolved.first_mut() {
        setting["x-gives"] = gives(&object);
        // Histories and shares are not offered, but they work.
        setting["x-unlisted"] = json!([object.name]);
    }
    Ok((resolved, Some(object)))
}

/// What templates can read from the `record` in an output.
fn gives(object: &Object) -> Value {
    let parents = object.fields.iter().filter_map(|field| field.relationship_name.as_ref());
    let names: Vec<_> = object.fields.iter().map(|field| &field.name).chain(parents).collect();
    json!({ "path": "record", "label": object.label, "fields": names })
}

fn within(draft: &Draft, age: Duration) -> Freshness {
    let now = Instant::now();
    Freshness::Since(now.checked_sub(age).filter(|_| !draft.refresh).unwrap_or(now))
}

/// The `x-search` that finds an object's records by name.
pub fn search(object: &str) -> Value {
    json!({ "query": "records", "params": { "object": object } })
}

fn record_picker(object: &Object) -> Value {
    let search = search(&object.name);
    json!({ "title": object.label, "x-search": search, "x-id-of": [object.name] })
}

fn object_choices(all: &[Summary], suits: impl Fn(&Summary) -> bool) -> Value {
    let mut objects: Vec<&Summary> =
        all.iter().filter(|object| suits(object) && object.associate_entity_type.is_none()).collect();
    objects.sort_by_cached_key(|object| (usual::object_rank(&object.name), object.label.to_lowercase()));
    let labels = distinct(objects.iter().map(|object| (&*object.name, &*object.label)));
    json!({ "x-choices": choices(objects.iter().map(|object| &*object.name).zip(labels)) })
}

pub fn field_choices(object: &Object, is_offered: impl Fn(&Field) -> bool) -> Value {
    let mut fields: Vec<&Field> =
        object.fields.iter().map(AsRef::as_ref).filter(|field| is_offered(field)).collect();
    fields.sort_by_cached_key(|field| member::label(field).to_lowercase());
    let labels = distinct(fields.iter().map(|field| (&*field.name, member::label(field))));
    choices(fields.iter().map(|field| &*field.name).zip(labels))
}

/// The labels of these names. Salesforce lets two things share a label, and only the name tells them apart.
pub fn distinct<'a>(named: impl Iterator<Item = (&'a str, &'a str)> + Clone) -> Vec<String> {
    let mut uses: HashMap<&str, usize> = HashMap::new();
    named.clone().for_each(|(_, label)| *uses.entry(label).or_default() += 1);
    named
        .map(|(name, label)| if uses[label] > 1 { format!("{label} ({name})") } else { label.into() })
        .collect()
}
