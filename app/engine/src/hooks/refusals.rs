//! Refused deliveries, counted on their zap. They gather in memory first, so that junk costs one write a second.

use std::{collections::HashMap, time::Duration};

use leadwire_sdk::Refusal;
use leadwire_store::{RefusalRow, now_ms};
use parking_lot::Mutex;

use crate::{Engine, Refused, Result, timestamp};

const GATHER_FOR: Duration = Duration::from_secs(1);
const MAX_MESSAGE_CHARS: usize = 500;

/// By zap and reason.
#[derive(Default)]
pub(crate) struct Unstored(Mutex<HashMap<(i64, &'static str), RefusalRow>>);

impl Engine {
    /// Counts a refusal on the published zap that has this token, and tells whoever is listening for a sample.
    pub fn count_refusal(&self, token: &str, refusal: &Refusal) {
        self.listeners.report(token, &refusal.message);
        let Some(zap) = self.zaps.by_token(token) else { return };
        let Ok(version) = &zap.version else { return };
        let (zap_id, now, mut unstored) = (version.zap_id, now_ms(), self.refusals.0.lock());
        if unstored.is_empty() {
            self.tasks.spawn(self.clone().store_refusals_soon());
        }
        let row = unstored.entry((zap_id, refusal.reason)).or_insert_with(|| {
            tracing::warn!(zap = zap.slug, status = %refusal.status, cause = ?refusal.message, "refused a delivery");
            RefusalRow {
                zap_id,
                reason: refusal.reason.into(),
                status: refusal.status.as_u16().into(),
                message: String::new(),
                count: 0,
                first_at: now,
                last_at: now,
            }
        });
        row.count += 1;
        (row.message, row.last_at) = (refusal.message.chars().take(MAX_MESSAGE_CHARS).collect(), now);
    }

    /// The latest first.
    pub(crate) async fn refusals_of(&self, zap_id: i64) -> Result<Vec<Refused>> {
        self.store_refusals().await?;
        let view = |row: RefusalRow| Refused {
            reason: row.reason,
            status: row.status,
            message: row.message,
            count: row.count,
            first_at: timestamp(row.first_at),
            last_at: timestamp(row.last_at),
        };
        Ok(self.store.refusals(zap_id).await?.into_iter().map(view).collect())
    }

    pub async fn clear_refusals(&self, slug: &str) -> Result<()> {
        let zap = self.zap_row(slug).await?;
        self.store_refusals().await?;
        self.store.clear_refusals(zap.id).await?;
        Ok(())
    }

    async fn store_refusals_soon(self) {
        self.stop.run_until_cancelled(tokio::time::sleep(GATHER_FOR)).await;
        if let Err(error) = self.store_refusals().await {
            tracing::error!(%error, "the count of refused deliveries could not be stored");
        }
    }

    async fn store_refusals(&self) -> Result<()> {
        let rows: Vec<_> = self.refusals.0.lock().drain().map(|(_, row)| row).collect();
        if !rows.is_empty() {
            self.store.add_refusals(rows).await?;
        }
        Ok(())
    }
}
