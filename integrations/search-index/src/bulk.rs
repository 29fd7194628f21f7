//! Many writes in one request, with a verdict for each.

use std::collections::HashMap;

use http::Method;
use leadwire_sdk::{Failure, FailureClass, Outcome};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{cluster::Cluster, refusal};

pub struct Change {
    pub id: String,
    /// The write is skipped if the document has a higher one.
    pub version: Option<i64>,
    /// `None` deletes the document.
    pub body: Option<String>,
}

#[derive(PartialEq)]
pub enum Verdict {
    Created,
    Updated,
    Deleted,
    /// There was nothing to delete.
    Absent,
    /// The index has a newer version.
    Outdated,
    Refused(String),
}

#[derive(Deserialize)]
struct Answer {
    items: Vec<HashMap<String, Item>>,
}

#[derive(Deserialize)]
struct Item {
    status: u16,
    #[serde(default)]
    error: Value,
}

impl Cluster {
    /// One verdict for each change, in order. After a failure, all of them may be sent again.
    pub async fn write(&self, index: &str, changes: &[Change]) -> Outcome<Vec<Verdict>> {
        let (mut verdicts, mut size) = (Vec::with_capacity(changes.len()), changes.len());
        while verdicts.len() < changes.len() {
            let batch = &changes[verdicts.len()..changes.len().min(verdicts.len() + size)];
            match self.write_at_once(index, batch).await {
                Ok(more) => verdicts.extend(more),
                Err(failure) if &*failure.code != refusal::TOO_LARGE => return Err(failure),
                Err(_) if batch.len() > 1 => size = batch.len() / 2,
                Err(failure) => {
                    verdicts.push(Verdict::Refused(failure.message));
                    size = changes.len();
                }
            }
        }
        Ok(verdicts)
    }

    async fn write_at_once(&self, index: &str, changes: &[Change]) -> Outcome<Vec<Verdict>> {
        let path = format!("{index}/_bulk?filter_path=items.*.status,items.*.error");
        let answer: Answer =
            self.exchange(Method::POST, &path, "application/x-ndjson", lines(changes)).await?;
        let items: Vec<_> = answer.items.into_iter().flat_map(HashMap::into_values).collect();
        if items.len() != changes.len() {
            let message = format!("The cluster answered for {} of {} rows.", items.len(), changes.len());
            return Err(Failure::retry("VERDICTS_MISSING", message));
        }
        items.iter().zip(changes).map(|(item, change)| verdict(item, change)).collect()
    }
}

/// An equal version is taken, so that a formula's new value arrives though the record's stamp has not moved.
fn lines(changes: &[Change]) -> String {
    let mut lines = String::new();
    for Change { id, version, body } in changes {
        let verb = if body.is_some() { "index" } else { "delete" };
        let version = version.map(|version| format!(r#","version":{version},"version_type":"external_gte""#));
        lines += &format!("{{\"{verb}\":{{\"_id\":{}{}}}}}\n", json!(id), version.unwrap_or_default());
        lines.extend(body.iter().flat_map(|body| [body, "\n"]));
    }
    lines
}

fn verdict(Item { status, error }: &Item, change: &Change) -> Outcome<Verdict> {
    Ok(match status {
        200 if change.body.is_none() => Verdict::Deleted,
        200 => Verdict::Updated,
        201 => Verdict::Created,
        404 if error.is_null() => Verdict::Absent,
        409 => Verdict::Outdated,
        _ => match refusal::of_error(*status, error) {
            failure if *status != 400 || failure.class != FailureClass::Permanent => return Err(failure),
            failure => {
                Verdict::Refused(refusal::reason(error).map_or(failure.message, |reason| reason + "."))
            }
        },
    })
}
