//! Zaps: drafts, versions and the switch.

mod edit;
mod secrets;
mod show;
mod version;

use std::{collections::HashMap, sync::Arc};

use leadwire_store::ZapRow;
use leadwire_zap::Document;
use parking_lot::RwLock;
pub(crate) use secrets::{Revealed, mask_input, scrub, scrub_failure, step_marked_by};
pub(crate) use version::{Snapshot, Version};

use crate::{Engine, Error, Result};

/// The published zaps, by hook token.
#[derive(Default)]
pub(crate) struct LiveZaps {
    by_token: RwLock<HashMap<String, Arc<LiveZap>>>,
    compiled: version::Compiled,
}

pub(crate) struct LiveZap {
    pub slug: String,
    pub paused: bool,
    /// Or why it no longer compiles.
    pub version: Result<Arc<Version>, String>,
}

impl LiveZaps {
    pub fn by_token(&self, token: &str) -> Option<Arc<LiveZap>> {
        self.by_token.read().get(token).cloned()
    }

    /// The live versions of the zaps that are paused, or of those that are on.
    pub fn versions(&self, paused: bool) -> Vec<Arc<Version>> {
        let zaps = self.by_token.read();
        zaps.values().filter(|zap| zap.paused == paused).filter_map(|zap| zap.version.clone().ok()).collect()
    }

    /// Each one's id, slug and name.
    pub fn names(&self) -> Vec<(i64, String, String)> {
        let named = |zap: &Arc<LiveZap>| {
            let version = zap.version.as_ref().ok()?;
            Some((version.zap_id, zap.slug.clone(), version.document.name.clone()))
        };
        self.by_token.read().values().filter_map(named).collect()
    }

    /// The slugs of the zaps whose live version uses a connection.
    pub fn using(&self, connection: &str) -> Vec<String> {
        let uses = |zap: &&Arc<LiveZap>| {
            zap.version.as_ref().is_ok_and(|version| version.uses_connection(connection))
        };
        let mut slugs: Vec<_> =
            self.by_token.read().values().filter(uses).map(|zap| zap.slug.clone()).collect();
        slugs.sort();
        slugs
    }
}

impl Engine {
    pub(crate) async fn load_zaps(&self) -> Result<()> {
        for row in self.store.zaps().await? {
            self.put_live(&row).await?;
        }
        Ok(())
    }

    async fn put_live(&self, row: &ZapRow) -> Result<()> {
        let Some(number) = row.live_version else { return Ok(()) };
        let version = match self.version(row.id, number).await {
            Err(Error::Store(error)) => return Err(error.into()),
            version => version.map_err(|error| error.to_string()),
        };
        if let Err(cause) = &version {
            tracing::error!(zap = row.slug, cause, "the live version cannot run");
        }
        let live = LiveZap { slug: row.slug.clone(), paused: row.paused, version };
        self.zaps.by_token.write().insert(row.hook_token.clone(), Arc::new(live));
        Ok(())
    }

    pub(crate) async fn zap_row(&self, slug: &str) -> Result<ZapRow> {
        self.store.zap(slug).await?.ok_or_else(|| Error::NotFound(format!("There is no zap “{slug}”.")))
    }

    pub(crate) async fn draft(&self, slug: &str) -> Result<(ZapRow, Document)> {
        let row = self.zap_row(slug).await?;
        let draft = serde_json::from_str(&row.draft)?;
        Ok((row, draft))
    }

    pub(crate) async fn live_version(&self, row: &ZapRow) -> Result<Arc<Version>> {
        let unpublished = || Error::Conflict(format!("“{}” has not been published yet.", row.slug));
        self.version(row.id, row.live_version.ok_or_else(unpublished)?).await
    }

    /// Makes one change to zaps or connections at a time, and finishes it whatever the caller does.
    pub(crate) async fn edit<T, Change>(
        &self,
        change: impl FnOnce(Self) -> Change + Send + 'static,
    ) -> Result<T>
    where
        T: Send + 'static,
        Change: Future<Output = Result<T>> + Send,
    {
        let engine = self.clone();
        self.to_the_end(async move {
            let _alone = engine.editing.lock().await;
            change(engine.clone()).await
        })
        .await
    }
}
