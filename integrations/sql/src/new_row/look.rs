//! One look at the table.
//!
//! Rows are committed in another order than they are numbered or stamped. So a look reads on from the highest
//! value that was seen ten minutes before, and notes say which of those rows have had their run.

use jiff::{SignedDuration, Timestamp};
use leadwire_sdk::{Cursor, Event, Failure, Note, Outcome, Outlet, Watcher};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{
    NewRow,
    watched::{PAGE, Seen, Watched},
};
use crate::{
    answer,
    connection::{BRIEFLY, Database},
    digest,
};

const LATEST_COMMIT: SignedDuration = SignedDuration::from_mins(10);
const BETWEEN_MARKS: SignedDuration = SignedDuration::from_mins(1);

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Position {
    /// A connection that is pointed at another database finds other rows, which are not new.
    database: String,
    /// The first is where reading begins.
    marks: Vec<Mark>,
    /// Whether rows with the very value of the first mark may still come.
    is_open: bool,
}

/// The highest value that a look saw.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Mark {
    value: Option<String>,
    at: Timestamp,
}

pub async fn look(watcher: &mut Watcher<NewRow>, database: &Database) -> Outcome<()> {
    let (began, label) = (Timestamp::now(), digest(&database.label()));
    let mut session = database.session(BRIEFLY).await?;
    let watched = Watched::find(&mut session, &watcher.settings).await?;
    let stored = watcher.cursor.clone().and_then(|cursor| serde_json::from_value::<Position>(cursor).ok());
    let stored = stored.filter(|position| position.database == label);
    let mut position = match stored.clone() {
        Some(position) => position,
        None => {
            let value = watched.newest(&mut session, 1).await?.pop().and_then(|row| row.place[0].clone());
            Position { database: label, marks: vec![Mark { value, at: began }], is_open: watched.has_ties() }
        }
    };
    // Until the first look has noted all the rows that were there, there is no position to go on from.
    let meanwhile = stored.as_ref().map_or_else(Cursor::default, Position::cursor);
    let mut after: Vec<_> = position.marks[0].value.clone().map(Some).into_iter().collect();
    let (mut includes, mut is_full) =
        (position.is_open, stored.is_some() || position.is_open && !after.is_empty());
    while is_full {
        let mut rows = watched.page(&mut session, &after, includes).await?;
        is_full = rows.len() == PAGE;
        if stored.is_none() {
            rows.retain(|row| row.place[0] == position.marks[0].value);
            is_full &= rows.len() == PAGE;
        }
        let Some(last) = rows.last() else { break };
        (after, includes) = (last.place.clone(), false);
        deliver(&*watcher.outlet, rows, &position.database, stored.is_some(), meanwhile.clone()).await?;
    }
    database.release(session);
    let highest = after.into_iter().next().flatten();
    refuse_future(highest.as_deref(), began)?;
    position.advance(highest, began);
    if stored.as_ref() != Some(&position) {
        watcher.outlet.deliver(Vec::new(), position.cursor()).await?;
        watcher.cursor = Some(json!(position));
    }
    Ok(())
}

async fn deliver(
    outlet: &dyn Outlet,
    rows: Vec<Seen>,
    database: &str,
    runs: bool,
    cursor: Cursor,
) -> Outcome<()> {
    let keys: Vec<_> = rows.iter().map(|row| format!("{database:.8}{}", row.key)).collect();
    let (known, now) = (outlet.recall(&keys).await?, Timestamp::now());
    let (mut events, mut notes) = (Vec::new(), Vec::new());
    for (key, row) in keys.into_iter().zip(rows).filter(|(key, _)| !known.contains_key(key)) {
        notes.push(Note { key: key.clone(), value: Value::Null, until: Some(now) });
        events.extend(runs.then_some(Event { dedup_key: Some(key), stamp: Some(now), ..row.event }));
    }
    if notes.is_empty() { Ok(()) } else { outlet.deliver_noting(events, notes, cursor).await }
}

/// Going on from such a time would pass over every row until then. Times in any zone are within a day.
fn refuse_future(highest: Option<&str>, now: Timestamp) -> Outcome<()> {
    let is_ahead =
        |text: &&str| answer::instant(text).is_some_and(|time| time > now + SignedDuration::from_hours(24));
    let Some(time) = highest.filter(is_ahead) else { return Ok(()) };
    let message =
        format!("A row has the time {time}, which is still to come. Correct it, or choose another column.");
    Err(Failure::invalid("/column", message))
}

impl Position {
    /// After a whole look that began at `began`.
    fn advance(&mut self, highest: Option<String>, began: Timestamp) {
        let is_settled = |mark: &Mark| began.duration_since(mark.at) > LATEST_COMMIT;
        if let Some(settled) = self.marks.iter().rposition(is_settled) {
            self.marks.drain(..settled);
            self.is_open = false;
        }
        let is_due = |last: &Mark| last.value != highest && began.duration_since(last.at) >= BETWEEN_MARKS;
        if self.marks.last().is_some_and(is_due) {
            self.marks.push(Mark { value: highest, at: Timestamp::now() });
        }
    }

    /// Every row past the first mark was noted after that mark was made, or in the look that made it.
    fn cursor(&self) -> Cursor {
        Cursor { position: json!(self), rescan_from: Some(self.marks[0].at - LATEST_COMMIT) }
    }
}
