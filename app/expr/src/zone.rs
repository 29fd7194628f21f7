//! Time zones, and the instant that a local time stands for.

use jiff::{
    Timestamp,
    civil::DateTime,
    tz::{self, AmbiguousOffset, TimeZone},
};

use crate::did_you_mean;

pub fn named(name: &str) -> Result<TimeZone, String> {
    let spelled = name.trim().replace(' ', "_");
    // The database's EST and MST never have summer time, which is not what people mean by them.
    let is_misleading = ["EST", "MST"].iter().any(|initials| spelled.eq_ignore_ascii_case(initials));
    if is_misleading {
        return Err(format!(
            "“{name}” has no summer time. Write a name such as America/New_York or America/Denver."
        ));
    }
    TimeZone::get(&spelled).ok().filter(|zone| !zone.is_unknown()).ok_or_else(|| {
        let known: Vec<String> = tz::db().available().map(|zone| zone.to_string()).collect();
        let city = format!("/{}", spelled.to_lowercase());
        let hint = match known.iter().find(|zone| zone.to_lowercase().ends_with(&city)) {
            Some(zone) => format!(" Did you mean `{zone}`?"),
            None => did_you_mean(&spelled, known.iter().map(String::as_str)),
        };
        format!("“{name}” is not a time zone. Write a name such as America/New_York or UTC.{hint}")
    })
}

/// A time that the clock skips comes right after the jump, and one that it repeats counts the first time.
pub fn instant(zone: &TimeZone, local: DateTime) -> Option<Timestamp> {
    match zone.to_ambiguous_timestamp(local).offset() {
        AmbiguousOffset::Unambiguous { offset } | AmbiguousOffset::Fold { before: offset, .. } => {
            offset.to_timestamp(local).ok()
        }
        AmbiguousOffset::Gap { after, .. } => {
            Some(zone.following(after.to_timestamp(local).ok()?).next()?.timestamp())
        }
    }
}
