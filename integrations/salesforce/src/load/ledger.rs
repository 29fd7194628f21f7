//! The checkpoint of a load: where it is, what is under way, and what became of the rows before.

use leadwire_sdk::{
    Folder, Outcome,
    table::{BadRows, Column, Kind, Rows, Shape, Table, TableWriter},
};
use serde::{Deserialize, Serialize};

use super::{Loaded, calls::Calls, job::Ingest, plan::Line, twins::Sending};

/// So many rows of one part are in memory at a time, and make one bulk job. Salesforce works in batches of this size.
pub const CHUNK_ROWS: usize = 10_000;

#[derive(Serialize, Deserialize)]
pub struct Ledger {
    /// A re-run may bring another table, and positions mean something only in this one.
    pub source: Table,
    pub part: usize,
    /// Where in the part the chunk begins.
    pub start: usize,
    pub stage: Stage,
    pub saved: Table,
    pub failed: Table,
    /// The first sendings of creates that were sent again.
    pub superseded: Vec<Sending>,
    created: u64,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    /// Nothing of the chunk has been sent.
    Fresh,
    Job(Box<Ingest>),
    Calls(Calls),
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Saved {
    pub id: String,
    pub done: Did,
    pub remark: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Did {
    Created,
    Updated,
    Unchanged,
    Deleted,
}

/// The error is the cause.
pub type Verdict = Result<Saved, String>;

impl Ledger {
    pub async fn begin(given: Table, folder: &Folder) -> Outcome<Self> {
        // A long list of records goes into a file, or each checkpoint would hold it.
        let source = TableWriter::resume(folder, given).finish().await?;
        let added = [("record_id", Kind::Choice), ("outcome", Kind::Choice), ("remark", Kind::Text)];
        let added = added.map(|(name, kind)| {
            let mut name = name.to_owned();
            while source.shape.index_of(&name).is_some() {
                name.insert_str(0, "load_");
            }
            Column::new(name, kind)
        });
        let columns = source.shape.columns.iter().cloned().chain(added).collect();
        let saved =
            Table::inline(Shape { guessed: source.shape.guessed, ..Shape::new(columns) }, Rows::default());
        let failed = BadRows::new(folder, &source.shape).checkpoint().await?;
        Ok(Self {
            source,
            part: 0,
            start: 0,
            stage: Stage::Fresh,
            saved,
            failed,
            superseded: Vec::new(),
            created: 0,
        })
    }

    /// It changes nothing if it fails, so the ledger can always be saved.
    pub async fn enter(&mut self, folder: &Folder, verdicts: Vec<(&Line, Verdict)>) -> Outcome<()> {
        let (mut good, mut bad, mut created) = (Rows::default(), Rows::default(), 0);
        for (line, verdict) in &verdicts {
            let cells = line.cells.iter().map(Option::as_deref);
            match verdict {
                Ok(Saved { id, done, remark }) => {
                    created += u64::from(*done == Did::Created);
                    let done = serde_json::json!(done);
                    good.push(cells.chain([Some(id.as_str()), done.as_str(), remark.as_deref()]));
                }
                Err(cause) => BadRows::note_cells(&mut bad, line.number, cells, cause),
            }
        }
        let saved = extended(folder, &self.saved, good).await?;
        self.failed = extended(folder, &self.failed, bad).await?;
        self.saved = saved;
        self.created += created;
        Ok(())
    }

    pub fn next_chunk(&mut self) {
        let in_part = self.source.rows_before(self.part + 1) - self.source.rows_before(self.part);
        self.start += CHUNK_ROWS;
        if self.start as u64 >= in_part {
            (self.part, self.start) = (self.part + 1, 0);
        }
        self.stage = Stage::Fresh;
    }

    pub async fn finish(self, folder: &Folder) -> Outcome<Loaded> {
        let failed = BadRows::resume(folder, self.failed).finish().await?;
        Ok(Loaded { row_count: self.saved.row_count, table: self.saved, created_count: self.created, failed })
    }
}

async fn extended(folder: &Folder, table: &Table, rows: Rows) -> Outcome<Table> {
    let mut writer = TableWriter::resume(folder, table.clone());
    writer.append(rows).await?;
    writer.finish().await
}
