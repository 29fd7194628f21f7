//! Filling and emptying CRM Analytics datasets, through the External Data API.

mod clear;
mod dataset;
mod encode;
mod field;
mod gzip;
mod job;
mod layout;
mod plan;
mod shipment;
mod upload;

use leadwire_sdk::App;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub fn register(app: &mut App<'_>) {
    app.add_long_action::<upload::UploadDataset>();
    app.add_long_action::<clear::ClearDataset>();
}

/// Salesforce spells them as `Debug` does.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Operation {
    Upsert,
    Append,
    Overwrite,
    Delete,
}
