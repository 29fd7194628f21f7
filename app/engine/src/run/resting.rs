//! Where long runs keep their place while they wait. Without it, a loop whose every round waits would read
//! and walk its whole journal once for each. It only saves work: a run that is not here is walked again.

use std::collections::VecDeque;

use parking_lot::Mutex;

use super::Course;

/// A shorter journal is quickly walked again.
const LEAST_STEPS: usize = 32;
/// Of events and journals, as they are stored. The latest run is kept whatever its size.
const ROOM_BYTES: usize = 32 * 1024 * 1024;
const ROOM_RUNS: usize = 64;

/// Oldest first.
#[derive(Default)]
pub(crate) struct Resting(Mutex<VecDeque<(i64, Course)>>);

impl Course {
    pub(super) fn is_worth_keeping(&self) -> bool {
        self.journal.steps.len() >= LEAST_STEPS
    }

    /// The number of the last page that it has taken in.
    pub fn last_page(&self) -> i64 {
        self.next_page - 1
    }
}

impl Resting {
    pub(super) fn keep(&self, run_id: i64, course: Course) {
        if !course.is_worth_keeping() {
            return;
        }
        let mut kept = self.0.lock();
        kept.retain(|(id, _)| *id != run_id);
        let mut bytes: usize = kept.iter().map(|(_, course)| course.bytes).sum();
        while (bytes + course.bytes > ROOM_BYTES || kept.len() >= ROOM_RUNS)
            && let Some((_, oldest)) = kept.pop_front()
        {
            bytes -= oldest.bytes;
        }
        kept.push_back((run_id, course));
    }

    pub fn take(&self, run_id: i64) -> Option<Course> {
        let mut kept = self.0.lock();
        let index = kept.iter().position(|(id, _)| *id == run_id)?;
        kept.remove(index).map(|(_, course)| course)
    }
}
