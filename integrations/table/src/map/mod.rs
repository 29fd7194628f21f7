mod plan;

use std::{borrow::Cow, sync::Arc};

use leadwire_sdk::{
    Direct, Failure, LongAction, LongContext, Outcome, Rehearsal, Route, Stride,
    expr::is_template,
    table::{Column, Kind, Row, RowScope, Table},
};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use self::plan::{Plan, Source};
use crate::{
    columns::Deleted,
    row_by_row,
    work::{self, Reshape, Reshaped, Work},
};

/// Add, change, rename and remove the columns of a table.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Map {
    /// A table, or a list of records.
    #[schemars(title = "Table")]
    table: Table,
    /// Each is worked out for every row. One with the name of an existing column replaces it.
    #[schemars(title = "Columns to set", extend("x-per-row" = "table"))]
    #[serde(default)]
    columns: Vec<NewColumn>,
    /// Leave out the other columns, except one that marks deleted or repeated rows.
    #[schemars(title = "Only these columns")]
    #[serde(default)]
    only: bool,
    /// Existing columns to leave out.
    #[schemars(title = "Remove", extend("x-column-of" = "table"))]
    #[serde(default)]
    remove: Vec<String>,
    #[schemars(skip)]
    #[serde(default)]
    outside: serde_json::Map<String, Value>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct NewColumn {
    /// What the column is called.
    #[schemars(title = "Name", extend("x-literal" = true))]
    name: String,
    /// What it holds in each row.
    #[schemars(title = "Value", extend("x-in-yaml" = "It reads the row as `row`."))]
    #[serde(default)]
    value: Value,
    /// Left empty, a copy of a column has that column's type, a calculation is a number, and anything else is text.
    #[schemars(title = "Type")]
    #[serde(rename = "type")]
    kind: Option<Kind>,
}

impl Plan {
    fn cells<'a>(&mut self, row: &Row<'a>, scope: &RowScope) -> Result<Vec<Option<Cow<'a, str>>>, String> {
        let cell = |(source, column): (&mut Source, &Column)| match source {
            Source::Copy(index) => Ok(row.get(*index).map(Cow::Borrowed)),
            Source::Worked(value) => match value.render(scope).and_then(|value| column.kind.cell(value)) {
                Ok(cell) => Ok(cell.map(Cow::Owned)),
                Err(cause) => Err(format!("{}: {}.", column.name, cause.trim_end_matches('.'))),
            },
        };
        self.sources.iter_mut().zip(&self.shape.columns).map(cell).collect()
    }
}

impl Reshape for Map {
    const DOING: &str = "Changing columns";
    const DONE: &str = "changed";
    type Output = Reshaped;

    fn table(&mut self) -> &mut Table {
        &mut self.table
    }

    fn reshape(mut self, work: &Work) -> Outcome<Reshaped> {
        let mut scope = RowScope::new(&self.outside);
        let mut plan = Plan::of(&mut self, &mut scope)?;
        row_by_row::note_lacking(work, &self.table, &scope);
        let deleted = Deleted::of(&self.table.shape);
        let drops_deleted = deleted.column().is_some() && plan.shape.deleted.is_none();
        if drops_deleted {
            work.context.note("Deleted records are left out, since the column that marks them is.");
        }
        row_by_row::pass(work, &self.table, plan.shape.clone(), |row, changed| {
            if drops_deleted && deleted.marks(row) {
                return Ok(None);
            }
            scope.set(row);
            match plan.cells(row, &scope) {
                Ok(cells) => changed.push(cells).map(|()| None),
                Err(cause) => Ok(Some(cause)),
            }
        })
    }
}

impl LongAction for Map {
    const KEY: &str = "table.map";
    const TITLE: &str = "Change columns";

    type Client = Direct;
    type Output = Reshaped;

    fn check(with: &Value) -> Outcome<()> {
        let columns = with["columns"].as_array().map_or(&[][..], Vec::as_slice);
        let names: Vec<&str> =
            columns.iter().map(|new| new["name"].as_str().unwrap_or_default().trim()).collect();
        for (index, name) in names.iter().enumerate() {
            let message = if is_template(name) {
                "A column's name cannot be a template.".into()
            } else if names[..index].iter().any(|earlier| earlier.eq_ignore_ascii_case(name)) {
                format!("Two columns would be called `{name:.100}`.")
            } else {
                continue;
            };
            return Err(Failure::invalid(format!("/columns/{index}/name"), message));
        }
        Ok(())
    }

    fn route(&self) -> Outcome<Route> {
        work::route()
    }

    async fn rehearse(self, _: &Arc<Direct>, context: &LongContext) -> Outcome<Rehearsal<Reshaped>> {
        work::rehearse(self, context).await
    }

    async fn run(self, _: &Arc<Direct>, context: &LongContext) -> Outcome<Stride<Reshaped>> {
        work::run(self, context).await
    }
}
