//! A table as the content of a file.

use bytes::Bytes;
use futures_util::{Stream, StreamExt, stream};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize, de::IgnoredAny};
use serde_json::Value;

use super::{Kind, Part, Rows, Table, blocking};
use crate::{Folder, Outcome};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Format {
    #[default]
    Csv,
    CsvSemicolons,
    PlainCsv,
    JsonLines,
}

/// Which columns a file has, by their index in the table, and what it calls them.
pub type Headings = Vec<(usize, String)>;

impl Format {
    pub fn extension(self) -> &'static str {
        if self == Self::JsonLines { "jsonl" } else { "csv" }
    }

    pub fn content_type(self) -> &'static str {
        if self == Self::JsonLines { "application/x-ndjson" } else { "text/csv" }
    }

    /// The header, and then one piece for each part. Without `headings`, it has every column by its name.
    pub fn content(
        self,
        table: Table,
        folder: Folder,
        headings: Option<Headings>,
    ) -> impl Stream<Item = Outcome<Bytes>> + Send + use<> {
        let headings =
            headings.unwrap_or_else(|| table.shape.names().map(String::from).enumerate().collect());
        let columns: Vec<_> = headings
            .into_iter()
            .map(|(index, name)| (index, name, table.shape.columns[index].kind))
            .collect();
        let header = self.header(&columns);
        let parts = stream::iter(0..table.part_count()).then(move |index| {
            let (table, folder, columns) = (table.clone(), folder.clone(), columns.clone());
            async move {
                let part = table.part(&folder, index).await?;
                blocking(move || self.lines(&part, &columns)).await
            }
        });
        stream::iter([Ok(header)]).chain(parts)
    }

    fn header(self, columns: &[(usize, String, Kind)]) -> Bytes {
        let names = columns.iter().map(|(_, name, _)| Some(name.as_str()));
        match self {
            _ if columns.is_empty() => Bytes::new(),
            Self::JsonLines => Bytes::new(),
            Self::PlainCsv => {
                let mut header = Rows::default();
                header.push(names);
                header.into_csv()
            }
            Self::Csv | Self::CsvSemicolons => {
                // Without the byte order mark, Excel does not read it as UTF-8.
                let mut header = String::from("\u{feff}");
                self.sheet_line(&mut header, names.map(|name| (Kind::Text, name)));
                header.into()
            }
        }
    }

    fn lines(self, part: &Part, columns: &[(usize, String, Kind)]) -> Outcome<Bytes> {
        let (mut rows, mut text, mut plain) = (part.rows(), String::new(), Rows::default());
        let keys: Vec<String> =
            columns.iter().map(|(_, name, _)| format!("{}:", Value::from(&**name))).collect();
        while let Some(row) = rows.read()? {
            let cells = columns.iter().map(|(index, _, kind)| (*kind, row.get(*index)));
            match self {
                Self::PlainCsv => plain.push(cells.map(|(_, cell)| cell)),
                Self::JsonLines => json_line(&mut text, &keys, cells),
                Self::Csv | Self::CsvSemicolons => self.sheet_line(&mut text, cells),
            }
        }
        Ok(if self == Self::PlainCsv { plain.into_csv() } else { text.into() })
    }

    /// Text is always in quotes, since some spreadsheets split at both commas and semicolons.
    fn sheet_line<'a>(self, line: &mut String, cells: impl Iterator<Item = (Kind, Option<&'a str>)>) {
        let (start, semicolons) = (line.len(), self == Self::CsvSemicolons);
        for (index, (kind, cell)) in cells.enumerate() {
            if index > 0 {
                line.push(if semicolons { ';' } else { ',' });
            }
            match cell {
                None => {}
                Some(number) if kind.is_number() && is_number(number) => {
                    line.extend(number.chars().map(|c| if semicolons && c == '.' { ',' } else { c }));
                }
                Some(text) => {
                    let guard = if is_formula(text) { "'" } else { "" };
                    line.extend(["\"", guard, &text.replace('"', "\"\""), "\""]);
                }
            }
        }
        line.push_str(if line.len() == start { "\"\"\r\n" } else { "\r\n" });
    }
}

fn json_line<'a>(line: &mut String, keys: &[String], cells: impl Iterator<Item = (Kind, Option<&'a str>)>) {
    line.push('{');
    for (index, (key, (kind, cell))) in keys.iter().zip(cells).enumerate() {
        line.extend([if index > 0 { "," } else { "" }, key]);
        kind.push_json(line, cell);
    }
    line.push_str("}\n");
}

impl Kind {
    /// Numbers keep every digit.
    pub fn push_json(self, json: &mut String, cell: Option<&str>) {
        match cell {
            Some(number) if self.is_number() && is_number(number) => json.push_str(number),
            cell => json.push_str(&self.value(cell).to_string()),
        }
    }
}

fn is_number(text: &str) -> bool {
    let is_figure = |byte: u8| byte.is_ascii_digit() || matches!(byte, b'-' | b'.');
    text.bytes().all(is_figure) && serde_json::from_str::<IgnoredAny>(text).is_ok()
}

/// Whether a spreadsheet might calculate it.
fn is_formula(text: &str) -> bool {
    text.starts_with(['\t', '\r', '\n'])
        || text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
}
