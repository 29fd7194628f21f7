//! Reads a list from a service, page by page.

pub mod items;
mod paging;

use std::{
    collections::HashSet,
    hash::{BuildHasher, RandomState},
    time::{Duration, Instant},
};

use leadwire_sdk::{Failure, FailureClass, MAX_REPLY_BYTES, Outcome, Reply};
use serde_json::Value;
use tokio::time::sleep;

pub use self::paging::Paging;
use crate::{
    account::Web,
    request::{Call, body_of},
};

const MAX_ITEMS: usize = 10_000;
const MAX_PAGES: usize = 1_000;
const MAX_TIME: Duration = Duration::from_mins(10);
const USUAL_PAUSE: Duration = Duration::from_secs(10);
const MAX_PAUSE: Duration = Duration::from_mins(1);
pub const TOO_LONG: &str = "LIST_TOO_LONG";

pub struct Page {
    pub status: u16,
    /// With its list emptied.
    pub body: Value,
    pub items: Vec<Value>,
}

pub struct Pages<'a> {
    next: Option<Call>,
    paging: Option<&'a Paging>,
    items_at: &'a str,
    began: Instant,
    pub count: usize,
    pub max_items: usize,
    /// The list goes on, and nothing says how to follow it.
    pub is_cut_off: bool,
    items: usize,
    bytes: usize,
    /// Hashes of the pages so far, by which a service that goes round in circles is noticed.
    seen: HashSet<u64>,
    hasher: RandomState,
}

impl<'a> Pages<'a> {
    pub fn new(first: Call, items_at: &'a str, paging: Option<&'a Paging>) -> Self {
        let (began, seen, hasher) = (Instant::now(), HashSet::new(), RandomState::new());
        Self {
            next: Some(first),
            paging,
            items_at: items_at.trim(),
            began,
            count: 0,
            max_items: MAX_ITEMS,
            is_cut_off: false,
            items: 0,
            bytes: 0,
            seen,
            hasher,
        }
    }

    pub fn has_more(&self) -> bool {
        self.next.is_some() || self.is_cut_off
    }

    pub async fn next(&mut self, web: &Web) -> Outcome<Option<Page>> {
        let Some(call) = self.next.take() else { return Ok(None) };
        let may_be_past_the_end = self.count > 0 && self.paging.is_some_and(Paging::counts);
        let reply = match self.fetch(&call, web).await {
            Err(failure) if may_be_past_the_end && &*failure.code == "HTTP_404" => return Ok(None),
            reply => reply?,
        };
        let mut body = body_of(&reply);
        let is_nothing = reply.status == http::StatusCode::NO_CONTENT;
        let items = if is_nothing { Vec::new() } else { items::take(&mut body, self.items_at)? };
        (self.count, self.items, self.bytes) =
            (self.count + 1, self.items + items.len(), self.bytes + reply.body.len());
        self.check_size()?;
        if !items.is_empty() && !self.seen.insert(self.hasher.hash_one(&items)) {
            let message = format!(
                "Page {} has the same items as an earlier one. Check the names in the settings for pages.",
                self.count
            );
            return Err(Failure::permanent("SAME_PAGE", message).at("/paging").titled("The pages repeat"));
        }
        let next =
            self.paging.map(|paging| paging.next(&call.url, &reply.headers, &body, &items)).transpose()?;
        // Some services end with an empty page that points to itself.
        let next = next.flatten().filter(|next| *next != call.url || !items.is_empty());
        self.is_cut_off =
            self.paging.is_none() && !items.is_empty() && paging::points_on(&reply.headers, &body);
        self.next = next.map(|url| Call { url, ..call });
        Ok(Some(Page { status: reply.status.as_u16(), body, items }))
    }

    /// The engine would start again from the first page, and a long list would meet the same rate limit for ever.
    async fn fetch(&self, call: &Call, web: &Web) -> Outcome<Reply> {
        loop {
            let outcome = call.send(web).await;
            let throttled = outcome.as_ref().err().filter(|failure| failure.class == FailureClass::Throttled);
            match throttled.map(|failure| failure.retry_after.unwrap_or(USUAL_PAUSE)) {
                Some(pause) if self.count > 0 && pause <= MAX_PAUSE => {
                    sleep(pause.max(Duration::from_secs(1))).await
                }
                _ => return outcome,
            }
            self.check_size()?;
        }
    }

    fn check_size(&self) -> Outcome<()> {
        let limit = match () {
            () if self.items > self.max_items => format!("{MAX_ITEMS} items"),
            () if self.count > MAX_PAGES => format!("{MAX_PAGES} pages"),
            () if self.bytes > MAX_REPLY_BYTES => format!("{} MB", MAX_REPLY_BYTES >> 20),
            () if self.began.elapsed() > MAX_TIME => {
                format!("{} minutes of reading", MAX_TIME.as_secs() / 60)
            }
            () => return Ok(()),
        };
        let message =
            format!("The list is longer than the limit of {limit}. Ask the service for fewer items.");
        Err(Failure::permanent(TOO_LONG, message).at("/url").titled("The list is too long"))
    }
}
