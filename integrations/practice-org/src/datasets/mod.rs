//! CRM Analytics' datasets, and the processing of uploads to them.

mod load;
mod metadata;

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};

use self::metadata::Column;
pub use self::metadata::is_name;
use crate::data::{Id, Value};
use crate::state::State;

const UPLOADS_IN_A_DAY: usize = 50;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct UploadSwitches {
    /// Uploads stay in the queue.
    pub hold: bool,
    /// The next n uploads fail. Counts down.
    pub fail_next: u64,
    /// The next n end with warnings. Counts down.
    pub warn_next: u64,
    /// Rows are counted, and neither checked nor kept.
    pub count_only: bool,
}

#[derive(Default)]
pub struct Datasets {
    /// By name in lower case.
    pub all: BTreeMap<String, Dataset>,
    pub parts: HashMap<Id, BTreeMap<u64, Vec<u8>>>,
    pub queue: VecDeque<Id>,
}

#[derive(Clone, Serialize)]
pub struct Dataset {
    pub id: String,
    pub name: String,
    pub label: String,
    pub app: Option<String>,
    pub fields: Arc<[Column]>,
    pub rows: Vec<Vec<String>>,
    pub row_count: u64,
}

/// Processes the uploads that are waiting. It is called before each request, so an upload is first seen as queued.
pub fn work(state: &mut State) {
    while !state.switches.uploads.hold
        && let Some(id) = state.datasets.queue.pop_front()
    {
        let (status, message) = match process(state, id) {
            Ok(None) => ("Completed", None),
            Ok(warning) => ("CompletedWithWarnings", warning),
            Err(error) => ("Failed", Some(error)),
        };
        state.org.amend(id, "Status", Value::text(status));
        if let Some(message) = message {
            state.org.amend(id, "StatusMessage", Value::text(&message));
        }
    }
}

pub fn text_of(state: &State, upload: Id, field: &str) -> Option<String> {
    let (object, record) = state.org.record(upload)?;
    record.named(object, field).map(Value::to_string)
}

pub fn metadata_of(state: &State, upload: Id) -> Option<Vec<u8>> {
    BASE64_STANDARD.decode(text_of(state, upload, "MetadataJson")?).ok()
}

fn process(state: &mut State, id: Id) -> Result<Option<String>, String> {
    let parts = state.datasets.parts.remove(&id).unwrap_or_default();
    let [name, operation, label, app] = ["EdgemartAlias", "Operation", "EdgemartLabel", "EdgemartContainer"]
        .map(|field| text_of(state, id, field));
    let (name, operation) = (name.unwrap_or_default(), operation.unwrap_or_default());
    if take_one(&mut state.switches.uploads.fail_next) {
        return Err("Something went wrong while executing the digest node".into());
    }
    if recent_uploads(state, &name) >= UPLOADS_IN_A_DAY {
        return Err(format!(
            "Maximum number of external data uploads per dataset in 24 hours exceeded: {name}"
        ));
    }
    let metadata =
        metadata::read(&metadata_of(state, id).ok_or("The practice org takes no upload without metadata")?)?;
    let file = load::read(&parts, &metadata, state.switches.uploads.count_only)?;
    let existing = state.datasets.all.get(&name.to_lowercase());
    let mut dataset = existing.cloned().unwrap_or_else(|| Dataset {
        id: state.org.ids.issue("0Fb").to_string(),
        label: name.clone(),
        name: name.clone(),
        app,
        fields: metadata.fields.clone(),
        rows: Vec::new(),
        row_count: 0,
    });
    if operation == "Delete" && existing.is_none() {
        return Err(format!("Dataset {name} does not exist"));
    }
    let dropped = file.first_dropped.clone();
    load::apply(&mut dataset, &operation, metadata.fields, file)?;
    dataset.label = label.unwrap_or(dataset.label);
    state.datasets.all.insert(name.to_lowercase(), dataset);
    let forced = take_one(&mut state.switches.uploads.warn_next);
    Ok(dropped.or(forced.then(|| "The job completed, but some rows failed".into())))
}

fn recent_uploads(state: &State, name: &str) -> usize {
    let table = state.org.table("InsightsExternalData").expect("a standard object");
    let since = Value::instant(state.now() - jiff::SignedDuration::from_hours(24));
    let counts = |upload: &&Arc<crate::data::Record>| {
        let value = |field| upload.named(&table.object, field);
        value("EdgemartAlias").is_some_and(|alias| alias.key() == name.to_lowercase())
            && value("Status").is_some_and(|status| !["new", "queued"].contains(&status.key().as_str()))
            && value("CreatedDate").is_some_and(|created| *created > since)
    };
    table.live().filter(counts).count()
}

fn take_one(left: &mut u64) -> bool {
    left.checked_sub(1).map(|fewer| *left = fewer).is_some()
}
