//! The `owners` query: who can own a record, for a picker and for a round robin.

use std::collections::BTreeSet;

use leadwire_sdk::{Outcome, decode, expr::describe};
use serde_json::{Value, json};

use crate::{
    Salesforce,
    api::Record,
    forms, id,
    naming::text_of,
    users::{Wanted, meant},
    values::soql::quote,
};

const QUEUE_PREFIX: &str = "00G";
/// So many long addresses, twice over, still fit a URL.
const USERS_IN_A_QUERY: usize = 40;

/// With `values`, it says of each whether it is an active owner. Otherwise it searches, as `records` does.
pub async fn owners(salesforce: &Salesforce, params: &Value) -> Outcome<Value> {
    let Some(values) = params.get("values") else { return search(salesforce, params).await };
    let typed: Vec<String> = decode(values)?;
    let queue_id = |typed: &str| id::full(typed).filter(|id| id.starts_with(QUEUE_PREFIX));
    let wanted: BTreeSet<_> = typed
        .iter()
        .filter(|typed| queue_id(typed).is_none())
        .filter_map(|typed| Wanted::read(typed))
        .collect();
    let mut users = Vec::new();
    for some in Vec::from_iter(wanted).chunks(USERS_IN_A_QUERY) {
        users.extend(rows(salesforce, &Wanted::query(some)).await?);
    }
    users.sort_by_key(|user| text_of(user, "Id"));
    users.dedup();
    let ids: Vec<_> = typed.iter().filter_map(|typed| Some(quote(&queue_id(typed)?))).collect();
    let soql =
        format!("SELECT Id, Name, Email FROM Group WHERE Type = 'Queue' AND Id IN ({})", ids.join(","));
    let queues = if ids.is_empty() { Vec::new() } else { rows(salesforce, &soql).await? };

    let standing = |typed: &String| {
        let found: Vec<&Record> = match queue_id(typed) {
            Some(id) => queues.iter().filter(|queue| text_of(queue, "Id").as_ref() == Some(&id)).collect(),
            None => Wanted::read(typed).map(|wanted| meant(&wanted, &users)).unwrap_or_default(),
        };
        let typed = describe(&typed.as_str().into());
        let why = match found[..] {
            [] => format!("No user or queue in Salesforce is {typed}."),
            [row] if text_of(row, "IsActive").is_some_and(|active| active == "false") => {
                let name = text_of(row, "Name").unwrap_or(typed);
                return json!({ "inactive": format!("{name} is inactive in Salesforce.") });
            }
            [row] => {
                let [id, name, email] = ["Id", "Name", "Email"].map(|field| text_of(row, field));
                return json!({ "active": { "id": id, "name": name.unwrap_or(typed), "email": email } });
            }
            _ => format!("Several users in Salesforce have the address {typed}, so it names nobody."),
        };
        json!({ "unknown": why })
    };
    Ok(json!({ "items": typed.iter().map(standing).collect::<Value>() }))
}

async fn rows(salesforce: &Salesforce, soql: &str) -> Outcome<Vec<Record>> {
    salesforce.lookups.pick(&salesforce.api, soql, |rows| Ok(rows.to_vec())).await
}

async fn search(salesforce: &Salesforce, params: &Value) -> Outcome<Value> {
    let (text, value) = (&params["text"], &params["value"]);
    let search = if value.as_str().is_some_and(|value| id::full(value).is_none()) {
        json!({ "object": "User", "keys": ["Username", "Email"], "value": value })
    } else {
        json!({ "object": "Lead", "field": "OwnerId", "text": text, "value": value })
    };
    forms::records(salesforce, &search).await
}
