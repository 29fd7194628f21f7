//! Deliveries in any one minute. It sheds load, so it counts in memory and costs no write.

use std::{collections::VecDeque, num::NonZeroU32};

use http::{StatusCode, header::RETRY_AFTER};
use jiff::Timestamp;
use leadwire_sdk::Refusal;
use parking_lot::Mutex;

const WINDOW_SECONDS: i64 = 60;

pub struct RateLimit {
    limit: u32,
    /// How many were taken in each second, oldest first.
    taken: Mutex<VecDeque<(i64, u32)>>,
}

impl RateLimit {
    pub fn new(limit: NonZeroU32) -> Self {
        Self { limit: limit.get(), taken: Mutex::default() }
    }

    pub fn take(&self, at: Timestamp) -> Result<(), Refusal> {
        let (now, mut taken) = (at.as_second(), self.taken.lock());
        taken.retain(|(second, _)| (now - second).abs() < WINDOW_SECONDS);
        if taken.iter().map(|(_, count)| count).sum::<u32>() >= self.limit {
            let wait = taken[0].0 + WINDOW_SECONDS - now;
            let message = format!("The limit of {} a minute is used up. Try again in {wait} s.", self.limit);
            let refusal = Refusal::new(StatusCode::TOO_MANY_REQUESTS, "The rate limit was reached", message);
            return Err(refusal.with_header(RETRY_AFTER, wait.into()));
        }
        match taken.back_mut() {
            Some((second, count)) if *second >= now => *count += 1,
            _ => taken.push_back((now, 1)),
        }
        Ok(())
    }
}
