//! Reading documents back: by their ids, or all that match a query.

use std::collections::HashSet;

use http::Method;
use leadwire_sdk::{Failure, Outcome};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{
    bulk::{Change, Verdict},
    cluster::Cluster,
    document::Source,
    refusal,
};

/// The SDK's code for a reply that is past its limit.
const REPLY_TOO_LARGE: &str = "REPLY_TOO_LARGE";
const PAGE_ROWS: usize = 1000;

#[derive(Deserialize)]
pub struct Stored {
    #[serde(rename = "_id")]
    pub id: String,
    /// `None` if there is no such document.
    #[serde(rename = "_version")]
    pub version: Option<i64>,
    #[serde(rename = "_source", default)]
    pub source: Source,
    error: Option<Value>,
}

#[derive(Deserialize)]
struct Page {
    #[serde(rename = "_scroll_id")]
    scroll_id: Option<String>,
    #[serde(rename = "_shards")]
    shards: Value,
    hits: Hits,
}

#[derive(Deserialize)]
struct Hits {
    total: Value,
    hits: Vec<Stored>,
}

impl Cluster {
    /// One for each id, in order, with only `fields`. They are picked here, since a cluster that picks them
    /// rounds their numbers.
    pub async fn documents(
        &self,
        index: &str,
        ids: &[&str],
        fields: &HashSet<String>,
    ) -> Outcome<Vec<Stored>> {
        #[derive(Deserialize)]
        struct Found {
            docs: Vec<Stored>,
        }
        let (path, mut all, mut size) = (format!("{index}/_mget"), Vec::<Stored>::new(), ids.len());
        while all.len() < ids.len() {
            let some = &ids[all.len()..ids.len().min(all.len() + size)];
            let docs = match self.call::<Found>(Method::POST, &path, &json!({ "ids": some })).await {
                Err(failure) if &*failure.code == REPLY_TOO_LARGE && size > 1 => {
                    size /= 2;
                    continue;
                }
                found => found?.docs,
            };
            if docs.len() != some.len() {
                return Err(refusal::not_a_cluster());
            }
            for mut stored in docs {
                if let Some(error) = &stored.error {
                    return Err(refusal::of_error(503, error));
                }
                stored.source.retain(|name, _| fields.contains(name.split('.').next().unwrap_or_default()));
                all.push(stored);
            }
        }
        Ok(all)
    }

    /// Deletes what matches, but for `spared` and for documents that get a newer version meanwhile.
    pub async fn remove(&self, index: &str, query: Value, spared: &HashSet<String>) -> Outcome<u64> {
        let (mut scan, mut removed) = (Scan::new(self, index, query, false), 0);
        while let Some(page) = scan.next_page().await? {
            let stray = page.into_iter().filter(|stored| !spared.contains(&stored.id));
            let changes: Vec<_> =
                stray.map(|Stored { id, version, .. }| Change { id, version, body: None }).collect();
            let verdicts = self.write(index, &changes).await?;
            removed += verdicts.iter().filter(|verdict| **verdict == Verdict::Deleted).count() as u64;
        }
        if removed > 0 {
            self.refresh(index).await?;
        }
        Ok(removed)
    }
}

/// Pages of an index as it was at the first. It uses a scroll, which both products have in the same form.
pub struct Scan<'a> {
    cluster: &'a Cluster,
    index: &'a str,
    search: Value,
    scroll_id: Option<String>,
    pub total: Option<u64>,
}

impl<'a> Scan<'a> {
    pub fn new(cluster: &'a Cluster, index: &'a str, query: Value, with_source: bool) -> Self {
        let search = json!({ "query": query, "_source": with_source, "version": true, "sort": ["_doc"], "size": PAGE_ROWS });
        Self { cluster, index, search, scroll_id: None, total: None }
    }

    /// It begins again with smaller pages if one is too large, so a document may come twice.
    pub async fn next_page(&mut self) -> Outcome<Option<Vec<Stored>>> {
        let page = loop {
            let size = self.search["size"].as_u64().unwrap_or_default();
            match self.fetch().await {
                Err(failure) if &*failure.code == REPLY_TOO_LARGE && size >= 10 => {
                    self.close().await;
                    self.search["size"] = (size / 10).into();
                }
                page => break page?,
            }
        };
        self.scroll_id = page.scroll_id;
        self.total = page.hits.total["value"].as_u64();
        if page.shards["failed"] != 0 {
            let message = format!("A part of the index {} cannot be read just now.", self.index);
            return Err(Failure::retry("SHARD_FAILED", message).titled("The search cluster is unavailable"));
        }
        if page.hits.hits.is_empty() {
            self.close().await;
            return Ok(None);
        }
        Ok(Some(page.hits.hits))
    }

    async fn fetch(&self) -> Outcome<Page> {
        let (path, body) = match &self.scroll_id {
            Some(id) => ("_search/scroll".into(), json!({ "scroll": "5m", "scroll_id": id })),
            None => (format!("{}/_search?scroll=5m", self.index), self.search.clone()),
        };
        self.cluster.call(Method::POST, &path, &body).await
    }

    async fn close(&mut self) {
        if let Some(id) = self.scroll_id.take() {
            // It expires anyway.
            let _ = self
                .cluster
                .call::<Value>(Method::DELETE, "_search/scroll", &json!({ "scroll_id": id }))
                .await;
        }
    }
}
