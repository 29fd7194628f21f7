//! One look at the list. Each item that a zap has seen is a note, stored with its run.

use std::collections::{HashMap, HashSet};

use leadwire_sdk::{Cursor, Disposition, Event, Failure, Health, Note, Outcome, Outlet, Watcher};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{
    Found, NewItem,
    listing::{Item, Listing},
};
use crate::{
    account::Web,
    hook::subject,
    list::{self, Pages},
};

const CUT_OFF: &str = "The list has more pages, and only the first is read, so new items can be missed. \
                       Under Pages, say how to reach the next.";
const MAYBE_NEW: &str = "The trigger's settings changed, and the zap has not seen this item before. It may be new, \
                         or an older one that has come into view. Re-run it if it should run, or else dismiss it.";

pub async fn look(watcher: &mut Watcher<NewItem>, web: &Web) -> Outcome<()> {
    let outcome = deliver_new(watcher, web).await;
    let failing = |failure: &Failure| Health::Failing(failure.message.clone());
    watcher.outlet.report(outcome.as_ref().map_or_else(failing, |()| Health::Working));
    outcome
}

async fn deliver_new(watcher: &mut Watcher<NewItem>, web: &Web) -> Outcome<()> {
    let (with, outlet) = (&watcher.settings, &*watcher.outlet);
    let call = with.call(web)?;
    let listing = with.listing(&call.url);
    let earlier = watcher.cursor.as_ref().and_then(|cursor| Listing::deserialize(cursor).ok());
    let is_first = earlier.as_ref() != Some(&listing);
    let mut pages = with.pages(call);
    let mut unseen = with.read_unseen(&mut pages, web, outlet, &listing, is_first).await?;
    let verdict = if pages.is_cut_off { Err(Failure::invalid("/paging", CUT_OFF)) } else { Ok(()) };
    if unseen.is_empty() && !is_first {
        return verdict;
    }
    let note = |item: &Item| Note { key: item.key.clone(), value: Value::Null, until: None };
    let notes = unseen.iter().map(note).collect();
    unseen = match earlier {
        Some(earlier) if is_first => with.maybe_new(unseen, &earlier, &listing, outlet).await?,
        Some(_) => unseen,
        None => Vec::new(),
    };
    if with.newest_first {
        unseen.reverse();
    }
    let keyed = |Item { key, value, fault }| {
        let disposition = fault.map_or(Disposition::Run, Disposition::Fail);
        Event { dedup_key: Some(key), disposition, ..event(&listing, value) }
    };
    let cursor = Cursor { position: json!(listing), rescan_from: None };
    outlet.deliver_noting(unseen.into_iter().map(keyed).collect(), notes, cursor.clone()).await?;
    watcher.cursor = Some(cursor.position);
    verdict
}

impl NewItem {
    /// All or nothing: were the first pages delivered alone, the next look would stop before the rest.
    async fn read_unseen(
        &self,
        pages: &mut Pages<'_>,
        web: &Web,
        outlet: &dyn Outlet,
        listing: &Listing,
        is_first: bool,
    ) -> Outcome<Vec<Item>> {
        let (mut unseen, mut met) = (Vec::new(), HashSet::new());
        loop {
            let items = match pages.next(web).await {
                Ok(Some(page)) => page.items,
                Ok(None) => return Ok(unseen),
                // No later look reads this far back.
                Err(failure)
                    if &*failure.code == list::TOO_LONG
                        && is_first
                        && self.newest_first
                        && pages.count > 1 =>
                {
                    return Ok(unseen);
                }
                Err(mut failure) if &*failure.code == list::TOO_LONG && !self.newest_first => {
                    failure.message += " If its newest items come first, say so under More options.";
                    return Err(failure);
                }
                Err(failure) => return Err(failure),
            };
            if is_first {
                listing.check_ids(&items)?;
            }
            let mut found = listing.identify(items);
            let keys: Vec<_> = found.iter().map(|item| item.key.clone()).collect();
            let seen = if is_first { HashMap::new() } else { outlet.recall(&keys).await? };
            found.retain(|item| !seen.contains_key(&item.key));
            if self.newest_first && found.is_empty() && !keys.is_empty() {
                return Ok(unseen);
            }
            unseen.extend(found.into_iter().filter(|item| met.insert(item.key.clone())));
        }
    }

    /// After an edit, nothing tells an item that came since the last look from an old one that the edit has
    /// brought into view. So a person decides, unless it is plainly another list.
    async fn maybe_new(
        &self,
        items: Vec<Item>,
        earlier: &Listing,
        listing: &Listing,
        outlet: &dyn Outlet,
    ) -> Outcome<Vec<Item>> {
        // The zap may have had these settings before, too.
        let keys_of = |item: &Item| {
            [earlier.key_of(&item.value, false), earlier.key_of(&item.value, true), item.key.clone()]
        };
        let keys: Vec<_> = items.iter().map(keys_of).collect();
        let seen = outlet.recall(keys.as_flattened()).await?;
        let known: Vec<_> = keys.iter().map(|keys| keys.iter().any(|key| seen.contains_key(key))).collect();
        let end = match known.iter().rposition(|is_known| *is_known) {
            None if earlier.address != listing.address => 0,
            Some(oldest_known) if self.newest_first => oldest_known,
            _ => items.len(),
        };
        let doubt = Failure::permanent("MAYBE_NEW", MAYBE_NEW).titled("An item may be new since an edit");
        let unknown = items.into_iter().zip(known).take(end).filter(|(_, is_known)| !is_known);
        Ok(unknown.map(|(item, _)| Item { fault: Some(doubt.clone()), ..item }).collect())
    }
}

pub fn event(listing: &Listing, item: Value) -> Event {
    let id = listing.id_of(&item);
    let subject = item.as_object().and_then(subject::find).or(id.clone());
    Event { subject, ..Event::new(json!(Found { id: id.unwrap_or_default(), item })) }
}
