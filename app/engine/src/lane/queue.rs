//! The jobs that a lane holds in memory, and how they form batches.

use std::{collections::VecDeque, time::Instant};

use super::pace::Pace;

/// The room in a lane, in slots.
const ROOM: usize = 1024;
/// A job takes one slot, and one more for each this many bytes of its event.
pub(super) const SLOT_BYTES: usize = 16 * 1024;
/// The slots that a zap has even in a full lane, so that another's backlog cannot shut it out.
const OWN_ROOM: usize = 8;

/// Jobs share a batch when their kind matches.
#[derive(PartialEq)]
pub(super) struct Kind {
    pub action: &'static str,
    pub key: String,
}

/// Where a job comes from.
pub(super) struct Sender {
    pub zap_id: i64,
    /// Its run, unless other rounds of that go beside it.
    pub lone_run: Option<i64>,
}

pub(super) struct Queue<Job> {
    groups: VecDeque<Group<Job>>,
    slots: usize,
}

struct Group<Job> {
    kind: Kind,
    max_batch: usize,
    /// Each zap's jobs with their slots. The zap in front is next.
    zaps: VecDeque<(i64, VecDeque<(Job, usize)>)>,
    len: usize,
    pace: Pace,
}

impl<Job> Default for Queue<Job> {
    fn default() -> Self {
        Self { groups: VecDeque::new(), slots: 0 }
    }
}

impl<Job> Queue<Job> {
    pub fn is_empty(&self) -> bool {
        self.slots == 0
    }

    pub fn has_room(&self, zap_id: i64) -> bool {
        let own = self.groups.iter().flat_map(|group| &group.zaps).filter(|(id, _)| *id == zap_id);
        let own_slots = own.flat_map(|(_, jobs)| jobs).take(OWN_ROOM).map(|(_, slots)| slots);
        self.slots < ROOM || own_slots.sum::<usize>() < OWN_ROOM
    }

    /// Whether there is enough room to be worth a trip to the backlog.
    pub fn wants_more(&self) -> bool {
        self.slots <= ROOM / 2
    }

    pub fn free_slots(&self) -> usize {
        ROOM.saturating_sub(self.slots)
    }

    pub fn push(&mut self, kind: Kind, max_batch: usize, from: Sender, bytes: usize, job: Job, now: Instant) {
        let Sender { zap_id, lone_run } = from;
        self.groups.retain(|group| group.len > 0 || !group.pace.is_idle(now));
        let index = self.groups.iter().position(|group| group.kind == kind).unwrap_or_else(|| {
            self.groups.push_back(Group {
                kind,
                max_batch,
                zaps: VecDeque::new(),
                len: 0,
                pace: Pace::new(now),
            });
            self.groups.len() - 1
        });
        let (group, slots) = (&mut self.groups[index], 1 + bytes / SLOT_BYTES);
        match group.zaps.iter_mut().find(|(id, _)| *id == zap_id) {
            Some((_, jobs)) => jobs.push_back((job, slots)),
            None => group.zaps.push_back((zap_id, VecDeque::from([(job, slots)]))),
        }
        group.pace.note_arrival(now, group.len == 0, lone_run);
        group.len += 1;
        self.slots += slots;
    }

    /// The next batch that is full or has waited enough. `single` takes one job, without waiting.
    pub fn take_batch(&mut self, now: Instant, single: bool) -> Option<Vec<Job>> {
        let is_ripe = |group: &Group<Job>| group.pace.ripe_at(group.len).is_none_or(|at| at <= now);
        let is_ready =
            |group: &Group<Job>| group.len > 0 && (single || group.len >= group.max_batch || is_ripe(group));
        let index = self.groups.iter().position(is_ready)?;
        self.groups.rotate_left(index + 1);
        let group = self.groups.back_mut()?;
        let mut batch = Vec::new();
        while batch.len() < if single { 1 } else { group.max_batch }
            && let Some((zap_id, mut jobs)) = group.zaps.pop_front()
            && let Some((job, slots)) = jobs.pop_front()
        {
            batch.push(job);
            group.len -= 1;
            self.slots -= slots;
            if !jobs.is_empty() {
                group.zaps.push_back((zap_id, jobs));
            }
        }
        group.pace.note_call(now, batch.len());
        Some(batch)
    }

    /// When a batch that isn't full will go out.
    pub fn next_ripe(&self) -> Option<Instant> {
        self.groups
            .iter()
            .filter(|group| group.len > 0)
            .filter_map(|group| group.pace.ripe_at(group.len))
            .min()
    }

    pub fn drain(&mut self) -> impl Iterator<Item = Job> + use<Job> {
        let zaps = std::mem::take(self).groups.into_iter().flat_map(|group| group.zaps);
        zaps.flat_map(|(_, jobs)| jobs).map(|(job, _)| job)
    }
}

#[cfg(test)]
mod tests {
    use super::{super::pace::LINGER, *};

    fn push(queue: &mut Queue<u32>, key: &str, zap_id: i64, jobs: std::ops::Range<u32>, now: Instant) {
        jobs.for_each(|job| {
            queue.push(
                Kind { action: "test", key: key.into() },
                3,
                Sender { zap_id, lone_run: None },
                0,
                job,
                now,
            )
        });
    }

    #[test]
    fn an_idle_lane_sends_at_once_and_a_busy_one_fills_its_batch() {
        let (mut queue, now) = (Queue::default(), Instant::now());
        push(&mut queue, "Lead", 1, 0..1, now);
        assert_eq!(queue.take_batch(now, false), Some(vec![0]));
        push(&mut queue, "Lead", 1, 1..3, now);
        assert_eq!(queue.take_batch(now, false), None);
        push(&mut queue, "Lead", 1, 3..5, now);
        assert_eq!(queue.take_batch(now, false), Some(vec![1, 2, 3]));
        assert_eq!(queue.next_ripe(), Some(now + LINGER));
        assert_eq!(queue.take_batch(now + LINGER, false), Some(vec![4]));
    }

    #[test]
    fn another_kind_of_job_neither_joins_a_batch_nor_waits_for_it() {
        let (mut queue, now) = (Queue::default(), Instant::now());
        push(&mut queue, "Lead", 1, 0..4, now);
        push(&mut queue, "Task", 1, 9..10, now);
        assert_eq!(queue.take_batch(now, false), Some(vec![0, 1, 2]));
        assert_eq!(queue.take_batch(now, false), Some(vec![9]));
    }

    #[test]
    fn zaps_take_turns_and_a_full_lane_has_room_for_a_quiet_one() {
        let (mut queue, now) = (Queue::default(), Instant::now());
        push(&mut queue, "Lead", 1, 0..ROOM as u32, now);
        assert!(!queue.has_room(1));
        assert!(queue.has_room(2));
        push(&mut queue, "Lead", 2, 5000..5002, now);
        assert_eq!(queue.take_batch(now, false), Some(vec![0, 5000, 1]));
    }
}
