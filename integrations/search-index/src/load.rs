use std::sync::Arc;

use http::Method;
use jiff::{Timestamp, civil::Date, tz::Offset};
use leadwire_sdk::{
    Draft, Failure, LongAction, LongContext, Nature, Outcome, Preview, Rehearsal, Resolved, Route, Stride,
    choices, fixed_text,
    table::{Failed, Kind, Table, instant_cell},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::{
    cluster::Cluster,
    document::Layout,
    fields::Fields,
    mapping::{self, LOAD, SEEN_AT, SOURCE},
    rows::{Loader, Progress},
    snapshot::{Period, Snapshot},
};

/// Load a table or one record into Elasticsearch or OpenSearch. A record that is already there is updated.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(extend("x-keeps-a-copy" = true))]
pub struct Load {
    /// A table from an earlier step, a list of records, or one record.
    #[schemars(title = "Table or record")]
    table: Table,
    /// It is made if it does not exist. Leave this empty to name it after the exported object.
    #[schemars(title = "Index", extend("x-dynamic" = [], "x-keep-blank" = true))]
    index: Option<String>,
    /// Also keep a dated copy of the whole index, to chart how it changes over time.
    #[schemars(title = "Snapshots for trends", extend("x-choices" = choices([
        ("day", "One for each day"),
        ("week", "One for each week"),
        ("month", "One for each month"),
    ])))]
    snapshot: Option<Period>,
    /// The day that the snapshot counts for. If empty, it is today in UTC.
    #[schemars(title = "Date of the snapshot", extend("x-advanced" = true, "format" = "date"))]
    snapshot_date: Option<String>,
    /// The columns that identify a record. If empty, it is the table's own key, or a record's Id.
    #[serde(default)]
    #[schemars(title = "Key", extend("x-advanced" = true, "x-column-of" = "table"))]
    key: Vec<String>,
    /// The column that says when a record last changed, so that an older one never replaces a newer one.
    /// An export has its own.
    #[schemars(title = "Time of the last change", extend("x-advanced" = true, "x-column-of" = "table"))]
    stamp: Option<String>,
    /// After a full export, remove the object's records that Salesforce no longer has.
    #[serde(default = "yes")]
    #[schemars(title = "Remove missing records", extend("x-advanced" = true))]
    remove_missing: bool,
}

fn yes() -> bool {
    true
}

#[derive(Serialize, JsonSchema)]
pub struct Loaded {
    /// The index's name.
    index: String,
    /// How many rows were loaded, not counting those that failed.
    row_count: u64,
    /// How many records are new to the index.
    created_count: u64,
    /// How many were there already.
    updated_count: u64,
    /// How many were removed from it.
    deleted_count: u64,
    /// How many rows were older than the index's record, and so changed nothing.
    outdated_count: u64,
    /// The index that has the snapshots.
    snapshot_index: Option<String>,
    /// The first day of the snapshot's period.
    snapshot_date: Option<String>,
    #[serde(flatten)]
    failed: Failed,
}

impl LongAction for Load {
    const KEY: &'static str = "search_index.load";
    const TITLE: &'static str = "Load a search index";

    type Client = Cluster;
    type Output = Loaded;

    async fn resolve(cluster: &Cluster, _: &Draft) -> Outcome<Resolved> {
        // A user who may not list indexes can still type a name.
        let listed = cluster.call(Method::GET, "_alias", &Value::Null).await;
        let listed: Map<String, Value> = listed.unwrap_or_default();
        let mut names: Vec<_> = listed.keys().filter(|name| mapping::index_name(name).is_ok()).collect();
        names.retain(|name| !name.starts_with("snapshots-"));
        names.sort();
        let names = choices(names.into_iter().take(1000).map(|name| (&**name, name)));
        Ok(vec![("index", json!({ "x-choices": names, "x-open": true }))])
    }

    fn check(with: &Value) -> Outcome<()> {
        fixed_text(&with["index"]).map_or(Ok(()), |name| mapping::index_name(name).map(drop))
    }

    fn route(&self) -> Outcome<Route> {
        let order_key = Some(format!("index/{}", self.index()?));
        Ok(Route { nature: Nature::Record, order_key, noun: Some("load".into()), ..Route::default() })
    }

