//! What the steps that reshape a table share. Each is plain blocking code, on a thread of its own.

use leadwire_sdk::{
    Failure, Folder, LongContext, Outcome, Rehearsal, Route, Stride,
    table::{BadRows, Failed, Row, Rows, Shape, Table, TableWriter, blocking},
};
use schemars::JsonSchema;
use serde::Serialize;
use tokio::runtime::Handle;

/// How many rows of a stored table a test tries.
const TRIED_ROWS: u64 = 100;

pub trait Reshape: Send + Sized + 'static {
    /// For the progress bar, such as `Filtering`.
    const DOING: &str;
    /// For a warning, such as `filtered`.
    const DONE: &str;
    type Output: Send + 'static;

    fn table(&mut self) -> &mut Table;
    fn reshape(self, work: &Work) -> Outcome<Self::Output>;
}

#[derive(Serialize, JsonSchema)]
pub struct Reshaped {
    /// The new table.
    pub table: Table,
    /// How many rows it has.
    pub row_count: u64,
    #[serde(flatten)]
    pub failed: Failed,
}

pub fn route() -> Outcome<Route> {
    Ok(Route { origin: Some("tables".into()), ..Route::default() })
}

pub async fn run<S: Reshape>(step: S, context: &LongContext) -> Outcome<Stride<S::Output>> {
    let work = Work::new::<S>(context, false);
    blocking(move || step.reshape(&work)).await.map(Stride::Done)
}

pub async fn rehearse<S: Reshape>(mut step: S, context: &LongContext) -> Outcome<Rehearsal<S::Output>> {
    cut_for_test(step.table(), context).await?;
    let work = Work::new::<S>(context, true);
    blocking(move || step.reshape(&work)).await.map(Rehearsal::Read)
}

pub async fn cut_for_test(table: &mut Table, context: &LongContext) -> Outcome<()> {
    if table.is_stored() {
        let all = table.row_count;
        *table = table.first_rows(&context.files, TRIED_ROWS).await.unwrap_or_else(|_| table.sample());
        context.note(format!("The test tried the first {} of {all} rows.", table.row_count));
    }
    Ok(())
}

pub struct Work {
    pub context: LongContext,
    runtime: Handle,
    words: [&'static str; 2],
    /// A test's tables are made in memory, and carry their rows themselves.
    is_test: bool,
}

/// A table that is being written.
pub struct Sink<'a> {
    work: &'a Work,
    writer: TableWriter,
    rows: Rows,
}

impl Work {
    fn new<S: Reshape>(context: &LongContext, is_test: bool) -> Self {
        let files = if is_test { Folder::default() } else { context.files.clone() };
        let context = LongContext { files, ..context.clone() };
        Self { context, runtime: Handle::current(), words: [S::DOING, S::DONE], is_test }
    }

    pub fn wait<T>(&self, future: impl Future<Output = T>) -> T {
        self.runtime.block_on(future)
    }

    pub fn each_row(&self, table: &Table, mut visit: impl FnMut(&Row<'_>) -> Outcome<()>) -> Outcome<()> {
        (0..table.part_count()).try_for_each(|index| self.each_row_of_part(table, index, &mut visit))
    }

    pub fn each_row_of_part(
        &self,
        table: &Table,
        index: usize,
        mut visit: impl FnMut(&Row<'_>) -> Outcome<()>,
    ) -> Outcome<()> {
        let mut rows = self.wait(table.part(&self.context.files, index))?.rows();
        while let Some(row) = rows.read()? {
            self.tick(self.words[0], row.number - 1, table.row_count)?;
            visit(&row)?;
        }
        Ok(())
    }

    /// Now and then it reports progress, and gives up if the run has stopped.
    pub fn tick(&self, doing: &str, done: u64, total: u64) -> Outcome<()> {
        if done.is_multiple_of(1000) {
            if self.context.is_stopped() {
                return Err(Failure::retry("STOPPED", "The step was stopped."));
            }
            self.context.progress(doing, done, Some(total), "rows");
        }
        Ok(())
    }

    pub fn sink(&self, shape: Shape) -> Sink<'_> {
        self.resume(Table::inline(shape, Rows::default()))
    }

    pub fn sink_for_bad_rows(&self, shape: &Shape) -> Sink<'_> {
        self.sink(BadRows::shape(shape))
    }

    pub fn resume(&self, checkpoint: Table) -> Sink<'_> {
        Sink {
            work: self,
            writer: TableWriter::resume(&self.context.files, checkpoint),
            rows: Rows::default(),
        }
    }

    pub fn finish(&self, good: Sink<'_>, bad: Sink<'_>) -> Outcome<Reshaped> {
        let mut table = good.finish()?;
        let failed = self.wait(BadRows::resume(&self.context.files, bad.finish()?).finish())?;
        if let Some(warning) = failed.warning(self.words[1]) {
            table.shape.whole_as_of = None;
            self.context.warn(warning);
        }
        Ok(Reshaped { row_count: table.row_count, table, failed })
    }
}

impl Sink<'_> {
    pub fn push(&mut self, cells: impl IntoIterator<Item = Option<impl AsRef<str>>>) -> Outcome<()> {
        self.rows.push(cells);
        if self.rows.is_full() { self.flush() } else { Ok(()) }
    }

    pub fn push_bad(&mut self, row: &Row<'_>, cause: &str) -> Outcome<()> {
        BadRows::note(&mut self.rows, row, cause);
        if self.rows.is_full() { self.flush() } else { Ok(()) }
    }

    fn flush(&mut self) -> Outcome<()> {
        self.work.wait(self.writer.append(std::mem::take(&mut self.rows)))
    }

    pub fn checkpoint(&mut self) -> Outcome<Table> {
        self.flush()?;
        self.work.wait(self.writer.checkpoint())
    }

    pub fn finish(mut self) -> Outcome<Table> {
        let table = self.checkpoint()?;
        if self.work.is_test && table.is_stored() {
            return self.work.wait(table.first_rows(&self.work.context.files, TRIED_ROWS));
        }
        Ok(table)
    }
}
