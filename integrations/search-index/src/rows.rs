//! Writes a table's rows batch by batch, with a checkpoint after each.

use std::{collections::HashSet, sync::Arc};

use leadwire_sdk::{
    LongContext, Outcome,
    table::{BadRows, Failed, RowReader, Rows, Table, blocking},
};
use serde::{Deserialize, Serialize};

use crate::{
    bulk::{Change, Verdict},
    cluster::Cluster,
    document::{Layout, add_member},
};

const BATCH_ROWS: usize = 2000;
const BATCH_BYTES: usize = 5 << 20;
const MAX_SPARED: usize = 2000;

#[derive(Default, Serialize, Deserialize)]
pub struct Progress {
    pub done: u64,
    pub created: u64,
    pub updated: u64,
    pub deleted: u64,
    pub outdated: u64,
    /// The ids of rows that were not written. Their documents lack this load's mark, and yet belong.
    pub spared: HashSet<String>,
    pub has_too_many_spared: bool,
    failed: Option<Table>,
}

pub struct Loader<'a> {
    pub cluster: &'a Cluster,
    pub index: &'a str,
    pub layout: Arc<Layout>,
    pub context: &'a LongContext,
    /// The index's fields that the table lacks. A write replaces a whole document, so they are read first.
    pub carried: HashSet<String>,
}

/// Rows that follow each other. Each has a change, or else a cause.
struct Batch {
    changes: Vec<Change>,
    causes: Vec<Option<String>>,
    /// The ids of the rows that have a cause, as far as they have ids.
    unsent: Vec<String>,
}

impl Loader<'_> {
    pub async fn load(&self, table: &Table) -> Outcome<(Progress, Failed)> {
        let Self { context, .. } = self;
        let mut progress: Progress = context.checkpoint()?.unwrap_or_default();
        let mut bad = match progress.failed.take() {
            Some(saved) => BadRows::resume(&context.files, saved),
            None => BadRows::new(&context.files, &table.shape),
        };
        for index in 0..table.part_count() {
            let end = table.rows_before(index + 1);
            if end <= progress.done {
                continue;
            }
            let part = table.part(&context.files, index).await?;
            // The second reader follows behind, and only to quote the rows that failed.
            let (mut rows, mut behind) = (part.rows(), part.rows());
            while progress.done < end {
                context.progress(
                    format!("Loading {}", self.index),
                    progress.done,
                    Some(table.row_count),
                    "rows",
                );
                let (layout, done) = (self.layout.clone(), progress.done);
                let mut batch;
                (rows, batch) = blocking(move || next_batch(rows, &layout, done)).await?;
                self.carry_over(&mut batch.changes).await?;
                let verdicts = self.cluster.write(self.index, &batch.changes).await?;
                let failures = progress.count(batch, verdicts);
                if !failures.is_empty() {
                    let quoted;
                    (behind, quoted) = blocking(move || quote(behind, failures)).await?;
                    bad.append(quoted).await?;
                }
                progress.failed = Some(bad.checkpoint().await?);
                context.save(&progress).await?;
            }
        }
        Ok((progress, bad.finish().await?))
    }

    async fn carry_over(&self, changes: &mut [Change]) -> Outcome<()> {
        if self.carried.is_empty() {
            return Ok(());
        }
        let ids: Vec<_> = changes.iter().map(|change| change.id.as_str()).collect();
        let stored = self.cluster.documents(self.index, &ids, &self.carried).await?;
        for (change, stored) in changes.iter_mut().zip(stored) {
            change.version = change.version.or(stored.version);
            if let Some(body) = &mut change.body {
                body.pop();
                stored.source.iter().for_each(|(name, value)| add_member(body, name, value));
                body.push('}');
            }
        }
        Ok(())
    }
}

impl Progress {
    /// Gives the numbers and the causes of the rows that failed.
    fn count(&mut self, batch: Batch, verdicts: Vec<Verdict>) -> Vec<(u64, String)> {
        let (mut sent, mut failures) = (batch.changes.into_iter().zip(verdicts), Vec::new());
        batch.unsent.into_iter().for_each(|id| self.spare(id));
        for cause in batch.causes {
            self.done += 1;
            if let Some(cause) = cause {
                failures.push((self.done, cause));
                continue;
            }
            let (change, verdict) = sent.next().expect("each row without a cause was sent");
            match verdict {
                Verdict::Created => self.created += 1,
                Verdict::Updated => self.updated += 1,
                Verdict::Deleted => self.deleted += 1,
                Verdict::Absent => {}
                Verdict::Outdated => {
                    self.outdated += 1;
                    self.spare(change.id);
                }
                Verdict::Refused(cause) => {
                    failures.push((self.done, cause));
                    self.spare(change.id);
                }
            }
        }
        failures
    }

    fn spare(&mut self, id: String) {
        self.has_too_many_spared |= self.spared.len() == MAX_SPARED;
        if !self.has_too_many_spared {
            self.spared.insert(id);
        }
    }
}

fn next_batch(mut rows: RowReader, layout: &Layout, done: u64) -> Outcome<(RowReader, Batch)> {
    let (mut batch, mut bytes) = (Batch { changes: Vec::new(), causes: Vec::new(), unsent: Vec::new() }, 0);
    while batch.causes.len() < BATCH_ROWS && bytes < BATCH_BYTES {
        let Some(row) = rows.read()? else { break };
        if row.number > done {
            let change = layout.change(&row);
            batch.causes.push(change.as_ref().err().cloned());
            bytes += change.iter().flat_map(|change| &change.body).map(String::len).sum::<usize>();
            match change {
                Ok(change) => batch.changes.push(change),
                Err(_) => batch.unsent.extend(layout.id(&row)),
            }
        }
    }
    Ok((rows, batch))
}

fn quote(mut rows: RowReader, failures: Vec<(u64, String)>) -> Outcome<(RowReader, Rows)> {
    let mut quoted = Rows::default();
    for (number, cause) in failures {
        BadRows::note_ahead(&mut quoted, &mut rows, number, &cause)?;
    }
    Ok((rows, quoted))
}
