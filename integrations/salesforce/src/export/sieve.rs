//! Turns Salesforce's rows into a table's, and leaves out those that the last run gave.

use std::borrow::Cow;

use csv::StringRecord;
use leadwire_sdk::{
    Failure, Outcome,
    table::{BadRows, Kind, Rows, instant_cell, plain_number},
};

use super::{
    marks::{Marks, mark},
    page::Cells,
    plan::Plan,
};

/// Rows past these are given again by the next run, which a load by key does not mind.
pub const MAX_RECENT: usize = 20_000;

pub struct Sieve<'a> {
    plan: &'a Plan,
    /// The cell from which on a row is one that the next run reads again.
    settled: String,
    retyped: Vec<usize>,
    sifted: Sifted,
}

#[derive(Default)]
pub struct Sifted {
    pub parts: Vec<Rows>,
    pub bad: Rows,
    pub recent: Marks,
    /// The rows that have been read, in this page and before it.
    pub read: u64,
}

impl<'a> Sieve<'a> {
    pub fn new(plan: &'a Plan, read: u64) -> Self {
        let kinds = plan.layout.sources.iter().zip(&plan.layout.shape.columns).enumerate();
        let retyped = kinds.filter(|(_, ((_, from), to))| *from != to.kind && !to.kind.is_text());
        Self {
            plan,
            settled: plan
                .follow
                .as_ref()
                .map(|follow| instant_cell(follow.cursor.settled))
                .unwrap_or_default(),
            retyped: retyped.map(|(at, _)| at).collect(),
            sifted: Sifted { read, ..Sifted::default() },
        }
    }

    pub fn sift(mut self, cells: Cells) -> Outcome<Sifted> {
        match cells {
            Cells::Split(rows) => rows.iter().for_each(|row| self.take(row.iter().map(String::as_str))),
            Cells::Csv { csv, rows } => self.take_csv(&csv, rows).map_err(|why| {
                Failure::retry("UNREADABLE_REPLY", format!("A page of the bulk job cannot be read: {why}."))
            })?,
        }
        Ok(self.sifted)
    }

    /// The columns come in the query's order.
    fn take_csv(&mut self, csv: &[u8], rows: usize) -> Result<(), String> {
        let (mut reader, mut record) = (csv::Reader::from_reader(csv), StringRecord::new());
        let (before, width) = (self.sifted.read, self.plan.layout.sources.len());
        while reader.read_record(&mut record).map_err(|error| error.to_string())? {
            if record.len() != width {
                return Err(format!("it has {} columns for {width} fields", record.len()));
            }
            self.take(record.iter());
        }
        match self.sifted.read - before {
            found if found == rows as u64 => Ok(()),
            found => Err(format!("it has {found} rows, and says that it has {rows}")),
        }
    }

    fn take<'r>(&mut self, row: impl Iterator<Item = &'r str>) {
        self.sifted.read += 1;
        let sources = &self.plan.layout.sources;
        let mut cells: Vec<Cow<'r, str>> = Vec::with_capacity(sources.len());
        cells.extend(row.zip(sources).map(|(cell, (_, kind))| tidy(cell, *kind)));
        if self.was_given(&cells) {
            return;
        }
        if let Err(cause) = self.retype(&mut cells) {
            let cells = cells.iter().map(|cell| Some(&**cell));
            return BadRows::note_cells(&mut self.sifted.bad, self.sifted.read, cells, &cause);
        }
        if self.sifted.parts.last().is_none_or(Rows::is_full) {
            self.sifted.parts.push(Rows::default());
        }
        self.sifted.parts.last_mut().expect("just made").push(cells.iter().map(Some));
    }

    /// It goes by all the cells, since two edits within a second share a stamp.
    fn was_given(&mut self, cells: &[Cow<'_, str>]) -> bool {
        let Some((follow, stamp)) = self.plan.follow.as_ref().zip(self.plan.layout.stamp) else {
            return false;
        };
        let is_recent = *cells[stamp] >= *self.settled && self.sifted.recent.0.len() < MAX_RECENT;
        if !is_recent && follow.given.0.is_empty() {
            return false;
        }
        let mark = mark(cells);
        self.sifted.recent.0.extend(is_recent.then_some(mark));
        follow.given.0.contains(&mark)
    }

    /// Changes no cell unless all of them fit.
    fn retype(&self, cells: &mut [Cow<'_, str>]) -> Result<(), String> {
        let convert = |&at: &usize| {
            let (from, to) = (self.plan.layout.sources[at].1, &self.plan.layout.shape.columns[at]);
            let value = match from.value(Some(&*cells[at]).filter(|cell| !cell.is_empty())) {
                serde_json::Value::Bool(flag) if to.kind.is_number() => u8::from(flag).into(),
                value => value,
            };
            to.kind.cell(&value).map_err(|why| format!("{}: {why}", to.name))
        };
        let converted = self.retyped.iter().map(convert).collect::<Result<Vec<_>, _>>()?;
        for (&at, cell) in self.retyped.iter().zip(converted) {
            cells[at] = cell.unwrap_or_default().into();
        }
        Ok(())
    }
}

/// The two APIs spell numbers and times differently, and a table has one spelling.
fn tidy(cell: &str, kind: Kind) -> Cow<'_, str> {
    match kind {
        Kind::Integer | Kind::Decimal => match plain_number(cell) {
            Cow::Borrowed(number) => without_zeros(number).into(),
            Cow::Owned(number) => without_zeros(&number).to_owned().into(),
        },
        Kind::DateTime if !cell.is_empty() && !cell.ends_with(".000Z") => {
            cell.parse().map_or(cell.into(), |time| instant_cell(time).into())
        }
        _ => cell.into(),
    }
}

fn without_zeros(number: &str) -> &str {
    let has_fraction = number.contains('.') && !number.contains(['e', 'E']);
    if has_fraction { number.trim_end_matches('0').trim_end_matches('.') } else { number }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_exact_and_have_no_exponent() {
        let cases = [
            ("1.0E7", "10000000"),
            ("1.234567890123456789E15", "1234567890123456.789"),
            ("-2.5E-7", "-0.00000025"),
            ("100.0", "100"),
            ("100", "100"),
            ("0.0", "0"),
            ("", ""),
        ];
        for (given, cell) in cases {
            assert_eq!(tidy(given, Kind::Decimal), cell);
        }
        assert_eq!(tidy("1.0E7", Kind::Text), "1.0E7");
    }
}
