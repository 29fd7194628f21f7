//! Several queries for the price of one call. They travel in the body, where a URI's limit does not apply.

use leadwire_sdk::{Failure, Outcome, Reply};
use reqwest::{Method, StatusCode};
use serde::Deserialize;
use serde_json::{Value, json, value::RawValue};
use url::form_urlencoded::byte_serialize;

use super::{Api, Record, fault, query::Page, read_json};

pub const MAX_QUERIES: usize = 5;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Answers {
    composite_response: Vec<Answer>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Answer {
    body: Box<RawValue>,
    http_status_code: u16,
}

impl Api {
    /// All the records of each query, so each should have a limit.
    pub async fn rows_of_each(&self, queries: &[String]) -> Outcome<Vec<Vec<Record>>> {
        let mut all = Vec::with_capacity(queries.len());
        for together in queries.chunks(MAX_QUERIES) {
            for first in self.first_pages("query", together).await? {
                let (mut records, mut next) = (Vec::new(), Some(first));
                while let Some(mut page) = next {
                    records.append(&mut page.records);
                    next = self.next_page(&page).await?;
                }
                all.push(records);
            }
        }
        Ok(all)
    }

    /// One call, for up to [`MAX_QUERIES`]. The resource is `query` or `queryAll`.
    pub async fn first_pages(&self, resource: &str, queries: &[String]) -> Outcome<Vec<Page>> {
        let replies = self.first_replies(&self.path(resource), queries).await;
        replies.and_then(|replies| replies.iter().map(read_json).collect()).map_err(Failure::harmless)
    }

    pub(super) async fn first_replies(&self, path: &str, queries: &[String]) -> Outcome<Vec<Reply>> {
        let request = |(at, soql): (usize, &String)| {
            let url = format!("{path}?q={}", String::from_iter(byte_serialize(soql.as_bytes())));
            json!({ "method": "GET", "url": url, "referenceId": format!("query{at}") })
        };
        let requests: Value = queries.iter().enumerate().map(request).collect();
        // Collating would leave their order to Salesforce.
        let body = json!({ "collateSubrequests": false, "compositeRequest": requests });
        let answers: Answers = self.call(Method::POST, "composite", |request| request.json(&body)).await?;
        if answers.composite_response.len() != queries.len() {
            return Err(unreadable());
        }
        answers.composite_response.into_iter().map(Answer::reply).collect()
    }
}

impl Answer {
    fn reply(self) -> Outcome<Reply> {
        let status = StatusCode::from_u16(self.http_status_code).map_err(|_| unreadable())?;
        let reply = Reply { status, headers: Default::default(), body: self.body.get().into() };
        if status.is_success() { Ok(reply) } else { Err(fault::of_call(&reply)) }
    }
}

fn unreadable() -> Failure {
    Failure::retry("UNREADABLE_REPLY", "Salesforce's reply to a search cannot be read.")
}
