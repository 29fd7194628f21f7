//! One look at the list. Each item that a zap has seen is a note, stored with its run.

use std::collections::{HashMap, HashSet};

use leadwire_sdk::{
    Cursor, Disposition, Event, Failure, Health, Note, Outcome, Outlet, Source, Watcher,
    expr::{is_empty, to_text},
};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::{Found, NewItem};
use crate::{
    account::Web,
    credential,
    hook::subject,
    list::{self, Pages, items::named},
    path,
};

const CUT_OFF: &str = "The list has more pages, and only the first is read, so new items can be missed. \
                       Under Pages, say how to reach the next.";

pub async fn look(watcher: &mut Watcher<NewItem>, web: &Web) -> Outcome<()> {
    let outcome = deliver_new(watcher, web).await;
    let failing = |failure: &Failure| Health::Failing(failure.message.clone());
    watcher.outlet.report(outcome.as_ref().map_or_else(failing, |()| Health::Working));
    outcome
}

async fn deliver_new(watcher: &mut Watcher<NewItem>, web: &Web) -> Outcome<()> {
    let (with, outlet) = (&watcher.settings, &*watcher.outlet);
    let call = with.call(web)?;
    // A connection that is pointed at another server has another list, whose items are not new.
    let position = Value::from(digest(&json!([with.place(), credential::masked_url(&call.url)])));
    let is_first = watcher.cursor.as_ref() != Some(&position);
    let mut pages = with.pages(call);
    let mut unseen = with.read_unseen(&mut pages, web, outlet, &position, is_first).await?;
    let verdict = if pages.is_cut_off { Err(Failure::invalid("/paging", CUT_OFF)) } else { Ok(()) };
    if unseen.is_empty() && !is_first {
        return verdict;
    }
    if with.newest_first {
        unseen.reverse();
    }
    let note = |item: &Unseen| Note { key: item.key.clone(), value: Value::Null, until: None };
    let notes = unseen.iter().map(note).collect();
    let event = |Unseen { key, item, fault }| {
        let disposition = fault.map_or(Disposition::Run, Disposition::Fail);
        Event { dedup_key: Some(key), disposition, ..with.event(item) }
    };
    let events = if is_first { Vec::new() } else { unseen.into_iter().map(event).collect() };
    outlet.deliver_noting(events, notes, Cursor { position: position.clone(), rescan_from: None }).await?;
    watcher.cursor = Some(position);
    verdict
}

struct Unseen {
    key: String,
    item: Value,
    /// Why it cannot be told from other items.
    fault: Option<Failure>,
}

impl NewItem {
    /// All or nothing: were the first pages delivered alone, the next look would stop before the rest.
    async fn read_unseen(
        &self,
        pages: &mut Pages<'_>,
        web: &Web,
        outlet: &dyn Outlet,
        list: &Value,
        is_first: bool,
    ) -> Outcome<Vec<Unseen>> {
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
                self.check_ids(&items)?;
            }
            let mut found = self.identify(items, list);
            let keys: Vec<_> = found.iter().map(|item| item.key.clone()).collect();
            let seen = if is_first { HashMap::new() } else { outlet.recall(&keys).await? };
            found.retain(|item| !seen.contains_key(&item.key));
            if self.newest_first && found.is_empty() && !keys.is_empty() {
                return Ok(unseen);
            }
            unseen.extend(found.into_iter().filter(|item| met.insert(item.key.clone())));
        }
    }

    /// An item with no id of its own is known by its content, so that it fails once and in plain sight.
    fn identify(&self, items: Vec<Value>, list: &Value) -> Vec<Unseen> {
        let faults = self.faults(&items);
        let identified = items.into_iter().zip(faults).map(|(item, fault)| {
            let key = if fault.is_some() {
                json!([list, item])
            } else {
                json!([list, self.id_of(&item), self.version_of(&item)])
            };
            Unseen { key: digest(&key), item, fault }
        });
        identified.collect()
    }

    fn faults(&self, items: &[Value]) -> Vec<Option<Failure>> {
        let field = self.id_field();
        let mut first_with = HashMap::new();
        let fault = |item| {
            let Some(id) = self.id_of(item) else {
                let message =
                    format!("An item has no “{field}”, so it cannot be told from others.{}", fields_of(item));
                return Some(Failure::permanent("NO_ITEM_ID", message).at("/id").titled("An item has no id"));
            };
            (*first_with.entry((id, self.version_of(item))).or_insert(item) != item).then(|| {
                let message =
                    format!("Two different items have the same “{field}”. Choose a field that is unique.");
                Failure::permanent("SAME_ITEM_ID", message).at("/id").titled("Two items have the same id")
            })
        };
        items.iter().map(fault).collect()
    }

    /// Refuses settings that fit none of the items.
    pub(super) fn check_ids(&self, items: &[Value]) -> Outcome<()> {
        let Some(first) = items.first() else { return Ok(()) };
        let faults: Vec<_> = self.faults(items).into_iter().flatten().collect();
        if faults.len() * 2 > items.len() {
            return faults.into_iter().next().map_or(Ok(()), Err);
        }
        let changed = self.changed.trim();
        if !changed.is_empty() && items.iter().all(|item| path::read(item, changed).is_none()) {
            return Err(Failure::invalid(
                "/changed",
                format!("No item has “{changed}”.{}", fields_of(first)),
            ));
        }
        Ok(())
    }

    /// As text, so that 7 and "7" are one item. A plain value is its own id.
    fn id_of(&self, item: &Value) -> Option<String> {
        let id = if item.is_object() || item.is_array() { path::read(item, self.id_field())? } else { item };
        (!is_empty(id)).then(|| to_text(id))
    }

    fn version_of(&self, item: &Value) -> Option<String> {
        Some(self.changed.trim())
            .filter(|field| !field.is_empty())
            .and_then(|field| path::read(item, field))
            .map(to_text)
    }

    pub(super) fn event(&self, item: Value) -> Event {
        let id = self.id_of(&item);
        let subject = item.as_object().and_then(subject::find).or(id.clone());
        Event { subject, ..Event::new(json!(Found { id: id.unwrap_or_default(), item })) }
    }
}

fn fields_of(item: &Value) -> String {
    let names = item.as_object().map(|fields| named(fields.keys().cloned())).unwrap_or_default();
    if names.is_empty() { names } else { format!(" Its fields are: {names}.") }
}

pub fn digest(value: &Value) -> String {
    hex::encode(&Sha256::digest(value.to_string())[..16])
}
