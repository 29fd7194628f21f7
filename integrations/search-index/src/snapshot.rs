//! Dated copies of an index, all in one other index, so that a chart over `snapshot_date` shows a trend.
//!
//! They are made from the index and not from the table, which may hold only what has changed.

use std::collections::HashSet;

use jiff::{ToSpan, civil::Date};
use leadwire_sdk::{Failure, LongContext, Outcome, table::Kind};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
use sha2::{Digest, Sha256};

use crate::{
    bulk::{Change, Verdict},
    cluster::Cluster,
    document::add_member,
    mapping::{self, LOAD},
    scan::{Scan, Stored},
};

const DATE: &str = "snapshot_date";
/// In the mapping's `_meta`: the date of the last snapshot that was finished.
const FINISHED: &str = "leadwire_last_snapshot";

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Period {
    Day,
    Week,
    Month,
}

pub struct Snapshot {
    pub index: String,
    pub date: Date,
}

impl Snapshot {
    /// With a prefix, so that a pattern such as `opportunity*` does not count a record twice.
    pub fn of(index: &str, period: Period, day: Date) -> Self {
        let date = match period {
            Period::Day => day,
            Period::Week => day.saturating_sub(day.weekday().to_monday_zero_offset().days()),
            Period::Month => day.first_of_month(),
        };
        Self { index: format!("snapshots-{index}"), date }
    }

    /// Copies `from`, unless that was done for this date and is not to be done `afresh`.
    pub async fn take(
        &self,
        cluster: &Cluster,
        from: &str,
        load: &str,
        afresh: bool,
        context: &LongContext,
    ) -> Outcome<()> {
        let mut properties = cluster.mapping(from).await?.unwrap_or_default().properties;
        properties.insert(DATE.into(), mapping::definition(Kind::Date));
        let mut meta = cluster.provide(&self.index, properties).await?.meta;
        let last = meta.insert(FINISHED.into(), json!(self.date));
        let last = last.and_then(|last| serde_json::from_value::<Date>(last).ok());
        // A re-run of an old load must not write today's records over the past.
        if let Some(last) = last.filter(|last| *last > self.date || *last == self.date && !afresh) {
            context.note(format!("No snapshot was taken, since there is one for {last} already."));
            return Ok(());
        }
        let (mut scan, mut done) = (Scan::new(cluster, from, json!({ "match_all": {} }), true), 0);
        let mut refused = None;
        while let Some(page) = scan.next_page().await? {
            context.progress("Taking the snapshot", done, scan.total, "records");
            let copies: Vec<_> = page.iter().map(|stored| self.copy(stored, load)).collect();
            for (stored, verdict) in page.iter().zip(cluster.write(&self.index, &copies).await?) {
                if let Verdict::Refused(cause) = verdict {
                    refused = Some(format!("The snapshot lacks records, such as {}: {cause}", stored.id));
                }
            }
            done += page.len() as u64;
        }
        if let Some(message) = refused {
            context
                .warn(Failure::permanent("SNAPSHOT_INCOMPLETE", message).titled("A snapshot lacks records"));
        }
        cluster.refresh(&self.index).await?;
        let earlier = json!({ "bool": {
            "filter": { "term": { DATE: self.date } },
            "must_not": { "term": { LOAD: load } },
        } });
        cluster.remove(&self.index, earlier, &HashSet::new()).await?;
        cluster.put_mapping(&self.index, json!({ "_meta": meta })).await?;
        Ok(())
    }

    fn copy(&self, Stored { id, source, .. }: &Stored, load: &str) -> Change {
        let mut body = format!(r#"{{"{DATE}":"{}","{LOAD}":"{load}""#, self.date);
        for (name, value) in source.iter().filter(|(name, _)| *name != DATE && *name != LOAD) {
            add_member(&mut body, name, value);
        }
        let id = format!("{}-{}", self.date, hex::encode(&Sha256::digest(id)[..16]));
        Change { id, version: None, body: Some(body + "}") }
    }
}
