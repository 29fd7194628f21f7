mod grouping;
mod total;

use std::sync::Arc;

use leadwire_sdk::{
    Direct, LongAction, LongContext, Outcome, Rehearsal, Route, Stride,
    table::{Shape, Table},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::{
    grouping::Grouping,
    total::{Function, Total},
};
use crate::{
    columns,
    key::Key,
    work::{self, Reshape, Reshaped, Work},
};

/// Make one row for each group of rows, with its counts and totals. The groups come in order.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Group {
    /// A table, or a list of records.
    #[schemars(title = "Table")]
    table: Table,
    /// Rows are in one group when all these columns are alike. Left empty, the whole table is one group.
    #[schemars(title = "Group by", extend("x-column-of" = "table"))]
    #[serde(default)]
    by: Vec<String>,
    /// What to work out for each group. Left empty, its rows are counted.
    #[schemars(title = "Totals", length(max = 200))]
    #[serde(default)]
    totals: Vec<Total>,
    /// Whether capitals, and spaces around a value, make a difference.
    #[schemars(title = "Match exactly", extend("x-advanced" = true))]
    #[serde(default)]
    exact: bool,
}

#[derive(Serialize, JsonSchema)]
pub struct Output {
    #[serde(flatten)]
    grouped: Reshaped,
    /// The first group, which has the grand totals if the whole table is one.
    first: serde_json::Map<String, serde_json::Value>,
}

impl Reshape for Group {
    const DOING: &str = "Grouping";
    const DONE: &str = "totalled";
    type Output = Output;

    fn table(&mut self) -> &mut Table {
        &mut self.table
    }

    fn reshape(mut self, work: &Work) -> Outcome<Output> {
        let by = columns::find_all(&mut self.table, "/by", &self.by)?;
        let mut shape = Shape::new(by.iter().map(|index| self.table.shape.columns[*index].clone()).collect());
        shape.key = shape.names().map(String::from).collect();
        if self.totals.is_empty() {
            self.totals.push(Total { function: Function::Count, column: None, name: None });
        }
        let mut totallers = Vec::new();
        for (index, total) in self.totals.iter().enumerate() {
            let totaller = total.resolve(&mut self.table, &format!("/totals/{index}"), self.exact)?;
            columns::refuse_twin(&shape.columns, &format!("/totals/{index}/name"), &totaller.gives.name)?;
            shape.columns.push(totaller.gives.clone());
            totallers.push(totaller);
        }
        let grouping = Grouping { key: Key::new(&self.table.shape, &by, self.exact), by, totallers };
        let (mut groups, mut bad) = (work.sink(shape), work.sink_for_bad_rows(&self.table.shape));
        let sorted = grouping.sort(work, &self.table, &mut bad)?;
        grouping.write(work, sorted, &mut groups, self.table.row_count)?;
        let grouped = work.finish(groups, bad)?;
        let mut rows = work.wait(grouped.table.part(&work.context.files, 0))?.rows();
        let first = rows.read()?.map(|row| grouped.table.shape.record(&row)).unwrap_or_default();
        Ok(Output { grouped, first })
    }
}

impl LongAction for Group {
    const KEY: &str = "table.group";
    const TITLE: &str = "Group and total rows";

    type Client = Direct;
    type Output = Output;

    fn route(&self) -> Outcome<Route> {
        work::route()
    }

    async fn rehearse(self, _: &Arc<Direct>, context: &LongContext) -> Outcome<Rehearsal<Output>> {
        work::rehearse(self, context).await
    }

    async fn run(self, _: &Arc<Direct>, context: &LongContext) -> Outcome<Stride<Output>> {
        work::run(self, context).await
    }
}
