//! Finds the ends of rows in a stream of strict CSV (RFC 4180), without parsing its cells.

use super::Rows;
use crate::{Failure, Outcome};

const MAX_ROW_MB: usize = 16;

#[derive(Default)]
pub(super) struct Cutter {
    header: Option<Vec<u8>>,
    /// The start of a row whose end has not come yet.
    open: Vec<u8>,
    quoted: bool,
}

impl Cutter {
    pub fn feed(&mut self, chunk: &[u8], rows: &mut Rows) -> Outcome<()> {
        for line in chunk.split_inclusive(|byte| *byte == b'\n') {
            self.quoted ^= line.iter().fold(false, |odd, byte| odd ^ (*byte == b'"'));
            self.open.extend_from_slice(line);
            if self.open.len() > MAX_ROW_MB << 20 {
                return Err(unreadable(&format!("has a row of more than {MAX_ROW_MB} MB")));
            }
            if !self.quoted && line.ends_with(b"\n") {
                self.close(rows);
            }
        }
        Ok(())
    }

    /// Gives the names in the header.
    pub fn end(mut self, rows: &mut Rows) -> Outcome<Vec<String>> {
        if self.quoted {
            return Err(unreadable("ends in the middle of a cell"));
        }
        self.close(rows);
        let header = self.header.unwrap_or_default();
        let names = csv::Reader::from_reader(header.as_slice()).headers().cloned();
        Ok(names.map_err(|_| unreadable("is not UTF-8 text"))?.iter().map(String::from).collect())
    }

    fn close(&mut self, rows: &mut Rows) {
        let row = self.open.strip_suffix(b"\n").unwrap_or(&self.open);
        let row = row.strip_suffix(b"\r").unwrap_or(row);
        if self.header.is_none() && !row.is_empty() {
            self.header = Some(row.to_vec());
        } else if !row.is_empty() {
            rows.csv.extend_from_slice(row);
            rows.csv.push(b'\n');
            rows.count += 1;
        }
        self.open.clear();
    }
}

/// The offset after each row of a part.
pub(super) fn row_ends(csv: &[u8]) -> impl Iterator<Item = usize> {
    let mut quoted = false;
    (1..).zip(csv).filter_map(move |(end, byte)| {
        quoted ^= *byte == b'"';
        (*byte == b'\n' && !quoted).then_some(end)
    })
}

fn unreadable(why: &str) -> Failure {
    Failure::permanent("BAD_CSV", format!("The CSV that came {why}.")).titled("The CSV cannot be read")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_are_the_same_wherever_the_chunks_end() {
        let page = "\u{feff}\"Id\",\"A \"\"b\"\"\"\r\n\"1\",\"x\r\n\n\"\"y\"\r\n\r\n2,\n\"3\",\"\"";
        for size in 1..=page.len() {
            let (mut cutter, mut rows) = (Cutter::default(), Rows::default());
            page.as_bytes().chunks(size).for_each(|chunk| cutter.feed(chunk, &mut rows).unwrap());
            assert_eq!(cutter.end(&mut rows).unwrap(), ["Id", "A \"b\""]);
            assert_eq!(rows.csv, b"\"1\",\"x\r\n\n\"\"y\"\n2,\n\"3\",\"\"\n");
            assert_eq!((rows.count, row_ends(&rows.csv).count()), (3, 3));
        }
    }

    #[test]
    fn a_page_that_is_cut_short_is_refused() {
        let (mut cutter, mut rows) = (Cutter::default(), Rows::default());
        cutter.feed(b"Id\n\"1", &mut rows).unwrap();
        assert!(cutter.end(&mut rows).is_err());
    }
}
