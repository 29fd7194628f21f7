//! `salesforce.load`: a table's rows become records, by Collections or by Bulk API 2.0.

mod calls;
mod columns;
mod form;
mod job;
mod ledger;
mod plan;
mod preview;
mod round;
mod turns;
mod twins;
mod wire;

use std::sync::Arc;

use leadwire_sdk::{
    Draft, Failure, LongAction, LongContext, Nature, Outcome, Rehearsal, Resolved, Route, Stride, choices,
    expr::is_empty,
    table::{Failed, Table},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use self::{
    ledger::{Ledger, Stage},
    plan::Plan,
};
use crate::{Salesforce, api::Record, write::OnDuplicate};

/// Write the rows of a table to Salesforce. A row that is refused stops no other, and comes back with its cause.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Load {
    /// A table, or a list of records.
    #[schemars(title = "Table")]
    table: Table,
    operation: Operation,
    /// The kind of record.
    #[schemars(title = "Object", extend("x-dynamic" = ["operation"]))]
    #[schemars(extend("x-only-for" = { "operation": ["create", "upsert", "update", "delete"] }))]
    object: Option<String>,
    /// The field that identifies a record: an External ID field, or Email.
    #[schemars(title = "Match on", extend("x-dynamic" = ["operation", "object"]))]
    #[schemars(extend("x-only-for" = { "operation": ["upsert"] }))]
    match_on: Option<String>,
    /// The values for each row. Leave them all empty to write each column to the field that is named like it.
    #[serde(default)]
    #[schemars(title = "Fields", extend("x-per-row" = "table", "x-dynamic" = ["operation", "object", "match_on"]))]
    #[schemars(extend("x-in-yaml" = "Its keys are API names, and its templates read `row`. An update or a delete needs `Id`."))]
    fields: Record,
    /// Beside the fields above, write each column to the field that is named like it.
    #[serde(default)]
    #[schemars(title = "Match the other columns by name")]
    #[schemars(extend("x-only-for" = { "operation": ["people", "create", "upsert", "update"] }))]
    match_columns: bool,
    /// Each lead or contact joins this campaign, given by its name or its id.
    #[schemars(title = "Add them to a campaign", extend("x-id-of" = ["Campaign"]))]
    #[schemars(extend("x-search" = { "query": "records", "params": { "object": "Campaign", "keys": ["Name"] } }))]
    #[schemars(extend("x-only-for" = { "operation": ["people", "create", "upsert", "update"] }))]
    campaign: Option<String>,
    /// The status of new members. Without one, the campaign's default.
    #[schemars(title = "Member status", extend("x-per-row" = "table", "x-dynamic" = ["campaign"]))]
    #[schemars(extend("x-only-for" = { "operation": ["people", "create", "upsert", "update"] }))]
    member_status: Option<String>,
    /// Fields to empty in the rows that have no value for them. Otherwise an empty cell leaves its field alone.
    #[serde(default)]
    #[schemars(title = "Fields to clear", extend("x-advanced" = true, "x-dynamic" = ["operation", "object"]))]
    #[schemars(extend("x-only-for" = { "operation": ["upsert", "update"] }))]
    clear: Vec<String>,
    /// Replace the values that people have already. An opt-out stays even so.
    #[serde(default)]
    #[schemars(title = "Overwrite existing values", extend("x-advanced" = true))]
    #[schemars(extend("x-only-for" = { "operation": ["people"] }))]
    overwrite: bool,
    #[serde(default)]
    on_duplicate: OnDuplicate,
    /// Whether your assignment rules choose the owner. Unless you say, they do for a new lead or case with no owner set.
    #[schemars(title = "Assignment rules", extend("x-advanced" = true))]
    #[schemars(extend("x-choices" = choices([(true, "Run them for existing records too"), (false, "Never run them")])))]
    assignment_rules: Option<bool>,
    #[serde(default)]
    #[schemars(extend("x-only-for" = { "operation": ["create", "upsert", "update", "delete"] }))]
    method: Method,
    #[serde(default)]
    #[schemars(skip)]
    outside: Record,
}

/// People are found by email, as a contact or else an open lead, and only their empty fields are filled in. Anyone
/// else becomes a lead.
#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(title = "What to do", extend("x-choices" = choices([
    ("people", "Add or update people"),
    ("create", "Create records"),
    ("upsert", "Create or update records"),
    ("update", "Update records by their ids"),
    ("delete", "Delete records by their ids"),
])))]
enum Operation {
    People,
    Create,
    Upsert,
    Update,
    Delete,
}

/// Unless you say, more than 2,000 rows go by the Bulk API, which takes fewer calls but starts more slowly.
#[derive(Clone, Copy, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(title = "Method", extend("x-advanced" = true, "default" = "auto", "x-choices" = choices([
    ("auto", "Choose by size"),
    ("collections", "200 rows to a call"),
    ("bulk", "Bulk API"),
])))]
enum Method {
    #[default]
    Auto,
    Collections,
    Bulk,
}

