use std::sync::Arc;

use leadwire_sdk::{
    Draft, LongAction, LongContext, Nature, Outcome, Preview, Rehearsal, Resolved, Route, Stride,
    table::{Rows, Shape, Table},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{
    dataset::{self, Dataset},
    job::{Job, emptying},
    shipment::Target,
};
use crate::{Salesforce, api::Api};

/// Remove all rows from a dataset, and keep its columns.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ClearDataset {
    /// Emptying it takes two of its 50 uploads a day.
    #[schemars(title = "Dataset", extend("x-dynamic" = []))]
    dataset: String,
}

#[derive(Serialize, JsonSchema)]
pub struct Cleared {
    /// The dataset's API name.
    dataset: String,
}

impl LongAction for ClearDataset {
    const KEY: &'static str = "analytics.clear";
    const TITLE: &'static str = "Empty a dataset";

    type Client = Salesforce;
    type Output = Cleared;

    async fn resolve(salesforce: &Salesforce, _: &Draft) -> Outcome<Resolved> {
        dataset::resolve(&salesforce.api).await
    }

    fn check(with: &Value) -> Outcome<()> {
        dataset::check(with)
    }

    fn route(&self) -> Outcome<Route> {
        Ok(Route { nature: Nature::Record, ..dataset::route(&self.dataset)? })
    }

    async fn rehearse(
        self,
        salesforce: &Arc<Salesforce>,
        context: &LongContext,
    ) -> Outcome<Rehearsal<Cleared>> {
        let job = self.plan(&salesforce.api, context).await?;
        let names: Vec<_> = job.shipments[0].layout.fields.iter().map(|field| field.name.as_str()).collect();
        let summary = format!("Remove all rows from the dataset {}", job.target.alias);
        Ok(Rehearsal::Write(Preview { summary, values: json!({ "Columns afterwards": names.join(", ") }) }))
    }

    async fn run(self, salesforce: &Arc<Salesforce>, context: &LongContext) -> Outcome<Stride<Cleared>> {
        let api = &salesforce.api;
        let mut job = match Job::resumed(api, context).await? {
            Some(job) => job,
            None => self.plan(api, context).await?,
        };
        if let Stride::Pending { wait, reason } = job.advance(api, &no_rows(), context).await? {
            return Ok(Stride::Pending { wait, reason });
        }
        Dataset::remember(api, &job.target.alias, &job.shipments[0].layout.fields, context).await?;
        if let Some(warning) = job.warning() {
            context.warn(warning);
        }
        if let Some(note) = job.notes.pop() {
            context.note(note);
        }
        Ok(Stride::Done(Cleared { dataset: job.target.alias }))
    }
}

impl ClearDataset {
    async fn plan(&self, api: &Api, context: &LongContext) -> Outcome<Job> {
        let alias = dataset::alias(&self.dataset)?;
        let dataset = Dataset::look_up(api, &alias, context).await?;
        if !dataset.exists {
            return Err(dataset::missing(&alias));
        }
        let note = "No upload describes this dataset's columns, so it has only Id until it is filled again.";
        let notes = dataset.fields.is_none().then(|| note.to_owned()).into_iter().collect();
        let target = Target { alias, label: None, app: None };
        Ok(Job::new(target, emptying(dataset.bare_layout())?, &no_rows(), context).await?.noting(notes))
    }
}

fn no_rows() -> Table {
    Table::inline(Shape::default(), Rows::default())
}
