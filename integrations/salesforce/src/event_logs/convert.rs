//! Turns one downloaded log into rows, in two passes: to number them, and to convert them. All of it blocks.

use std::{
    borrow::Cow,
    fs::File,
    io::{BufReader, BufWriter, Seek},
};

use csv::{ByteRecord, Position, Reader, ReaderBuilder};
use leadwire_sdk::{
    Failure, Outcome,
    table::{BadRows, Rows, Shape, instant_cell},
};
use ring::digest::{SHA256, digest};

use super::{
    cells,
    columns::{OWN_COLUMNS, position},
    file::LogFile,
    numbering::{Census, Numbers, Print, rewound},
    scratch_failure,
};

const IDENTIFYING: [&str; 3] = ["TIMESTAMP", "REQUEST_ID", "USER_ID"];
const ROWS_BETWEEN_REPORTS: u64 = 1 << 16;

pub struct Log {
    reader: Reader<File>,
    /// Where its first row is.
    start: Position,
    size: u64,
    record: ByteRecord,
    header: Vec<String>,
    /// Positions in the header, in an order that does not depend on it.
    identifying: Vec<usize>,
    by_name: Vec<usize>,
    hashed: Vec<u8>,
}

impl Log {
    pub fn open(mut content: File, file: &LogFile) -> Outcome<Self> {
        let size = content
            .metadata()
            .and_then(|about| content.rewind().map(|()| about.len()))
            .map_err(scratch_failure)?;
        let mut reader = ReaderBuilder::new().flexible(true).buffer_capacity(256 << 10).from_reader(content);
        let names = reader.byte_headers().map_err(scratch_failure)?.iter();
        let header: Vec<_> = names.map(|name| String::from_utf8_lossy(name).trim().to_owned()).collect();
        let is_name =
            |name: &String| (1..256).contains(&name.len()) && !name.contains(['<', '{', '\n', '\0']);
        if !header.iter().all(is_name) || header.len() > 1000 {
            let message = format!("The log {} does not begin with the names of its columns.", file.name());
            return Err(Failure::permanent("BAD_EVENT_LOG", message).titled("An event log cannot be read"));
        }
        let mut by_name: Vec<_> = (0..header.len()).collect();
        by_name.sort_by_key(|at| &header[*at]);
        let find = |name: &&str| header.iter().position(|own| own == name);
        let has_time = find(&IDENTIFYING[0]).is_some();
        let identifying =
            if has_time { IDENTIFYING.iter().filter_map(find).collect() } else { by_name.clone() };
        let (start, record) = (reader.position().clone(), ByteRecord::new());
        Ok(Self { reader, start, size, record, header, identifying, by_name, hashed: Vec::new() })
    }

    /// Gives the rows' numbers and their prints. `report` gets the share that is done, and says whether to go on.
    pub fn number(
        &mut self,
        earlier: Option<File>,
        report: impl Fn(f64) -> bool,
    ) -> Outcome<(Numbers, File)> {
        let mut census = Census::new(self.size).map_err(scratch_failure)?;
        if let Some(mut earlier) = earlier.map(BufReader::new) {
            earlier.rewind().map_err(scratch_failure)?;
            while let Some(print) = Print::read(&mut earlier).map_err(scratch_failure)? {
                census.add(print, true).map_err(scratch_failure)?;
            }
        }
        let mut prints = BufWriter::new(tempfile::tempfile().map_err(scratch_failure)?);
        while self.advance()? {
            let print = Print { identity: self.identity(), content: self.content() };
            census.add(print, false).and_then(|()| print.write(&mut prints)).map_err(scratch_failure)?;
            if self.row_number().is_multiple_of(ROWS_BETWEEN_REPORTS) && !report(self.share_read()) {
                return Err(Failure::retry("STOPPING", "The step was stopped."));
            }
        }
        self.reader.seek(self.start.clone()).map_err(scratch_failure)?;
        Ok((census.count().map_err(scratch_failure)?, rewound(prints).map_err(scratch_failure)?.into_inner()))
    }

    pub fn unknown_to(&self, shape: &Shape) -> Vec<String> {
        self.header.iter().filter(|name| position(shape, name).is_none()).cloned().collect()
    }

    fn advance(&mut self) -> Outcome<bool> {
        self.reader.read_byte_record(&mut self.record).map_err(scratch_failure)
    }

    fn row_number(&self) -> u64 {
        self.reader.position().record() - 1
    }

