//! The core steps, which need no integration. Those that are not computed run through `run::core`.

pub(crate) mod approval;
mod called;
mod check_calls;
mod declare;
pub(crate) mod delay;
pub(crate) mod digest;
mod each_row;
mod lookup;
mod once;
pub(crate) mod respond;
pub(crate) mod round_robin;
mod set;
pub(crate) mod storage;
mod sub_zap;
mod wait;

use std::{collections::BTreeMap, sync::LazyLock};

pub use self::called::register;
use self::declare::declare;
pub(crate) use self::declare::{CoreStep, Declared, Trial};
pub(crate) use self::{
    called::{Input, called_with, check_given, check_inputs},
    sub_zap::{Callee, SUB_ZAP},
};
pub(crate) use crate::trial::Tried;

pub(crate) fn all() -> &'static BTreeMap<&'static str, Declared> {
    static ALL: LazyLock<BTreeMap<&str, Declared>> = LazyLock::new(|| {
        BTreeMap::from([
            declare::<approval::Approval>(),
            declare::<delay::Delay>(),
            declare::<digest::Digest>(),
            declare::<lookup::Lookup>(),
            declare::<round_robin::RoundRobin>(),
            declare::<set::Set>(),
            declare::<storage::Storage>(),
            declare::<sub_zap::SubZap>(),
            declare::<sub_zap::Return>(),
            declare::<respond::Respond>(),
        ])
    });
    &ALL
}
