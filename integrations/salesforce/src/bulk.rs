//! Jobs of Bulk API 2.0, which Salesforce works through in its own time.

use jiff::{SignedDuration, Timestamp};
use leadwire_sdk::{Failure, Outcome, Reply};
use reqwest::{Method, RequestBuilder};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::api::{Api, fault::Fault, read_json, versioned};

const SHORTEST_WAIT: SignedDuration = SignedDuration::from_millis(250);
const LONGEST_WAIT: SignedDuration = SignedDuration::from_secs(60);

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum JobKind {
    Query,
    Ingest,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Job {
    pub kind: JobKind,
    pub id: String,
    /// Results must be asked for in the API version that made the job.
    pub version: u16,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum State {
    Open,
    UploadComplete,
    InProgress,
    JobComplete,
    Failed,
    Aborted,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Status {
    pub id: String,
    pub state: State,
    #[serde(default)]
    pub number_records_processed: u64,
    #[serde(default)]
    pub number_records_failed: u64,
    pub error_message: Option<String>,
}

impl JobKind {
    fn resource(self) -> &'static str {
        match self {
            Self::Query => "jobs/query",
            Self::Ingest => "jobs/ingest",
        }
    }
}

impl Job {
    pub async fn create(api: &Api, kind: JobKind, version: u16, asked: &Value) -> Outcome<Self> {
        let path = versioned(version, kind.resource());
        let status: Status = read_json(&api.send(Method::POST, &path, |request| request.json(asked)).await?)?;
        Ok(Self { kind, id: status.id, version })
    }

    pub async fn status(&self, api: &Api) -> Outcome<Status> {
        let reply = self.send(api, Method::GET, "", |request| request).await;
        reply.and_then(|reply| read_json(&reply)).map_err(Failure::harmless)
    }

    pub async fn set_state(&self, api: &Api, state: State) -> Outcome<()> {
        self.send(api, Method::PATCH, "", |request| request.json(&json!({ "state": state }))).await.map(drop)
    }

    /// `part` is empty for the job itself, or a resource under it such as `/results`.
    pub async fn send(
        &self,
        api: &Api,
        method: Method,
        part: &str,
        finish: impl Fn(RequestBuilder) -> RequestBuilder,
    ) -> Outcome<Reply> {
        let path = versioned(self.version, &format!("{}/{}{part}", self.kind.resource(), self.id));
        api.send(method, &path, finish).await
    }
}

impl Status {
    /// Why the job will never complete, if it won't.
    pub fn failure(&self) -> Option<Failure> {
        let id = &self.id;
        match self.state {
            State::Failed => {
                let said =
                    Fault { code: "no reason".into(), message: self.error_message.clone(), fields: None };
                let message = format!("The bulk job {id} failed. {}", said.quoted());
                Some(Failure::permanent("BULK_JOB_FAILED", message).titled("A bulk job failed in Salesforce"))
            }
            State::Aborted => {
                let message = format!("Someone stopped the bulk job {id} in Salesforce.");
                Some(Failure::permanent("BULK_JOB_ABORTED", message).titled("A bulk job was stopped"))
            }
            _ => None,
        }
    }
}

/// Each look is an API call, so they thin out as the job grows old.
pub fn next_look(created: Timestamp) -> Timestamp {
    let now = Timestamp::now();
    now + (now.duration_since(created) / 3).clamp(SHORTEST_WAIT, LONGEST_WAIT)
}
