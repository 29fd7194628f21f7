//! The export's form, with the chosen object's fields.

use leadwire_sdk::{Draft, Outcome, Resolved, schema_of};
use serde_json::json;

use super::{layout::is_timestamp, settings::Retype};
use crate::{
    Salesforce,
    describe::Kind,
    forms::{self, chosen_object, field_choices},
};

pub async fn resolve(salesforce: &Salesforce, draft: &Draft) -> Outcome<Resolved> {
    let (mut resolved, object) = chosen_object(salesforce, draft, |object| object.queryable, None).await?;
    resolved.extend(forms::statement::resolve(salesforce, draft).await?);
    let Some(object) = object else { return Ok(resolved) };
    let own = field_choices(&object, |field| field.kind != Kind::Base64);
    // A parent's field and a function are not among the choices.
    let typed = draft.with["fields"].as_array().into_iter().flatten().filter_map(|field| field.as_str());
    let unlisted: Vec<&str> = typed.filter(|field| field.contains(['.', '('])).collect();
    let field = json!({ "type": "string", "x-choices": own, "x-unlisted": unlisted });
    let mut retype = schema_of::<Retype>();
    retype["properties"]["field"]["x-choices"] = own.clone();
    retype["properties"]["field"]["x-unlisted"] = json!(unlisted);
    resolved.extend([
        ("fields", json!({ "items": field })),
        ("except", json!({ "items": field })),
        ("where", forms::conditions(&object)),
        ("timestamp_field", json!({ "x-choices": field_choices(&object, is_timestamp) })),
        ("types", json!({ "items": retype })),
    ]);
    Ok(resolved)
}
