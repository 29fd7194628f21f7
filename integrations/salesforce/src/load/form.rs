//! The load's form: that of the step which writes one such record, where a column may stand in for any field.

use leadwire_sdk::{Action, Draft, Outcome, Resolved};
use serde_json::{Value, json};

use crate::{
    Salesforce,
    actions::AddToCampaign,
    forms::{self, Purpose},
};

pub async fn resolve(salesforce: &Salesforce, draft: &Draft) -> Outcome<Resolved> {
    let operation = draft.fixed("operation").unwrap_or("create");
    let mut resolved = match operation {
        "people" => forms::resolve(salesforce, draft, Purpose::Create, Some("Lead")).await?,
        "upsert" => forms::resolve(salesforce, draft, Purpose::Upsert, None).await?,
        "update" => forms::resolve(salesforce, draft, Purpose::Update, None).await?,
        "delete" => {
            let (objects, _) =
                forms::chosen_object(salesforce, draft, |object| object.deletable, None).await?;
            [objects, vec![("fields", json!({ "properties": {} }))]].concat()
        }
        _ => forms::resolve(salesforce, draft, Purpose::Create, None).await?,
    };
    resolved.retain(|(setting, _)| *setting != "id");
    for (setting, schema) in &mut resolved {
        let Some(schema) = schema.as_object_mut().filter(|_| matches!(*setting, "fields" | "object")) else {
            continue;
        };
        schema.remove("x-gives");
        if *setting == "fields" {
            // Auto-map reads the event, and would propose “Unknown” where a column has the value.
            for member in
                schema["properties"].as_object_mut().into_iter().flat_map(|members| members.values_mut())
            {
                member["x-automap"] = "never".into();
                member.as_object_mut().and_then(|member| member.remove("x-fallback"));
            }
            let mut usual: Vec<Value> = Vec::new();
            if matches!(operation, "update" | "delete") {
                schema["properties"]["Id"] = json!({ "type": "string", "title": "Record ID" });
                usual.push("Id".into());
            }
            for list in ["required", "x-usual"].into_iter().filter_map(|key| schema.remove(key)) {
                usual.extend(list.as_array().into_iter().flatten().cloned());
            }
            schema.insert("x-usual".into(), usual.into());
        }
    }
    let statuses = AddToCampaign::resolve(salesforce, draft).await?;
    resolved.extend(statuses.into_iter().map(|(_, choices)| ("member_status", choices)));
    Ok(resolved)
}
