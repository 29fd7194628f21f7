//! CRM Analytics' dataflows, recipes and jobs.

use jiff::Timestamp;
use leadwire_sdk::{Failure, FailureClass, Outcome, expr::did_you_mean};
use reqwest::Method;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::json;

use crate::api::{Api, read_json};

/// A dataflow, or a recipe.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Dataflow {
    pub id: String,
    pub name: String,
    pub label: String,
    /// Only a recipe has one.
    pub target_dataflow_id: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Job {
    pub id: String,
    pub status: String,
    /// From 0 to 1.
    pub progress: Option<f64>,
    pub message: Option<String>,
    pub created_date: Timestamp,
    pub executed_date: Option<Timestamp>,
    pub end_date: Option<Timestamp>,
    pub duration: Option<f64>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Page<T> {
    #[serde(alias = "dataflows", alias = "recipes", alias = "dataflowJobs")]
    items: Vec<T>,
    next_page_url: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct Allowance {
    pub max: i64,
    pub remaining: i64,
}

impl Dataflow {
    pub async fn all(api: &Api) -> Outcome<Vec<Self>> {
        let mut recipes: Vec<Self> = list(api, "wave/recipes?format=R3&pageSize=200").await?;
        recipes.retain(|recipe| recipe.target_dataflow_id.is_some());
        let mut all: Vec<Self> = list(api, "wave/dataflows").await?;
        all.retain(|dataflow| recipes.iter().all(|recipe| recipe.started_as() != dataflow.id));
        all.extend(recipes);
        all.sort_by_cached_key(|dataflow| dataflow.label.to_lowercase());
        Ok(all)
    }

    /// `given` is an id, a name or a label.
    pub async fn find(api: &Api, given: &str) -> Outcome<Self> {
        let (all, given) = (Self::all(api).await?, given.trim());
        let is_id = |id: &str| matches!(given.len(), 15 | 18) && id.starts_with(given);
        let ways: [&(dyn Fn(&&Self) -> bool + Sync); 3] = [
            &|one| is_id(&one.id) || is_id(one.started_as()),
            &|one| one.name.eq_ignore_ascii_case(given),
            &|one| one.label.to_lowercase() == given.to_lowercase(),
        ];
        let found =
            ways.iter().map(|way| all.iter().filter(way).collect::<Vec<_>>()).find(|found| !found.is_empty());
        let (code, title, message) = match found.as_deref() {
            Some([one]) => return Ok((*one).clone()),
            Some(several) => (
                "SEVERAL_DATAFLOWS",
                "Several dataflows or recipes have this name",
                format!(
                    "{} dataflows or recipes are called “{given}”. Choose one from the list.",
                    several.len()
                ),
            ),
            None => {
                let hint = did_you_mean(given, all.iter().flat_map(|one| [&*one.label, &*one.name]));
                let message =
                    format!("The connection's user sees no dataflow or recipe called “{given}”.{hint}");
                ("UNKNOWN_DATAFLOW", "A dataflow or recipe does not exist", message)
            }
        };
        Err(Failure::permanent(code, message).titled(title).at("/dataflow"))
    }

    pub fn kind(&self) -> &'static str {
        if self.target_dataflow_id.is_some() { "recipe" } else { "dataflow" }
    }

    fn started_as(&self) -> &str {
        self.target_dataflow_id.as_ref().unwrap_or(&self.id)
    }

    pub async fn jobs(&self, api: &Api) -> Outcome<Vec<Job>> {
        list(api, &format!("wave/dataflowjobs?dataflowId={}&pageSize=200", self.started_as())).await
    }

    pub async fn start(&self, api: &Api) -> Outcome<Job> {
        let body = json!({ "dataflowId": self.started_as(), "command": "start" });
        api.call(Method::POST, "wave/dataflowjobs", |request| request.json(&body)).await
    }
}

impl Job {
    pub async fn read(api: &Api, id: &str) -> Outcome<Self> {
        api.get(&format!("wave/dataflowjobs/{id}")).await
    }

    pub fn has_ended(&self) -> bool {
        matches!(&*self.status, "Success" | "Warning" | "Failure" | "Cancelled")
    }
}

/// The org's runs in 24 hours. A user without View Setup and Configuration is not told.
pub async fn allowance(api: &Api) -> Outcome<Option<Allowance>> {
    #[derive(Deserialize)]
    struct Limits {
        #[serde(rename = "DailyAnalyticsDataflowJobExecutions")]
        runs: Option<Allowance>,
    }
    match api.get::<Limits>("limits").await {
        Err(failure) if matches!(failure.class, FailureClass::Permanent | FailureClass::Auth) => Ok(None),
        limits => Ok(limits?.runs),
    }
}

async fn list<T: DeserializeOwned>(api: &Api, resource: &str) -> Outcome<Vec<T>> {
    let (mut all, mut next) = (Vec::new(), Some(api.path(resource)));
    while let Some(url) = next {
        let (path, query) = url.split_once('?').unwrap_or((&url, ""));
        let query: Vec<_> = url::form_urlencoded::parse(query.as_bytes()).collect();
        let reply = api.send(Method::GET, path, |request| request.query(&query)).await;
        let page: Page<T> = reply.and_then(|reply| read_json(&reply)).map_err(explain)?;
        all.extend(page.items);
        next = page.next_page_url;
    }
    Ok(all)
}

fn explain(failure: Failure) -> Failure {
    if &*failure.code != "FUNCTIONALITY_NOT_ENABLED" {
        return failure.harmless();
    }
    let message = "CRM Analytics is not turned on for this org or for the connection's user, who needs the \
                   permission Edit CRM Analytics Dataflows.";
    Failure::permanent(&failure.code, message).titled("CRM Analytics is not turned on")
}
