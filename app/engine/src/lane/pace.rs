//! When a batch that isn't full goes out.

use std::time::{Duration, Instant};

/// How long after its last call a kind of job waits for its batch to fill.
pub(super) const LINGER: Duration = Duration::from_millis(250);
/// A batch of this many is part of a burst. Then calls matter more than delay, since destinations ration them.
const BURST: usize = 20;
/// In a burst, a batch fills until its jobs stop coming for a while. That while grows with the burst's age,
/// so that a short burst ends soon and a long one rides out a slow disk.
const SHORTEST_LULL: Duration = Duration::from_millis(100);
const LONGEST_LULL: Duration = Duration::from_secs(1);
const LONGEST_WAIT: Duration = Duration::from_secs(2);

pub(super) struct Pace {
    last_call: Option<Instant>,
    burst_since: Option<Instant>,
    waiting_since: Instant,
    last_arrival: Instant,
    /// The run whose job waits alone, and the one that had the last call to itself.
    lone_waiter: Option<i64>,
    lone_caller: Option<i64>,
}

impl Pace {
    pub fn new(now: Instant) -> Self {
        Self {
            last_call: None,
            burst_since: None,
            waiting_since: now,
            last_arrival: now,
            lone_waiter: None,
            lone_caller: None,
        }
    }

    /// `lone_run` is the job's run, if that can send no other before this one is answered.
    pub fn note_arrival(&mut self, now: Instant, is_first: bool, lone_run: Option<i64>) {
        self.lone_waiter = lone_run.filter(|_| is_first);
        self.last_arrival = now;
        if is_first {
            self.waiting_since = now;
        }
    }

    pub fn note_call(&mut self, now: Instant, jobs: usize) {
        (self.last_call, self.waiting_since) = (Some(now), now);
        self.lone_caller = self.lone_waiter.take();
        self.burst_since = (jobs >= BURST).then(|| self.burst_since.unwrap_or(now));
    }

    /// None if the `waiting` jobs need not wait at all.
    pub fn ripe_at(&self, waiting: usize) -> Option<Instant> {
        // Nothing would join the rounds of a loop that has the lane to itself.
        if self.lone_waiter.is_some() && self.lone_waiter == self.lone_caller {
            return None;
        }
        let paced = self.last_call? + LINGER;
        let age = self.burst_since.map(|since| self.last_arrival - since).unwrap_or_default();
        let lull = (SHORTEST_LULL + age / 8).min(LONGEST_LULL);
        let filled = (self.last_arrival + lull).min(self.waiting_since + LONGEST_WAIT);
        Some(if waiting < BURST && self.burst_since.is_none() { paced } else { filled.max(paced) })
    }

    /// Whether its last call is too long ago to matter.
    pub fn is_idle(&self, now: Instant) -> bool {
        let memory = if self.burst_since.is_none() { LINGER } else { LONGEST_WAIT * 2 };
        self.last_call.is_none_or(|called| called + memory <= now)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_that_calls_alone_waits_only_once_another_comes() {
        let now = Instant::now();
        let mut pace = Pace::new(now);
        pace.note_arrival(now, true, Some(1));
        pace.note_call(now, 1);
        pace.note_arrival(now, true, Some(1));
        assert_eq!(pace.ripe_at(1), None);
        pace.note_call(now, 1);
        pace.note_arrival(now, true, Some(2));
        assert_eq!(pace.ripe_at(1), Some(now + LINGER));
        pace.note_arrival(now, false, Some(1));
        assert_eq!(pace.ripe_at(2), Some(now + LINGER));
    }

    #[test]
    fn a_burst_fills_its_batch_until_a_lull_or_the_longest_wait() {
        let start = Instant::now();
        let mut pace = Pace::new(start);
        pace.note_call(start, 1);
        pace.note_arrival(start + LINGER, false, None);
        assert_eq!(pace.ripe_at(BURST - 1), Some(start + LINGER));
        assert_eq!(pace.ripe_at(BURST), Some(start + LINGER + SHORTEST_LULL));
        pace.note_arrival(start + LONGEST_WAIT, false, None);
        assert_eq!(pace.ripe_at(BURST), Some(start + LONGEST_WAIT));

        let later = start + Duration::from_secs(60);
        pace.note_call(start, BURST);
        pace.note_arrival(later, true, None);
        assert_eq!(pace.ripe_at(1), Some(later + LONGEST_LULL));
    }
}
