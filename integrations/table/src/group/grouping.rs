//! Adds up groups in memory while they fit, and merges what has spilled.

use std::collections::HashMap;

use leadwire_sdk::{
    Outcome,
    table::{Row, Table},
};
use serde::{Deserialize, Serialize};

use super::total::{Tally, Totaller};
use crate::{
    columns::Deleted,
    key::Key,
    sorter::{Sorted, Sorter},
    work::{Sink, Work},
};

/// Roughly how much memory the groups may take before they go to the sorter.
const MEMORY_BYTES: usize = 8 << 20;

/// Some of one group's rows.
#[derive(Serialize, Deserialize)]
struct Share {
    /// As its first row spells them.
    cells: Vec<Option<String>>,
    tallies: Vec<Tally>,
}

pub struct Grouping {
    pub by: Vec<usize>,
    pub key: Key,
    pub totallers: Vec<Totaller>,
}

impl Grouping {
    fn share(&self, row: &Row<'_>) -> Result<Share, String> {
        let tallies = self.totallers.iter().map(|totaller| totaller.of_row(row)).collect::<Result<_, _>>()?;
        Ok(Share {
            cells: self.by.iter().map(|column| row.get(*column).map(String::from)).collect(),
            tallies,
        })
    }

    fn merge(&self, share: &mut Share, later: Share) -> Outcome<()> {
        let tallies = share.tallies.iter_mut().zip(later.tallies);
        self.totallers
            .iter()
            .zip(tallies)
            .try_for_each(|(totaller, (tally, later))| totaller.merge(tally, later))
    }

    /// Under a group's key are its shares. Right after them, under that key with a total's index and a value,
    /// are the values of which that total counts the different ones.
    pub fn sort(&self, work: &Work, table: &Table, bad: &mut Sink<'_>) -> Outcome<Sorted> {
        let (mut sorter, mut shares, mut size) =
            (Sorter::default(), HashMap::<Vec<u8>, Option<Share>>::new(), 0);
        let mut spill = |shares: &mut HashMap<Vec<u8>, Option<Share>>| {
            let encode = |share: Share| serde_json::to_vec(&share).expect("a share is plain data");
            shares
                .drain()
                .try_for_each(|(key, share)| sorter.push(&key, &share.map(encode).unwrap_or_default()))
        };
        let (deleted, mut key) = (Deleted::of(&table.shape), Vec::new());
        let skips_deleted = deleted.column().is_some_and(|column| !self.by.contains(&column));
        let mut skipped = 0_u64;
        work.each_row(table, |row| {
            if skips_deleted && deleted.marks(row) {
                skipped += 1;
                return Ok(());
            }
            let share = match self.share(row) {
                Ok(share) => share,
                Err(cause) => return bad.push_bad(row, &cause),
            };
            key.clear();
            self.key.write(row, &mut key);
            if let Some(Some(earlier)) = shares.get_mut(&key) {
                self.merge(earlier, share)?;
            } else {
                size += 200 + 2 * key.len() + share.tallies.iter().map(Tally::size).sum::<usize>();
                shares.insert(key.clone(), Some(share));
            }
            for (index, totaller) in
                (0_u16..).zip(&self.totallers).filter(|(_, totaller)| totaller.counts_values())
            {
                let mut value = [&key[..], &index.to_be_bytes()].concat();
                if totaller.key.write(row, &mut value) && !shares.contains_key(&value) {
                    size += 150 + value.len();
                    shares.insert(value, None);
                }
            }
            if size >= MEMORY_BYTES {
                size = 0;
                spill(&mut shares)?;
            }
            Ok(())
        })?;
        spill(&mut shares)?;
        if skipped > 0 {
            work.context.note(format!("Deleted records are not counted. The table has {skipped}."));
        }
        sorter.finish()
    }

    pub fn write(
        &self,
        work: &Work,
        mut sorted: Sorted,
        groups: &mut Sink<'_>,
        row_count: u64,
    ) -> Outcome<()> {
        let decode =
            |bytes: &[u8]| serde_json::from_slice::<Share>(bytes).expect("the sorter gives what it got");
        let mut push = |Share { cells, tallies }: Share| {
            let totals = self.totallers.iter().zip(tallies).map(|(totaller, tally)| totaller.result(tally));
            groups.push(cells.into_iter().chain(totals))
        };
        let (mut next, mut written) = (sorted.read()?, 0);
        if next.is_none() && self.by.is_empty() {
            return push(Share { cells: Vec::new(), tallies: vec![Tally::default(); self.totallers.len()] });
        }
        while let Some((group, first)) = next {
            let (mut share, mut previous) = (decode(&first), Vec::new());
            next = sorted.read()?;
            while let Some((key, value)) = next.take_if(|(key, _)| key.starts_with(&group)) {
                match key[group.len()..] {
                    [high, low, ..] if key != previous => {
                        share.tallies[usize::from(u16::from_be_bytes([high, low]))].count += 1
                    }
                    [] => self.merge(&mut share, decode(&value))?,
                    _ => {}
                }
                (previous, next) = (key, sorted.read()?);
            }
            written += 1;
            work.tick("Writing groups", written, row_count)?;
            push(share)?;
        }
        Ok(())
    }
}
