//! The triggers that poll: four on an object's records, which share one poll, and one on a query.

mod changes;
mod fetch;
mod follower;
mod form;
mod index;
mod pace;
mod query_rows;
mod samples;
mod settings;
mod source;
mod start;
mod verdict;
mod watch;

use jiff::{SignedDuration, Timestamp};
use leadwire_sdk::{App, Event};
use serde_json::{Value, json};

pub use self::{
    fetch::fetch,
    index::Index,
    pace::{Every, check_every, health},
    start::cutoff,
};
use self::{
    query_rows::NewQueryRow,
    settings::{FieldChanged, RecordCreated, RecordDeleted, RecordUpdated},
    source::Polled,
};
use crate::{
    Salesforce,
    api::{Record, Session},
    naming,
    read::tidy,
};

/// How far back each poll reads again. A stamp is set as a transaction goes along, and shows only at its end.
pub const OVERLAP: SignedDuration = SignedDuration::from_mins(15);

pub fn register(app: &mut App<'_>) {
    app.add_source::<Polled<RecordCreated>>();
    app.add_source::<Polled<RecordUpdated>>();
    app.add_source::<Polled<FieldChanged>>();
    app.add_source::<Polled<RecordDeleted>>();
    app.add_source::<NewQueryRow>();
}

/// One of our times, by Salesforce's clock.
fn in_org(salesforce: &Salesforce, time: Timestamp) -> Timestamp {
    time + salesforce.api.clock.skew()
}

fn text<'a>(record: &'a Record, field: &str) -> Option<&'a str> {
    record.get(field)?.as_str()
}

fn time(record: &Record, field: &str) -> Option<Timestamp> {
    text(record, field)?.parse().ok()
}

/// `more` is the rest of the payload.
fn event(session: &Session, id: &str, record: &Record, stamp: Option<Timestamp>, more: Value) -> Event {
    let named = ["CaseNumber", "Title", "Display"].iter().find_map(|field| text(record, field));
    let subject = naming::subject(record).unwrap_or_else(|| named.unwrap_or(id).to_owned());
    let mut payload = if more.is_object() { more } else { json!({}) };
    let mut record = record.clone();
    tidy(&mut record);
    payload["record"] = record.into();
    payload["url"] = session.link(id).into();
    Event { subject: Some(subject), stamp, ..Event::new(payload) }
}
