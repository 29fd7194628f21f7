//! Writes a table part by part.

use std::pin::pin;

use bytes::Bytes;
use futures_util::{Stream, TryStreamExt};

use super::{
    Rows, Shape, Table,
    cutter::{Cutter, row_ends},
};
use crate::{Folder, Outcome};

const INLINE_BYTES: usize = 16 << 10;
const HEAD_ROWS: usize = 5;

pub struct TableWriter {
    folder: Folder,
    /// The stored parts.
    table: Table,
    unstored: Rows,
}

impl TableWriter {
    pub fn new(folder: &Folder, shape: Shape) -> Self {
        Self::resume(folder, Table::inline(shape, Rows::default()))
    }

    /// Goes on from a [checkpoint](Self::checkpoint). Parts that were stored after it are overwritten.
    pub fn resume(folder: &Folder, mut table: Table) -> Self {
        let csv = std::mem::take(&mut table.inline).into_bytes();
        let count = if csv.is_empty() { 0 } else { std::mem::take(&mut table.row_count) };
        Self { folder: folder.clone(), table, unstored: Rows { csv, count } }
    }

    pub fn shape(&self) -> &Shape {
        &self.table.shape
    }

    pub fn shape_mut(&mut self) -> &mut Shape {
        &mut self.table.shape
    }

    pub fn row_count(&self) -> u64 {
        self.table.row_count + self.unstored.count
    }

    pub async fn append(&mut self, rows: Rows) -> Outcome<()> {
        if self.unstored.is_empty() {
            self.unstored = rows;
        } else {
            self.unstored.csv.extend_from_slice(&rows.csv);
            self.unstored.count += rows.count;
        }
        self.store_if_full().await
    }

    /// Appends strict CSV whose cells are already as a table has them, and gives the names in its header.
    /// After a failure, resume from the last checkpoint.
    pub async fn copy_csv(&mut self, csv: impl Stream<Item = Outcome<Bytes>>) -> Outcome<Vec<String>> {
        let (mut csv, mut cutter) = (pin!(csv), Cutter::default());
        while let Some(chunk) = csv.try_next().await? {
            for piece in chunk.chunks(256 << 10) {
                cutter.feed(piece, &mut self.unstored)?;
                self.store_if_full().await?;
            }
        }
        cutter.end(&mut self.unstored)
    }

    /// The table so far. All of it is durable once the reference is.
    pub async fn checkpoint(&mut self) -> Outcome<Table> {
        let is_small = !self.table.is_stored() && self.unstored.csv.len() <= INLINE_BYTES;
        if is_small && let Ok(inline) = str::from_utf8(&self.unstored.csv) {
            return Ok(Table { inline: inline.into(), row_count: self.unstored.count, ..self.table.clone() });
        }
        self.store().await?;
        Ok(self.table.clone())
    }

    pub async fn finish(mut self) -> Outcome<Table> {
        self.checkpoint().await
    }

    async fn store_if_full(&mut self) -> Outcome<()> {
        if self.unstored.is_full() { self.store().await } else { Ok(()) }
    }

    async fn store(&mut self) -> Outcome<()> {
        let Rows { csv, count } = std::mem::take(&mut self.unstored);
        if count > 0 {
            if !self.table.is_stored() {
                let end = row_ends(&csv[..csv.len().min(INLINE_BYTES)]).take(HEAD_ROWS).last().unwrap_or(0);
                self.table.head = String::from_utf8_lossy(&csv[..end]).into_owned();
            }
            self.folder.put_named(&self.table.part_name(self.table.parts.len()), csv.into()).await?;
            self.table.parts.push(count);
            self.table.row_count += count;
        }
        Ok(())
    }
}
