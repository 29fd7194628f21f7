//! Excel workbooks. Dates, percentages and leading zeros are in a cell's format, so they are put back from there.

use std::{
    fs::File,
    io::{self, BufReader, Read, Seek},
};

use calamine::{Data, ExcelDateTime, ExcelDateTimeType, Reader, SheetType, SheetVisible, Sheets, Xls, Xlsx};
use leadwire_sdk::{Failure, Outcome, table::Table};

use super::{
    no_scratch,
    sheet::{Cell, Line, Visit},
    unreadable,
};

const MAX_UNPACKED_MB: u64 = 1000;
/// For what is held in memory, which is all but the sheets of a newer workbook.
const MAX_HELD_MB: u64 = 100;
const SAVE_AGAIN: &str = "Save it as an Excel workbook (.xlsx) without a password, or as CSV.";

pub struct Workbook {
    sheets: Sheets<BufReader<File>>,
    name: String,
}

impl Workbook {
    pub fn xlsx(mut content: File) -> Outcome<Self> {
        check_unpacked_size(&content)?;
        content.rewind().map_err(no_scratch)?;
        Ok(Self {
            sheets: Sheets::Xlsx(Xlsx::new(BufReader::new(content)).map_err(damaged)?),
            name: String::new(),
        })
    }

    pub fn xls(mut content: File) -> Outcome<Self> {
        content.rewind().map_err(no_scratch)?;
        Ok(Self {
            sheets: Sheets::Xls(Xls::new(BufReader::new(content)).map_err(damaged)?),
            name: String::new(),
        })
    }

    pub fn choose(mut self, wanted: Option<&str>) -> Outcome<Self> {
        let mut all = self.sheets.sheets_metadata().to_vec();
        all.retain(|sheet| sheet.typ == SheetType::WorkSheet);
        let refuse = |problem: String, names: Vec<String>| {
            let message = format!("{problem} Name one in this step: “{}”.", names.join("”, “"));
            Failure::permanent("WHICH_SHEET", message)
                .titled("It is not clear which sheet to read")
                .at("/sheet")
        };
        if let Some(wanted) = wanted {
            let names: Vec<_> = all.into_iter().map(|sheet| sheet.name).collect();
            let found =
                names.iter().find(|name| name.trim().to_lowercase() == wanted.to_lowercase()).cloned();
            let name =
                found.ok_or_else(|| refuse(format!("The workbook has no sheet “{wanted:.100}”."), names))?;
            return Ok(Self { name, ..self });
        }
        // A cover or a page of notes has text, but no two rows of several cells.
        let (mut with_tables, mut with_text) = (Vec::new(), Vec::new());
        for sheet in all.into_iter().filter(|sheet| sheet.visible == SheetVisible::Visible) {
            self.name = sheet.name;
            let (mut rows, mut wide_rows) = (0, 0);
            self.each(&mut |line| {
                rows += line.filled().take(1).count();
                wide_rows += line.filled().skip(1).take(1).count();
                Ok(wide_rows < 2 && rows < 50)
            })?;
            match (wide_rows, rows) {
                (_, 0) => {}
                (2.., _) | (_, 50..) => with_tables.push(self.name.clone()),
                _ => with_text.push(self.name.clone()),
            }
        }
        let mut names = if with_tables.is_empty() { with_text } else { with_tables };
        match names.len() {
            0 => Err(unreadable("The workbook is empty.")),
            1 => Ok(Self { name: names.remove(0), ..self }),
            count => Err(refuse(format!("The workbook has {count} sheets with rows."), names)),
        }
    }