#[derive(Serialize, JsonSchema)]
pub struct Loaded {
    /// The rows that went through, each with its record's id and what was done.
    table: Table,
    /// How many they are.
    row_count: u64,
    /// How many of them made a new record.
    created_count: u64,
    #[serde(flatten)]
    failed: Failed,
}

impl LongAction for Load {
    const KEY: &'static str = "salesforce.load";
    const TITLE: &'static str = "Load a table";

    type Client = Salesforce;
    type Output = Loaded;

    async fn resolve(salesforce: &Salesforce, draft: &Draft) -> Outcome<Resolved> {
        form::resolve(salesforce, draft).await
    }

    fn check(with: &Value) -> Outcome<()> {
        match with["operation"].as_str() {
            Some("create" | "upsert" | "update" | "delete") if is_empty(&with["object"]) => {
                Err(Failure::invalid("/object", "Choose the kind of record."))
            }
            Some("upsert") if is_empty(&with["match_on"]) => {
                Err(Failure::invalid("/match_on", "Choose the field that identifies a record."))
            }
            _ => Ok(()),
        }
    }

    /// Two loads of one object take turns, so that the second finds the people that the first has created.
    fn route(&self) -> Outcome<Route> {
        let order_key = Some(format!("load/{}", self.object_name().to_lowercase()));
        Ok(Route { nature: Nature::Message, order_key, noun: Some("load".into()), ..Route::default() })
    }

    async fn rehearse(
        self,
        salesforce: &Arc<Salesforce>,
        context: &LongContext,
    ) -> Outcome<Rehearsal<Loaded>> {
        let plan = Arc::new(Plan::new(self, salesforce, true).await?);
        preview::of(&plan, salesforce, context).await.map(Rehearsal::Write)
    }

    async fn run(mut self, salesforce: &Arc<Salesforce>, context: &LongContext) -> Outcome<Stride<Loaded>> {
        let resumed = context.checkpoint::<Ledger>()?;
        let is_start = resumed.is_none();
        let mut ledger = match resumed {
            Some(ledger) => ledger,
            None => Ledger::begin(self.table, &context.files).await?,
        };
        self.table = ledger.source.clone();
        let plan = Arc::new(Plan::new(self, salesforce, is_start).await?);
        let work = Work { plan: &plan, salesforce, context };
        let waiting = work.go_on(&mut ledger).await;
        if !matches!(waiting, Ok(None)) {
            context.save(&ledger).await?;
        }
        if let Some(pending) = waiting? {
            return Ok(pending);
        }
        let loaded = ledger.finish(&context.files).await?;
        plan.left_out().into_iter().for_each(|note| context.note(note));
        loaded.failed.warning("loaded").into_iter().for_each(|warning| context.warn(warning));
        Ok(Stride::Done(loaded))
    }
}

impl Load {
    fn object_name(&self) -> &str {
        if self.operation == Operation::People {
            "Lead"
        } else {
            self.object.as_deref().unwrap_or_default().trim()
        }
    }
}

/// The wait that a piece of work has come to, unless it is done.
type Waiting = Option<Stride<Loaded>>;

#[derive(Clone, Copy)]
struct Work<'a> {
    plan: &'a Arc<Plan>,
    salesforce: &'a Salesforce,
    context: &'a LongContext,
}

impl Work<'_> {
    async fn go_on(self, ledger: &mut Ledger) -> Outcome<Waiting> {
        while ledger.part < ledger.source.part_count() {
            self.report(ledger, 0);
            if let Stage::Job(job) = &ledger.stage
                && let Some(pending) = self.watch(job, ledger).await?
            {
                return Ok(Some(pending));
            }
            let lines =
                Plan::lines(self.plan, &self.context.files, ledger.part, ledger.start, ledger::CHUNK_ROWS)
                    .await?;
            if matches!(ledger.stage, Stage::Fresh) {
                self.begin_chunk(ledger, &lines).await?;
            } else if matches!(ledger.stage, Stage::Job(_)) {
                self.take_results(ledger, &lines).await?;
            }
            if matches!(ledger.stage, Stage::Calls(_))
                && let Some(pending) = self.call(ledger, &lines).await?
            {
                return Ok(Some(pending));
            }
        }
        self.look_for_twins(&ledger.superseded).await
    }

    /// `under_way` are rows that Salesforce has done, and of which the ledger does not know yet.
    fn report(self, ledger: &Ledger, under_way: u64) {
        let done = ledger.saved.row_count + ledger.failed.row_count + under_way;
        let doing = format!("Loading {}", self.plan.noun());
        self.context.progress(doing, done, Some(ledger.source.row_count), "rows");
    }
}
