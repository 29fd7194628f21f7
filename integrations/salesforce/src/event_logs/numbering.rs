//! Gives each row of a log file an identity that survives the file's replacement.
//!
//! Events have no id, and two may agree in every cell. So a row is known by its time, request and user, and by its
//! number among the rows that share these. Counting goes through scratch files, so memory does not grow with the log.

use std::{
    collections::HashMap,
    fs::File,
    io::{self, BufRead, BufReader, BufWriter, Read, Seek, Write},
};

const ROWS_IN_A_BUCKET: u64 = 200_000;
/// Below the length of nearly any row.
const SHORT_ROW_BYTES: u64 = 150;
const MAX_BUCKETS: u64 = 256;

/// Hashes of what identifies a row, and of all its values.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Print {
    pub identity: u64,
    pub content: u32,
}

impl Print {
    pub fn write(self, to: &mut impl Write) -> io::Result<()> {
        to.write_all(&self.identity.to_le_bytes())?;
        to.write_all(&self.content.to_le_bytes())
    }

    pub fn read(from: &mut impl BufRead) -> io::Result<Option<Self>> {
        if from.fill_buf()?.is_empty() {
            return Ok(None);
        }
        Ok(Some(Self { identity: u64::from_le_bytes(take(from)?), content: u32::from_le_bytes(take(from)?) }))
    }
}

fn take<const N: usize>(from: &mut impl Read) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    from.read_exact(&mut bytes).map(|()| bytes)
}

pub fn rewound(writer: BufWriter<File>) -> io::Result<BufReader<File>> {
    let mut file = writer.into_inner()?;
    file.rewind().map(|()| BufReader::new(file))
}

/// The prints of a file's rows, after those of the version that it replaces.
pub struct Census {
    /// Each with how many of its prints are of the earlier version.
    buckets: Vec<(BufWriter<File>, usize)>,
}

impl Census {
    pub fn new(file_bytes: u64) -> io::Result<Self> {
        let count = (file_bytes / SHORT_ROW_BYTES / ROWS_IN_A_BUCKET + 1).min(MAX_BUCKETS);
        let bucket = |_| Ok((BufWriter::new(tempfile::tempfile()?), 0));
        Ok(Self { buckets: (0..count).map(bucket).collect::<io::Result<_>>()? })
    }

    pub fn add(&mut self, print: Print, is_earlier: bool) -> io::Result<()> {
        let at = bucket_of(print.identity, self.buckets.len());
        let (bucket, earlier) = &mut self.buckets[at];
        *earlier += usize::from(is_earlier);
        print.write(bucket)
    }

    pub fn count(self) -> io::Result<Numbers> {
        let numbered = self.buckets.into_iter().map(|(bucket, earlier)| number(rewound(bucket)?, earlier));
        Ok(Numbers(numbered.collect::<io::Result<_>>()?))
    }
}

fn bucket_of(identity: u64, count: usize) -> usize {
    (identity % count as u64) as usize
}

/// The rows that share an identity.
#[derive(Default)]
struct Twins {
    earlier: u32,
    /// Earlier rows that no present row equals, as when a column has been added.
    changed: u32,
    repeated: u32,
    new: u32,
}

/// Repeated rows take the earlier numbers, wherever the late ones have been put among them.
fn number(mut prints: BufReader<File>, earlier_count: usize) -> io::Result<BufReader<File>> {
    let (mut unmatched, mut twins) = (HashMap::<Print, u32>::new(), HashMap::<u64, Twins>::new());
    for _ in 0..earlier_count {
        let print = Print::read(&mut prints)?.ok_or(io::ErrorKind::UnexpectedEof)?;
        *unmatched.entry(print).or_default() += 1;
        let twins = twins.entry(print.identity).or_default();
        (twins.earlier, twins.changed) = (twins.earlier + 1, twins.changed + 1);
    }
    let (start, mut matches) = (prints.stream_position()?, Vec::new());
    while let Some(print) = Print::read(&mut prints)? {
        let left = unmatched.get_mut(&print).filter(|left| **left > 0);
        matches.push(left.is_some());
        if let Some(left) = left {
            *left -= 1;
            twins.entry(print.identity).or_default().changed -= 1;
        }
    }
    prints.seek(io::SeekFrom::Start(start))?;
    let mut numbers = BufWriter::new(tempfile::tempfile()?);
    for is_equal in matches {
        let print = Print::read(&mut prints)?.ok_or(io::ErrorKind::UnexpectedEof)?;
        let twins = twins.entry(print.identity).or_default();
        let is_repeated = is_equal || twins.changed > 0;
        let number = if is_repeated {
            twins.changed -= u32::from(!is_equal);
            twins.repeated += 1;
            twins.repeated
        } else {
            twins.new += 1;
            twins.earlier + twins.new
        };
        numbers.write_all(&(number << 1 | u32::from(is_repeated)).to_le_bytes())?;
    }
    rewound(numbers)
}

pub struct Numbers(Vec<BufReader<File>>);

impl Numbers {
    /// A row's number among its twins, and whether the earlier version had it. Rows are asked for in their order.
    pub fn next(&mut self, identity: u64) -> io::Result<(u32, bool)> {
        let at = bucket_of(identity, self.0.len());
        let packed = u32::from_le_bytes(take(&mut self.0[at])?);
        Ok((packed >> 1, packed & 1 == 1))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn numbers(earlier: &[(u64, u32)], present: &[(u64, u32)]) -> Vec<(u32, bool)> {
        let mut census = Census::new(3 * SHORT_ROW_BYTES * ROWS_IN_A_BUCKET).unwrap();
        for (rows, is_earlier) in [(earlier, true), (present, false)] {
            for &(identity, content) in rows {
                census.add(Print { identity, content }, is_earlier).unwrap();
            }
        }
        let mut numbers = census.count().unwrap();
        present.iter().map(|(identity, _)| numbers.next(*identity).unwrap()).collect()
    }

    #[test]
    fn equal_rows_stay_apart() {
        assert_eq!(
            numbers(&[], &[(1, 7), (2, 7), (1, 7), (5, 7)]),
            [(1, false), (1, false), (2, false), (1, false)]
        );
    }

    #[test]
    fn a_late_twin_is_the_new_one_wherever_it_stands() {
        assert_eq!(numbers(&[(1, 7), (2, 7)], &[(1, 8), (2, 7), (1, 7)]), [(2, false), (1, true), (1, true)]);
    }

    #[test]
    fn a_row_that_gained_a_value_is_still_repeated() {
        assert_eq!(numbers(&[(1, 7)], &[(1, 8), (1, 9)]), [(1, true), (2, false)]);
    }
}
