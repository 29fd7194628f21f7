//! What an export of changes takes over from the last good run, and leaves for the next.

use leadwire_sdk::{Failure, Kept, LongContext, Outcome};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{
    Export,
    cursor::{Cursor, Period},
    marks::{Marks, mark},
    plan::Outline,
    shortfall::Shortfall,
};
use crate::Salesforce;

#[derive(Clone, Serialize, Deserialize)]
pub struct Follow {
    pub key: String,
    pub label: String,
    pub cursor: Cursor,
    /// The rows that the last run gave.
    pub given: Marks,
    pub is_first: bool,
    pub may_miss_deletions: bool,
    pub shortfall: Option<Shortfall>,
}

impl Outline {
    pub async fn follow(
        &self,
        salesforce: &Salesforce,
        export: &Export,
        context: &LongContext,
        stamp: &str,
    ) -> Outcome<(Follow, Period)> {
        let (api, statement, start) = (&salesforce.api, &self.query.statement, export.start()?);
        // Other conditions are other records, of which an earlier cursor says nothing.
        let records = hex::encode(mark([statement.with_columns("Id").text()]));
        let key = format!("{}/{}/{stamp}/{records}", api.session().await?.org, self.object.name);
        let columns = statement.columns.iter().zip(&self.layout.shape.columns);
        let columns = columns.map(|(read, column)| mark([read, &column.name, &format!("{:?}", column.kind)]));
        let columns = Marks(columns.chain(export.include_deleted.then(|| mark(["deleted"]))).collect());

        let kept: Option<Cursor> = context.kept(&key).await?;
        let shortfall =
            kept.as_ref().and_then(|last| Shortfall::of(last, &columns, start, context.readers(&key)));
        let last = kept.filter(|_| !matches!(shortfall, Some(Shortfall::BeginsAgain(_))));
        let needs_oldest = export.max_days.is_some() && last.is_none() && start.is_none();
        let oldest = if needs_oldest { self.query.oldest(api, stamp).await? } else { None };
        let period = Period::new(last.as_ref(), start, oldest, export.max_days, self.now);
        let org = api.login.org().map(|org| format!(" in {}", org.name)).unwrap_or_default();
        let follow = Follow {
            key,
            label: format!("{}{org}", self.object.label),
            cursor: Cursor::after(last.as_ref(), &period, self.now, columns),
            is_first: last.is_none(),
            may_miss_deletions: export.include_deleted
                && last.as_ref().is_some_and(|last| last.is_overdue(self.now)),
            given: last.map(|last| last.recent).unwrap_or_default(),
            shortfall,
        };
        Ok((follow, period))
    }
}

impl Follow {
    /// The engine stores the cursor only once the steps after the export have succeeded.
    pub fn leave(&self, context: &LongContext, recent: Marks, more: bool, row_count: u64) {
        let reached = self.cursor.reached.strftime("%Y-%m-%d %H:%M:%S UTC");
        if let Some(shortfall) = &self.shortfall {
            shortfall.tell(context);
        }
        if more {
            context.note(format!("It read up to {reached}, and the next run goes on from there."));
        }
        if self.may_miss_deletions {
            let message = "The last good run was more than 15 days ago, and the recycle bin keeps records no longer. \
                           To be sure of all deletions, export all records once.";
            context.warn(
                Failure::permanent("DELETIONS_MISSED", message).titled("An export may have missed deletions"),
            );
        }
        let value = json!(Cursor { recent, ..self.cursor.clone() });
        let kept = Kept { label: self.label.clone(), summary: format!("Changes up to {reached}"), value };
        if row_count == 0 { context.keep_unloaded(&self.key, kept) } else { context.keep(&self.key, kept) }
    }
}