    async fn rehearse(self, cluster: &Arc<Cluster>, context: &LongContext) -> Outcome<Rehearsal<Loaded>> {
        let (index, fields) = (self.index()?, self.fields()?);
        let existing = cluster.mapping(&index).await?;
        let place = if existing.is_some() { "the index" } else { "a new index," };
        let had = existing.unwrap_or_default();
        self.note_types(&fields, &had, context);
        let mut types =
            fields.properties(&self.table.first_rows(&context.files, 100).await?, &context.files).await?;
        types.retain(|name, _| !name.starts_with("leadwire_") && !had.properties.contains_key(name));
        types.values_mut().for_each(|field| *field = field["type"].take());
        let key: Vec<_> = fields.key.iter().map(|column| &*self.table.shape.columns[*column].name).collect();
        let key = if key.is_empty() { "Nothing, so every row is added".into() } else { key.join(", ") };
        let mut values = json!({ "Records are matched by": key });
        if let Some(Snapshot { index, date }) = self.snapshot(&index)? {
            values["Snapshot"] = format!("{date}, in {index}").into();
        }
        if !types.is_empty() {
            values["New fields"] = types.into();
        }
        Ok(Rehearsal::Write(Preview { summary: format!("Load the rows into {place} {index}"), values }))
    }

    async fn run(self, cluster: &Arc<Cluster>, context: &LongContext) -> Outcome<Stride<Loaded>> {
        let (index, fields) = (self.index()?, self.fields()?);
        let snapshot = self.snapshot(&index)?;
        let had = cluster.provide(&index, fields.properties(&self.table, &context.files).await?).await?;
        self.note_types(&fields, &had, context);
        let layout = Arc::new(Layout::new(fields, &self.table.shape, &context.key));
        let may_exist = |name: &String| !layout.covers(name) && !layout.fields.key.is_empty();
        let carried = had.properties.into_iter().map(|(name, _)| name).filter(may_exist).collect();
        let loader = Loader { cluster, index: &index, layout: layout.clone(), context, carried };
        let (progress, failed) = loader.load(&self.table).await?;
        match failed.warning("loaded") {
            Some(failure) if failed.failed_count == self.table.row_count => {
                return Err(failure.titled("No row could be loaded"));
            }
            Some(warning) => context.warn(warning),
            None => {}
        }
        cluster.refresh(&index).await?;
        let removed = self.remove_missing(&loader, &progress).await?;
        if let Some(snapshot) = &snapshot {
            let is_whole = self.table.shape.whole_as_of.is_some();
            snapshot.take(cluster, &index, &layout.load, is_whole, context).await?;
        }
        Ok(Stride::Done(Loaded {
            index,
            row_count: self.table.row_count - failed.failed_count,
            created_count: progress.created,
            updated_count: progress.updated,
            deleted_count: progress.deleted + removed,
            outdated_count: progress.outdated,
            snapshot_date: snapshot.as_ref().map(|snapshot| snapshot.date.to_string()),
            snapshot_index: snapshot.map(|snapshot| snapshot.index),
            failed,
        }))
    }
}

impl Load {
    fn index(&self) -> Outcome<String> {
        let unnamed =
            || Failure::invalid("/index", "Name the index, since these rows do not say what they are.");
        mapping::index_name(self.index.as_ref().or(self.table.shape.source.as_ref()).ok_or_else(unnamed)?)
    }

    fn fields(&self) -> Outcome<Fields> {
        // An empty list has no columns to find a key in.
        if self.table.shape.columns.is_empty() {
            return Fields::new(&self.table.shape, &[], None);
        }
        Fields::new(&self.table.shape, &self.key, self.stamp.as_deref())
    }

    fn snapshot(&self, index: &str) -> Outcome<Option<Snapshot>> {
        let Some(period) = self.snapshot else { return Ok(None) };
        let given = Kind::Date.cell(&json!(self.snapshot_date));
        let given = given.map_err(|message| Failure::invalid("/snapshot_date", message))?;
        let today =
            || Offset::UTC.to_datetime(self.table.shape.whole_as_of.unwrap_or_else(Timestamp::now)).date();
        let day = given.and_then(|day| day.parse::<Date>().ok()).unwrap_or_else(today);
        Ok(Some(Snapshot::of(index, period, day)))
    }

    fn note_types(&self, fields: &Fields, had: &mapping::Mapping, context: &LongContext) {
        if let Some(sentence) = fields.mismatch(had).filter(|_| !self.table.shape.guessed) {
            context.note(sentence);
        }
    }

    /// Removes what an earlier load brought from the same source, and a whole table no longer has.
    async fn remove_missing(&self, loader: &Loader<'_>, progress: &Progress) -> Outcome<u64> {
        let Loader { cluster, index, layout, context, .. } = loader;
        let (Some(as_of), Some(source), true) =
            (self.table.shape.whole_as_of, &layout.source, self.remove_missing)
        else {
            return Ok(0);
        };
        if progress.has_too_many_spared {
            context.note("Missing records were not removed, since too many rows were outdated or failed.");
            return Ok(0);
        }
        context.progress("Removing missing records", 0, None, "");
        let query = json!({ "bool": {
            "filter": [{ "term": { SOURCE: source } }, { "range": { SEEN_AT: { "lte": instant_cell(as_of) } } }],
            "must_not": { "term": { LOAD: layout.load } },
        } });
        cluster.remove(index, query, &progress.spared).await
    }
}
