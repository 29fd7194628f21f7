//! Event Monitoring's log files: a trigger on new ones, and a step that reads them into a table.

mod cells;
mod columns;
mod convert;
mod fetch;
mod file;
mod ledger;
mod numbering;
mod read;
mod reading;
mod trigger;
mod watch;

use leadwire_sdk::{App, Failure};

pub fn register(app: &mut App<'_>) {
    app.add_source::<trigger::NewEventLog>();
    app.add_long_action::<read::ReadEventLogs>();
}

fn scratch_failure(error: impl std::fmt::Display) -> Failure {
    Failure::retry("STORAGE", format!("The folder for temporary files cannot be used: {error}"))
}
