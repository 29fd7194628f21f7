//! Sorts more entries than memory holds, by way of scratch files that vanish when they are closed.

use std::{
    cmp::Reverse,
    collections::BinaryHeap,
    fs::File,
    io::{self, BufRead, BufReader, BufWriter, Read, Seek, Write},
};

use leadwire_sdk::{Failure, Outcome};

const MEMORY_BYTES: usize = 16 << 20;
/// So many files of one size are merged into one, which bounds how many are open.
const FAN_IN: usize = 64;

pub struct Sorter {
    memory: usize,
    bytes: Vec<u8>,
    /// Where in `bytes` each entry's key begins, its value begins and its value ends.
    entries: Vec<[usize; 3]>,
    /// The oldest first, each with how often its entries have been merged.
    files: Vec<(u8, File)>,
}

impl Default for Sorter {
    fn default() -> Self {
        Self { memory: MEMORY_BYTES, bytes: Vec::new(), entries: Vec::new(), files: Vec::new() }
    }
}

impl Sorter {
    pub fn push(&mut self, key: &[u8], value: &[u8]) -> Outcome<()> {
        let start = self.bytes.len();
        self.bytes.extend_from_slice(key);
        self.bytes.extend_from_slice(value);
        self.entries.push([start, start + key.len(), self.bytes.len()]);
        if self.bytes.len() + size_of_val(self.entries.as_slice()) >= self.memory {
            self.spill().map_err(no_room)?;
        }
        Ok(())
    }

    /// Entries with equal keys come in the order in which they were pushed.
    pub fn finish(mut self) -> Outcome<Sorted> {
        let mut sources: Vec<_> = self.files.drain(..).map(|(_, file)| source(file)).collect();
        let mut last = Vec::new();
        self.write_sorted(&mut last).map_err(no_room)?;
        sources.push(Box::new(io::Cursor::new(last)));
        Sorted::of(sources).map_err(no_room)
    }

    fn spill(&mut self) -> io::Result<()> {
        let file = scratch(|file| self.write_sorted(file))?;
        self.files.push((0, file));
        while let Some(first) = self.files.len().checked_sub(FAN_IN)
            && let level = self.files[first].0
            && self.files[first..].iter().all(|(own, _)| *own == level)
        {
            let mut sorted = Sorted::of(self.files.drain(first..).map(|(_, file)| source(file)).collect())?;
            let merged = scratch(|file| {
                while let Some((key, value)) = sorted.pop()? {
                    write_entry(file, &key, &value)?;
                }
                Ok(())
            });
            self.files.push((level + 1, merged?));
        }
        Ok(())
    }

    fn write_sorted(&mut self, to: &mut impl Write) -> io::Result<()> {
        let bytes = &self.bytes;
        self.entries.sort_unstable_by_key(|[key, value, end]| (&bytes[*key..*value], *key, *end));
        for [key, value, end] in self.entries.drain(..) {
            write_entry(to, &bytes[key..value], &bytes[value..end])?;
        }
        self.bytes.clear();
        Ok(())
    }
}

/// A key and its value.
pub type Entry = (Vec<u8>, Vec<u8>);

/// A source's next key, the source's index, and the value.
type Head = (Vec<u8>, usize, Vec<u8>);

pub struct Sorted {
    sources: Vec<Box<dyn BufRead>>,
    heads: BinaryHeap<Reverse<Head>>,
}

impl Sorted {
    pub fn read(&mut self) -> Outcome<Option<Entry>> {
        self.pop().map_err(no_room)
    }

    fn of(sources: Vec<Box<dyn BufRead>>) -> io::Result<Self> {
        let mut sorted = Self { sources, heads: BinaryHeap::new() };
        (0..sorted.sources.len()).try_for_each(|index| sorted.advance(index))?;
        Ok(sorted)
    }

    fn pop(&mut self) -> io::Result<Option<Entry>> {
        let Some(Reverse((key, index, value))) = self.heads.pop() else { return Ok(None) };
        self.advance(index)?;
        Ok(Some((key, value)))
    }

    fn advance(&mut self, index: usize) -> io::Result<()> {
        let source = &mut self.sources[index];
        if !source.fill_buf()?.is_empty() {
            let (key, value) = (read_bytes(source)?, read_bytes(source)?);
            self.heads.push(Reverse((key, index, value)));
        }
        Ok(())
    }
}

fn scratch(fill: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>) -> io::Result<File> {
    let mut writer = BufWriter::with_capacity(64 << 10, tempfile::tempfile()?);
    fill(&mut writer)?;
    let mut file = writer.into_inner()?;
    file.rewind()?;
    Ok(file)
}

fn source(file: File) -> Box<dyn BufRead> {
    Box::new(BufReader::with_capacity(64 << 10, file))
}

fn write_entry(to: &mut impl Write, key: &[u8], value: &[u8]) -> io::Result<()> {
    for bytes in [key, value] {
        to.write_all(&u32::try_from(bytes.len()).map_err(io::Error::other)?.to_le_bytes())?;
        to.write_all(bytes)?;
    }
    Ok(())
}

fn read_bytes(from: &mut impl Read) -> io::Result<Vec<u8>> {
    let mut length = [0; 4];
    from.read_exact(&mut length)?;
    let mut bytes = vec![0; u32::from_le_bytes(length) as usize];
    from.read_exact(&mut bytes)?;
    Ok(bytes)
}

fn no_room(error: io::Error) -> Failure {
    let message = format!("The server's folder for temporary files (TMPDIR) cannot be used: {error}.");
    Failure::retry("SCRATCH", message).titled("There is no room to sort a table")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sort_is_stable_through_spills_and_merges() {
        let mut entries: Vec<Entry> =
            (0..3000_u32).map(|n| ((n * 7919 % 101).to_string().into(), n.to_string().into())).collect();
        let mut sorter = Sorter { memory: 300, ..Sorter::default() };
        entries.iter().for_each(|(key, value)| sorter.push(key, value).unwrap());
        assert!(sorter.files.iter().any(|(level, _)| *level > 0) && sorter.files.len() < 2 * FAN_IN);
        let mut sorted = sorter.finish().unwrap();
        entries.sort_by(|a, b| a.0.cmp(&b.0));
        assert_eq!(std::iter::from_fn(|| sorted.read().unwrap()).collect::<Vec<_>>(), entries);
    }
}
