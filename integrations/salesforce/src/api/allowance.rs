//! The org's daily API calls: counting ours, and leaving some to its other tools.

use std::time::{Duration, Instant};

use jiff::Timestamp;
use leadwire_sdk::{Allowance, Failure, FailureClass, Outcome, Payers, Reading, Reply};
use parking_lot::Mutex;
use reqwest::Method;

use super::{Api, fault};

/// Only a call shows that the count has fallen, so they thin out while work waits.
const SOONEST_LOOK: Duration = Duration::from_secs(1);
const LATEST_LOOK: Duration = Duration::from_secs(10 * 60);

pub(super) struct Brake {
    /// The percentage of the allowance at which work waits.
    share: u8,
    wait: Mutex<Option<Wait>>,
}

#[derive(Clone, Copy)]
struct Wait {
    since: Instant,
    next_look: Instant,
}

impl Brake {
    pub fn new(share: u8) -> Self {
        Self { share, wait: Mutex::default() }
    }

    /// Whether it is this caller's turn to look, and how long it is until the next look.
    fn take_look(&self, now: Instant) -> (bool, Duration) {
        let mut wait = self.wait.lock();
        let wait = wait.get_or_insert(Wait { since: now, next_look: now });
        let is_due = wait.next_look <= now;
        if is_due {
            wait.next_look = now + ((now - wait.since) / 2).clamp(SOONEST_LOOK, LATEST_LOOK);
        }
        (is_due, wait.next_look - now)
    }
}

impl Api {
    pub fn allowance(&self) -> Option<Allowance> {
        let (reading, share) = (self.login.memory.meter.reading()?, self.brake.share);
        // A paid org may overshoot, so at 100 it is for Salesforce to refuse.
        let is_spent = share < 100 && reading.used as f64 * 100.0 >= reading.limit as f64 * f64::from(share);
        Some(Allowance { reading, share, is_spent })
    }

    /// Three quarters of the share are used, so work that can be put off should be.
    pub fn is_scarce(&self) -> bool {
        self.allowance().is_some_and(|Allowance { reading, share, .. }| {
            reading.used as f64 * 100.0 >= reading.limit as f64 * f64::from(share) * 0.75
        })
    }

    fn is_spent(&self) -> bool {
        self.allowance().is_some_and(|allowance| allowance.is_spent)
    }

    pub(super) async fn check_allowance(&self) -> Outcome<()> {
        if !self.is_spent() || !Payers::current().can_wait() {
            return Ok(());
        }
        let (is_due, pause) = self.brake.take_look(Instant::now());
        if is_due {
            Payers::default().scope(self.read_allowance()).await?;
        }
        if !self.is_spent() {
            return Ok(());
        }
        let message = format!(
            "The org has used {}% or more of its daily API calls, and Leadwire leaves the rest to its other tools.",
            self.brake.share
        );
        Err(Failure::throttled("ALLOWANCE_RESERVED", message, Some(pause)).titled("Waiting for API calls"))
    }

    /// `limits` would need a permission, and every reply has the count in a header.
    async fn read_allowance(&self) -> Outcome<()> {
        let list = self.exchange_free(|session| self.request(session, Method::GET, &self.path(""))).await;
        let reply = self.count(list).map_err(Failure::harmless)?;
        if reading_of(&reply).is_none() {
            let failure = (!reply.status.is_success()).then(|| fault::of_call(&reply).harmless());
            if let Some(failure) = failure.filter(|failure| failure.class != FailureClass::Permanent) {
                return Err(failure);
            }
            // Work must not wait for ever on a count that cannot be read again.
            self.login.memory.meter.set_reading(None);
        }
        Ok(())
    }

    pub(super) fn count(&self, outcome: Outcome<Reply>) -> Outcome<Reply> {
        let meter = &self.login.memory.meter;
        let reading = outcome.as_ref().ok().and_then(reading_of);
        let has_reached_org = match &outcome {
            Ok(reply) => reading.is_some() || !matches!(reply.status.as_u16(), 401 | 403 | 420 | 502..),
            Err(failure) => failure.class == FailureClass::Unknown,
        };
        if has_reached_org {
            meter.count(Timestamp::now());
        }
        if reading.is_some() {
            meter.set_reading(reading);
        }
        if !self.is_spent() {
            *self.brake.wait.lock() = None;
        }
        outcome
    }
}

/// From `api-usage=118/15000`, which may stand beside `per-app-api-usage` or `api-bursts`.
fn reading_of(reply: &Reply) -> Option<Reading> {
    let header = reply.headers.get("sforce-limit-info")?.to_str().ok()?;
    let usage = header.split([';', ',']).find_map(|part| part.trim().strip_prefix("api-usage="))?;
    let (used, limit) = usage.split_once('/')?;
    Some(Reading { used: used.parse().ok()?, limit: limit.parse().ok()?, at: Timestamp::now() })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_orgs_count_is_told_from_its_neighbours() {
        let read = |header: &str| {
            let mut reply = fault::reply(200, "");
            reply.headers.insert("sforce-limit-info", header.parse().unwrap());
            reading_of(&reply).map(|reading| (reading.used, reading.limit))
        };
        assert_eq!(read("api-usage=118/15000; api-bursts=1/750"), Some((118, 15000)));
        assert_eq!(read("per-app-api-usage=17/250(appName=x), api-usage=25/5000"), Some((25, 5000)));
        assert_eq!(read("api-usage=many"), None);
    }

    #[test]
    fn a_day_of_waiting_costs_under_170_calls() {
        let (brake, start) = (Brake::new(80), Instant::now());
        let looks = (0..24 * 3600).filter(|second| brake.take_look(start + Duration::from_secs(*second)).0);
        assert!((144..170).contains(&looks.count()));
    }
}
