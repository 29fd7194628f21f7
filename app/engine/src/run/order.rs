//! Order keys. A run has one place in each key's line, and its rounds take that place one after another.

use std::collections::{HashMap, VecDeque};

use leadwire_store::{BEHIND_ANOTHER, Progress, State};

use super::{Run, effect::Due};
use crate::Result;

/// For each key that one of the run's effects has or waits for, the effects behind that one.
#[derive(Default)]
pub(super) struct Turns(HashMap<String, VecDeque<Due>>);

impl Run {
    /// Stores what has to be stored before effects start, and gives those whose turn it is. Gives none
    /// if the run may not go on.
    pub(super) async fn line_up(&mut self, is_calling: bool) -> Result<Option<Vec<Due>>> {
        let mut all = std::mem::take(&mut self.due);
        if all.len() > 1 {
            // An effect that may have been sent had its key when the run left memory, and keeps it.
            all.sort_by_cached_key(|due| {
                let has_tried =
                    self.course.journal.step(&due.task.id).is_some_and(|past| !past.attempts.is_empty());
                (self.intent_of(&due.task).is_none(), !has_tried)
            });
        }
        let mut due = Vec::with_capacity(all.len());
        for one in all {
            match one.task.turn.as_ref().map(|key| (key, self.turns.0.get_mut(key))) {
                Some((_, Some(behind))) => behind.push_back(one),
                Some((key, None)) => {
                    self.turns.0.insert(key.clone(), VecDeque::new());
                    due.push(one);
                }
                None => due.push(one),
            }
        }
        let mut keys: Vec<String> = due.iter().filter_map(|due| due.task.turn.clone()).collect();
        if keys.is_empty() {
            let may_go_on = !self.unsaved.is_urgent() || self.save(State::Running, is_calling).await?;
            return Ok(may_go_on.then_some(due));
        }
        if !due[0].task.at.has_siblings {
            return Ok(self.take_turn(keys.remove(0)).await?.then_some(due));
        }
        self.unsaved.progress.has_turns = true;
        let (progress, _sendings) = self.take_unsaved();
        let joined = self.engine.store.join_lines(self.lease, keys, Progress { is_calling, ..progress });
        let Some(mut turns) = joined.await?.map(Vec::into_iter) else { return Ok(None) };
        let (first, behind): (_, Vec<_>) =
            due.into_iter().partition(|due| due.task.turn.is_none() || turns.next() == Some(true));
        for due in behind {
            self.wait(due.record, State::Blocked { reason: BEHIND_ANOTHER.into() });
        }
        Ok(Some(first))
    }

    /// Saves, and gives whether it is this run's turn. If not, it has left memory until it is.
    pub(super) async fn take_turn(&mut self, key: String) -> Result<bool> {
        self.unsaved.progress.has_turns = true;
        let (progress, _sendings) = self.take_unsaved();
        Ok(self.engine.store.take_turn(self.lease, key, progress).await?)
    }

    /// The next of the run's rounds that wants the key goes to the back of its line.
    pub(super) fn give_up_turn(&mut self, key: Option<String>) {
        let Some(key) = key else { return };
        self.due.extend(self.turns.0.remove(&key).into_iter().flatten());
        self.unsaved.progress.release_turns.push(key);
    }
}
