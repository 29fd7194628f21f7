//! When a source that polls looks: at intervals, and when someone presses Run.

use std::time::Duration;

use tokio::{sync::mpsc::UnboundedReceiver, time::sleep};

use crate::{Check, Outcome};

const AFTER_FAILURE: Duration = Duration::from_secs(60);

pub struct Pace {
    every: Duration,
    checks: UnboundedReceiver<Check>,
    /// Those that came before the present look began.
    asked: Vec<Check>,
}

impl Pace {
    /// The most eager zap sets the pace for all.
    pub fn new(intervals: impl Iterator<Item = Duration>, checks: UnboundedReceiver<Check>) -> Self {
        Self { every: intervals.min().unwrap_or(Duration::MAX), checks, asked: Vec::new() }
    }

    /// Answers those who asked for the look that has ended, and waits for the next.
    pub async fn rest(&mut self, look: Outcome<()>) {
        self.rest_at_least(look, Duration::ZERO).await;
    }

    /// As [`Self::rest`], for a service that has asked for a pause.
    pub async fn rest_at_least(&mut self, look: Outcome<()>, pause: Duration) {
        for check in self.asked.drain(..) {
            let _ = check.send(look.clone());
        }
        tokio::select! {
            () = sleep(if look.is_ok() { self.every } else { self.every.min(AFTER_FAILURE) }.max(pause)) => {}
            Some(check) = self.checks.recv() => self.asked.push(check),
        }
        self.asked.extend(std::iter::from_fn(|| self.checks.try_recv().ok()));
    }
}
