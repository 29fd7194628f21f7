//! CSV with any usual separator.

use std::{
    collections::HashMap,
    fs::File,
    io::{BufRead, BufReader, BufWriter, Seek, SeekFrom, Write},
    os::unix::fs::FileExt,
};

use csv::{ReaderBuilder, StringRecord};
use encoding_rs::{DecoderResult, Encoding, UTF_8};
use leadwire_sdk::{Failure, Outcome};

use super::{
    ReadTable, no_scratch,
    sheet::{Cell, Line, Visit},
    unreadable,
};

/// Of those that fit equally well the last wins, since commas are also found inside cells.
const SEPARATORS: [u8; 4] = *b",|;\t";
const SAMPLE_BYTES: usize = 64 << 10;
const MAX_LINE_MB: usize = 1;
const OPEN_QUOTE: &str = "A cell begins with a quotation mark that is never closed.";

pub struct Delimited {
    /// UTF-8, with each line ended by LF.
    text: File,
    /// Where the first row begins.
    start: u64,
    pub separator: u8,
}

impl Delimited {
    pub fn open(content: File, step: &ReadTable) -> Outcome<Self> {
        let named = |label: &str| {
            Encoding::for_label(label.as_bytes()).ok_or_else(|| {
                Failure::invalid("/encoding", format!("There is no character set “{label:.50}”."))
            })
        };
        let text = decode(content, step.encoding.as_deref().map_or(Ok(UTF_8), named)?)?;
        let mut sample = vec![0; SAMPLE_BYTES];
        let length = text.read_at(&mut sample, 0).map_err(no_scratch)?;
        let sample = &sample[..length];
        let opening = String::from_utf8_lossy(&sample[..length.min(200)]).trim_start().to_lowercase();
        if ["<!doctype", "<html", "<?xml", "<table", "<head"].iter().any(|tag| opening.starts_with(tag)) {
            return Err(unreadable(
                "This is a web page or XML, not a CSV or Excel file. Save it as one of those.",
            ));
        }
        let (start, found) = match sample {
            [b's', b'e', b'p', b'=', separator, b'\n', ..] => (6, *separator),
            _ => (0, SEPARATORS.into_iter().max_by_key(|separator| fit(sample, *separator)).unwrap_or(b',')),
        };
        Ok(Self { text, start, separator: step.separator.map_or(found, |separator| separator as u8) })
    }

    pub fn each(&mut self, visit: Visit<'_>) -> Outcome<()> {
        let mut reader = builder(self.separator).from_reader(&self.text);
        let go_to = |reader: &mut csv::Reader<&File>, byte: u64, line: u64| {
            let mut position = csv::Position::new();
            position.set_byte(byte).set_line(line);
            reader.seek_raw(SeekFrom::Start(byte), position).map_err(no_scratch)
        };
        go_to(&mut reader, self.start, 1)?;
        let (mut record, mut breaks_in_cells) = (StringRecord::new(), 0);
        loop {
            let before = reader.position().clone();
            if !reader.read_record(&mut record).map_err(no_scratch)? {
                return Ok(());
            }
            let breaks = record.as_slice().matches('\n').count() as u64;
            let number = reader.position().line().saturating_sub(1 + breaks + breaks_in_cells);
            let mut line = Line { number, cells: record.iter().map(Cell::written).collect(), flaw: None };
            if breaks > 0 {
                let mut raw = vec![0; (reader.position().byte() - before.byte()) as usize];
                self.text.read_exact_at(&mut raw, before.byte()).map_err(no_scratch)?;
                if closes_its_quotes(&raw, self.separator) {
                    breaks_in_cells += breaks;
                } else {
                    // The quote would swallow the rows after it, so reading goes on at the next line.
                    let blank = raw.iter().take_while(|byte| **byte == b'\n').count();
                    let own = raw[blank..].split(|byte| *byte == b'\n').next().unwrap_or_default();
                    let cells = own.split(|byte| *byte == self.separator);
                    let cells = cells.map(|cell| Cell::written(&String::from_utf8_lossy(cell))).collect();
                    let at = before.line() + blank as u64;
                    line = Line { number: at - breaks_in_cells, cells, flaw: Some(OPEN_QUOTE) };
                    go_to(&mut reader, before.byte() + (blank + own.len() + 1) as u64, at + 1)?;
                }
            }
            if !visit(&line)? {
                return Ok(());
            }
        }
    }
}

