//! Rows as events.

use std::{ops::Range, sync::Arc};

use jiff::Timestamp;
use leadwire_sdk::{
    Folder, Outcome,
    table::{BadRows, Kind, Row, RowReader, Rows, Shape, Table, blocking, cell_instant},
};
use serde_json::{Map, Value};
use sha2::{Digest, Sha256};

/// Splunk Cloud takes a megabyte in one request.
pub const BATCH_BYTES: usize = 750_000;

pub struct Layout {
    shape: Shape,
    /// How every event begins: its index, source and the like.
    opening: String,
    /// Each column's name as JSON has it, with its comma and colon.
    names: Vec<String>,
    pub time: Option<usize>,
    repeated: Option<usize>,
    /// The columns that make an event's id.
    identity: Vec<usize>,
    /// With the row's number, the id of an event without a key.
    step: String,
}

impl Layout {
    pub fn new(shape: &Shape, envelope: &Map<String, Value>, time: Option<usize>, effect_key: &str) -> Self {
        let own = |name: &Option<String>| name.as_deref().and_then(|name| shape.index_of(name));
        let repeated = own(&shape.repeated);
        // A log's stamp is its file's, and a record's tells one change from the next.
        let stamp = own(&shape.stamp).filter(|_| repeated.is_none());
        let first_time =
            || shape.columns.iter().position(|column| column.kind == Kind::DateTime && !shape.guessed);
        let key = shape.key.iter().filter_map(|name| shape.index_of(name));
        let members = envelope.iter().map(|(name, value)| format!("\"{name}\":{value},"));
        Self {
            shape: shape.clone(),
            opening: format!("{{{}", members.collect::<String>()),
            names: shape.names().map(|name| format!(",{}:", Value::from(name))).collect(),
            time: time.or(stamp).or_else(first_time),
            repeated,
            identity: key.chain(stamp.filter(|_| !shape.key.is_empty())).collect(),
            step: hex::encode(&Sha256::digest(effect_key)[..10]),
        }
    }

    /// The error is the cause of a bad row.
    pub fn event(&self, row: &Row<'_>) -> Result<String, String> {
        let mut event = self.opening.clone();
        if let Some(millis) = self.time_of(row)? {
            event += &format!("\"time\":{}.{:03},", millis / 1000, millis % 1000);
        }
        event += &format!("\"event\":{{\"leadwire_id\":{}", Value::from(self.id(row)));
        for (index, (column, cell)) in self.shape.columns.iter().zip(row.cells()).enumerate() {
            if cell.is_some() && Some(index) != self.repeated {
                event.push_str(&self.names[index]);
                column.kind.push_json(&mut event, cell);
            }
        }
        Ok(event + "}}\n")
    }

    fn id(&self, row: &Row<'_>) -> String {
        match self.identity.iter().map(|column| row.get(*column)).collect::<Option<Vec<_>>>() {
            Some(cells) if !cells.is_empty() => cells.join("/"),
            _ => format!("{}-{}", self.step, row.number),
        }
    }

    fn time_of(&self, row: &Row<'_>) -> Result<Option<i64>, String> {
        let Some((column, text)) = self.time.and_then(|column| Some((column, row.get(column)?))) else {
            return Ok(None);
        };
        let millis = cell_instant(text).map(Timestamp::as_millisecond);
        let name = &self.shape.columns[column].name;
        let millis = millis.filter(|millis| *millis >= 0);
        millis.map(Some).ok_or_else(|| format!("Its {name}, “{text:.100}”, is not a time from 1970 on."))
    }
}

#[derive(Default)]
pub struct Batch {
    pub body: String,
    /// The number of each event's row.
    pub numbers: Vec<u64>,
    /// How many rows an earlier run has sent.
    pub skipped: u64,
    /// The rows that make no event, as the table of failed rows has them.
    pub bad: Rows,
    /// The number of the first row after the batch.
    pub end: u64,
}

/// Reads anywhere in a table, and quickly if it is asked for what comes next.
pub struct Reader<'a> {
    table: &'a Table,
    folder: &'a Folder,
    layout: Arc<Layout>,
    /// With the numbers of the rows that it has left.
    open: Option<(RowReader, Range<u64>)>,
}

impl<'a> Reader<'a> {
    pub fn new(table: &'a Table, folder: &'a Folder, layout: Layout) -> Self {
        Self { table, folder, layout: Arc::new(layout), open: None }
    }

    /// The first of these rows, up to about `bytes` or the end of their part.
    pub async fn batch(&mut self, wanted: Range<u64>, bytes: usize) -> Outcome<Batch> {
        let ((mut rows, left), layout) = (self.reach(wanted.start).await?, self.layout.clone());
        let (rows, batch) = blocking(move || {
            let mut batch = Batch { end: wanted.start, ..Batch::default() };
            while batch.end < wanted.end && batch.body.len() < bytes {
                let Some(row) = rows.read()? else { break };
                if row.number < wanted.start {
                    continue;
                }
                batch.end += 1;
                if layout.repeated.is_some_and(|column| row.get(column) == Some("true")) {
                    batch.skipped += 1;
                    continue;
                }
                match layout.event(&row) {
                    Ok(event) => {
                        batch.body += &event;
                        batch.numbers.push(row.number);
                    }
                    Err(cause) => BadRows::note(&mut batch.bad, &row, &cause),
                }
            }
            Ok((rows, batch))
        })
        .await?;
        self.open = Some((rows, batch.end..left.end));
        Ok(batch)
    }

    /// A row as the table of failed rows has it.
    pub async fn quote(&mut self, number: u64, cause: String) -> Outcome<Rows> {
        let (mut rows, left) = self.reach(number).await?;
        let (rows, quoted) = blocking(move || {
            let mut quoted = Rows::default();
            BadRows::note_ahead(&mut quoted, &mut rows, number, &cause)?;
            Ok((rows, quoted))
        })
        .await?;
        self.open = Some((rows, number + 1..left.end));
        Ok(quoted)
    }

    async fn reach(&mut self, number: u64) -> Outcome<(RowReader, Range<u64>)> {
        if let Some(open) = self.open.take().filter(|(_, left)| left.contains(&number)) {
            return Ok(open);
        }
        let index =
            (0..self.table.part_count()).take_while(|index| self.table.rows_before(*index) < number).last();
        let part = self.table.part(self.folder, index.unwrap_or_default()).await?;
        Ok((part.rows(), part.first_row..part.first_row + part.row_count))
    }
}
