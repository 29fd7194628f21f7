//! One upload: its header, its parts, and the word to process it. Until that word it changes nothing, and
//! Salesforce takes the word only once, so no retry applies an upload twice.

use base64::prelude::{BASE64_STANDARD, Engine};
use bytes::Bytes;
use jiff::Timestamp;
use leadwire_sdk::{Failure, Outcome, table::blocking};
use reqwest::{Method, header::CONTENT_TYPE};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{Operation, encode::Choice, gzip::Gzip, layout::Layout};
use crate::{
    api::{Api, fault::Fault},
    values::soql::quote,
};

const HEADERS: &str = "sobjects/InsightsExternalData";
/// Salesforce takes less than 10 MB.
const PART_BYTES: usize = 7 << 20;

#[derive(Clone, Serialize, Deserialize)]
pub struct Target {
    pub alias: String,
    pub label: Option<String>,
    pub app: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub struct Shipment {
    pub operation: Operation,
    pub layout: Layout,
    pub choice: Choice,
    /// The id of its header.
    pub id: Option<String>,
    pub sent: Sent,
    /// When its last part was in.
    pub ready_at: Option<Timestamp>,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Sent {
    pub table_parts: usize,
    pub upload_parts: u64,
    pub gzip: Gzip,
    pub row_count: u64,
    pub rounded_count: u64,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct Header {
    action: String,
    status: Option<String>,
    status_message: Option<String>,
}

pub enum Status {
    Open,
    Working,
    Done { warning: Option<String> },
    Failed(Failure),
}

#[derive(Deserialize)]
struct Created {
    id: String,
}

impl Shipment {
    pub fn new(operation: Operation, layout: Layout, choice: Choice) -> Self {
        Self { operation, layout, choice, id: None, sent: Sent::default(), ready_at: None }
    }

    /// If the reply is lost, the header stays empty and does no harm.
    pub async fn open(&mut self, api: &Api, target: &Target) -> Outcome<()> {
        let mut header = json!({
            "EdgemartAlias": target.alias,
            "Format": "Csv",
            "Operation": format!("{:?}", self.operation),
            "Action": "None",
            "NotificationSent": "Never",
            "MetadataJson": BASE64_STANDARD.encode(self.layout.metadata(&target.alias).to_string()),
        });
        for (field, value) in [("EdgemartLabel", &target.label), ("EdgemartContainer", &target.app)] {
            if let Some(value) = value {
                header[field] = json!(value);
            }
        }
        let created: Created = api
            .call(Method::POST, HEADERS, |request| request.json(&header))
            .await
            .map_err(Failure::harmless)?;
        self.id = Some(created.id);
        Ok(())
    }

    /// The number of its last part in Salesforce, which is past `sent` after a kill or a lost reply.
    pub async fn last_part(&self, api: &Api) -> Outcome<u64> {
        let Some(id) = &self.id else { return Ok(0) };
        let soql = format!(
            "SELECT PartNumber FROM InsightsExternalDataPart WHERE InsightsExternalDataId = {} ORDER BY PartNumber DESC LIMIT 1",
            quote(id)
        );
        Ok(api.first(&soql).await?.and_then(|part| part["PartNumber"].as_u64()).unwrap_or_default())
    }

    /// Sends the next bytes of the file, and gives the number of the last part. The same rows always give the
    /// same bytes, so the parts up to `present` are passed over.
    pub async fn send(&self, api: &Api, mut stretch: Bytes, present: u64) -> Outcome<u64> {
        let mut number = self.sent.upload_parts;
        while !stretch.is_empty() {
            let content = stretch.split_to(stretch.len().min(PART_BYTES));
            number += 1;
            if number <= present {
                continue;
            }
            let mut body = format!(
                r#"{{"InsightsExternalDataId":{},"PartNumber":{number},"DataFile":""#,
                json!(self.id)
            );
            let body = blocking(move || {
                body.reserve_exact(content.len().div_ceil(3) * 4 + 2);
                BASE64_STANDARD.encode_string(content, &mut body);
                Ok(Bytes::from(body + "\"}"))
            })
            .await?;
            let finish = |request: reqwest::RequestBuilder| {
                request.header(CONTENT_TYPE, "application/json").body(body.clone())
            };
            match api.call::<Created>(Method::POST, "sobjects/InsightsExternalDataPart", finish).await {
                Err(failure) if &*failure.code != "DUPLICATE_VALUE" => return Err(failure.harmless()),
                _ => {}
            }
        }
        Ok(number)
    }

    pub async fn process(&self, api: &Api) -> Outcome<()> {
        let (path, word) = (api.path(&self.resource()), json!({ "Action": "Process" }));
        let Err(failure) = api.send(Method::PATCH, &path, |request| request.json(&word)).await else {
            return Ok(());
        };
        // The reply may be lost, or an earlier request may have come through after all.
        if matches!(self.status(api).await?, Status::Open) { Err(failure.harmless()) } else { Ok(()) }
    }

    pub async fn status(&self, api: &Api) -> Outcome<Status> {
        let header: Header = api.get(&self.resource()).await?;
        let said = Fault { code: "no reason".into(), message: header.status_message, fields: None }.quoted();
        Ok(match header.status.as_deref() {
            Some("Completed") => Status::Done { warning: None },
            Some("CompletedWithWarnings") => Status::Done { warning: Some(said) },
            Some("Failed" | "NotProcessed") => {
                let message = format!("CRM Analytics did not take the upload. {said}");
                Status::Failed(
                    Failure::permanent("UPLOAD_FAILED", message).titled("An upload to a dataset failed"),
                )
            }
            _ if header.action == "None" => Status::Open,
            _ => Status::Working,
        })
    }

    fn resource(&self) -> String {
        format!("{HEADERS}/{}", self.id.as_deref().unwrap_or_default())
    }
}
