//! The forms of the steps that name records and write no fields.

use leadwire_sdk::{Draft, Outcome, Resolved};
use serde_json::{Value, json};

use super::{Purpose, chosen_object, field_choices, record_picker};
use crate::{
    Salesforce,
    describe::{Object, Summary},
};

/// For the settings `object` and `id`.
pub async fn of_target(
    salesforce: &Salesforce,
    draft: &Draft,
    suits: fn(&Summary) -> bool,
) -> Outcome<Resolved> {
    let (mut resolved, object) = chosen_object(salesforce, draft, suits, None).await?;
    resolved.extend(object.map(|object| ("id", record_picker(&object))));
    Ok(resolved)
}

/// For a list of conditions, an order, and the fields to read.
pub async fn of_selection(salesforce: &Salesforce, draft: &Draft) -> Outcome<Resolved> {
    let (mut resolved, object) = chosen_object(salesforce, draft, |object| object.queryable, None).await?;
    let Some(object) = object else { return Ok(resolved) };
    let every_field = json!({ "type": "string", "x-choices": field_choices(&object, |_| true) });
    resolved.extend([
        ("where", conditions(&object)),
        ("order_by", json!({ "x-choices": field_choices(&object, |field| field.sortable) })),
        ("fields", json!({ "items": every_field })),
    ]);
    Ok(resolved)
}

/// For a list of conditions on the object's fields.
pub fn conditions(object: &Object) -> Value {
    let mut condition = leadwire_sdk::schema_of::<crate::read::Condition>();
    condition["properties"]["field"]["x-choices"] = field_choices(object, |field| Purpose::Find.takes(field));
    json!({ "items": condition })
}
