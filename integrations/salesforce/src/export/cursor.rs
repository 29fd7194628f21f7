//! How far an export of changes has come.
//!
//! A record is stamped while its transaction runs, and shows only when that ends. So the next run reads from well
//! before this one began, and leaves out the rows that this one gave exactly as they are.

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use super::marks::Marks;
use crate::polls::OVERLAP;

/// How long the recycle bin keeps a record.
const BIN_KEEPS: SignedDuration = SignedDuration::from_hours(15 * 24);

#[derive(Clone, Serialize, Deserialize)]
pub struct Cursor {
    /// Nothing older has been exported.
    pub floor: Option<Timestamp>,
    /// When the last run began.
    pub began: Timestamp,
    /// The end of the last run's period.
    pub reached: Timestamp,
    /// Every record that is stamped before this has been exported.
    pub settled: Timestamp,
    /// What the rows held.
    pub columns: Marks,
    /// The rows given so far that are stamped from `settled` on.
    pub recent: Marks,
}

/// The stamps that one run reads.
#[derive(Debug, PartialEq)]
pub struct Period {
    pub from: Option<Timestamp>,
    /// Set only when a limit of days leaves later ones for the next run.
    pub until: Option<Timestamp>,
}

impl Cursor {
    /// Whether the earlier runs have read back as far as this start date.
    pub fn reaches_back_to(&self, start: Option<Timestamp>) -> bool {
        start >= self.floor
    }

    /// Whether a record could have been deleted, and have left the recycle bin, since the last run.
    pub fn is_overdue(&self, now: Timestamp) -> bool {
        now.duration_since(self.began) > BIN_KEEPS
    }

    /// Where the export stands once a run that began at `now` has read `period`.
    pub fn after(last: Option<&Self>, period: &Period, now: Timestamp, columns: Marks) -> Self {
        let reached = period.until.unwrap_or(now);
        let unbroken = last.filter(|last| period.from <= Some(last.settled));
        Self {
            floor: unbroken.map_or(period.from, |last| last.floor),
            began: now,
            reached,
            settled: reached.min(now - OVERLAP),
            columns,
            recent: Marks::default(),
        }
    }
}

impl Period {
    /// `oldest` is the first stamp that there is, from which days count when nothing else says.
    pub fn new(
        last: Option<&Cursor>,
        start: Option<Timestamp>,
        oldest: Option<Timestamp>,
        max_days: Option<u32>,
        now: Timestamp,
    ) -> Self {
        let reached = last.map(|last| last.reached).max(start).or(oldest);
        let days_on = |(reached, days): (Timestamp, u32)| {
            reached.checked_add(SignedDuration::from_hours(24 * i64::from(days))).ok()
        };
        let until = reached.zip(max_days).and_then(days_on).filter(|until| *until < now);
        Self { from: last.map(|last| last.settled).max(start), until }
    }

    pub fn conditions(&self, field: &str) -> impl Iterator<Item = String> {
        let bounds = [(">=", self.from), ("<", self.until)].into_iter();
        bounds.filter_map(move |(is, time)| Some(format!("{field} {is} {:.0}", time?)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(text: &str) -> Timestamp {
        format!("2027-01-{text}:00Z").parse().unwrap()
    }

    #[test]
    fn a_period_that_ends_just_before_now_is_read_again_for_late_commits() {
        let (start, now) = (Some(at("01T12:00")), at("02T12:05"));
        let first = Period::new(None, start, None, Some(1), now);
        assert_eq!(first, Period { from: start, until: Some(at("02T12:00")) });
        let cursor = Cursor::after(None, &first, now, Marks::default());
        let second = Period::new(Some(&cursor), start, None, Some(1), at("02T13:00"));
        assert_eq!(second, Period { from: Some(at("02T11:50")), until: None });
    }

    #[test]
    fn days_that_a_later_start_date_skipped_are_read_when_it_goes_back() {
        let none = Marks::default;
        let first = Cursor::after(None, &Period { from: None, until: None }, at("02T00:00"), none());
        assert!(first.reaches_back_to(None));
        let skipping = Period::new(Some(&first), Some(at("05T00:00")), None, None, at("06T00:00"));
        let second = Cursor::after(Some(&first), &skipping, at("06T00:00"), none());
        assert!(!second.reaches_back_to(None));
    }
}
