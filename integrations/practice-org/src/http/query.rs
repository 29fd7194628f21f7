//! Queries and their pages, and searches.

use std::sync::Arc;

use axum::Json as JsonBody;
use axum::response::{IntoResponse, Response};
use serde_json::{Value as Json, json};

use super::call::Call;
use crate::data::{Id, Org, Record};
use crate::fault::{Fault, Outcome};
use crate::soql::{self, Found};
use crate::state::State;

const PAGE_SIZES: (usize, usize) = (200, 2000);
const CHILDREN_IN_A_PAGE: usize = 200;
/// Stands in for Salesforce's two days: the oldest cursor expires when there are more.
const MAX_CURSORS: usize = 100;

pub fn start(state: &mut State, call: &Call, with_deleted: bool) -> Outcome<Response> {
    let missing = || Fault::request("MALFORMED_QUERY", "A query string has to be specified");
    let found = soql::run(&state.org, call.viewer, &call.parameter("q").ok_or_else(missing)?, with_deleted)?;
    if found.is_count() {
        let ready = state.bulk_queries.ready_made.get(found.object());
        let count = ready.map_or(found.records.len(), |ready| ready.row_count());
        return Ok(JsonBody(json!({ "totalSize": count, "done": true, "records": [] })).into_response());
    }
    let cursor = state.org.ids.issue("01g");
    let page = page(&state.org, call, cursor, &found, 0, None);
    let mut families = found.children.iter().flat_map(|children| children.by_parent.values());
    if page["done"] == false || families.any(|family| family.records.len() > CHILDREN_IN_A_PAGE) {
        state.cursors.push_back((cursor, found));
    }
    if state.cursors.len() > MAX_CURSORS {
        state.cursors.pop_front();
    }
    Ok(JsonBody(page).into_response())
}

pub fn more(state: &State, call: &Call, locator: &str) -> Outcome<Response> {
    let parts: Vec<&str> = locator.split('-').collect();
    let page =
        state.cursors.iter().find(|(cursor, _)| cursor.as_str() == parts[0]).and_then(|(cursor, found)| {
            let (found, family) = match parts[1..] {
                [_] => (found, None),
                [name, parent, _] => {
                    let (children, parent) =
                        (found.children.iter().find(|children| children.name == name)?, Id::parse(parent)?);
                    (children.by_parent.get(&parent)?, Some((children.name, parent)))
                }
                _ => return None,
            };
            let start = parts.last()?.parse().ok().filter(|&start| start < found.records.len())?;
            Some(page(&state.org, call, *cursor, found, start, family))
        });
    let page = page.ok_or_else(|| Fault::request("INVALID_QUERY_LOCATOR", "invalid query locator"))?;
    Ok(JsonBody(page).into_response())
}

pub fn search(state: &State, call: &Call) -> Outcome<Response> {
    let missing = || Fault::request("MALFORMED_SEARCH", "A search string has to be specified");
    let all = soql::search(&state.org, call.viewer, &call.parameter("q").ok_or_else(missing)?)?;
    let show = |found: &Found| -> Vec<Json> {
        found.records.iter().map(|record| found.show(&state.org, call.viewer, record, call.version)).collect()
    };
    Ok(JsonBody(json!({ "searchRecords": all.iter().flat_map(show).collect::<Json>() })).into_response())
}

/// `family` is the relationship and the parent, if these are a subquery's records.
fn page(org: &Org, call: &Call, cursor: Id, found: &Found, start: usize, family: Option<(&str, Id)>) -> Json {
    let (smallest, largest) = PAGE_SIZES;
    let asked = call.setting("sforce-query-options", "batchSize").and_then(|size| size.parse().ok());
    let total = found.records.len();
    let size = family.map_or(asked.unwrap_or(largest).clamp(smallest, largest), |_| CHILDREN_IN_A_PAGE);
    let end = total.min(start + size);
    let mut page = json!({ "totalSize": total, "done": end == total });
    if end < total {
        let family = family.map(|(name, parent)| format!("-{name}-{parent}")).unwrap_or_default();
        page["nextRecordsUrl"] =
            format!("/services/data/v{}.0/query/{cursor}{family}-{end}", call.version).into();
    }
    let show = |record: &Arc<Record>| {
        let mut row = found.show(org, call.viewer, record, call.version);
        for children in &found.children {
            let (own, family) = (children.by_parent.get(&record.id), Some((children.name, record.id)));
            row[children.name] = own.map_or(Json::Null, |own| self::page(org, call, cursor, own, 0, family));
        }
        row
    };
    page["records"] = found.records[start..end].iter().map(show).collect();
    page
}
