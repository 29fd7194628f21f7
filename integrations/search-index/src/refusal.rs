//! What a cluster's errors mean.

use leadwire_sdk::{Failure, Reply};
use serde_json::Value;

pub const NO_INDEX: &str = "INDEX_NOT_FOUND";
pub const NOT_ALLOWED: &str = "NOT_ALLOWED";
pub const TOO_LARGE: &str = "REQUEST_TOO_LARGE";

pub fn not_a_cluster() -> Failure {
    let message = "This address does not answer as Elasticsearch or OpenSearch does. \
        Give the cluster's own, usually on port 9200, and not that of Kibana or Dashboards.";
    Failure::auth("NOT_A_CLUSTER", message).at("/url").titled("The address is not a search cluster")
}

pub fn of_reply(reply: &Reply) -> Failure {
    let body: Value = serde_json::from_slice(&reply.body).unwrap_or_default();
    Failure { retry_after: reply.retry_after(), ..of_error(reply.status.as_u16(), &body["error"]) }
}

/// For a whole call, or for one of its items.
pub fn of_error(status: u16, error: &Value) -> Failure {
    let kind = error["type"].as_str().unwrap_or_default();
    let said = match reason(error) {
        Some(reason) => format!("The cluster answered {status}: {reason}."),
        None => format!("The cluster answered {status}."),
    };
    match (status, kind) {
        (_, "cluster_block_exception" | "index_closed_exception") => {
            let message = format!("{said} The index is closed or read-only, as it is when its disk is full.");
            Failure::retry("INDEX_BLOCKED", message).titled("A search index takes no writes")
        }
        (_, "index_not_found_exception") => Failure::retry(NO_INDEX, said).titled("A search index is gone"),
        // Both pass when the step begins again.
        (_, "resource_already_exists_exception") => Failure::retry("INDEX_EXISTS", said),
        (404, "search_phase_execution_exception") => Failure::retry("SCAN_EXPIRED", said),
        (401, _) => Failure::auth("CREDENTIALS_REFUSED", "The cluster refuses the connection's credentials.")
            .titled("The search cluster refuses the credentials"),
        (403, _) if !error.is_null() => {
            Failure::permanent(NOT_ALLOWED, format!("{said} Give the connection's user that right."))
                .titled("The search cluster's user lacks a right")
        }
        (413, _) => Failure::permanent(TOO_LARGE, "It is larger than the cluster takes in one request."),
        (429, _) => Failure::throttled("CLUSTER_BUSY", said, None).titled("The search cluster is busy"),
        (408 | 500.., _) => {
            Failure::retry("CLUSTER_UNAVAILABLE", said).titled("The search cluster is unavailable")
        }
        (300..=399 | 403..=405, "") => not_a_cluster(),
        _ => Failure::permanent("CLUSTER_REFUSED", said).titled("The search cluster refused the load"),
    }
}

pub fn reason(error: &Value) -> Option<String> {
    let reason = error["reason"].as_str().or(error.as_str())?.trim_end_matches('.');
    Some(match error["caused_by"]["reason"].as_str() {
        Some(cause) if cause != reason => format!("{reason:.400} ({cause:.300})"),
        _ => format!("{reason:.400}"),
    })
}
