//! What the server and a worker say to each other, one line of JSON at a time, and the limits on it.

use std::time::Duration;

use leadwire_sdk::Failure;
use serde::{Deserialize, Serialize};

/// Processor time, so that a busy machine fails no script.
pub const MAX_TIME: Duration = Duration::from_secs(2);
pub const MAX_MEMORY_MB: usize = 64;
pub const MAX_CODE_KB: usize = 100;
pub const MAX_INPUT_MB: usize = 10;
pub const MAX_RESULT_MB: usize = 5;
pub const MAX_LOG_LINES: usize = 100;
pub const MAX_LINE_CHARS: usize = 2000;

#[derive(Serialize, Deserialize)]
pub struct Job {
    pub code: String,
    /// As JSON.
    pub inputs: String,
}

#[derive(Serialize, Deserialize)]
pub struct Answer {
    pub logs: Vec<String>,
    /// As JSON.
    pub result: Result<String, Fault>,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Fault {
    Syntax { message: String, line: Option<usize> },
    Threw { message: String, line: Option<usize> },
    NeverEnds,
    Time,
    Memory,
    TooLarge,
    Crashed,
}

impl Answer {
    /// Whether its worker is busy for good, or holds memory that only its end gives back.
    pub fn spoils_worker(&self) -> bool {
        matches!(self.result, Err(Fault::Time | Fault::Memory | Fault::TooLarge | Fault::Crashed))
    }
}

impl From<Fault> for Failure {
    fn from(fault: Fault) -> Self {
        let on = |line: Option<usize>| line.map(|line| format!(" on line {line}")).unwrap_or_default();
        let (code, title, message) = match fault {
            Fault::Syntax { message, line } => (
                "SCRIPT_SYNTAX",
                "The script cannot be read",
                format!("The script has a mistake{}: {message}.", on(line)),
            ),
            Fault::Threw { message, line } => {
                ("SCRIPT_ERROR", "The script failed", format!("The script failed{}: {message}", on(line)))
            }
            Fault::NeverEnds => (
                "SCRIPT_ERROR",
                "The script failed",
                "The script awaits a promise that nothing will settle.".into(),
            ),
            Fault::Time => (
                "SCRIPT_TIME",
                "The script took too long",
                format!(
                    "The script was stopped after {} seconds. Look for a loop that never ends.",
                    MAX_TIME.as_secs()
                ),
            ),
            Fault::Memory => (
                "SCRIPT_MEMORY",
                "The script used too much memory",
                format!("The script was stopped, because it needed more than {MAX_MEMORY_MB} MB of memory."),
            ),
            Fault::TooLarge => (
                "SCRIPT_RESULT",
                "The script's result cannot be used",
                format!("The script returned more than {MAX_RESULT_MB} MB."),
            ),
            Fault::Crashed => {
                ("SCRIPT_CRASH", "The script crashed", "The script crashed the JavaScript engine.".into())
            }
        };
        Failure::permanent(code, message).titled(title).at("/code")
    }
}
