use serde_json::Value;

use crate::Problem;

/// What a zap may use. The language knows integrations only through this.
pub trait Catalog {
    fn trigger(&self, key: &str) -> Option<Spec<'_>>;
    fn action(&self, key: &str) -> Option<Spec<'_>>;
    fn trigger_keys(&self) -> Vec<&str>;
    fn action_keys(&self) -> Vec<&str>;
    fn connection(&self, name: &str) -> ConnectionLookup<'_>;
}

/// A trigger or an action.
#[derive(Debug, Clone, Copy)]
pub struct Spec<'a> {
    /// The JSON Schema of its `with`, with subschemas inlined.
    pub schema: &'a Value,
    pub connection_type: Option<&'a str>,
    pub connection_optional: bool,
    pub traits: Traits,
}

/// Makes a step's output of its input alone. A problem's pointer is within the input.
pub type Compute = fn(&Value) -> Result<Value, Problem>;

/// How a core step differs from an action.
#[derive(Debug, Clone, Copy, Default)]
pub struct Traits {
    /// The interpreter computes it afresh on each walk, and the engine never sees it.
    pub compute: Option<Compute>,
    /// It may have `steps`, which run once and read its output so far.
    pub holds_steps: bool,
    /// Why it cannot be inside a loop, if it cannot.
    pub not_in_loop: Option<&'static str>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ConnectionLookup<'a> {
    /// It exists, and has this type.
    Found(&'a str),
    Missing,
    /// There is no server to ask.
    Unchecked,
}
