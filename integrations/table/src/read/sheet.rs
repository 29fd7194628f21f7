//! The rows of a file of either kind, with the numbers that a spreadsheet shows beside them.

use std::{fs::File, os::unix::fs::FileExt};

use leadwire_sdk::{Outcome, table::Table};

use super::{ReadTable, delimited::Delimited, no_scratch, unreadable, workbook::Workbook};

const ERRORS: [&str; 8] = ["#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!"];

pub enum Sheet {
    Delimited(Delimited),
    Workbook(Box<Workbook>),
}

#[derive(Clone, Default)]
pub struct Line {
    pub number: u64,
    pub cells: Vec<Cell>,
    /// Why its cells cannot be told apart.
    pub flaw: Option<&'static str>,
}

#[derive(Clone, Default)]
pub struct Cell {
    pub text: String,
    /// A workbook holds it as a number, so its point is a decimal point.
    pub is_number: bool,
    /// It shows a formula's error, and counts as empty.
    pub is_error: bool,
}

/// Gives whether to go on.
pub type Visit<'a> = &'a mut dyn FnMut(&Line) -> Outcome<bool>;

impl Sheet {
    /// It goes by the content, since exports are often named for a format that they do not have.
    pub fn open(content: File, step: &ReadTable) -> Outcome<Self> {
        let mut start = [0; 4];
        content.read_at(&mut start, 0).map_err(no_scratch)?;
        let sheet = step.sheet.as_deref().map(str::trim).filter(|name| !name.is_empty());
        Ok(match &start {
            b"PK\x03\x04" => Self::Workbook(Workbook::xlsx(content)?.choose(sheet)?.into()),
            b"\xd0\xcf\x11\xe0" => Self::Workbook(Workbook::xls(content)?.choose(sheet)?.into()),
            b"%PDF" => return Err(unreadable("This is a PDF document, not a CSV or Excel file.")),
            _ => Self::Delimited(Delimited::open(content, step)?),
        })
    }

    /// Goes through the rows that are not empty, from the top.
    pub fn each(&mut self, visit: Visit<'_>) -> Outcome<()> {
        let visit: Visit<'_> = &mut |line| match line.filled().last() {
            None => Ok(true),
            Some((column, _)) if column >= Table::MAX_COLUMNS => {
                Err(unreadable(format!("Row {} has more than {} columns.", line.number, Table::MAX_COLUMNS)))
            }
            Some(_) => visit(line),
        };
        match self {
            Self::Delimited(file) => file.each(visit),
            Self::Workbook(workbook) => workbook.each(visit),
        }
    }
}

impl Line {
    pub fn filled(&self) -> impl Iterator<Item = (usize, &Cell)> {
        self.cells.iter().enumerate().filter(|(_, cell)| !cell.text.is_empty())
    }

    pub fn text(&self, column: usize) -> Option<&str> {
        self.cells.get(column).map(|cell| cell.text.as_str()).filter(|text| !text.is_empty())
    }
}

impl Cell {
    pub fn written(text: &str) -> Self {
        let text =
            text.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}' | '\x1a'));
        // Exports use these two to keep a spreadsheet from taking text for a number or a formula.
        let quoted =
            text.strip_prefix("=\"").and_then(|rest| rest.strip_suffix('"')).filter(|own| !own.contains('"'));
        let guarded = text.strip_prefix('\'').filter(|rest| rest.starts_with(['=', '+', '-', '@']));
        let is_error = ERRORS.contains(&text);
        let text = if is_error { "" } else { quoted.or(guarded).unwrap_or(text) };
        Self { text: text.replace('\u{a0}', " "), is_number: false, is_error }
    }
}