    fn share_read(&self) -> f64 {
        self.reader.position().byte() as f64 / self.size.max(1) as f64
    }

    fn identity(&mut self) -> u64 {
        gather(&self.record, &self.identifying, &mut self.hashed);
        short_hash(&self.hashed)
    }

    fn content(&mut self) -> u32 {
        gather(&self.record, &self.by_name, &mut self.hashed);
        crc32fast::hash(&self.hashed)
    }
}

/// Empty cells are left out, so that a column that is new and empty changes nothing.
fn gather(record: &ByteRecord, positions: &[usize], into: &mut Vec<u8>) {
    into.clear();
    for cell in positions.iter().filter_map(|at| record.get(*at)).filter(|cell| !cell.is_empty()) {
        into.extend_from_slice(cell);
        into.push(0);
    }
}

fn short_hash(bytes: &[u8]) -> u64 {
    u64::from_be_bytes(*digest(&SHA256, bytes).as_ref().first_chunk().expect("a digest has 32 bytes"))
}

pub struct Converter {
    log: Log,
    numbers: Numbers,
    shape: Shape,
    /// For each of the table's columns but ours, its position in the file.
    sources: Vec<Option<usize>>,
    name: String,
    key_prefix: String,
    created: String,
}

#[derive(Default)]
pub struct Batch {
    pub rows: Rows,
    pub bad: Rows,
    pub repeated_count: u64,
    pub share_read: f64,
    pub is_last: bool,
}

impl Converter {
    /// `shape` has all the log's columns.
    pub fn new(log: Log, numbers: Numbers, shape: Shape, file: &LogFile) -> Self {
        let mut sources = vec![None; shape.columns.len() - OWN_COLUMNS];
        for (source, name) in log.header.iter().enumerate() {
            if let Some(at) = position(&shape, name) {
                sources[at].get_or_insert(source);
            }
        }
        let name = file.name();
        let place = short_hash(format!("{}/{name}", shape.origin.as_deref().unwrap_or_default()).as_bytes());
        let (key_prefix, created) = (format!("{:012x}", place >> 16), instant_cell(file.created_at));
        Self { log, numbers, shape, sources, name, key_prefix, created }
    }

    pub fn next_batch(&mut self, most: u64) -> Outcome<Batch> {
        let mut batch = Batch::default();
        while !batch.rows.is_full() && !batch.bad.is_full() && batch.rows.count() < most {
            batch.is_last = !self.log.advance()?;
            if batch.is_last {
                break;
            }
            self.convert_row(&mut batch)?;
        }
        Ok(Batch { share_read: self.log.share_read(), ..batch })
    }

    fn convert_row(&mut self, batch: &mut Batch) -> Outcome<()> {
        let identity = self.log.identity();
        let (number, is_repeated) = self.numbers.next(identity).map_err(scratch_failure)?;
        let key = format!("{}{identity:016x}-{number}", self.key_prefix);
        let own = [key.as_str(), &self.created, if is_repeated { "true" } else { "false" }].map(Some);
        let record = &self.log.record;
        let text = |source: &Option<usize>| text_of(source.and_then(|at| record.get(at)).unwrap_or_default());
        let texts: Vec<_> = self.sources.iter().map(text).collect();
        match self.cells(&texts) {
            Ok(cells) => {
                batch.repeated_count += u64::from(is_repeated);
                batch.rows.push(cells.iter().map(Option::as_deref).chain(own));
            }
            Err(why) => {
                let cells = texts.iter().map(|text| Some(&**text)).chain(own);
                BadRows::note_cells(
                    &mut batch.bad,
                    self.log.row_number(),
                    cells,
                    &format!("In {}, {why}.", self.name),
                );
            }
        }
        Ok(())
    }

    fn cells<'a>(&self, texts: &'a [Cow<'_, str>]) -> Result<Vec<Option<Cow<'a, str>>>, String> {
        let (found, expected) = (self.log.record.len(), self.log.header.len());
        if found != expected {
            return Err(format!("it has {found} cells for {expected} columns"));
        }
        let mut converted = Vec::with_capacity(texts.len());
        for (column, text) in self.shape.columns.iter().zip(texts) {
            let explain = |why: String| format!("{}: {}", column.name, why.trim_end_matches('.'));
            converted.push(cells::convert(column.kind, text).map_err(explain)?);
        }
        Ok(converted)
    }
}

/// A URL or a browser's name may hold any bytes, and its event still counts.
fn text_of(bytes: &[u8]) -> Cow<'_, str> {
    str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::Borrowed)
}
