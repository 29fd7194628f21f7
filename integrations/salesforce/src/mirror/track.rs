//! When one object of one zap may have its next run for changes.

use std::time::Duration;

use jiff::Timestamp;

/// Changes that come this soon after the first share its run.
const GATHERING: Duration = Duration::from_millis(500);
/// After a quiet time this many runs may follow each other. Then they keep their distance, and save API calls.
const RUNS_AT_ONCE: u32 = 5;
const DISTANCE: Duration = Duration::from_secs(15);
/// While the org is short of API calls, so that a mirror leaves them to leads.
pub const SPARINGLY: Duration = Duration::from_secs(30 * 60);
const LONGEST_REST: Duration = Duration::from_secs(30 * 60);

pub struct Track {
    /// The zap's interval.
    every: Duration,
    /// The first change that no run has been started for.
    changed: Option<Timestamp>,
    /// When the runs so far will have been earned back.
    repaid: Timestamp,
    /// The start of the last run.
    started: Timestamp,
    /// Its end has not been seen.
    is_open: bool,
    /// In a row.
    failures: u32,
    rests_until: Timestamp,
}

impl Track {
    pub fn new(every: Duration) -> Self {
        let never = Timestamp::UNIX_EPOCH;
        Self {
            every,
            changed: None,
            repaid: never,
            started: never,
            is_open: false,
            failures: 0,
            rests_until: never,
        }
    }

    pub fn note_change(&mut self, now: Timestamp) {
        self.changed.get_or_insert(now);
    }

    pub fn open_since(&self) -> Option<Timestamp> {
        self.is_open.then_some(self.started)
    }

    pub fn due(&self, is_scarce: bool) -> Option<Timestamp> {
        let earned = if is_scarce {
            self.started + SPARINGLY
        } else {
            self.repaid - self.distance() * (RUNS_AT_ONCE - 1)
        };
        self.changed.map(|changed| (changed + GATHERING).max(earned).max(self.rests_until))
    }

    pub fn start(&mut self, now: Timestamp) {
        self.repaid = self.repaid.clamp(now, now + self.distance() * (RUNS_AT_ONCE - 1)) + self.distance();
        (self.changed, self.started, self.is_open) = (None, now, true);
    }

    /// A run that keeps failing would read the same records again for each change.
    pub fn end(&mut self, failed_at: Option<Timestamp>) {
        self.is_open = false;
        self.failures = failed_at.map_or(0, |_| self.failures + 1);
        let rest = (self.distance() * (1 << self.failures.min(12))).min(LONGEST_REST);
        self.rests_until = failed_at.map_or(Timestamp::UNIX_EPOCH, |at| at + rest);
    }

    fn distance(&self) -> Duration {
        self.every.min(DISTANCE)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The seconds at which runs start while records change without a pause.
    fn starts(count: usize, fail: bool) -> Vec<i64> {
        let (mut track, first) = (Track::new(Duration::from_secs(60)), Timestamp::constant(1_800_000_000, 0));
        let mut now = first;
        let next = |_| {
            track.note_change(now);
            now = track.due(false).unwrap();
            track.start(now);
            track.end(fail.then_some(now));
            now.duration_since(first).as_secs()
        };
        (0..count).map(next).collect()
    }

    #[test]
    fn steady_changes_settle_at_four_runs_a_minute() {
        assert_eq!(starts(8, false), [0, 1, 1, 2, 2, 15, 30, 45]);
    }

    #[test]
    fn each_failure_doubles_the_rest_up_to_half_an_hour() {
        let rests: Vec<i64> = starts(9, true).windows(2).map(|pair| pair[1] - pair[0]).collect();
        assert_eq!(rests, [30, 60, 120, 240, 480, 960, 1800, 1800]);
    }
}
