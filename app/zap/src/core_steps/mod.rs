//! The steps that decide which others run. The engine declares the other core steps.

mod filter;
mod paths;
mod repeat;

use std::sync::LazyLock;

use serde_json::Value;

pub use self::repeat::MAX_ROUNDS;
pub(crate) use self::{
    paths::{Path, Paths},
    repeat::{Loop, MAX_PARALLEL},
};

pub(crate) const FILTER: &str = "filter";
pub(crate) const PATHS: &str = "paths";
pub(crate) const LOOP: &str = "loop";

#[derive(Debug, Clone)]
pub struct CoreStep {
    pub key: &'static str,
    pub title: &'static str,
    pub description: &'static str,
    /// The JSON Schema of its `with`.
    pub schema: Value,
    /// The JSON Schema of what it gives to later steps, or null.
    pub output: Value,
}

pub fn is_structural(uses: &str) -> bool {
    [FILTER, PATHS, LOOP].contains(&uses)
}

pub fn core_steps() -> &'static [CoreStep] {
    static ALL: LazyLock<[CoreStep; 3]> =
        LazyLock::new(|| [filter::describe(), paths::describe(), repeat::describe()]);
    &*ALL
}
