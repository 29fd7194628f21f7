//! Measures the `leadwire` binary through its public interface, beside Node-RED. Start it with `tests/bench/run`.

mod client;
mod event_log;
mod export;
mod history;
mod leadwire;
mod loops;
mod outage;
mod people;
mod process;
mod relay;
mod reshape;
mod salesforce;
mod sink;
mod table;
mod w1;
mod waiting;
mod wrk;

use std::path::PathBuf;

use anyhow::Result;
use clap::{Parser, ValueEnum, value_parser};

use crate::table::{System, Table};

/// Measures Leadwire beside Node-RED, on loopback, and prints a Markdown table.
#[derive(Parser)]
#[command(args_override_self = true)]
struct Options {
    /// What to measure.
    #[arg(long, value_delimiter = ',', default_value = "w1,salesforce,people,outage")]
    parts: Vec<Part>,
    /// How many rounds of W1 and of the export each median is taken from.
    #[arg(long, default_value_t = 3, value_parser = value_parser!(u64).range(1..=20))]
    rounds: u64,
    /// How long the load lasts in each round.
    #[arg(long, default_value_t = 10, value_parser = value_parser!(u64).range(1..=60))]
    seconds: u64,
    /// How long the sink is down.
    #[arg(long, default_value_t = 20, value_parser = value_parser!(u64).range(1..=600))]
    outage_seconds: u64,
    /// How many runs the history grows to.
    #[arg(long, default_value_t = 1_000_000, value_parser = value_parser!(u64).range(1000..))]
    history_runs: u64,
    /// How many rows the export has.
    #[arg(long, default_value_t = 1_000_000, value_parser = value_parser!(u64).range(1..=5_000_000))]
    export_rows: u64,
    /// How many rows go through the table steps.
    #[arg(long, default_value_t = 1_000_000, value_parser = value_parser!(u64).range(100..=20_000_000))]
    table_rows: u64,
    /// How many rows the event log has.
    #[arg(long, default_value_t = 20_000_000, value_parser = value_parser!(u64).range(1..=100_000_000))]
    log_rows: u64,
    /// A throwaway PostgreSQL database for the export.
    #[arg(long)]
    postgres: Option<String>,
    /// A Python with simple-salesforce and psycopg.
    #[arg(long, default_value = "python3")]
    python: PathBuf,
    /// Leave out Node-RED.
    #[arg(long)]
    no_node_red: bool,
    /// Leave out Leadwire.
    #[arg(long, conflicts_with = "no_node_red")]
    no_leadwire: bool,
    /// The binary to measure.
    #[arg(long, default_value = "target/release/leadwire")]
    leadwire: PathBuf,
    /// Node 24.
    #[arg(long, env = "NODE", default_value = "node")]
    node: PathBuf,
    /// Holds Node-RED, the servers' data and their logs. It should be on a real disk.
    #[arg(long, default_value = "target/bench")]
    dir: PathBuf,
}

#[derive(Clone, Copy, ValueEnum)]
enum Part {
    /// Webhook, filter, mapping and POST, under full load.
    W1,
    /// API calls for a burst of leads, and a lone lead's latency.
    Salesforce,
    /// API calls for bursts of `upsert_person`.
    People,
    /// What arrives after the destination has been down.
    Outage,
    /// Lists, searches, the inbox and the overview, at a thousand runs and at a million.
    History,
    /// The memory that 100,000 runs in a delay take.
    Waiting,
    /// Loops of 1,000 and of 10,000 rounds.
    Loops,
    /// A million rows through each table step.
    Tables,
    /// A million rows from Salesforce to PostgreSQL, beside a Python script.
    Export,
    /// A large org's event log of one day, converted and uploaded to a dataset.
    EventLog,
}

impl Options {
    fn systems(&self) -> impl Iterator<Item = System> {
        let leadwire = (!self.no_leadwire).then_some(System::Leadwire);
        leadwire.into_iter().chain((!self.no_node_red).then_some(System::NodeRed))
    }
}

// One thread, since the sink shares the machine with what it measures.
#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let options = Options::parse();
    std::fs::create_dir_all(&options.dir)?;
    let mut table = Table::default();
    let outcome = measure(&options, &mut table).await;
    print!("{table}");
    outcome
}

async fn measure(options: &Options, table: &mut Table) -> Result<()> {
    for part in &options.parts {
        match part {
            Part::W1 => w1::measure(options, table).await?,
            Part::Salesforce
            | Part::People
            | Part::Waiting
            | Part::Loops
            | Part::Tables
            | Part::EventLog
            | Part::History
                if options.no_leadwire => {}
            Part::Salesforce => salesforce::measure(options, table).await?,
            Part::People => people::measure(options, table).await?,
            Part::History => history::measure(options, table).await?,
            Part::Waiting => waiting::measure(options, table).await?,
            Part::Loops => loops::measure(options, table).await?,
            Part::Export => export::measure(options, table).await?,
            Part::Tables => reshape::measure(options, table).await?,
            Part::EventLog => event_log::measure(options, table).await?,
            Part::Outage => outage::measure(options, table).await?,
        }
    }
    Ok(())
}
