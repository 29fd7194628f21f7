//! One more look for the creates that were sent twice, since Salesforce may have committed the first after all.

use jiff::Timestamp;
use leadwire_sdk::{Failure, OpenIntent, Outcome, Stride, Verdict};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Waiting, Work, round::until};
use crate::reconcile::reconcile;

const MOST_NAMED: usize = 20;

/// A create as it went out.
#[derive(Clone, Serialize, Deserialize)]
pub struct Sending {
    pub intent: Value,
    pub sent_at: Timestamp,
}

impl Sending {
    pub fn open(&self, superseded: bool) -> OpenIntent {
        OpenIntent { intent: self.intent.clone(), sent_at: self.sent_at, superseded }
    }
}

impl Work<'_> {
    pub(super) async fn look_for_twins(self, superseded: &[Sending]) -> Outcome<Waiting> {
        if superseded.is_empty() {
            return Ok(None);
        }
        let intents: Vec<_> = superseded.iter().map(|sending| sending.open(true)).collect();
        let (mut twins, mut last_look) = (Vec::new(), None);
        for verdict in reconcile(self.salesforce, &intents, self.context).await? {
            match verdict {
                Verdict::Applied(twin) => twins.push(format!("{} ({})", twin.label, twin.record)),
                Verdict::Wait(time) => last_look = last_look.max(Some(time)),
                Verdict::NotApplied | Verdict::Unclear { .. } => {}
            }
        }
        if let Some(time) = last_look {
            let reason =
                "Every row is done. Some were sent twice, so Leadwire will look once more for twins.";
            return Ok(Some(Stride::pending(until(time), reason)));
        }
        if !twins.is_empty() {
            let (count, named) = (twins.len(), twins[..twins.len().min(MOST_NAMED)].join(", "));
            let message = format!(
                "A first sending came through after all. Records that may be twins: {count}, such as {named}."
            );
            self.context.warn(
                Failure::permanent("POSSIBLE_TWIN", message).titled("A record may have been created twice"),
            );
        }
        Ok(None)
    }
}
