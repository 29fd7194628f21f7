//! How often to look.

use std::time::Duration;

pub use leadwire_sdk::Pace;
use leadwire_sdk::{Failure, Health, Outcome, Span};
use schemars::JsonSchema;
use serde::Deserialize;

const USUAL: Duration = Duration::from_secs(60);
const SHORTEST: Duration = Duration::from_secs(1);

/// How often to ask Salesforce, at the cost of one API call.
#[derive(Clone, Copy, Default, Deserialize, JsonSchema)]
#[schemars(title = "Check every", extend("default" = "1m"))]
pub struct Every(Option<Span>);

impl Every {
    pub fn duration(self) -> Duration {
        self.0.map_or(USUAL, |span| span.duration)
    }
}

pub fn check_every(every: Duration) -> Outcome<()> {
    if every < SHORTEST {
        return Err(Failure::invalid("/every", "Salesforce can be checked once a second at most."));
    }
    Ok(())
}

pub fn health<T>(outcome: &Outcome<T>) -> Health {
    outcome.as_ref().map_or_else(|failure| Health::Failing(failure.message.clone()), |_| Health::Working)
}
