use std::sync::Arc;

use leadwire_sdk::{
    Direct, Failure, LongAction, LongContext, Outcome, Rehearsal, Route, Stride,
    table::{Shape, Table},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    columns,
    key::Key,
    sorter::{Sorted, Sorter},
    work::{self, Reshape, Work},
};

/// Keep one of each set of rows that are alike. The rows stay in their order.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Deduplicate {
    /// A table, or a list of records.
    #[schemars(title = "Table")]
    table: Table,
    /// Rows are alike when all these columns are. A row in which they are all empty is always kept. Left empty, whole rows are compared.
    #[schemars(title = "Compare", extend("x-column-of" = "table"))]
    #[serde(default)]
    by: Vec<String>,
    /// Which of the rows stays.
    #[schemars(title = "Keep", extend("x-choices" = [
        { "value": "first", "label": "The first" },
        { "value": "last", "label": "The last" },
        { "value": "highest", "label": "The one with the highest or latest…" },
        { "value": "lowest", "label": "The one with the lowest or earliest…" },
    ]))]
    #[serde(default)]
    keep: Keep,
    /// The column that decides. A row with a value wins over one without.
    #[schemars(title = "Judge by", extend("x-column-of" = "table", "x-only-for" = { "keep": ["highest", "lowest"] }))]
    column: Option<String>,
    /// Whether capitals, and spaces around a value, make a difference.
    #[schemars(title = "Match exactly", extend("x-advanced" = true))]
    #[serde(default)]
    exact: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Keep {
    #[default]
    First,
    Last,
    Highest,
    Lowest,
}

#[derive(Serialize, JsonSchema)]
pub struct Output {
    /// The rows that stay.
    table: Table,
    /// How many they are.
    row_count: u64,
    /// The rows that were left out.
    duplicates: Table,
    /// How many they are.
    duplicate_count: u64,
}

/// A row's number, as the start of an entry's value.
const NUMBER_BYTES: usize = size_of::<u64>();

impl Deduplicate {
    fn judge(&self) -> Outcome<Option<&str>> {
        match (self.keep, self.column.as_deref()) {
            (Keep::First | Keep::Last, _) => Ok(None),
            (_, None) => Err(Failure::invalid("/column", "Choose the column that decides which row stays.")),
            (_, column) => Ok(column),
        }
    }

    /// Each row's key, with its number and then its rank if it has one.
    fn sort(&mut self, work: &Work) -> Outcome<Sorted> {
        let mut by = columns::find_all(&mut self.table, "/by", &self.by)?;
        if self.by.is_empty() {
            by.extend(0..self.table.shape.columns.len());
        }
        let judge: Vec<String> = self.judge()?.map(String::from).into_iter().collect();
        let judge = columns::find_all(&mut self.table, "/column", &judge)?;
        let (by, rank) =
            (Key::new(&self.table.shape, &by, self.exact), Key::for_ranking(&self.table.shape, &judge));
        let (mut sorter, mut key, mut value) = (Sorter::default(), Vec::new(), Vec::new());
        work.each_row(&self.table, |row| {
            key.clear();
            if !by.write(row, &mut key) && !self.by.is_empty() {
                return Ok(());
            }
            value.clear();
            value.extend(row.number.to_be_bytes());
            if !rank.write(row, &mut value) {
                value.truncate(NUMBER_BYTES);
            }
            sorter.push(&key, &value)
        })?;
        sorter.finish()
    }

    /// The numbers of the rows to leave out, in order.
    fn losers(&self, work: &Work, mut rows: Sorted) -> Outcome<Sorted> {
        let (mut losers, mut seen) = (Sorter::default(), 0);
        let mut best = rows.read()?.unwrap_or_default();
        while let Some(mut next) = rows.read()? {
            seen += 1;
            work.tick("Comparing", seen, self.table.row_count)?;
            let (rank, best_rank) = (&next.1[NUMBER_BYTES..], &best.1[NUMBER_BYTES..]);
            let wins = match self.keep {
                Keep::First => false,
                Keep::Last => true,
                Keep::Highest => rank > best_rank,
                Keep::Lowest => !rank.is_empty() && (best_rank.is_empty() || rank < best_rank),
            };
            let is_alike = next.0 == best.0;
            if wins || !is_alike {
                std::mem::swap(&mut best, &mut next);
            }
            if is_alike {
                losers.push(&next.1[..NUMBER_BYTES], &[])?;
            }
        }
        losers.finish()
    }
}

impl Reshape for Deduplicate {
    const DOING: &str = "Reading";
    const DONE: &str = "compared";
    type Output = Output;

    fn table(&mut self) -> &mut Table {
        &mut self.table
    }

    fn reshape(mut self, work: &Work) -> Outcome<Output> {
        let rows = self.sort(work)?;
        let mut losers = self.losers(work, rows)?;
        let mut loser = losers.read()?;
        let shape = Shape { whole_as_of: None, ..self.table.shape.clone() };
        let (mut kept, mut left_out) = (work.sink(shape.clone()), work.sink(shape));
        work.each_row(&self.table, |row| {
            if loser.as_ref().is_none_or(|(number, _)| *number != row.number.to_be_bytes()) {
                return kept.push(row.cells());
            }
            loser = losers.read()?;
            left_out.push(row.cells())
        })?;
        let (table, duplicates) = (kept.finish()?, left_out.finish()?);
        Ok(Output { row_count: table.row_count, table, duplicate_count: duplicates.row_count, duplicates })
    }
}

impl LongAction for Deduplicate {
    const KEY: &str = "table.deduplicate";
    const TITLE: &str = "Remove duplicate rows";

    type Client = Direct;
    type Output = Output;

    fn route(&self) -> Outcome<Route> {
        self.judge()?;
        work::route()
    }

    async fn rehearse(self, _: &Arc<Direct>, context: &LongContext) -> Outcome<Rehearsal<Output>> {
        work::rehearse(self, context).await
    }

    async fn run(self, _: &Arc<Direct>, context: &LongContext) -> Outcome<Stride<Output>> {
        work::run(self, context).await
    }
}