fn builder(separator: u8) -> ReaderBuilder {
    let mut builder = ReaderBuilder::new();
    builder.delimiter(separator).has_headers(false).flexible(true);
    builder
}

/// How many rows agree on a width of more than one cell.
fn fit(sample: &[u8], separator: u8) -> (usize, bool) {
    let mut rows_by_width = HashMap::<usize, usize>::new();
    for record in builder(separator).from_reader(sample).byte_records().flatten().filter(|row| row.len() > 1)
    {
        *rows_by_width.entry(record.len()).or_default() += 1;
    }
    let agreeing = rows_by_width.into_values().max().unwrap_or(0);
    // One stray semicolon in a list of one column makes no second column.
    let agreeing =
        if agreeing * 4 < sample.split(|byte| *byte == b'\n').count() && agreeing < 2 { 0 } else { agreeing };
    (agreeing, agreeing == 0 && separator == b',')
}

/// Whether each quoted cell ends with its quote.
fn closes_its_quotes(raw: &[u8], separator: u8) -> bool {
    let (mut bytes, mut is_start, mut is_quoted) = (raw.iter().copied().peekable(), true, false);
    let is_end = |byte: u8| byte == separator || byte == b'\n';
    while let Some(byte) = bytes.next() {
        if byte == b'"' && is_quoted && bytes.next_if_eq(&b'"').is_none() {
            if bytes.peek().is_some_and(|next| !is_end(*next) && *next != b' ') {
                return false;
            }
            is_quoted = false;
        } else if byte == b'"' && is_start {
            is_quoted = true;
        }
        is_start = !is_quoted && is_end(byte);
    }
    !is_quoted
}

/// A byte order mark counts for more than `encoding`.
fn decode(mut content: File, encoding: &'static Encoding) -> Outcome<File> {
    content.rewind().map_err(no_scratch)?;
    let (mut bytes, mut decoder) = (BufReader::new(content), encoding.new_decoder());
    let mut out = BufWriter::new(tempfile::tempfile().map_err(no_scratch)?);
    let (mut text, mut line, mut line_bytes, mut previous) = (String::with_capacity(1 << 16), 1, 0, b'\n');
    loop {
        let chunk = bytes.fill_buf().map_err(no_scratch)?;
        let is_last = chunk.is_empty();
        let (result, read) = decoder.decode_to_string_without_replacement(chunk, &mut text, is_last);
        bytes.consume(read);
        for byte in text.bytes().filter(|byte| *byte != 0) {
            let is_break = matches!(byte, b'\n' | b'\r');
            if (previous, byte) != (b'\r', b'\n') {
                out.write_all(&[if is_break { b'\n' } else { byte }]).map_err(no_scratch)?;
                (line, line_bytes) = if is_break { (line + 1, 0) } else { (line, line_bytes + 1) };
            }
            previous = byte;
        }
        text.clear();
        if line_bytes > MAX_LINE_MB << 20 {
            return Err(unreadable(format!("Line {line} is longer than the limit of {MAX_LINE_MB} MB.")));
        } else if let DecoderResult::Malformed(..) = result {
            let message = format!(
                "Line {line} is not {} text. Save the file as “CSV UTF-8” or as an Excel workbook, or choose its \
                 character set in this step.",
                decoder.encoding().name()
            );
            return Err(unreadable(message).at("/encoding"));
        } else if is_last {
            out.write_all(if line_bytes > 0 { b"\n" } else { b"" }).map_err(no_scratch)?;
            return out.into_inner().map_err(no_scratch);
        }
    }
}
