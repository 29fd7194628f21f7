use leadwire_sdk::{Failure, Outcome, Reply};
use reqwest::Method;
use serde::Deserialize;
use serde_json::{Map, Value};
use url::form_urlencoded::byte_serialize;

use super::{Api, read_json};

/// What a query may take of the 16,384 bytes that Salesforce allows for the URI and the headers.
pub const MAX_QUERY_BYTES: usize = 13_000;

pub type Record = Map<String, Value>;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Page {
    pub records: Vec<Record>,
    /// The rows of all its pages.
    pub total_size: usize,
    next_records_url: Option<String>,
}

pub fn encoded_length(soql: &str) -> usize {
    byte_serialize(soql.as_bytes()).map(str::len).sum()
}

impl Api {
    pub async fn first(&self, soql: &str) -> Outcome<Option<Record>> {
        Ok(self.rows(soql).await?.into_iter().next())
    }

    /// The records of a query whose limit is within one page.
    pub async fn rows(&self, soql: &str) -> Outcome<Vec<Record>> {
        Ok(self.page("query", Some(soql)).await?.records)
    }

    /// The first page of a query.
    pub async fn query(&self, soql: &str) -> Outcome<Page> {
        self.page("query", Some(soql)).await
    }

    /// The first page of a query that also looks in the recycle bin.
    pub async fn query_all(&self, soql: &str) -> Outcome<Page> {
        self.page("queryAll", Some(soql)).await
    }

    pub async fn next_page(&self, page: &Page) -> Outcome<Option<Page>> {
        let Some(locator) = page.next_records_url.as_ref().and_then(|url| url.rsplit('/').next()) else {
            return Ok(None);
        };
        self.page(&format!("query/{locator}"), None).await.map(Some)
    }

    /// The first page of a query at `path`. One that is too long for a URI travels in a body.
    pub async fn query_of_any_length(&self, path: &str, soql: &str) -> Outcome<Reply> {
        if encoded_length(soql) <= MAX_QUERY_BYTES {
            return self.page_reply(path, Some(soql)).await;
        }
        Ok(self.first_replies(path, &[soql.to_owned()]).await.map_err(Failure::harmless)?.remove(0))
    }

    async fn page(&self, resource: &str, soql: Option<&str>) -> Outcome<Page> {
        read_json(&self.page_reply(&self.path(resource), soql).await?).map_err(Failure::harmless)
    }

    pub async fn page_reply(&self, path: &str, soql: Option<&str>) -> Outcome<Reply> {
        let of_size = |rows: u16| {
            self.send(Method::GET, path, move |request| {
                request.query(&[("q", soql)]).header("Sforce-Query-Options", format!("batchSize={rows}"))
            })
        };
        let page = match of_size(2000).await {
            // Long text can make a full page larger than we take.
            Err(failure) if &*failure.code == "REPLY_TOO_LARGE" => of_size(200).await,
            page => page,
        };
        page.map_err(Failure::harmless)
    }
}
