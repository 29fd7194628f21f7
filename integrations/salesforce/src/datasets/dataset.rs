//! What the org knows of a dataset: its fields and its recent uploads.

use jiff::{SignedDuration, Timestamp};
use leadwire_sdk::{Failure, Kept, LongContext, Outcome, Resolved, Route, choices, fixed_text};
use reqwest::Method;
use serde::{Deserialize, de::IgnoredAny};
use serde_json::{Value, json};

use super::{
    field::{Field, api_name},
    layout::{Layout, Origin},
};
use crate::{
    api::{Api, read_json},
    values::soql::quote,
};

const MAX_ALIAS: usize = 80;
pub const UPLOADS_IN_A_DAY: usize = 50;
const DAY: SignedDuration = SignedDuration::from_hours(24);

pub struct Dataset {
    pub exists: bool,
    /// Unknown if no upload made it, or Salesforce no longer has that upload.
    pub fields: Option<Vec<Field>>,
}

#[derive(Deserialize)]
struct Metadata {
    objects: Vec<Object>,
}

#[derive(Deserialize)]
struct Object {
    fields: Vec<Field>,
}

/// The name by which the API knows it. `Web visits` is `Web_visits`.
pub fn alias(typed: &str) -> Outcome<String> {
    let alias = api_name(typed.trim()).replace("__c", "_c");
    let is_foreign = |sign: char| sign.is_alphanumeric() && !sign.is_ascii();
    if !typed.contains(|sign: char| sign.is_ascii_alphanumeric())
        || typed.contains(is_foreign)
        || alias.len() > MAX_ALIAS
    {
        let message =
            format!("A dataset's name has up to {MAX_ALIAS} of the letters A to Z, digits and underscores.");
        return Err(Failure::invalid("/dataset", message).with_value(typed));
    }
    Ok(alias)
}

pub fn check(with: &Value) -> Outcome<()> {
    fixed_text(&with["dataset"]).map_or(Ok(()), |typed| alias(typed).map(drop))
}

pub fn missing(alias: &str) -> Failure {
    let message = format!("The org has no dataset {alias} that the connection's user can see.");
    Failure::permanent("NO_SUCH_DATASET", message).titled("The dataset does not exist").at("/dataset")
}

/// Changes to one dataset go one at a time.
pub fn route(typed: &str) -> Outcome<Route> {
    let order_key = Some(format!("dataset {}", alias(typed)?.to_lowercase()));
    Ok(Route { order_key, noun: Some("dataset".into()), ..Route::default() })
}

impl Dataset {
    pub async fn look_up(api: &Api, alias: &str, context: &LongContext) -> Outcome<Self> {
        let kept = context.kept::<Vec<Field>>(&kept_key(api, alias).await?).await?;
        match api.get::<IgnoredAny>(&format!("wave/datasets/{alias}")).await {
            Err(failure) if &*failure.code == "NOT_FOUND" => return Ok(Self { exists: false, fields: None }),
            found => found?,
        };
        let soql = format!(
            "SELECT Id, MetadataJson FROM InsightsExternalData WHERE EdgemartAlias = {} AND Operation != 'Delete' \
             AND Status IN ('Completed', 'CompletedWithWarnings') ORDER BY CreatedDate DESC, Id DESC LIMIT 1",
            quote(alias)
        );
        let Some(last) = api.first(&soql).await? else { return Ok(Self { exists: true, fields: kept }) };
        let (Some(id), Value::String(_)) = (last["Id"].as_str(), &last["MetadataJson"]) else {
            return Ok(Self { exists: true, fields: None });
        };
        let path = api.path(&format!("sobjects/InsightsExternalData/{id}/MetadataJson"));
        let reply = api.send(Method::GET, &path, |request| request).await.map_err(Failure::harmless)?;
        let objects = read_json::<Metadata>(&reply).map(|metadata| metadata.objects).unwrap_or_default();
        Ok(Self { exists: true, fields: objects.into_iter().next().map(|object| object.fields) })
    }

    /// Its fields, with nothing to fill them.
    pub fn bare_layout(&self) -> Layout {
        let fields = self.fields.clone().unwrap_or_else(|| vec![Field::text("Id", "Id")]);
        Layout { origins: vec![Origin::Nothing; fields.len()], fields }
    }

    /// Salesforce clears old uploads away, and with them the only record of a dataset's exact fields.
    pub async fn remember(api: &Api, alias: &str, fields: &[Field], context: &LongContext) -> Outcome<()> {
        let (label, summary) = (format!("Dataset {alias}"), format!("Its {} fields", fields.len()));
        context.keep_unloaded(&kept_key(api, alias).await?, Kept { label, summary, value: json!(fields) });
        Ok(())
    }
}

async fn kept_key(api: &Api, alias: &str) -> Outcome<String> {
    Ok(format!("{}/{}", api.session().await?.org, alias.to_lowercase()))
}

/// How long until the dataset may take `count` more uploads.
pub async fn wait_for_room(api: &Api, alias: &str, count: usize) -> Outcome<Option<SignedDuration>> {
    let now = Timestamp::now() + api.clock.skew();
    let soql = format!(
        "SELECT CreatedDate FROM InsightsExternalData WHERE EdgemartAlias = {} AND Action = 'Process' \
         AND CreatedDate > {} ORDER BY CreatedDate DESC LIMIT {UPLOADS_IN_A_DAY}",
        quote(alias),
        (now - DAY).strftime("%Y-%m-%dT%H:%M:%SZ"),
    );
    let recent = api.rows(&soql).await?;
    let in_the_way =
        recent.get(UPLOADS_IN_A_DAY - count).and_then(|upload| upload["CreatedDate"].as_str()?.parse().ok());
    Ok(in_the_way.map(|created: Timestamp| (created + DAY).duration_since(now)))
}

/// The form's datasets, of which it shows the first 200.
pub async fn resolve(api: &Api) -> Outcome<Resolved> {
    let listed: Value =
        api.call(Method::GET, "wave/datasets", |request| request.query(&[("pageSize", 200)])).await?;
    let named =
        |dataset: &Value| Some((dataset["name"].as_str()?.to_owned(), dataset["label"].as_str()?.to_owned()));
    let datasets = listed["datasets"].as_array().into_iter().flatten().filter_map(named);
    Ok(vec![("dataset", json!({ "x-choices": choices(datasets), "x-open": true }))])
}
