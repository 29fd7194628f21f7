//! What the steps that wait have in common.

use std::time::Duration;

use jiff::{Timestamp, tz::TimeZone};
use leadwire_sdk::{Failure, Outcome, decode};
use leadwire_store::now_ms;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{Value, json};

use crate::{
    Result,
    catalog::has_template,
    run::core::{CoreCall, Reply},
};

/// Long enough for a renewal, and short enough to catch a mistyped year.
const LONGEST_WAIT: Duration = Duration::from_hours(24 * 1096);

/// A wait as the journal keeps it, so that a restart does not begin it anew.
#[derive(Serialize, Deserialize)]
pub(super) struct Alarm {
    since: i64,
    pub until: Option<Timestamp>,
    reason: String,
}

impl Alarm {
    pub fn new(until: Option<Timestamp>, reason: String) -> Self {
        Self { since: now_ms(), until, reason }
    }

    pub fn kept(call: &CoreCall<'_>) -> Result<Option<Self>> {
        Ok(call.state.map(Self::deserialize).transpose()?)
    }

    pub fn has_rung(&self) -> bool {
        self.until.is_some_and(|until| until.as_millisecond() <= now_ms())
    }

    /// Whether a person has told the run to stop waiting, since this wait began.
    pub async fn is_cut_short(&self, call: &CoreCall<'_>) -> Result<bool> {
        if call.state.is_none() {
            return Ok(false);
        }
        Ok(call.engine.store.hurried_at(call.lease.run_id).await?.is_some_and(|at| at > self.since))
    }

    pub fn wait(self) -> Reply {
        let until = self.until.map(Timestamp::as_millisecond);
        Reply::Wait { until, hold: None, state: json!(self), reason: self.reason }
    }
}

pub(super) fn within_limit(pointer: &str, wait: Duration) -> Outcome<Duration> {
    if wait <= LONGEST_WAIT {
        return Ok(wait);
    }
    Err(Failure::invalid(pointer, "A run can wait for 3 years at most.").titled("The wait is too long"))
}

pub(super) fn in_words(time: Timestamp, zone: Option<TimeZone>) -> String {
    time.to_zoned_datetime(zone.unwrap_or(TimeZone::UTC)).strftime("%a %-d %b %Y, %H:%M %Z").to_string()
}

/// Checks the settings that need no run. One that has a template is replaced by its stand-in, or else left out.
pub(super) fn check_settled<Step: DeserializeOwned>(
    with: &Value,
    stand_ins: &[(&str, &str)],
    check: impl Fn(Step) -> Outcome<()>,
) -> Outcome<()> {
    let settled = with.as_object().into_iter().flatten().filter_map(|(name, value)| {
        let stand_in = stand_ins.iter().find(|(setting, _)| setting == name).map(|(_, text)| json!(text));
        let value = match value {
            _ if !has_template(value) => value.clone(),
            Value::Object(_) => json!({}),
            _ => stand_in?,
        };
        Some((name.clone(), value))
    });
    check(decode(&Value::Object(settled.collect()))?)
}
