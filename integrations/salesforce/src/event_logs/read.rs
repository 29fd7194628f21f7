use std::sync::Arc;

use leadwire_sdk::{
    Failure, LongAction, LongContext, Outcome, Rehearsal, Route, Stride,
    table::{BadRows, Failed, Shape, Table, blocking},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    columns,
    convert::{Converter, Log},
    fetch::download,
    file::{Listed, LogFile, Search, instant_literal},
    reading::Reading,
};
use crate::Salesforce;

const SAMPLE_ROWS: u64 = 20;
const SAMPLE_BYTES: u64 = 1 << 20;

/// Read event log files into one table, with proper times and a key for each event.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ReadEventLogs {
    /// The files that the New event log trigger gives.
    #[schemars(title = "Log files", with = "serde_json::Value")]
    files: Vec<LogFile>,
}

#[derive(Serialize, JsonSchema)]
pub struct Events {
    /// One row for each event, with the columns of all the files.
    pub(super) table: Table,
    /// How many events it has.
    pub(super) row_count: u64,
    /// How many of them an earlier run has read from a file that has since been replaced.
    pub(super) repeated_count: u64,
    #[serde(flatten)]
    pub(super) failed: Failed,
}

impl LongAction for ReadEventLogs {
    const KEY: &'static str = "salesforce.read_event_logs";
    const TITLE: &'static str = "Read event logs";

    type Client = Salesforce;
    type Output = Events;

    fn route(&self) -> Outcome<Route> {
        let Some(first) = self.files.first() else {
            return Err(Failure::invalid("/files", "There are no log files to read."));
        };
        if self
            .files
            .iter()
            .any(|file| file.event_type != first.event_type || file.interval != first.interval)
        {
            return Err(Failure::invalid(
                "/files",
                "The files must be of one event type, and all daily or all hourly.",
            ));
        }
        Ok(Route { noun: Some("event log".into()), ..Route::default() })
    }

    async fn rehearse(
        self,
        salesforce: &Arc<Salesforce>,
        context: &LongContext,
    ) -> Outcome<Rehearsal<Events>> {
        let (listed, mut shape) = self.look_up(salesforce).await?;
        let file = listed[0].clone();
        let start = download(&salesforce.api, &file, |size| size < SAMPLE_BYTES).await?;
        let (shape, rows) = blocking(move || {
            let mut log = Log::open(start, &file)?;
            for name in log.unknown_to(&shape) {
                columns::add(&mut shape, &name, "");
            }
            let (numbers, _) = log.number(None, |_| true)?;
            Ok((shape.clone(), Converter::new(log, numbers, shape, &file).next_batch(SAMPLE_ROWS)?.rows))
        })
        .await?;
        context.note(format!("A test reads the first {SAMPLE_ROWS} events of the first file."));
        let failed = BadRows::new(&context.files, &shape).finish().await?;
        let table = Table::inline(shape, rows);
        Ok(Rehearsal::Read(Events { row_count: table.row_count, table, repeated_count: 0, failed }))
    }

    async fn run(self, salesforce: &Arc<Salesforce>, context: &LongContext) -> Outcome<Stride<Events>> {
        let mut reading = match context.checkpoint::<Option<Reading>>()?.flatten() {
            Some(reading) => reading,
            None => {
                let (files, shape) = self.look_up(salesforce).await?;
                Reading::begin(files, shape, context).await?
            }
        };
        reading.read_all(&salesforce.api, context).await?;
        let is_gone = |name: &String| !reading.files.iter().any(|file| file.name() == *name);
        let gone: Vec<_> = self.files.iter().map(LogFile::name).filter(is_gone).collect();
        let events = reading.finish(context).await?;
        let warning = if gone.is_empty() { events.failed.warning("read") } else { Some(expired(&gone)) };
        if let Some(warning) = warning {
            context.warn(warning);
        }
        Ok(Stride::Done(events))
    }
}

impl ReadEventLogs {
    /// The present version of each file that is still there, at least one, and the columns of them all.
    async fn look_up(&self, salesforce: &Salesforce) -> Outcome<(Vec<LogFile>, Shape)> {
        self.route()?;
        let (first, dates) = (&self.files[0], || self.files.iter().map(|file| file.log_date));
        let bounds = [(">=", dates().min()), ("<=", dates().max())];
        let conditions =
            bounds.map(|(op, date)| format!("LogDate {op} {}", instant_literal(date.unwrap_or_default())));
        let event_types = std::slice::from_ref(&first.event_type);
        let search = Search {
            event_types,
            interval: first.interval,
            conditions: conditions.into(),
            with_columns: true,
        };
        let names: Vec<_> = self.files.iter().map(LogFile::name).collect();
        let mut present: Vec<Listed> = Vec::new();
        for listed in search.all(salesforce).await? {
            let name = listed.file.name();
            if names.contains(&name) {
                present.retain(|older| older.file.name() != name);
                present.push(listed);
            }
        }
        if present.is_empty() {
            return Err(expired(&names));
        }
        let shape = columns::shape_of(&present, &salesforce.api.session().await?.org);
        Ok((present.into_iter().map(|listed| listed.file).collect(), shape))
    }
}

fn expired(names: &[String]) -> Failure {
    let message = format!(
        "This org does not have {:.300}. Salesforce deletes logs after a day, or after 30 days with Event Monitoring.",
        names.join(", ")
    );
    Failure::permanent("EVENT_LOG_GONE", message).titled("An event log is no longer in Salesforce")
}
