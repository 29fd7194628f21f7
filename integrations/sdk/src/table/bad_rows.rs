//! The rows that a step could not handle, each with its number and its cause.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Column, Kind, Row, RowReader, Rows, Shape, Table, TableWriter};
use crate::{Failure, Folder, Outcome};

/// To be flattened into a step's output.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Failed {
    /// How many rows failed.
    pub failed_count: u64,
    /// The rows that failed, each with its number and the cause.
    pub failed_rows: Table,
    /// What was wrong with the first of them.
    pub first_failure: Option<String>,
}

impl Failed {
    /// What to [warn](crate::LongContext::warn) of, if any row failed. `verb` is such as `loaded`.
    pub fn warning(&self, verb: &str) -> Option<Failure> {
        let rows = if self.failed_count == 1 { "row" } else { "rows" };
        let message =
            format!("{} {rows} could not be {verb}. {}", self.failed_count, self.first_failure.as_ref()?);
        Some(Failure::permanent("ROWS_FAILED", message).titled(format!("Some rows could not be {verb}")))
    }
}

pub struct BadRows {
    folder: Folder,
    writer: TableWriter,
}

impl BadRows {
    pub fn new(folder: &Folder, shape: &Shape) -> Self {
        Self { folder: folder.clone(), writer: TableWriter::new(folder, Self::shape(shape)) }
    }

    /// The columns are `row` and `cause`, then those of `shape` as text, since their cells may be what is wrong.
    pub fn shape(shape: &Shape) -> Shape {
        let own = |name: &str, kind| {
            let mut name = name.to_owned();
            while shape.index_of(&name).is_some() {
                name.insert_str(0, "failed_");
            }
            Column::new(name, kind)
        };
        let as_text =
            |column: &Column| Column { label: column.label.clone(), ..Column::new(&column.name, Kind::Text) };
        let columns = [own("row", Kind::Integer), own("cause", Kind::Text)];
        let columns = columns.into_iter().chain(shape.columns.iter().map(as_text)).collect();
        Shape::new(columns)
    }

    pub fn resume(folder: &Folder, checkpoint: Table) -> Self {
        Self { folder: folder.clone(), writer: TableWriter::resume(folder, checkpoint) }
    }

    pub fn note(rows: &mut Rows, row: &Row<'_>, cause: &str) {
        Self::note_cells(rows, row.number, row.cells(), cause);
    }

    /// Reads on to the row with this number, and notes it.
    pub fn note_ahead(rows: &mut Rows, reader: &mut RowReader, number: u64, cause: &str) -> Outcome<()> {
        while let Some(row) = reader.read()? {
            if row.number == number {
                Self::note(rows, &row, cause);
                break;
            }
        }
        Ok(())
    }

    /// For a row that is in no table. It has one cell for each column.
    pub fn note_cells<'a>(
        rows: &mut Rows,
        number: u64,
        cells: impl IntoIterator<Item = Option<&'a str>>,
        cause: &str,
    ) {
        let number = number.to_string();
        let mut all = vec![Some(number.as_str()), Some(cause)];
        for cell in cells {
            all.push(cell);
        }
        rows.push(all);
    }

    pub fn row_count(&self) -> u64 {
        self.writer.row_count()
    }

    pub async fn append(&mut self, rows: Rows) -> Outcome<()> {
        self.writer.append(rows).await
    }

    pub async fn checkpoint(&mut self) -> Outcome<Table> {
        self.writer.checkpoint().await
    }

    pub async fn finish(self) -> Outcome<Failed> {
        let failed_rows = self.writer.finish().await?;
        let mut first = failed_rows.first_rows(&self.folder, 1).await?.part(&self.folder, 0).await?.rows();
        let describe =
            |row: Row<'_>| format!("Row {}: {}", row.get(0).unwrap_or("?"), row.get(1).unwrap_or_default());
        Ok(Failed {
            failed_count: failed_rows.row_count,
            first_failure: first.read()?.map(describe),
            failed_rows,
        })
    }
}
