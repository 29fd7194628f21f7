//! The uploads of one step, one after another. It is the step's checkpoint.

use std::time::Duration;

use jiff::Timestamp;
use leadwire_sdk::{
    Failure, LongContext, Outcome, Stride,
    table::{BadRows, Table, blocking},
};
use serde::{Deserialize, Serialize};

use super::{
    Operation,
    dataset::{UPLOADS_IN_A_DAY, wait_for_room},
    encode::{self, Choice, Encoded},
    field::FieldType,
    layout::Layout,
    shipment::{Sent, Shipment, Status, Target},
};
use crate::{api::Api, bulk::next_look};

/// So much is compressed between two checkpoints.
const STRETCH_BYTES: usize = 4 << 20;

#[derive(Serialize, Deserialize)]
pub struct Job {
    pub target: Target,
    pub shipments: Vec<Shipment>,
    pub notes: Vec<String>,
    pub bad: Table,
    /// How many rows the table had when the job was planned.
    pub table_rows: u64,
    done: usize,
    warning: Option<String>,
}

/// CRM Analytics takes no empty file. So one row replaces all, and is then deleted.
pub fn emptying(layout: Layout) -> Outcome<Vec<Shipment>> {
    let text = || layout.fields.iter().position(|field| field.kind == FieldType::Text);
    let key = layout.key().or_else(text).ok_or_else(|| {
        let message =
            "CRM Analytics deletes rows by a text field, and this dataset has none, so it cannot be emptied.";
        Failure::permanent("DATASET_MISMATCH", message).titled("The dataset cannot be emptied")
    })?;
    let delete = Shipment::new(Operation::Delete, layout.only(key), Choice::Placeholder);
    Ok(vec![Shipment::new(Operation::Overwrite, layout, Choice::Placeholder), delete])
}

impl Job {
    pub async fn new(
        target: Target,
        shipments: Vec<Shipment>,
        table: &Table,
        context: &LongContext,
    ) -> Outcome<Self> {
        let bad = BadRows::new(&context.files, &table.shape).checkpoint().await?;
        Ok(Self {
            target,
            shipments,
            notes: Vec::new(),
            bad,
            table_rows: table.row_count,
            done: 0,
            warning: None,
        })
    }

    pub fn noting(self, notes: Vec<String>) -> Self {
        Self { notes, ..self }
    }

    /// The job to go on with. That of a failed run counts only if Salesforce may have applied it.
    pub async fn resumed(api: &Api, context: &LongContext) -> Outcome<Option<Self>> {
        let Some(job) = context.checkpoint::<Self>()? else { return Ok(None) };
        if !context.is_taking_over() {
            return Ok(Some(job));
        }
        let is_applied = match job.shipments.get(job.done) {
            Some(shipment) if shipment.ready_at.is_some() => {
                matches!(shipment.status(api).await?, Status::Working | Status::Done { .. })
            }
            Some(_) => false,
            None => true,
        };
        if is_applied {
            context.save(&job).await?;
        }
        Ok(is_applied.then_some(job))
    }

    pub async fn advance(&mut self, api: &Api, table: &Table, context: &LongContext) -> Outcome<Stride<()>> {
        while let Some(shipment) = self.shipments.get(self.done) {
            let alias = &self.target.alias;
            let Some(ready_at) = shipment.ready_at else {
                if shipment.id.is_none()
                    && let Some(wait) = wait_for_room(api, alias, self.shipments.len() - self.done).await?
                {
                    let reason =
                        format!("{alias} has had the {UPLOADS_IN_A_DAY} uploads that it takes in 24 hours.");
                    return Ok(Stride::pending(wait.unsigned_abs() + Duration::from_secs(1), reason));
                }
                self.send(api, table, context).await?;
                continue;
            };
            match shipment.status(api).await? {
                Status::Open => shipment.process(api).await?,
                Status::Working => {}
                Status::Failed(failure) => return Err(failure),
                Status::Done { warning } => {
                    (self.done, self.warning) = (self.done + 1, self.warning.take().or(warning));
                    context.save(self).await?;
                    continue;
                }
            }
            context.progress(format!("CRM Analytics is processing {alias}"), 0, None, "");
            let wait = next_look(ready_at).duration_since(Timestamp::now()).unsigned_abs();
            return Ok(Stride::pending(wait, format!("CRM Analytics is processing the upload to {alias}.")));
        }
        Ok(Stride::Done(()))
    }

    pub fn warning(&self) -> Option<Failure> {
        let message = format!(
            "CRM Analytics may have left rows out: see the job in Data Manager. {}",
            self.warning.as_ref()?
        );
        Some(Failure::permanent("UPLOAD_WARNINGS", message).titled("An upload to a dataset had warnings"))
    }

    /// Sends all of the present upload's parts. One without rows is passed over.
    async fn send(&mut self, api: &Api, table: &Table, context: &LongContext) -> Outcome<()> {
        let present = self.shipments[self.done].last_part(api).await?;
        let mut bad = BadRows::resume(&context.files, self.bad.clone());
        loop {
            let (stretch, mut sent, is_last) = self.compress(table, &mut bad, context).await?;
            if sent.row_count > 0 {
                if self.shipments[self.done].id.is_none() {
                    self.shipments[self.done].open(api, &self.target).await?;
                    context.save(self).await?;
                }
                sent.upload_parts = self.shipments[self.done].send(api, stretch.into(), present).await?;
            }
            let shipment = &mut self.shipments[self.done];
            (shipment.sent, shipment.ready_at) = (sent, is_last.then(Timestamp::now));
            self.done += usize::from(sent.row_count == 0);
            self.bad = bad.checkpoint().await?;
            context.save(self).await?;
            if is_last {
                return Ok(());
            }
        }
    }

    /// The file's next stretch, where that leaves the upload, and whether it is the last.
    async fn compress(
        &self,
        table: &Table,
        bad: &mut BadRows,
        context: &LongContext,
    ) -> Outcome<(Vec<u8>, Sent, bool)> {
        let Shipment { ref layout, choice, mut sent, .. } = self.shipments[self.done];
        let mut stretch = Vec::new();
        if sent.gzip.is_new() {
            sent.gzip.compress(&encode::header(layout).into_csv(), &mut stretch);
        }
        if matches!(choice, Choice::Placeholder) {
            sent.gzip.compress(&encode::placeholder(layout).into_csv(), &mut stretch);
            (sent.row_count, sent.table_parts) = (1, table.part_count());
        }
        while sent.table_parts < table.part_count() && stretch.len() < STRETCH_BYTES {
            let doing = format!("Uploading to {}", self.target.alias);
            context.progress(doing, table.rows_before(sent.table_parts), Some(table.row_count), "rows");
            let part = table.part(&context.files, sent.table_parts).await?;
            let (shape, layout) = (table.shape.clone(), layout.clone());
            let refused;
            (stretch, sent, refused) = blocking(move || {
                let Encoded { rows, bad, rounded_count } = encode::encode(&part, &shape, &layout, choice)?;
                sent.table_parts += 1;
                sent.row_count += rows.count();
                sent.rounded_count += rounded_count;
                sent.gzip.compress(&rows.into_csv(), &mut stretch);
                Ok((stretch, sent, bad))
            })
            .await?;
            bad.append(refused).await?;
        }
        let is_last = sent.table_parts >= table.part_count();
        if is_last {
            sent.gzip.end(&mut stretch);
        }
        Ok((stretch, sent, is_last))
    }
}