    pub fn each(&mut self, visit: Visit<'_>) -> Outcome<()> {
        let mut line = Line::default();
        let mut put = |(row, column): (u32, u32), cell: Cell| {
            let (number, column) = (u64::from(row) + 1, (column as usize).min(Table::MAX_COLUMNS));
            let goes_on = number == line.number
                || visit(&std::mem::replace(&mut line, Line { number, ..Line::default() }))?;
            if !cell.text.is_empty() || cell.is_error {
                line.cells.resize(line.cells.len().max(column + 1), Cell::default());
                line.cells[column] = cell;
            }
            Outcome::Ok(goes_on)
        };
        if let Sheets::Xlsx(workbook) = &mut self.sheets {
            let mut cells = workbook.worksheet_cells_reader(&self.name).map_err(damaged)?;
            while let Some((cell, style)) = cells.next_cell_with_style_id().map_err(damaged)? {
                let format = cells.styles().get(style).and_then(|style| style.number_format.as_ref());
                let format = format.map_or("", |format| &format.format_code);
                if !put(cell.get_position(), shown(&cell.get_value().clone().into(), format))? {
                    return Ok(());
                }
            }
        } else {
            let range = self.sheets.worksheet_range(&self.name).map_err(damaged)?;
            let (top, left) = range.start().unwrap_or_default();
            for (row, column, value) in range.used_cells() {
                if !put((top + row as u32, left + column as u32), shown(value, ""))? {
                    return Ok(());
                }
            }
        }
        visit(&line).map(drop)
    }
}

fn shown(value: &Data, format: &str) -> Cell {
    // Excel keeps 15 digits, and what a calculation leaves beyond them is noise.
    let rounded = |number: f64| format!("{number:.14e}").parse().unwrap_or(number);
    let number = match value {
        Data::Int(whole) => *whole as f64,
        Data::Float(number) => *number,
        Data::DateTime(moment) => return Cell::written(&moment_text(moment)),
        Data::Error(_) => return Cell { is_error: true, ..Cell::default() },
        other => return Cell::written(&other.to_string().replace("\r\n", "\n")),
    };
    if format.ends_with('%') && !format.ends_with("\\%") {
        Cell::written(&format!("{}%", rounded(number * 100.0)))
    } else if format.len() > 1 && format.bytes().all(|byte| byte == b'0') && number.fract() == 0.0 {
        Cell::written(&format!("{number:0width$}", width = format.len().min(30)))
    } else {
        let exact = if number.fract() == 0.0 { number } else { rounded(number) };
        Cell { text: exact.to_string(), is_number: true, is_error: false }
    }
}

/// The time that a count of days stands for, in a cell that has lost its format.
pub fn of_serial(days: f64) -> String {
    moment_text(&ExcelDateTime::new(days, ExcelDateTimeType::DateTime, false))
}

fn moment_text(moment: &ExcelDateTime) -> String {
    if moment.is_duration() || moment.as_f64() < 1.0 {
        let seconds = (moment.as_f64().abs() * 86_400.0).round() as u64;
        let sign = if moment.as_f64() < 0.0 { "-" } else { "" };
        return format!("{sign}{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
    }
    match moment.to_ymd_hms_milli() {
        (year, month, day, 0, 0, 0, _) => format!("{year:04}-{month:02}-{day:02}"),
        (year, month, day, hour, minute, second, _) => {
            format!("{year:04}-{month:02}-{day:02}T{hour:02}:{minute:02}:{second:02}")
        }
    }
}

/// It unpacks, since the sizes that an archive states may be false.
fn check_unpacked_size(content: &File) -> Outcome<()> {
    let mut archive = zip::ZipArchive::new(BufReader::new(content)).map_err(damaged)?;
    let (mut sheet_room, mut held_room) = (MAX_UNPACKED_MB << 20, MAX_HELD_MB << 20);
    for index in 0..archive.len() {
        let entry = archive.by_index(index).map_err(damaged)?;
        let is_sheet = entry.name_raw().starts_with(b"xl/worksheets/");
        let (room, limit) =
            if is_sheet { (&mut sheet_room, MAX_UNPACKED_MB) } else { (&mut held_room, MAX_HELD_MB) };
        let size = match entry.size() {
            stated if stated > *room => stated,
            _ => io::copy(&mut entry.take(*room + 1), &mut io::sink()).map_err(damaged)?,
        };
        let too_large =
            || unreadable(format!("Unpacked, the workbook passes the limit of {limit} MB. Save it as CSV."));
        *room = room.checked_sub(size).ok_or_else(too_large)?;
    }
    Ok(())
}

fn damaged(error: impl std::fmt::Display) -> Failure {
    unreadable(format!(
        "This is not a workbook that can be opened ({:.200}). {SAVE_AGAIN}",
        error.to_string()
    ))
}
