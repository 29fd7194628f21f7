//! The core steps, which need no integration. Those that are not computed run through `run::core`.

pub(crate) mod approval;
mod declare;
pub(crate) mod delay;
pub(crate) mod digest;
mod lookup;
pub(crate) mod respond;
mod set;
mod wait;

use std::{collections::BTreeMap, sync::LazyLock};

pub(crate) use self::declare::{CoreStep, Declared, Trial};
use self::declare::declare;
pub(crate) use crate::trial::Tried;

pub(crate) fn all() -> &'static BTreeMap<&'static str, Declared> {
    static ALL: LazyLock<BTreeMap<&str, Declared>> = LazyLock::new(|| {
        BTreeMap::from([
            // One line for each.
            declare::<approval::Approval>(),
            declare::<delay::Delay>(),
            declare::<digest::Digest>(),
            declare::<lookup::Lookup>(),
            declare::<set::Set>(),
            declare::<respond::Respond>(),
        ])
    });
    &ALL
}
