//! One zap's end of a source: where its events go, and what it can look up.

use std::{collections::HashMap, sync::Arc};

use futures_util::{TryFutureExt, future::BoxFuture};
use jiff::Timestamp;
use leadwire_sdk::{Cursor, Event, Failure, Health, Note, OpenRun, Outcome, Outlet, OwnWrite, OwnWrites};
use leadwire_store::{CursorMove, NoteRow, RunStatus};
use serde_json::Value;
use tokio_util::sync::CancellationToken;

use crate::{Engine, Result, intake::Origin, lane, sources::not_stored, timestamp, zaps::Version};

pub(crate) struct ZapOutlet {
    pub engine: Engine,
    pub version: Arc<Version>,
    pub place: String,
    pub stop: CancellationToken,
}

impl Outlet for ZapOutlet {
    fn deliver(&self, events: Vec<Event>, cursor: Cursor) -> BoxFuture<'_, Outcome<()>> {
        self.deliver_noting(events, Vec::new(), cursor)
    }

    fn deliver_noting(
        &self,
        events: Vec<Event>,
        notes: Vec<Note>,
        cursor: Cursor,
    ) -> BoxFuture<'_, Outcome<()>> {
        Box::pin(async move {
            if self.stop.is_cancelled() {
                return Err(Failure::retry("STOPPED", "The trigger is stopping."));
            }
            self.store(events, notes, cursor).await.map_err(not_stored)
        })
    }

    fn recall<'a>(&'a self, keys: &'a [String]) -> BoxFuture<'a, Outcome<HashMap<String, Value>>> {
        Box::pin(async move {
            let notes = self.engine.store.notes(self.version.zap_id, keys).await.map_err(not_stored)?;
            let read = |note: NoteRow| Ok((note.key, serde_json::from_str(&note.value).map_err(not_stored)?));
            notes.into_iter().map(read).collect()
        })
    }

    fn own_writes<'a>(&'a self, records: &'a [String]) -> BoxFuture<'a, Outcome<OwnWrites>> {
        Box::pin(self.find_writes(records).map_err(not_stored))
    }

    fn open_runs(&self, since: Timestamp) -> BoxFuture<'_, Outcome<Vec<OpenRun>>> {
        Box::pin(self.find_open_runs(since).map_err(not_stored))
    }

    fn shares_with_paused(&self) -> bool {
        self.engine.zaps.versions(true).iter().any(|paused| paused.place().as_ref() == Some(&self.place))
    }

    fn report(&self, health: Health) {
        if !self.stop.is_cancelled() {
            self.engine.sources.report(&self.version, health);
        }
    }
}

impl ZapOutlet {
    async fn store(&self, mut events: Vec<Event>, mut notes: Vec<Note>, cursor: Cursor) -> Result<()> {
        let (zap_id, with) = (self.version.zap_id, &self.version.zap.trigger().with);
        if let Some(limit) = self.version.source().and_then(|source| source.flood_limit(with)) {
            notes.extend(self.engine.mark_flood(zap_id, &mut events, limit).await?);
        }
        let row = |Note { key, value, until }| NoteRow {
            zap_id,
            key,
            value: value.to_string(),
            until: until.map(Timestamp::as_millisecond),
        };
        let moved = CursorMove {
            place: self.place.clone(),
            position: cursor.position.to_string(),
            rescan_from: cursor.rescan_from.map(Timestamp::as_millisecond),
            notes: notes.into_iter().map(row).collect(),
        };
        self.engine.accept(self.version.clone(), events, Origin::Source(moved)).await?;
        Ok(())
    }

    async fn find_open_runs(&self, since: Timestamp) -> Result<Vec<OpenRun>> {
        let mut runs = Vec::new();
        for (row, event) in self.engine.store.open_runs(self.version.zap_id, since.as_microsecond()).await? {
            runs.push(OpenRun {
                trigger: serde_json::from_str(&event)?,
                started: Timestamp::from_microsecond(row.id).unwrap_or_default(),
                failed_at: row.finished_at.filter(|_| row.status == RunStatus::Failed).map(timestamp),
            });
        }
        Ok(runs)
    }

    async fn find_writes(&self, records: &[String]) -> Result<OwnWrites> {
        let (store, zap_id) = (&self.engine.store, self.version.zap_id);
        let lane = lane::of_connection(self.version.zap.trigger().connection.as_deref().unwrap_or_default());
        // In this order, a run that ends meanwhile shows in one of the two answers.
        let busy_since = store.oldest_under_way(zap_id, &lane).await?.map(|id| timestamp(id / 1000));
        let mut writes = Vec::new();
        for row in store.own_writes(zap_id, records).await? {
            writes.push(OwnWrite {
                record: row.record,
                run: row.run_id.to_string(),
                at: timestamp(row.id / 1000),
                created: row.created,
                after: serde_json::from_str(&row.sent)?,
            });
        }
        Ok(OwnWrites { writes, busy_since })
    }
}
