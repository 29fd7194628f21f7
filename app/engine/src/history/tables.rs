//! The tables and files that a run's steps gave.

use bytes::Bytes;
use futures_util::{Stream, StreamExt, TryStreamExt, stream};
use leadwire_sdk::{
    Failure, File, Folder, Outcome, Reference,
    table::{Format, Table, blocking},
};
use serde_json::Value;

use crate::{Engine, Error, Result, RowPage, RowSearch, journal::Journal};

const PAGE: u64 = 100;
const LARGEST_PAGE: u64 = 1000;

pub struct Download {
    pub name: String,
    pub content: stream::BoxStream<'static, Outcome<Bytes>>,
}

impl Engine {
    /// A page ends early at the end of a part, so that its size is bounded.
    pub async fn table_rows(&self, run: &str, id: &str, search: &RowSearch) -> Result<RowPage> {
        let (table, folder) = self.table_of(run, id).await?;
        let (from, limit) =
            (search.from.unwrap_or(1).max(1), search.limit.unwrap_or(PAGE).clamp(1, LARGEST_PAGE));
        let (columns, row_count) = (table.shape.names().map(String::from).collect(), table.row_count);
        let mut page = RowPage { columns, row_count, rows: Vec::new(), next: None };
        if let Some(index) = (0..table.part_count()).find(|index| table.rows_before(index + 1) >= from) {
            let mut rows = table.part(&folder, index).await.map_err(gone)?.rows();
            let read = move || {
                let mut found = Vec::new();
                while let Some(row) = rows.read()?.filter(|row| row.number < from + limit) {
                    if row.number >= from {
                        found.push(row.cells().map(|cell| cell.map(String::from)).collect());
                    }
                }
                Ok(found)
            };
            page.rows = blocking(read).await.map_err(gone)?;
            page.next = Some(from + page.rows.len() as u64).filter(|next| *next <= row_count);
        }
        Ok(page)
    }

    pub async fn download_table(&self, run: &str, id: &str, format: Format) -> Result<Download> {
        let (table, folder) = self.table_of(run, id).await?;
        let name = format!("{}.{}", table.shape.source.as_deref().unwrap_or("table"), format.extension());
        begun(name, format.content(table, folder, None)).await
    }

    pub async fn download_file(&self, run: &str, id: &str) -> Result<Download> {
        let is_it = |value: &Value| File::id_in(value) == Some(id);
        let (file, folder) = self.find_in_run(run, &is_it, "file").await?;
        let file = Reference::new(id.into(), file["name"].as_str().unwrap_or("file"), "", "downloaded");
        begun(file.name.clone(), file.content(&folder)).await
    }

    async fn table_of(&self, run: &str, id: &str) -> Result<(Table, Folder)> {
        let is_it = |value: &Value| Table::is_reference(value) && value["table_id"] == id;
        let (table, folder) = self.find_in_run(run, &is_it, "table").await?;
        Ok((Table::from_value(&table).map_err(Error::Conflict)?, folder))
    }

    async fn find_in_run(&self, run: &str, is_it: Wanted<'_>, noun: &str) -> Result<(Value, Folder)> {
        let run = self.stored_run(run).await?;
        let journal = Journal::read(&run.pages)?;
        let outputs =
            journal.steps.iter().filter_map(|step| step.last.done.as_ref()).map(|done| &done.output);
        let inputs = journal.steps.iter().map(|step| &step.start.input);
        let found = outputs.chain(inputs).chain([&journal.event]).find_map(|value| find(value, is_it));
        let found = found.ok_or_else(|| Error::NotFound(format!("This run has no such {noun}.")))?;
        Ok((found.clone(), self.folder(run.row.zap_id, run.row.root_id)))
    }
}

type Wanted<'a> = &'a (dyn Fn(&Value) -> bool + Sync);

fn find<'v>(value: &'v Value, is_it: Wanted<'_>) -> Option<&'v Value> {
    match value {
        Value::Object(_) if is_it(value) => Some(value),
        Value::Object(members) => members.values().find_map(|member| find(member, is_it)),
        Value::Array(items) => items.iter().find_map(|item| find(item, is_it)),
        _ => None,
    }
}

/// Reads past a table's header, so that content which is gone is an error and not a broken download.
async fn begun(
    name: String,
    content: impl Stream<Item = Outcome<Bytes>> + Send + 'static,
) -> Result<Download> {
    let mut content = content.fuse().boxed();
    let first: Vec<Bytes> = content.by_ref().take(2).try_collect().await.map_err(gone)?;
    Ok(Download { name, content: stream::iter(first).map(Ok).chain(content).boxed() })
}

fn gone(failure: Failure) -> Error {
    match &*failure.code {
        Table::GONE | Folder::MISSING => Error::NotFound(failure.message),
        _ => Error::Internal(failure.message),
    }
}
