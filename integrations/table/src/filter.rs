use std::sync::Arc;

use leadwire_sdk::{
    Direct, Failure, LongAction, LongContext, Outcome, Rehearsal, Route, Stride,
    expr::{Condition, Verdict},
    table::{RowScope, Shape, Table},
};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use crate::{
    row_by_row,
    work::{self, Reshape, Reshaped, Work},
};

/// Keep the rows of a table that meet some rules.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Filter {
    /// A table, or a list of records.
    #[schemars(title = "Table")]
    table: Table,
    /// Rules that must each hold for a row.
    #[schemars(title = "All of these", extend("x-per-row" = "table", "x-in-yaml" = "As in a `filter`, and they read `row`. Use this or `any`."))]
    all: Option<Vec<Value>>,
    /// Rules of which one must hold for a row.
    #[schemars(title = "Any of these", extend("x-per-row" = "table"))]
    any: Option<Vec<Value>>,
    #[schemars(skip)]
    #[serde(default)]
    outside: Map<String, Value>,
}

fn condition(rules: &Value) -> Outcome<Condition> {
    Condition::compile(rules).map_err(|mut errors| {
        let error = errors.remove(0);
        Failure::invalid(if error.pointer.is_empty() { "/all" } else { &error.pointer }, error.message)
    })
}

impl Reshape for Filter {
    const DOING: &str = "Filtering";
    const DONE: &str = "filtered";
    type Output = Reshaped;

    fn table(&mut self) -> &mut Table {
        &mut self.table
    }

    fn reshape(self, work: &Work) -> Outcome<Reshaped> {
        let written = json!({ "all": self.all, "any": self.any });
        let (condition, mut scope) = (condition(&written)?, RowScope::new(&self.outside));
        let mut rules = scope.compile(&self.table.shape, "", &written)?;
        row_by_row::note_lacking(work, &self.table, &scope);
        let shape = Shape { whole_as_of: None, ..self.table.shape.clone() };
        row_by_row::pass(work, &self.table, shape, |row, kept| {
            scope.set(row);
            match rules.render(&scope).map(|filled| condition.evaluate(filled)) {
                Ok(Verdict::Yes(_)) => kept.push(row.cells()).map(|()| None),
                Ok(Verdict::No(_)) => Ok(None),
                Ok(Verdict::Unclear { why, .. }) | Err(why) => Ok(Some(why)),
            }
        })
    }
}

impl LongAction for Filter {
    const KEY: &str = "table.filter";
    const TITLE: &str = "Filter rows";

    type Client = Direct;
    type Output = Reshaped;

    fn check(with: &Value) -> Outcome<()> {
        let rules = json!({ "all": with["all"], "any": with["any"] });
        condition(&rules).map(drop)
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
