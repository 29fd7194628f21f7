//! `sql.load`: a table into a database.

mod batch;
mod checkpoint;
mod first;
mod ledger;
mod merge;
mod naming;
mod pair;
mod plan;
mod roles;
mod run;
mod screen;
mod sweep;

use std::sync::Arc;

use leadwire_sdk::{
    Draft, Failure, LongAction, LongContext, Nature, Outcome, Preview, Rehearsal, Resolved, Route, Stride,
    table::{Failed, Table},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::plan::Plan;
use crate::{
    catalog,
    connection::{BRIEFLY, Database},
};

/// Puts rows into a database table. It makes the table, adds new columns, updates rows by their key and applies deletes.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(extend("x-keeps-a-copy" = true))]
pub struct Load {
    /// A table from an earlier step, a list of records, or one record.
    #[schemars(title = "Rows")]
    table: Table,
    /// Choose a table or type a new name. Leave it empty to name it after the exported object.
    #[schemars(title = "Into table", extend("x-dynamic" = [], "x-keep-blank" = true))]
    into: Option<String>,
    /// The columns that identify a row. An export brings its own. Without any, every row is added as a new one.
    #[serde(default)]
    #[schemars(title = "Match rows on", extend("x-column-of" = "table"))]
    key: Vec<String>,
    /// A row never replaces one with a later time, or a higher number, in this column. An export brings its own.
    #[schemars(title = "Last-changed column", extend("x-column-of" = "table", "x-advanced" = true))]
    stamp: Option<String>,
    /// A row is deleted if this column says yes. An export brings its own.
    #[schemars(title = "Deleted column", extend("x-column-of" = "table", "x-advanced" = true))]
    deleted: Option<String>,
    /// Turn this on to keep deleted rows, marked in their deleted column. Nothing is then removed.
    #[serde(default)]
    #[schemars(title = "Keep deleted rows", extend("x-advanced" = true))]
    keep_deleted: bool,
    /// Whether rows that this load lacks are deleted. Unless you choose, a full export does that in a table that nothing else has filled.
    #[schemars(title = "Remove missing rows", extend("x-advanced" = true))]
    remove_missing: Option<bool>,
    /// Turn this on for names such as "AccountId" in PostgreSQL, which SQL must then put in quotes.
    #[serde(default)]
    #[schemars(title = "Keep capitals in PostgreSQL", extend("x-advanced" = true))]
    keep_case: bool,
}

#[derive(Serialize, JsonSchema)]
pub struct Loaded {
    /// The table's name in the database.
    into: String,
    /// How many rows were loaded or were up to date already.
    row_count: u64,
    #[serde(flatten)]
    counts: Counts,
    /// The columns that the table gained.
    added_columns: Vec<String>,
    #[serde(flatten)]
    failed: Failed,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize, JsonSchema)]
#[expect(clippy::struct_field_names, reason = "they are the output's names")]
struct Counts {
    /// How many rows are new.
    inserted_count: u64,
    /// How many rows changed.
    updated_count: u64,
    /// How many rows were deleted.
    deleted_count: u64,
}

impl LongAction for Load {
    const KEY: &'static str = "sql.load";
    const TITLE: &'static str = "Load into a database";

    type Client = Database;
    type Output = Loaded;

    async fn resolve(database: &Database, _draft: &Draft) -> Outcome<Resolved> {
        let mut session = database.session(BRIEFLY).await?;
        let tables = catalog::all(&mut session).await?;
        database.release(session);
        Ok(vec![("into", catalog::table_choices(&tables))])
    }

    fn route(&self) -> Outcome<Route> {
        let name = self.target()?;
        Ok(Route {
            nature: if self.key_names().is_empty() { Nature::Message } else { Nature::Record },
            order_key: Some(format!("table/{}", name.to_lowercase())),
            noun: Some("load".into()),
            ..Route::default()
        })
    }

    async fn rehearse(self, database: &Arc<Database>, context: &LongContext) -> Outcome<Rehearsal<Loaded>> {
        let mut session = database.session(BRIEFLY).await?;
        let plan = Plan::make(&mut session, &self, &context.files).await?;
        database.release(session);
        let first = self.table.first_rows(&context.files, 1000).await?;
        if first.row_count > 0 {
            let faults = batch::read(&plan, &first.part(&context.files, 0).await?, None)?.faults;
            if let Some((number, cause)) = faults.first_key_value() {
                context.note(format!("Row {number} would fail, and stop no other. {cause}"));
            }
        }
        let (summary, values) = plan.describe();
        Ok(Rehearsal::Write(Preview { summary, values }))
    }

    async fn run(self, database: &Arc<Database>, context: &LongContext) -> Outcome<Stride<Loaded>> {
        run::run(self, database, context).await.map(Stride::Done)
    }
}

impl Load {
    fn target(&self) -> Outcome<String> {
        let name = self.into.clone().or_else(|| self.table.shape.source.as_deref().map(str::to_lowercase));
        let name = name.map(|name| name.trim().to_owned()).filter(|name| !name.is_empty());
        name.ok_or_else(|| Failure::invalid("/into", "Name the table that the rows go into."))
    }

    fn key_names(&self) -> &[String] {
        if self.key.is_empty() { &self.table.shape.key } else { &self.key }
    }
}

impl std::ops::AddAssign for Counts {
    fn add_assign(&mut self, more: Self) {
        self.inserted_count += more.inserted_count;
        self.updated_count += more.updated_count;
        self.deleted_count += more.deleted_count;
    }
}
