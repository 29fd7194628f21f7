//! Samples: real events to build a zap with.

mod listen;

use std::cmp::Reverse;

use jiff::Timestamp;
use leadwire_sdk::{Event, File, Outcome, erased::Trigger};
use leadwire_store::{SampleRow, ZapRow};
use leadwire_zap::{Document, schema};
pub(crate) use listen::Listeners;

use crate::{Engine, Error, Result, Sample, SampleOrigin, Samples, journal::short_label, timestamp, to_json};

/// How many are offered of each origin.
const OFFERED: u64 = 5;

impl Engine {
    /// Recent events of the draft's trigger.
    pub async fn samples(&self, slug: &str) -> Result<Samples> {
        let (zap, draft) = self.draft(slug).await?;
        let uses = &draft.trigger.uses;
        let (mut items, problem) = match self.source_samples(&draft).await {
            Ok(items) => (items, None),
            Err(failure) => (Vec::new(), Some(failure.message)),
        };
        for row in self.store.caught_samples(zap.id, uses, 0, OFFERED).await? {
            items.push(read(row)?);
        }
        for sample in self.run_samples(&zap, uses, 0, OFFERED).await? {
            if items.iter().all(|item| item.trigger != sample.trigger) {
                items.push(sample);
            }
        }
        items.sort_by_key(|sample| Reverse(sample.at));
        Ok(Samples { items, problem })
    }

    /// The sample that was chosen for the draft's trigger.
    pub async fn chosen_sample(&self, slug: &str) -> Result<Option<Sample>> {
        let (zap, draft) = self.draft(slug).await?;
        Ok(self.chosen_for(zap.id, &draft).await?.map(|(_, sample)| sample))
    }

    /// The sample, and its id.
    pub(crate) async fn chosen_for(&self, zap_id: i64, document: &Document) -> Result<Option<(i64, Sample)>> {
        let row = self.store.chosen_sample(zap_id, &document.trigger.uses).await?;
        tokio::task::spawn_blocking(|| row.map(|row| Ok((row.id, read(row)?))).transpose()).await?
    }

    pub async fn choose_sample(&self, slug: &str, sample: Sample) -> Result<Sample> {
        self.choose_sample_with(slug, sample, &[]).await
    }

    pub(crate) async fn choose_sample_with(
        &self,
        slug: &str,
        mut sample: Sample,
        files: &[File],
    ) -> Result<Sample> {
        let (zap, draft) = self.draft(slug).await?;
        if !sample.trigger.is_object() {
            let advice = r#"A sample is a group of fields, such as {"body": {"name": "Ann"}}."#;
            return Err(Error::invalid("/trigger", advice));
        }
        sample.label = short_label(&sample.label);
        let row = SampleRow { chosen: true, ..self.sample_row(&zap, &draft, &sample) };
        let _arrival = self.begin_arrival().await;
        self.folder(zap.id, row.id).put(files).await.map_err(crate::files::unusable)?;
        self.keep_sample_files(zap.id, &draft, &sample, &self.folder(zap.id, row.id)).await?;
        self.keep_samples(&zap, vec![row]).await?;
        Ok(sample)
    }

    async fn keep_samples(&self, zap: &ZapRow, rows: Vec<SampleRow>) -> Result<()> {
        let is_kept = self.store.add_samples(zap.id, rows).await?;
        is_kept.then_some(()).ok_or_else(Error::zap_deleted)
    }

    fn sample_row(&self, zap: &ZapRow, draft: &Document, sample: &Sample) -> SampleRow {
        SampleRow {
            zap_id: zap.id,
            id: self.store.next_id(),
            trigger: draft.trigger.uses.clone(),
            chosen: false,
            origin: sample.origin,
            label: sample.label.clone(),
            at: sample.at.map(Timestamp::as_millisecond),
            event: to_json(&sample.trigger),
        }
    }

    async fn source_samples(&self, draft: &Document) -> Outcome<Vec<Sample>> {
        let sample = |event| self.sample_of(event, SampleOrigin::Source, &draft.trigger.uses);
        Ok(self.source_events(draft).await?.into_iter().map(sample).collect())
    }

    pub(crate) async fn source_events(&self, draft: &Document) -> Outcome<Vec<Event>> {
        let mut trigger = draft.trigger.clone();
        let Some(entry) = self.registry.triggers.get(trigger.uses.as_str()) else { return Ok(Vec::new()) };
        let Trigger::Source(source) = &entry.handler else { return Ok(Vec::new()) };
        self.offered().check_trigger(draft)?;
        schema::coerce(&entry.schema, &mut trigger.with);
        let client = self.connections.client(trigger.connection.as_deref())?;
        source.samples(&client, &trigger.with).await
    }

    /// The events of the latest runs after the id `after`, if they came from this kind of trigger.
    async fn run_samples(&self, zap: &ZapRow, uses: &str, after: i64, limit: u64) -> Result<Vec<Sample>> {
        let mut samples = Vec::new();
        for run in self.store.first_runs(zap.id, after, limit).await? {
            if self.version(zap.id, run.version).await.is_ok_and(|version| version.trigger.key == uses)
                && let Some(event) = self.store.event(run.id).await?
            {
                let (subject, stamp) = (run.subject, Some(timestamp(run.created_at)));
                let event = Event { subject, stamp, ..Event::new(serde_json::from_str(&event)?) };
                samples.push(self.sample_of(event, SampleOrigin::Run, uses));
            }
        }
        Ok(samples)
    }

    fn sample_of(&self, event: Event, origin: SampleOrigin, uses: &str) -> Sample {
        let title = self.registry.triggers.get(uses).map_or(uses, |entry| entry.title);
        let label = short_label(event.subject.as_deref().filter(|text| !text.is_empty()).unwrap_or(title));
        let origin = if event.is_example { SampleOrigin::Example } else { origin };
        Sample { origin, label, at: event.stamp, trigger: event.payload }
    }
}

fn read(SampleRow { origin, label, at, event, .. }: SampleRow) -> Result<Sample> {
    Ok(Sample { origin, label, at: at.map(timestamp), trigger: serde_json::from_str(&event)? })
}
