//! One page of an export, from either API.

use leadwire_sdk::{Failure, Outcome, Reply};
use reqwest::Method;
use serde::{Deserialize, Serialize};

use super::{layout::Layout, rest};
use crate::{api::Api, bulk::Job};

/// Three pages are in memory at once. One of this size, or a little longer, makes one part of a table.
const PAGE_BYTES: usize = 3_800_000;
const FIRST_PAGE_CELLS: usize = 300_000;

/// Where a page is.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Place {
    Rest { version: u16, locator: String },
    Bulk { job: Job, locator: Option<String>, rows: usize, total: u64 },
}

pub struct Page {
    pub cells: Cells,
    /// The rows of all pages.
    pub total: u64,
    pub next: Option<Place>,
}

pub enum Cells {
    Split(Vec<Vec<String>>),
    /// With a header.
    Csv {
        csv: Vec<u8>,
        rows: usize,
    },
}

impl Cells {
    pub fn row_count(&self) -> u64 {
        match self {
            Self::Split(rows) => rows.len() as u64,
            Self::Csv { rows, .. } => *rows as u64,
        }
    }
}

impl Place {
    pub fn first_of(job: Job, total: u64, layout: &Layout) -> Self {
        Self::Bulk { job, locator: None, rows: FIRST_PAGE_CELLS / layout.sources.len(), total }
    }

    pub async fn fetch(&self, api: &Api, layout: &Layout) -> Outcome<Page> {
        let page = match self {
            Self::Rest { version, locator } => rest::later_page(api, *version, locator, layout).await,
            Self::Bulk { job, locator, rows, total } => results(api, job, locator.as_deref(), *rows)
                .await
                .and_then(|reply| csv_page(reply, job, *total)),
        };
        page.map_err(Failure::harmless)
    }
}

async fn results(api: &Api, job: &Job, locator: Option<&str>, mut rows: usize) -> Outcome<Reply> {
    loop {
        let asked = [("locator", locator.map(String::from)), ("maxRecords", Some(rows.to_string()))];
        match job.send(api, Method::GET, "/results", |request| request.query(&asked)).await {
            Err(failure) if &*failure.code == "REPLY_TOO_LARGE" && rows > 1 => rows = rows.div_ceil(4),
            reply => return reply,
        }
    }
}

fn csv_page(reply: Reply, job: &Job, total: u64) -> Outcome<Page> {
    let header = |name| reply.headers.get(name).and_then(|value| value.to_str().ok());
    let rows = header("Sforce-NumberOfRecords").and_then(|rows| rows.parse::<usize>().ok());
    // Taking a page without them for the last would cut the export short.
    let (rows, locator) = rows.zip(header("Sforce-Locator")).ok_or_else(|| {
        Failure::retry(
            "UNREADABLE_REPLY",
            "A page of the bulk job does not say how many rows it has, or what follows.",
        )
    })?;
    let next = (!matches!(locator, "null" | "")).then(|| Place::Bulk {
        job: job.clone(),
        locator: Some(locator.into()),
        rows: (PAGE_BYTES * rows / reply.body.len().max(1)).max(1),
        total,
    });
    Ok(Page { cells: Cells::Csv { csv: reply.body, rows }, total, next })
}
