//! Reads a list from a service, page by page.

pub mod items;
mod paging;

use std::{
    collections::HashSet,
    hash::{BuildHasher, RandomState},
    time::{Duration, Instant},
};

use leadwire_sdk::{Failure, MAX_REPLY_BYTES, Outcome};
use serde_json::Value;

pub use self::paging::Paging;
use crate::{
    account::Web,
    request::{Call, body_of},
};

pub const MAX_ITEMS: usize = 10_000;
const MAX_PAGES: usize = 1_000;
const MAX_TIME: Duration = Duration::from_mins(10);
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
            items: 0,
            bytes: 0,
            seen,
            hasher,
        }
    }

    pub fn has_more(&self) -> bool {
        self.next.is_some()
    }

    pub async fn next(&mut self, web: &Web) -> Outcome<Option<Page>> {
        let Some(call) = self.next.take() else { return Ok(None) };
        let may_be_past_the_end = self.count > 0 && self.paging.is_some_and(Paging::counts);
        let reply = match call.send(web).await {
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
        self.next = next.map(|url| Call { url, ..call });
        Ok(Some(Page { status: reply.status.as_u16(), body, items }))
    }

    fn check_size(&self) -> Outcome<()> {
        let limit = match () {
            () if self.items > MAX_ITEMS => format!("{MAX_ITEMS} items"),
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
