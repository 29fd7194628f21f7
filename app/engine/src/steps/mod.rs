//! The core steps, which need no integration. Those that are not computed run through `run::core`.

mod declare;
mod set;

use std::{collections::BTreeMap, sync::LazyLock};

pub(crate) use self::declare::{CoreStep, Declared, Trial};
use self::declare::declare;
pub(crate) use crate::trial::Tried;

pub(crate) fn all() -> &'static BTreeMap<&'static str, Declared> {
    static ALL: LazyLock<BTreeMap<&str, Declared>> = LazyLock::new(|| {
        BTreeMap::from([
            // One line for each.
            declare::<set::Set>(),
        ])
    });
    &ALL
}
