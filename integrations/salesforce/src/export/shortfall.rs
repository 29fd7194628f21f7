//! What to do when the earlier runs no longer cover what is asked for.

use jiff::Timestamp;
use leadwire_sdk::{Failure, LongContext, Readers};
use serde::{Deserialize, Serialize};

use super::{cursor::Cursor, marks::Marks};

/// Each has its sentence for the run's page.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Shortfall {
    BeginsAgain(String),
    /// A copy lacks something, but beginning again would have another step act twice.
    Remains(String),
}

impl Shortfall {
    pub fn of(last: &Cursor, columns: &Marks, start: Option<Timestamp>, readers: Readers) -> Option<Self> {
        if !last.reaches_back_to(start) {
            let sentence = "The start date is earlier than it was, so the export began again from there.";
            return Some(Self::BeginsAgain(sentence.into()));
        }
        let cause = if !columns.0.is_subset(&last.columns.0) {
            "There is a new or changed column"
        } else if readers.has_new_copy {
            "A load after this step is new or has changed"
        } else {
            return None;
        };
        let Some(step) = readers.acting_once else {
            return Some(Self::BeginsAgain(format!("{cause}, so the export began again with all records.")));
        };
        readers.has_copy.then(|| {
            Self::Remains(format!(
                "{cause}, but the older records were not exported again, since the step “{step}” would take them a \
                 second time. To load them, export all records once in a zap without that step."
            ))
        })
    }

    pub fn tell(&self, context: &LongContext) {
        match self {
            Self::BeginsAgain(sentence) => context.note(sentence),
            Self::Remains(sentence) => context.warn(
                Failure::permanent("OLDER_RECORDS_LEFT", sentence).titled("A load lacks older records"),
            ),
        }
    }
}
