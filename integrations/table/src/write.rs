use std::{pin::pin, sync::Arc};

use futures_util::TryStreamExt;
use leadwire_sdk::{
    Direct, LongAction, LongContext, Outcome, Reference, Rehearsal, Route, Stride,
    table::{Format, Headings, Table},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{columns, work};

const MAX_NAME_CHARS: usize = 200;

/// Write a table as a file, to attach to an email, add to a record or send to a web service.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Write {
    /// A table, or a list of records.
    #[schemars(title = "Table")]
    table: Table,
    /// In the two for spreadsheets, text that looks like a formula gets an apostrophe before it.
    #[schemars(title = "Format", extend("x-choices" = [
        { "value": "csv", "label": "CSV for spreadsheets" },
        { "value": "csv_semicolons", "label": "CSV for spreadsheets, with semicolons and decimal commas" },
        { "value": "plain_csv", "label": "CSV for programs" },
        { "value": "json_lines", "label": "JSON Lines" },
    ]))]
    #[serde(default)]
    format: Format,
    /// It gets the format's ending if it lacks it.
    #[schemars(title = "File name")]
    name: Option<String>,
    /// The columns to write, in order. Left empty, all are written.
    #[schemars(title = "Columns", extend("x-column-of" = "table"))]
    #[serde(default)]
    columns: Vec<String>,
    /// Head each column with its label, where it has one.
    #[schemars(title = "Use labels", extend("x-advanced" = true))]
    #[serde(default)]
    labels: bool,
}

#[derive(Serialize, JsonSchema)]
pub struct Output {
    /// The file.
    file: File,
    /// How many rows it has.
    row_count: u64,
}

#[derive(Serialize, JsonSchema)]
#[schemars(extend("x-file" = true))]
struct File {
    /// Stands for its content.
    file: String,
    /// Its name.
    name: String,
    /// Its media type.
    content_type: &'static str,
    /// Its size in bytes.
    size: u64,
}

impl Write {
    fn headings(&mut self) -> Outcome<Headings> {
        let mut chosen = columns::find_all(&mut self.table, "/columns", &self.columns)?;
        let all = &self.table.shape.columns;
        if chosen.is_empty() {
            chosen.extend(0..all.len());
        }
        // Two columns with one label go by their names.
        let is_unique = |label: &&String| {
            all.iter().filter(|other| other.label.as_ref().unwrap_or(&other.name) == *label).count() == 1
        };
        let label = |index: usize| all[index].label.as_ref().filter(|label| self.labels && is_unique(label));
        Ok(chosen
            .into_iter()
            .map(|index| (index, label(index).unwrap_or(&all[index].name).clone()))
            .collect())
    }

    fn file_name(&self) -> String {
        let wanted =
            [&self.name, &self.table.shape.source].into_iter().flatten().find(|name| !name.trim().is_empty());
        // A date in a name may have slashes, which would be taken for folders.
        let wanted = wanted.map_or("table".into(), |name| name.replace(['/', '\\'], "-"));
        let name: String =
            Reference::new(String::new(), &wanted, "", "written").name.chars().take(MAX_NAME_CHARS).collect();
        let ending = format!(".{}", self.format.extension());
        if name.to_lowercase().ends_with(&ending) { name } else { name + &ending }
    }

    async fn write(mut self, context: &LongContext) -> Outcome<Output> {
        let (headings, name, table) = (self.headings()?, self.file_name(), &self.table);
        let mut content = pin!(self.format.content(table.clone(), context.files.clone(), Some(headings)));
        let (mut file, mut size, mut parts) = (context.files.create_of_table(), 0, 0);
        while let Some(piece) = content.try_next().await? {
            size += piece.len() as u64;
            file.write(piece).await?;
            context.progress("Writing", table.rows_before(parts), Some(table.row_count), "rows");
            parts += 1;
        }
        let file = File { file: file.finish().await?, name, content_type: self.format.content_type(), size };
        Ok(Output { file, row_count: table.row_count })
    }
}

impl LongAction for Write {
    const KEY: &str = "table.write";
    const TITLE: &str = "Write a file";

    type Client = Direct;
    type Output = Output;

    fn route(&self) -> Outcome<Route> {
        work::route()
    }

    async fn rehearse(mut self, _: &Arc<Direct>, context: &LongContext) -> Outcome<Rehearsal<Output>> {
        work::cut_for_test(&mut self.table, context).await?;
        self.write(context).await.map(Rehearsal::Read)
    }

    async fn run(self, _: &Arc<Direct>, context: &LongContext) -> Outcome<Stride<Output>> {
        self.write(context).await.map(Stride::Done)
    }
}
