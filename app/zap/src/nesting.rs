//! The parts of a step that hold other steps, as they are written.

use leadwire_expr::{describe, read_bool};
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use crate::{Problem, Step, fields::Fields};

/// One path of a `paths` step.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Branch {
    pub name: String,
    /// Rules as in a filter, or null.
    #[serde(skip_serializing_if = "Value::is_null")]
    pub when: Value,
    /// It is taken when no other path is.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub fallback: bool,
    pub steps: Vec<Step>,
}

/// What follows when a step fails.
#[derive(Debug, Clone, Default, PartialEq)]
pub enum OnError {
    #[default]
    Stop,
    Continue,
    Path {
        steps: Vec<Step>,
        then: Then,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Then {
    Stop,
    Continue,
}

impl Branch {
    pub(crate) fn read(value: Value, at: &str) -> Result<Self, Problem> {
        let mut branch = Fields::new(value, at, "A path", &["name", "when", "fallback", "steps"])?;
        let when = branch.take("when");
        if !when.is_null() && !when.is_object() {
            return Err(Problem::new(format!("{at}/when"), "`when` lists its rules under `all` or `any`."));
        }
        let fallback = match branch.take("fallback") {
            Value::Null => Some(false),
            written => read_bool(&written),
        };
        let fallback =
            fallback.ok_or_else(|| Problem::new(format!("{at}/fallback"), "`fallback` is true or false."))?;
        Ok(Self { name: branch.text("name")?.unwrap_or_default(), when, fallback, steps: branch.steps()? })
    }
}

impl OnError {
    pub(crate) fn read(value: Value, at: &str) -> Result<Self, Problem> {
        match value {
            Value::Null => Ok(Self::Stop),
            Value::Object(_) => {
                let mut path = Fields::new(value, at, "An error path", &["steps", "then"])?;
                let then = match path.text("then")?.as_deref() {
                    None | Some("continue") => Then::Continue,
                    Some("stop") => Then::Stop,
                    Some(_) => {
                        return Err(Problem::new(format!("{at}/then"), "`then` is `stop` or `continue`."));
                    }
                };
                Ok(Self::Path { steps: path.steps()?, then })
            }
            word if word == "stop" => Ok(Self::Stop),
            word if word == "continue" => Ok(Self::Continue),
            other => Err(Problem::new(
                at,
                format!(
                    "`on_error` is `stop`, `continue` or a group with `steps`, not {}.",
                    describe(&other)
                ),
            )),
        }
    }

    pub fn is_stop(&self) -> bool {
        *self == Self::Stop
    }

    pub fn steps(&self) -> &[Step] {
        if let Self::Path { steps, .. } = self { steps } else { &[] }
    }

    /// Whether the steps after the failed one run.
    pub fn goes_on(&self) -> bool {
        matches!(self, Self::Continue | Self::Path { then: Then::Continue, .. })
    }
}

impl Serialize for OnError {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Stop => Then::Stop.serialize(serializer),
            Self::Continue => Then::Continue.serialize(serializer),
            Self::Path { steps, then } => json!({ "steps": steps, "then": then }).serialize(serializer),
        }
    }
}
