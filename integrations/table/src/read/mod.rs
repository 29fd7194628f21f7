//! `table.read`: a spreadsheet, as people save it, becomes a table.

mod build;
mod column;
mod delimited;
mod fetch;
mod footer;
mod header;
mod sheet;
mod survey;
mod workbook;

use std::sync::Arc;

use leadwire_sdk::{
    Direct, Failure, LongAction, LongContext, Outcome, Rehearsal, Route, Stride, choices,
    expr::{First, is_empty},
    table::{Failed, Kind, Table, blocking},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

const ROWS_OF_A_TEST: u64 = 2000;
const ROWS_SHOWN: u64 = 20;

/// Read a CSV or Excel file as a table. It finds the column names below any title, and works out how numbers and
/// dates are written.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ReadTable {
    /// An uploaded file, a file of a form, or an email's attachments, of which one is a spreadsheet.
    #[serde(default)]
    #[schemars(title = "File", extend("type" = ["string", "array", "object", "null"]))]
    file: Value,
    /// Where to download it from, in place of a file.
    #[schemars(title = "Or its web address", extend("format" = "url"))]
    url: Option<String>,
    /// The tab of a workbook. Unless you say, it is the only visible one that has a table.
    #[schemars(title = "Sheet")]
    sheet: Option<String>,
    /// Add a column with each row's number in the spreadsheet. A load into Salesforce then reports rows by it.
    #[serde(default)]
    #[schemars(title = "Keep row numbers", extend("x-in-yaml" = "The column is `sheet_row`."))]
    row_numbers: bool,
    /// The number of the row that names the columns, or 0 if none does. Unless you say, it is found.
    #[schemars(title = "Header row", extend("x-advanced" = true))]
    header_row: Option<u64>,
    /// What comes first in 03/04/2027. It is needed only if the file does not show it.
    #[schemars(title = "Order of dates", extend("x-advanced" = true))]
    date_order: Option<DateOrder>,
    /// What stands before the decimals. It is needed only if the file does not show it.
    #[schemars(title = "Decimal mark", extend("x-advanced" = true))]
    decimal_mark: Option<DecimalMark>,
    /// The zone of times that name none, such as Europe/Berlin. Without it, they stay text.
    #[schemars(title = "Time zone", extend("x-advanced" = true))]
    timezone: Option<String>,
    /// Types for columns, in place of those that their cells suggest. A row whose cell does not fit fails.
    #[serde(default)]
    #[schemars(title = "Column types", extend("x-advanced" = true))]
    types: Vec<Typed>,
    /// What stands between the cells of a CSV file. Unless you say, it is found.
    #[schemars(title = "Separator", extend("x-advanced" = true))]
    separator: Option<Separator>,
    /// The character set of a CSV file that is not in UTF-8.
    #[schemars(title = "Character set", extend("x-advanced" = true, "x-open" = true))]
    #[schemars(extend("x-choices" = choices([
        ("windows-1252", "Western European (Windows)"),
        ("windows-1250", "Central European (Windows)"),
        ("windows-1251", "Cyrillic (Windows)"),
        ("macintosh", "Western European (Mac)"),
        ("shift_jis", "Japanese"),
        ("gbk", "Simplified Chinese"),
    ])))]
    encoding: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Typed {
    /// Its name in the header row.
    #[schemars(title = "Column")]
    column: String,
    /// What its cells hold.
    #[serde(rename = "type")]
    #[schemars(title = "Type")]
    kind: Kind,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(extend("x-choices" = choices([("dmy", "Day first"), ("mdy", "Month first")])))]
enum DateOrder {
    Dmy,
    Mdy,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(extend("x-choices" = choices([("point", "Point: 1,234.50"), ("comma", "Comma: 1.234,50")])))]
enum DecimalMark {
    Point,
    Comma,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(extend("x-choices" = choices([
    ("comma", "Comma"),
    ("semicolon", "Semicolon"),
    ("tab", "Tab"),
    ("bar", "Vertical bar"),
])))]
#[repr(u8)]
enum Separator {
    Comma = b',',
    Semicolon = b';',
    Tab = b'\t',
    Bar = b'|',
}

#[derive(Serialize, JsonSchema)]
pub struct Read {
    /// The rows that could be read.
    table: Table,
    /// How many they are.
    row_count: u64,
    #[serde(flatten)]
    failed: Failed,
}

impl ReadTable {
    fn first(&self) -> Option<First> {
        self.date_order.map(|order| if matches!(order, DateOrder::Dmy) { First::Day } else { First::Month })
    }

    fn mark(&self) -> Option<char> {
        self.decimal_mark.map(|mark| if matches!(mark, DecimalMark::Comma) { ',' } else { '.' })
    }

    async fn read(self, direct: &Direct, context: &LongContext, most: u64) -> Outcome<Read> {
        let content = fetch::to_scratch(&self, direct, &context.files).await?;
        let own = context.clone();
        let read = blocking(move || build::table(&self, content, &own, most)).await?;
        if let Some(warning) = read.failed.warning("read") {
            context.warn(warning);
        }
        Ok(read)
    }
}

impl LongAction for ReadTable {
    const KEY: &'static str = "table.read";
    const TITLE: &'static str = "Read a spreadsheet";

    type Client = Direct;
    type Output = Read;

    fn check(with: &Value) -> Outcome<()> {
        match (is_empty(&with["file"]), is_empty(&with["url"])) {
            (true, true) => {
                Err(Failure::invalid("/file", "Choose the file to read, or give its web address."))
            }
            (false, false) => Err(Failure::invalid("/url", "Give a file or a web address, not both.")),
            _ => Ok(()),
        }
    }

    fn route(&self) -> Outcome<Route> {
        let origin = fetch::address(self)?.map(|url| url.origin().ascii_serialization());
        Ok(Route { origin, noun: Some("spreadsheet".into()), ..Route::default() })
    }

    async fn rehearse(self, direct: &Arc<Direct>, context: &LongContext) -> Outcome<Rehearsal<Read>> {
        let mut read = self.read(direct, context, ROWS_OF_A_TEST).await?;
        if read.row_count > ROWS_SHOWN {
            context.note(format!(
                "A test reads up to {ROWS_OF_A_TEST} rows, and goes on with the first {ROWS_SHOWN}."
            ));
        }
        read.table = read.table.first_rows(&context.files, ROWS_SHOWN).await?;
        read.failed.failed_rows = read.failed.failed_rows.first_rows(&context.files, ROWS_SHOWN).await?;
        Ok(Rehearsal::Read(read))
    }

    async fn run(self, direct: &Arc<Direct>, context: &LongContext) -> Outcome<Stride<Read>> {
        self.read(direct, context, u64::MAX).await.map(Stride::Done)
    }
}

fn unreadable(message: impl Into<String>) -> Failure {
    Failure::permanent("UNREADABLE_FILE", message).titled("The spreadsheet cannot be read")
}

fn no_scratch(error: impl std::fmt::Display) -> Failure {
    Failure::retry("STORAGE", format!("The folder for temporary files cannot be used: {error}"))
}
