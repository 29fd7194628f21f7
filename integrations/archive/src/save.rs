use std::sync::Arc;

use futures_util::StreamExt;
use jiff::Timestamp;
use leadwire_sdk::{
    Failure, LongAction, LongContext, Nature, Outcome, Preview, Reference, Rehearsal, Route, Stride, choices,
    fixed_text,
    table::{Format, Table},
};
use object_store::path::Path;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::{
    connection::Archive,
    path,
    upload::{Content, upload},
};

/// Save a table or a file in a folder or an S3 bucket.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Save {
    /// A table from an earlier step, a list of records, or one record.
    #[schemars(title = "Table")]
    table: Option<Table>,
    /// In place of a table: one file, such as an attachment.
    #[serde(default)]
    #[schemars(title = "File", extend("type" = ["string", "array", "object", "null"]))]
    file: Value,
    /// The file's name in the archive, after any folders, with slashes between them. The extension is added.
    #[schemars(title = "Save as")]
    path: String,
    /// How a table is written. In the two for spreadsheets, text that looks like a formula gets an apostrophe before it.
    #[serde(default)]
    #[schemars(title = "Format", extend("x-choices" = choices([
        ("csv", "CSV for spreadsheets"),
        ("csv_semicolons", "CSV for spreadsheets, with semicolons and decimal commas"),
        ("plain_csv", "CSV for programs, with every value as it is"),
        ("json_lines", "JSON Lines"),
    ])))]
    format: Format,
    /// Makes the file smaller with gzip.
    #[serde(default)]
    #[schemars(title = "Compress")]
    compress: bool,
    /// For an event log, replace it: the newer file has the older one's events too.
    #[serde(default)]
    #[schemars(title = "If the name is taken", extend("default" = "keep_both", "x-choices" = choices([
        ("keep_both", "Keep both, and add the time to the new name"),
        ("replace", "Replace the older file"),
    ])))]
    if_exists: IfExists,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum IfExists {
    #[default]
    KeepBoth,
    Replace,
}

#[derive(Serialize, JsonSchema)]
pub struct Saved {
    /// The file's path in the archive.
    path: String,
    /// Its whole address, with the folder or the bucket.
    address: String,
    /// Its size in bytes.
    size: u64,
    /// How many rows it has, if it is a table.
    row_count: Option<u64>,
    /// Whether it took an older file's place.
    replaced: bool,
}

/// Settled before the first byte, so that a repeat overwrites its own file and makes no second one.
#[derive(Serialize, Deserialize)]
struct Target {
    asked: String,
    path: String,
    replaces: bool,
}

enum Subject<'a> {
    Table(&'a Table),
    File(Reference),
}

const ONE_OF_THE_TWO: &str = "Choose either a table or one file to save.";

impl LongAction for Save {
    const KEY: &'static str = "archive.save";
    const TITLE: &'static str = "Save to an archive";

    type Client = Archive;
    type Output = Saved;

    fn check(with: &Value) -> Outcome<()> {
        if with["table"].is_null() == with["file"].is_null() {
            return Err(Failure::invalid("/table", ONE_OF_THE_TWO));
        }
        fixed_text(&with["path"]).map_or(Ok(()), |given| path::read(given).map(drop))
    }

    fn route(&self) -> Outcome<Route> {
        let nature = if self.if_exists == IfExists::Replace { Nature::Record } else { Nature::Message };
        // Some disks ignore case.
        let order_key = Some(format!("file/{}", self.asked()?.to_lowercase()));
        Ok(Route { nature, order_key, noun: Some("file".into()), ..Route::default() })
    }

    async fn rehearse(self, archive: &Arc<Archive>, context: &LongContext) -> Outcome<Rehearsal<Saved>> {
        let Target { path, replaces, .. } = self.target(archive, context).await?;
        let summary =
            if replaces { format!("Replace the file {path}") } else { format!("Save a new file, {path}") };
        Ok(Rehearsal::Write(Preview {
            summary,
            values: json!({ "Address": archive.address(&checked(&path)) }),
        }))
    }

    async fn run(self, archive: &Arc<Archive>, context: &LongContext) -> Outcome<Stride<Saved>> {
        let target = self.target(archive, context).await?;
        context.save(&target).await?;
        let path = checked(&target.path);
        archive.tidy(&path).await;
        let size =
            upload(archive.store().await?, path.clone(), self.content(context)?, self.compress).await?;
        let row_count = self.table.as_ref().map(|table| table.row_count);
        let address = archive.address(&path);
        Ok(Stride::Done(Saved { path: target.path, address, size, row_count, replaced: target.replaces }))
    }
}

impl Save {
    fn subject(&self) -> Outcome<Subject<'_>> {
        let files = Reference::all_in(&self.file, "archived").map_err(|failure| failure.at("/file"))?;
        match (&self.table, files.as_slice()) {
            (Some(table), []) => Ok(Subject::Table(table)),
            (None, [file]) => Ok(Subject::File(file.clone())),
            (None, [_, _, ..]) => Err(Failure::invalid(
                "/file",
                format!("These are {} files. Save each in a loop.", files.len()),
            )),
            _ => Err(Failure::invalid("/table", ONE_OF_THE_TWO)),
        }
    }

    /// The path with its extensions.
    fn asked(&self) -> Outcome<String> {
        let subject = self.subject()?;
        let is_plain =
            |own: &&str| (1..=8).contains(&own.len()) && own.bytes().all(|c| c.is_ascii_alphanumeric());
        let extension = match &subject {
            Subject::Table(_) => Some(self.format.extension()),
            Subject::File(file) => file.name.rsplit_once('.').map(|(_, own)| own).filter(is_plain),
        };
        let extensions: Vec<_> = extension.into_iter().chain(self.compress.then_some("gz")).collect();
        Ok(path::with_extensions(&path::read(&self.path)?, &extensions))
    }

    async fn target(&self, archive: &Archive, context: &LongContext) -> Outcome<Target> {
        let asked = self.asked()?;
        // Between a failed run and its re-run, another run may have taken the name.
        let saved = context.checkpoint::<Target>()?.filter(|_| !context.is_taking_over());
        if let Some(saved) = saved.filter(|saved| saved.asked == asked) {
            return Ok(saved);
        }
        let is_taken = archive.has(&checked(&asked)).await?;
        if is_taken && self.if_exists == IfExists::KeepBoth {
            let now = Timestamp::now().strftime("%Y%m%d-%H%M%S").to_string();
            let mark = format!("{now}-{}", hex::encode(&Sha256::digest(&context.key)[..4]));
            return Ok(Target { path: path::marked(&asked, &mark), asked, replaces: false });
        }
        Ok(Target { path: asked.clone(), asked, replaces: is_taken })
    }

    fn content<'a>(&'a self, context: &'a LongContext) -> Outcome<Content<'a>> {
        let table = match self.subject()? {
            Subject::Table(table) => table,
            Subject::File(file) => return Ok(file.content(&context.files).boxed()),
        };
        let columns = table.shape.names().map(String::from).enumerate();
        let headings = columns.filter(|(_, name)| Some(name) != table.shape.repeated.as_ref()).collect();
        let pieces = self.format.content(table.clone(), context.files.clone(), Some(headings));
        // The header comes first, so a piece's position is the number of parts so far.
        let reported = pieces.enumerate().map(move |(parts, piece)| {
            context.progress("Saving the file", table.rows_before(parts), Some(table.row_count), "rows");
            piece
        });
        Ok(reported.boxed())
    }
}

fn checked(path: &str) -> Path {
    Path::parse(path).expect("it is made of a path that was read")
}
