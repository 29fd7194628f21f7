//! The small queries by which steps turn names into ids. A burst of runs asks each of them once.

use std::{
    collections::HashMap,
    sync::Arc,
    time::{Duration, Instant},
};

use leadwire_sdk::{FailureClass, Outcome};
use parking_lot::Mutex;

use super::all;
use crate::{
    api::{Api, Record},
    cached::Cached,
};

const MAX_AGE: Duration = Duration::from_secs(30);
/// An admin who adds what was missing is seen at once, yet a flood of bad events costs few calls.
const MAX_AGE_OF_REFUSAL: Duration = Duration::from_secs(2);

#[derive(Default)]
pub struct Lookups(Mutex<HashMap<String, Slot>>);

/// With the time at which it was last asked for.
type Slot = (Arc<Cached<Arc<[Record]>>>, Instant);

impl Lookups {
    /// What `pick` makes of the query's records.
    pub async fn pick<T>(&self, api: &Api, soql: &str, pick: impl Fn(&[Record]) -> Outcome<T>) -> Outcome<T> {
        match pick(&self.rows(api, soql, MAX_AGE).await?) {
            Err(failure) if failure.class == FailureClass::Permanent => {
                pick(&self.rows(api, soql, MAX_AGE_OF_REFUSAL).await?)
            }
            outcome => outcome,
        }
    }

    pub async fn for_form(&self, api: &Api, soql: &str, refresh: bool) -> Outcome<Arc<[Record]>> {
        self.rows(api, soql, if refresh { Duration::ZERO } else { MAX_AGE }).await
    }

    async fn rows(&self, api: &Api, soql: &str, max_age: Duration) -> Outcome<Arc<[Record]>> {
        let slot = {
            let mut kept = self.0.lock();
            if !kept.contains_key(soql) {
                kept.retain(|_, (_, asked)| asked.elapsed() < MAX_AGE);
            }
            let (slot, asked) =
                kept.entry(soql.to_owned()).or_insert_with(|| (Arc::default(), Instant::now()));
            *asked = Instant::now();
            slot.clone()
        };
        let load = async { Ok(Arc::<[Record]>::from(all(api, soql).await?.records)) };
        Ok(Arc::unwrap_or_clone(slot.get(|_, loaded| loaded.elapsed() < max_age, load).await?))
    }
}
