use std::sync::Arc;

use leadwire_sdk::{
    Draft, Failure, LongAction, LongContext, Nature, Outcome, Preview, Rehearsal, Resolved, Route, Stride,
    choices,
    table::{BadRows, Failed, Table},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{
    Operation,
    dataset::{self, Dataset},
    encode::Choice,
    job::Job,
    layout::NewColumns,
};
use crate::Salesforce;

/// Upload a table to a dataset, which is made if there is none.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct UploadDataset {
    /// The rows to upload.
    #[schemars(title = "Table")]
    pub(super) table: Table,
    /// Choose one, or type the name of a new one.
    #[schemars(title = "Dataset", extend("x-dynamic" = []))]
    pub(super) dataset: String,
    /// Without a choice, rows that have a key are added or updated, and others are added.
    #[schemars(title = "What to do", extend("x-choices" = choices([
        ("upsert", "Add and update rows"),
        ("append", "Add rows"),
        ("overwrite", "Replace all rows"),
        ("delete", "Delete these rows"),
    ])))]
    pub(super) operation: Option<Operation>,
    /// The column that identifies a row. Exports and event logs know their own.
    #[schemars(title = "Key", extend("x-column-of" = "table"))]
    pub(super) key: Option<String>,
    /// The name of the app for a new dataset. Without one, only the connection's user sees it.
    #[schemars(title = "App")]
    pub(super) app: Option<String>,
    /// What people see in place of the dataset's name.
    #[schemars(title = "Label", extend("x-advanced" = true))]
    pub(super) label: Option<String>,
    /// CRM Analytics cannot add a column to a dataset without replacing its rows.
    #[serde(default)]
    #[schemars(title = "Columns that the dataset lacks", extend("x-advanced" = true, "default" = "keep"))]
    #[schemars(extend("x-choices" = choices([("keep", "Keep them together in Other Columns"), ("drop", "Leave them out")])))]
    pub(super) new_columns: NewColumns,
}

#[derive(Serialize, JsonSchema)]
pub struct Uploaded {
    /// The dataset's API name.
    dataset: String,
    /// How many rows were added or updated.
    row_count: u64,
    /// How many rows were sent to be deleted.
    deleted_count: u64,
    #[serde(flatten)]
    failed: Failed,
}

impl LongAction for UploadDataset {
    const KEY: &'static str = "analytics.upload";
    const TITLE: &'static str = "Upload to a dataset";

    type Client = Salesforce;
    type Output = Uploaded;

    async fn resolve(salesforce: &Salesforce, _: &Draft) -> Outcome<Resolved> {
        dataset::resolve(&salesforce.api).await
    }

    fn check(with: &Value) -> Outcome<()> {
        dataset::check(with)
    }

    fn route(&self) -> Outcome<Route> {
        let nature = if self.operation() == Operation::Append { Nature::Message } else { Nature::Record };
        Ok(Route { nature, ..dataset::route(&self.dataset)? })
    }

    async fn rehearse(
        self,
        salesforce: &Arc<Salesforce>,
        context: &LongContext,
    ) -> Outcome<Rehearsal<Uploaded>> {
        let job = self.plan(&salesforce.api, context).await?;
        let verb = match self.operation() {
            Operation::Overwrite => "Replace all rows of",
            Operation::Append => "Add rows to",
            Operation::Upsert => "Add and update rows in",
            Operation::Delete => "Delete rows from",
        };
        let fields = job.shipments.first().into_iter().flat_map(|shipment| &shipment.layout.fields);
        let values = fields.map(|field| {
            (
                field.name.clone(),
                Value::from(format!("{:?}{}", field.kind, if field.is_unique_id { ", the key" } else { "" })),
            )
        });
        if !job.notes.is_empty() {
            context.note(job.notes.join(" "));
        }
        Ok(Rehearsal::Write(Preview {
            summary: format!("{verb} the dataset {}", job.target.alias),
            values: values.collect(),
        }))
    }

    async fn run(self, salesforce: &Arc<Salesforce>, context: &LongContext) -> Outcome<Stride<Uploaded>> {
        let api = &salesforce.api;
        let mut job = match Job::resumed(api, context).await? {
            Some(job) => job,
            None => self.plan(api, context).await?,
        };
        if let Stride::Pending { wait, reason } = job.advance(api, &self.table, context).await? {
            return Ok(Stride::Pending { wait, reason });
        }
        if let Some(first) =
            job.shipments.first().filter(|first| first.operation != Operation::Delete && first.id.is_some())
        {
            Dataset::remember(api, &job.target.alias, &first.layout.fields, context).await?;
        }
        self.conclude(job, context).await.map(Stride::Done)
    }
}

impl UploadDataset {
    async fn conclude(&self, mut job: Job, context: &LongContext) -> Outcome<Uploaded> {
        let (mut row_count, mut deleted_count, mut rounded_count) = (0, 0, 0);
        for shipment in
            job.shipments.iter().filter(|shipment| !matches!(shipment.choice, Choice::Placeholder))
        {
            *(if shipment.operation == Operation::Delete { &mut deleted_count } else { &mut row_count }) +=
                shipment.sent.row_count;
            rounded_count += shipment.sent.rounded_count;
        }
        if rounded_count > 0 {
            job.notes.push(format!("Numbers rounded to the decimals of their fields: {rounded_count}."));
        }
        if !job.notes.is_empty() {
            context.note(job.notes.join(" "));
        }
        let has_changed = (job.table_rows != self.table.row_count).then(|| {
            let message = format!(
                "The earlier run's {} rows had reached the dataset, so this run's {} were not added.",
                job.table_rows, self.table.row_count
            );
            Failure::permanent("ALREADY_UPLOADED", message).titled("An earlier upload went through")
        });
        let warning = has_changed.or(job.warning());
        let failed = BadRows::resume(&context.files, job.bad).finish().await?;
        if let Some(warning) = warning.or_else(|| failed.warning("uploaded")) {
            context.warn(warning);
        }
        Ok(Uploaded { dataset: job.target.alias, row_count, deleted_count, failed })
    }
}
