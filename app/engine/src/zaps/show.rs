use jiff::Timestamp;
use leadwire_sdk::erased::Trigger;
use leadwire_store::ZapRow;
use leadwire_zap::{Document, Problem, schema};
use serde_json::Value;

use crate::{
    Engine, Error, Result, TriggerHealth, VersionView, ZapState, ZapSummary, ZapView, error::problem_at,
    timestamp,
};

const MAX_PREVIEWED_TIMES: usize = 1000;

impl Engine {
    pub async fn zaps(&self) -> Result<Vec<ZapSummary>> {
        let mut summaries = Vec::new();
        for row in self.store.zaps().await? {
            summaries.push(self.zap_summary(&row, &serde_json::from_str(&row.draft)?).await?);
        }
        Ok(summaries)
    }

    pub async fn zap(&self, slug: &str) -> Result<ZapView> {
        let (row, draft) = self.draft(slug).await?;
        Ok(ZapView {
            summary: self.zap_summary(&row, &draft).await?,
            problems: self.problems(row.id, &draft).await?,
            yaml: draft.to_yaml(),
            revision: row.revision,
            draft,
        })
    }

    /// Newest first.
    pub async fn versions(&self, slug: &str) -> Result<Vec<VersionView>> {
        let rows = self.store.versions(self.zap_row(slug).await?.id).await?;
        let views = rows.into_iter().map(|row| {
            let document: Document = serde_json::from_str(&row.document)?;
            Ok(VersionView {
                version: row.version,
                yaml: document.to_yaml(),
                document,
                published_at: timestamp(row.published_at),
            })
        });
        views.collect()
    }

    /// When a trigger with these settings would fire.
    pub fn next_times(
        &self,
        uses: &str,
        with: &Value,
        after: Timestamp,
        count: usize,
    ) -> Result<Vec<Timestamp>> {
        let entry = self.registry.triggers.get(uses);
        let Some((entry, Trigger::Source(source))) = entry.map(|entry| (entry, &entry.handler)) else {
            return Err(Error::NotFound(format!("“{uses}” has no times to tell.")));
        };
        let mut with = with.clone();
        schema::coerce(&entry.schema, &mut with);
        let times = source.next_times(&with, after, count.min(MAX_PREVIEWED_TIMES));
        times.map_err(|failure| Error::Invalid(vec![problem_at("/with", failure)]))
    }

    pub(crate) async fn problems(&self, zap_id: i64, draft: &Document) -> Result<Vec<Problem>> {
        let revealed = self.reveal_secrets(zap_id, draft).await?;
        let mut problems = [self.offered().problems(&revealed.document), revealed.problems].concat();
        self.check_calls(zap_id, draft, &mut problems).await?;
        Ok(problems)
    }

    pub(crate) async fn zap_summary(&self, row: &ZapRow, draft: &Document) -> Result<ZapSummary> {
        let live = self.zaps.by_token(&row.hook_token);
        let version = live.as_ref().and_then(|live| live.version.as_ref().ok());
        let broken = live.as_ref().and_then(|live| live.version.as_ref().err());
        let shown = version.map_or(draft, |version| &version.document);
        let is_hook = |document: &Document| {
            let entry = self.registry.triggers.get(document.trigger.uses.as_str());
            entry.is_some_and(|entry| matches!(entry.handler, Trigger::Hook(_)))
        };
        let next_times = version.filter(|_| !row.paused).and_then(|version| {
            let trigger = version.zap.trigger();
            self.next_times(&trigger.uses, &trigger.with, Timestamp::now(), 1).ok()
        });
        let latest = self.store.first_runs(row.id, 0, 1).await?;
        Ok(ZapSummary {
            slug: row.slug.clone(),
            name: row.name.clone(),
            state: match (row.live_version, row.paused) {
                (None, _) => ZapState::Draft,
                (_, true) => ZapState::Paused,
                (_, false) => ZapState::On,
            },
            trigger: shown.trigger.uses.clone(),
            steps: shown.all_steps().iter().map(|placed| placed.step.uses.clone()).collect(),
            version: row.live_version,
            unpublished_changes: version.is_none_or(|version| version.document != *draft),
            webhook_url: (is_hook(draft) || is_hook(shown))
                .then(|| format!("{}/hooks/{}", self.config.public_url, row.hook_token)),
            health: broken
                .map(|cause| TriggerHealth { ok: false, message: Some(cause.clone()), checked_at: None })
                .or_else(|| self.sources.health(row.id)),
            misfits: self.checks.misfits(row.id, shown),
            refusals: if is_hook(shown) { self.refusals_of(row.id).await? } else { Vec::new() },
            next_run_at: next_times.and_then(|times| times.first().copied()),
            last_run_at: latest.first().map(|run| timestamp(run.created_at)),
            held_by_pause: if row.paused { self.store.count_held_by_pause(row.id).await? } else { 0 },
            updated_at: timestamp(row.updated_at),
        })
    }
}
