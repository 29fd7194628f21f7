//! A zap as it is written, saved and sent. A draft may be incomplete; compiling it says what it lacks.

use leadwire_expr::describe;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Branch, OnError, Problem, fields::Fields, locate, yaml};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Value")]
pub struct Document {
    pub name: String,
    pub trigger: Trigger,
    pub steps: Vec<Step>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub overlap: Option<Overlap>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Value")]
pub struct Trigger {
    #[serde(rename = "use")]
    pub uses: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub connection: Option<String>,
    /// Always an object.
    pub with: Value,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Value")]
pub struct Step {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(rename = "use")]
    pub uses: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub connection: Option<String>,
    /// Always an object.
    pub with: Value,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub branches: Vec<Branch>,
    /// What a loop repeats.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub steps: Vec<Step>,
    #[serde(skip_serializing_if = "OnError::is_stop")]
    pub on_error: OnError,
}

/// What happens to an event that arrives while an earlier run of the zap is unfinished.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Overlap {
    Allow,
    Queue,
    Skip,
}

impl Document {
    /// Reads YAML or JSON.
    pub fn parse(text: &str) -> Result<Self, Problem> {
        Self::from_value(yaml::read(text)?).map_err(|mut problem| {
            locate(text, std::slice::from_mut(&mut problem));
            problem
        })
    }

    pub fn from_value(value: Value) -> Result<Self, Problem> {
        let mut zap = Fields::new(value, "", "A zap", &["name", "trigger", "steps", "overlap"])?;
        let steps = zap.steps()?;
        let overlap = zap.take("overlap");
        Ok(Self {
            name: zap.text("name")?.unwrap_or_default(),
            trigger: zap.take("trigger").try_into()?,
            steps,
            overlap: Deserialize::deserialize(&overlap).map_err(|_| {
                Problem::new(
                    "/overlap",
                    format!("`overlap` is `allow`, `queue` or `skip`, not {}.", describe(&overlap)),
                )
            })?,
        })
    }

    /// YAML that [`Document::parse`] reads back as an equal document.
    pub fn to_yaml(&self) -> String {
        yaml::write(self)
    }
}

impl TryFrom<Value> for Document {
    type Error = Problem;

    fn try_from(value: Value) -> Result<Self, Problem> {
        Self::from_value(value)
    }
}

impl TryFrom<Value> for Trigger {
    type Error = Problem;

    fn try_from(value: Value) -> Result<Self, Problem> {
        let mut trigger = Fields::new(value, "/trigger", "A trigger", &["use", "connection", "with"])?;
        let uses = trigger.text("use")?.unwrap_or_default();
        Ok(Self { uses, connection: trigger.text("connection")?, with: trigger.with()? })
    }
}

impl TryFrom<Value> for Step {
    type Error = Problem;

    fn try_from(value: Value) -> Result<Self, Problem> {
        Self::read(value, "")
    }
}

impl Step {
    pub(crate) fn read(value: Value, at: &str) -> Result<Self, Problem> {
        let known = ["id", "name", "use", "connection", "with", "branches", "steps", "on_error"];
        let mut step = Fields::new(value, at, "A step", &known)?;
        Ok(Self {
            id: step.text("id")?,
            name: step.text("name")?,
            uses: step.text("use")?.unwrap_or_default(),
            connection: step.text("connection")?,
            with: step.with()?,
            branches: step.list("branches", Branch::read)?,
            steps: step.steps()?,
            on_error: OnError::read(step.take("on_error"), &format!("{at}/on_error"))?,
        })
    }
}
