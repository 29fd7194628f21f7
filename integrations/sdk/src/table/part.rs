//! The rows of one part: CSV in UTF-8 without a header, each row ended by LF. An empty cell is null, quoted or not.

use std::io::Cursor;

use bytes::Bytes;
use csv::StringRecord;

use crate::{Failure, Outcome};

const PART_BYTES: usize = 4 << 20;

#[derive(Clone, Debug)]
pub struct Part {
    pub csv: Bytes,
    pub row_count: u64,
    /// The number of its first row in the table, from 1.
    pub first_row: u64,
    pub(super) width: usize,
}

impl Part {
    pub fn rows(&self) -> RowReader {
        let mut builder = csv::ReaderBuilder::new();
        let reader = builder.has_headers(false).flexible(true).from_reader(Cursor::new(self.csv.clone()));
        RowReader { reader, record: StringRecord::new(), next: self.first_row, part: self.clone() }
    }
}

pub struct RowReader {
    reader: csv::Reader<Cursor<Bytes>>,
    record: StringRecord,
    next: u64,
    part: Part,
}

impl RowReader {
    pub fn read(&mut self) -> Outcome<Option<Row<'_>>> {
        let number = self.next;
        let damaged = |why: &str| {
            Failure::permanent("TABLE_DAMAGED", format!("Row {number} of the table {why}."))
                .titled("A table is damaged")
        };
        let found = self.reader.read_record(&mut self.record).map_err(|_| damaged("is not UTF-8 text"))?;
        match (found, number - self.part.first_row < self.part.row_count) {
            (false, false) => Ok(None),
            (false, true) => Err(damaged("is missing")),
            (true, false) => Err(damaged("is one too many")),
            _ if self.record.len() != self.part.width => {
                Err(damaged(&format!("has {} cells for {} columns", self.record.len(), self.part.width)))
            }
            _ => {
                self.next += 1;
                Ok(Some(Row { number, record: &self.record }))
            }
        }
    }
}

#[derive(Clone, Copy)]
pub struct Row<'a> {
    /// From 1.
    pub number: u64,
    record: &'a StringRecord,
}

impl<'a> Row<'a> {
    pub fn get(&self, column: usize) -> Option<&'a str> {
        self.record.get(column).filter(|cell| !cell.is_empty())
    }

    pub fn cells(&self) -> impl Iterator<Item = Option<&'a str>> + use<'a> {
        self.record.iter().map(|cell| (!cell.is_empty()).then_some(cell))
    }
}

/// Rows on their way into a table.
#[derive(Clone, Debug, Default)]
pub struct Rows {
    pub(super) csv: Vec<u8>,
    pub(super) count: u64,
}

impl Rows {
    pub fn push(&mut self, cells: impl IntoIterator<Item = Option<impl AsRef<str>>>) {
        let start = self.csv.len();
        for (index, cell) in cells.into_iter().enumerate() {
            if index > 0 {
                self.csv.push(b',');
            }
            if let Some(text) = cell {
                self.push_text(text.as_ref());
            }
        }
        // Readers skip a blank line.
        if self.csv.len() == start {
            self.csv.extend_from_slice(b"\"\"");
        }
        self.csv.push(b'\n');
        self.count += 1;
    }

    fn push_text(&mut self, text: &str) {
        // Unquoted, `\.` ends a COPY, and readers drop a byte order mark.
        let is_special = |byte: u8| matches!(byte, b',' | b'"' | b'\n' | b'\r');
        if !text.bytes().any(is_special) && !text.starts_with(['\\', '\u{feff}']) {
            return self.csv.extend_from_slice(text.as_bytes());
        }
        for (index, piece) in text.split('"').enumerate() {
            self.csv.extend_from_slice(if index == 0 { b"\"" } else { b"\"\"" });
            self.csv.extend_from_slice(piece.as_bytes());
        }
        self.csv.push(b'"');
    }

    pub fn count(&self) -> u64 {
        self.count
    }

    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// Whether they fill a part, and should be handed to the writer.
    pub fn is_full(&self) -> bool {
        self.csv.len() >= PART_BYTES
    }

    pub fn into_csv(self) -> Bytes {
        self.csv.into()
    }
}
