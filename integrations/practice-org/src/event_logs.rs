//! Event log files: given ones, and made-up ones of any size.

use std::collections::HashMap;
use std::convert::Infallible;
use std::fmt::Write;

use axum::body::{Body, Bytes};
use futures_util::stream;
use jiff::{SignedDuration, Timestamp};
use serde::Deserialize;

use crate::data::{Id, Record, Table, Value};
use crate::schema::event_log_file;
use crate::state::State;

const OBJECT: &str = "EventLogFile";
const NAMES: &str = "EVENT_TYPE,TIMESTAMP,REQUEST_ID,ORGANIZATION_ID,USER_ID,RUN_TIME,CPU_TIME,URI,SESSION_KEY,\
    REQUEST_STATUS,TIMESTAMP_DERIVED,USER_ID_DERIVED,CLIENT_IP";
const TYPES: &str = "String,String,String,Id,Id,Number,Number,String,String,String,DateTime,Id,IP";
const ROWS_IN_A_CHUNK: u64 = 1000;

/// `POST /practice/event-logs`. A daily file replaces the one of its day.
#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct NewLog {
    event_type: String,
    log_date: Timestamp,
    /// Makes it an hourly file.
    sequence: Option<u32>,
    /// With `names` and `types` for its record. Without it, `rows` are made up.
    csv: Option<String>,
    names: Option<String>,
    types: Option<String>,
    rows: u64,
    /// The file that it replaces is deleted, instead of being changed.
    new_id: bool,
    /// The next n downloads break off halfway.
    cut_downloads: u64,
}

pub type EventLogs = HashMap<Id, NewLog>;

/// Two days of logins, for a zap to be tried on.
pub fn start_over(state: &mut State) {
    let at = state.org.locate(OBJECT).expect("a standard object");
    state.org.tables[at] = Table::new(event_log_file(!state.switches.daily_logs_only));
    state.event_logs.clear();
    let today = state.now().as_second() / 86_400;
    for day in [today - 3, today - 2] {
        let log_date = Timestamp::from_second(day * 86_400).expect("a recent day");
        let log = NewLog { event_type: "Login".into(), log_date, rows: 25, ..NewLog::default() };
        add(state, log, log_date + SignedDuration::from_hours(27)).expect("a known event type");
    }
}

pub fn add(state: &mut State, log: NewLog, now: Timestamp) -> Result<Id, String> {
    let at = state.org.locate(OBJECT).expect("a standard object");
    let table = &mut state.org.tables[at];
    if !table.object.field("EventType").is_some_and(|field| field.values.contains(&log.event_type)) {
        return Err(format!("there is no event type {}", log.event_type));
    }
    let is_same = |old: &NewLog| {
        (&old.event_type, old.log_date, old.sequence) == (&log.event_type, log.log_date, log.sequence)
    };
    let mut old = state.event_logs.iter().find(|(_, old)| is_same(old)).map(|(id, _)| *id);
    if let Some(id) = old.take_if(|_| log.new_id) {
        let mut record = Record::clone(table.get(id).expect("a planted record"));
        (record.deleted, record.erased) = (true, true);
        table.put(record);
        state.event_logs.remove(&id);
    }
    let id = old.unwrap_or_else(|| state.org.ids.issue("0AT"));
    let (length, names, types) = match &log.csv {
        Some(csv) => (csv.len() as u64, log.names.as_deref(), log.types.as_deref()),
        None => {
            (header().len() as u64 + made_up(&log, 0..1).len() as u64 * log.rows, Some(NAMES), Some(TYPES))
        }
    };
    let values = [
        ("EventType", Value::text(&log.event_type)),
        ("LogDate", Value::instant(log.log_date)),
        ("LogFileLength", Value::Number(length as f64)),
        ("Interval", Value::text(if log.sequence.is_some() { "Hourly" } else { "Daily" })),
        ("Sequence", Value::Number(log.sequence.unwrap_or_default().into())),
    ];
    let lists = [("LogFileFieldNames", names), ("LogFileFieldTypes", types)];
    let lists = lists.into_iter().filter_map(|(field, list)| Some((field, Value::text(list?))));
    state.org.plant(id, values.into_iter().chain(lists), now);
    state.event_logs.insert(id, log);
    Ok(id)
}

/// Chunked, as Salesforce sends it.
pub fn content(log: &mut NewLog) -> Body {
    let is_cut = log.cut_downloads > 0;
    log.cut_downloads = log.cut_downloads.saturating_sub(1);
    let log = log.clone();
    let start = Bytes::from(log.csv.clone().unwrap_or_else(header));
    if is_cut {
        let half = stream::iter([Ok(start.slice(..start.len() / 2))]);
        let end = stream::once(async {
            tokio::task::yield_now().await;
            Err(std::io::Error::from(std::io::ErrorKind::ConnectionAborted))
        });
        return Body::from_stream(futures_util::StreamExt::chain(half, end));
    }
    let firsts = (0..log.rows).step_by(ROWS_IN_A_CHUNK as usize);
    let rows = firsts.map(move |first| made_up(&log, first..(first + ROWS_IN_A_CHUNK).min(log.rows)).into());
    Body::from_stream(stream::iter([start].into_iter().chain(rows).map(Ok::<Bytes, Infallible>)))
}

fn header() -> String {
    format!("\"{}\"\n", NAMES.replace(',', "\",\""))
}

/// All rows have one length, and a row does not depend on how many there are.
fn made_up(log: &NewLog, numbers: std::ops::Range<u64>) -> String {
    let (kind, mut csv) = (&log.event_type, String::new());
    let (compact, dashed) =
        (log.log_date.strftime("%Y%m%d").to_string(), log.log_date.strftime("%F").to_string());
    for number in numbers {
        let noise = (number + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(29) ^ number;
        let (ms, user) = (number * 3_456_007 % 86_400_000, noise % 5000);
        let (hour, minute, second, ms) = (ms / 3_600_000, ms / 60_000 % 60, ms / 1000 % 60, ms % 1000);
        let (run, cpu, page, host) = (100 + noise % 900, 10 + noise % 89, noise >> 54, 100 + user % 150);
        let session = user.wrapping_mul(0xD6E8_FEB8_6659_FD93);
        let _ = writeln!(
            csv,
            "\"{kind}\",\"{compact}{hour:02}{minute:02}{second:02}.{ms:03}\",\"4{noise:016x}-Lw0-\",\"00DLw0000000001\",\
             \"005Lw000000{user:04}\",\"{run}\",\"{cpu}\",\"/lightning/r/Account/001Lw000000{page:04}/view\",\
             \"{session:016x}\",\"S\",\"{dashed}T{hour:02}:{minute:02}:{second:02}.{ms:03}Z\",\
             \"005Lw000000{user:04}IAA\",\"203.0.113.{host}\""
        );
    }
    csv
}
