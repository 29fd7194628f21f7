//! The `leadwire` binary: the server, and commands that talk to one.

mod client;
mod commands;
mod data;
mod host;
mod registry;
mod show;
mod terminal;
mod zap_file;

use std::{
    io::{self, IsTerminal},
    process::ExitCode,
};

use clap::Parser;
use tokio::runtime::Runtime;
use tracing_subscriber::EnvFilter;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Self-hosted automation for Salesforce. To look around, start with `leadwire demo`.
#[derive(Parser)]
#[command(version)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
}

fn main() -> ExitCode {
    if std::env::args_os().nth(1).is_some_and(|first| first == leadwire_script::WORKER_COMMAND) {
        return leadwire_script::work().map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS);
    }
    let Cli { command } = Cli::parse();
    tracing_subscriber::fmt()
        .with_env_filter(
            EnvFilter::try_from_env("LEADWIRE_LOG").unwrap_or_else(|_| "warn,leadwire=info".into()),
        )
        .with_writer(io::stderr)
        .with_ansi(io::stderr().is_terminal())
        .init();
    run(command).unwrap_or_else(|error| {
        // Libraries often repeat a cause in the message of the error that wraps it.
        let causes = error.chain().map(ToString::to_string);
        let said = causes
            .reduce(|said, cause| if said.contains(&cause) { said } else { format!("{said}: {cause}") });
        terminal::note(&format!("error: {}", said.unwrap_or_default()));
        ExitCode::FAILURE
    })
}

fn run(command: commands::Command) -> anyhow::Result<ExitCode> {
    let runtime = Runtime::new()?;
    let outcome = runtime.block_on(command.run());
    // A thread that is stuck in a call must not keep the process alive.
    runtime.shutdown_background();
    outcome
}
