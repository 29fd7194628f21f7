//! The fix-it inbox: the runs that need a person, grouped by cause.

use std::{cmp::Reverse, collections::BTreeMap};

use leadwire_store::{RunFilter, RunRow, StateTally};

use super::cause::{self, Cause};
use crate::{Engine, Error, Hold, InboxItem, InboxKind, Result, RunStatus, lane, timestamp};

impl Engine {
    /// Largest first.
    pub async fn inbox(&self) -> Result<Vec<InboxItem>> {
        self.inbox_items(self.store.state_tallies(None).await?).await
    }

    pub async fn inbox_item(&self, key: &str) -> Result<InboxItem> {
        let gone = || Error::NotFound("No run is waiting for a person with this cause.".into());
        let (zap_id, attention) = cause::split_key(key).ok_or_else(gone)?;
        let mut tallies = self.store.state_tallies(Some(zap_id)).await?;
        tallies.retain(|tally| tally.attention == attention);
        self.inbox_items(tallies).await?.pop().ok_or_else(gone)
    }

    async fn inbox_items(&self, tallies: Vec<StateTally>) -> Result<Vec<InboxItem>> {
        let mut groups = BTreeMap::<(i64, &str), u64>::new();
        for tally in tallies.iter().filter(|tally| !tally.attention.is_empty()) {
            *groups.entry((tally.zap_id, &tally.attention)).or_default() += tally.count();
        }
        let names = self.store.zap_names(groups.keys().map(|(zap_id, _)| *zap_id)).await?;
        let mut items = Vec::new();
        for ((zap_id, attention), count) in groups {
            let (key, attention) = (cause::key(zap_id, attention), Some(attention.into()));
            let group = RunFilter { zap_id: Some(zap_id), attention, limit: 1, ..RunFilter::default() };
            let (mut newest, oldest) =
                tokio::try_join!(self.store.runs(&group), self.store.oldest_run(&group))?;
            // The group may have been emptied since it was counted, or its zap deleted.
            if let (Some(newest), Some(oldest), Some(zap)) = (newest.pop(), oldest, names.get(&zap_id)) {
                items.push(item(key, count, zap.clone(), newest, &oldest)?);
            }
        }
        items.sort_by_key(|item| Reverse((item.count, item.newest_at)));
        Ok(items)
    }
}

fn item(key: String, count: u64, zap: (String, String), run: RunRow, oldest: &RunRow) -> Result<InboxItem> {
    let kind = match run.status {
        RunStatus::Held => InboxKind::Held,
        _ if run.is_open_failure() => InboxKind::Failed,
        _ => InboxKind::Flagged,
    };
    let (cause, message) = match (kind, run.hold) {
        (InboxKind::Flagged, _) => (run.flag_cause, run.flag),
        (_, None | Some(Hold::UnknownOutcome | Hold::SeveralMatches | Hold::Approval)) => {
            (run.cause, run.reason)
        }
        _ => (None, run.reason),
    };
    let Cause { step, code, pointer, title, noun } =
        cause.as_deref().map(serde_json::from_str).transpose()?.unwrap_or_default();
    let connection = run.lane.as_deref().and_then(lane::connection_of).map(String::from);
    let title = match run.hold {
        None => title.unwrap_or_else(|| "The run could not be carried out".into()),
        Some(Hold::Paused) => "The zap is paused".into(),
        Some(Hold::Connection) => connection.as_ref().map_or_else(
            || "A connection does not work".into(),
            |name| format!("The connection “{name}” does not work"),
        ),
        Some(Hold::UnknownOutcome) => "A step may or may not have been carried out".into(),
        Some(Hold::Approval) => "Waiting for approval".into(),
        Some(Hold::SeveralMatches) => "Several records match".into(),
        Some(Hold::Ceiling) => "The hourly ceiling was reached".into(),
        Some(Hold::Flood) => "A sudden flood of changes".into(),
        Some(Hold::ChangedSteps) => {
            "A step that was carried out is no longer in the zap, or on the run's way".into()
        }
    };
    Ok(InboxItem {
        cause: key,
        title,
        count,
        noun,
        kind,
        hold: run.hold,
        connection,
        zap: zap.0,
        zap_name: zap.1,
        step,
        pointer,
        code,
        message: message.unwrap_or_default(),
        oldest_at: timestamp(oldest.created_at),
        newest_at: timestamp(run.created_at),
    })
}
