//! The JavaScript step. Scripts run in QuickJS, in worker processes of this same program.
//!
//! A thread would not do: QuickJS cannot be interrupted inside some of its built-in functions, and memory that a
//! script used would stay with the server.

mod action;
mod job;
mod pool;
mod sandbox;
mod worker;

use leadwire_sdk::Registry;
pub use worker::{WORKER_COMMAND, work};

pub fn register(registry: &mut Registry) {
    registry.app("Code").add_action::<action::Javascript>();
}
