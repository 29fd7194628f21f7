//! The settings of a trigger whose floods the engine holds. See [`crate::Source::flood_limit`].

use std::num::NonZeroU32;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

const DEFAULT_LIMIT: NonZeroU32 = NonZeroU32::new(200).expect("it is not zero");

/// Turn this on if the zap keeps a copy of the data. A mass update then runs at once, and is not held.
#[derive(Clone, Copy, Debug, Default, Deserialize, Serialize, JsonSchema)]
#[schemars(title = "This zap mirrors data", extend("x-advanced" = true))]
pub struct Mirror(bool);

/// More events than this within one minute are held until someone releases them.
#[derive(Clone, Copy, Debug, Deserialize, Serialize, JsonSchema)]
#[schemars(title = "Flood limit", extend("x-advanced" = true))]
pub struct FloodLimit(NonZeroU32);

/// Events past this many within an hour are kept, and held until someone releases them. Without it, all run.
#[derive(Clone, Copy, Debug, Deserialize, Serialize, JsonSchema)]
#[schemars(title = "Most runs an hour", extend("x-advanced" = true))]
pub struct HourlyCeiling(pub NonZeroU32);

impl Default for FloodLimit {
    fn default() -> Self {
        Self(DEFAULT_LIMIT)
    }
}

impl FloodLimit {
    pub fn unless(self, Mirror(mirrors): Mirror) -> Option<usize> {
        (!mirrors).then_some(self.0.get() as usize)
    }
}
