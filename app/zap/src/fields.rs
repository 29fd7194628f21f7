use leadwire_expr::{did_you_mean, json::pointer, to_text};
use serde_json::{Map, Value};

use crate::{Problem, Step};

/// One part of a document, read by hand so that a refusal has a pointer, and no value that might be secret.
pub(crate) struct Fields<'a> {
    fields: Map<String, Value>,
    at: &'a str,
}

impl<'a> Fields<'a> {
    pub fn new(value: Value, at: &'a str, what: &str, known: &[&str]) -> Result<Self, Problem> {
        let list = || known.join("`, `");
        let fields = match value {
            Value::Null => Map::new(),
            Value::Object(fields) => fields,
            _ => return Err(Problem::new(at, format!("{what} is a group of fields: `{}`.", list()))),
        };
        let Some(key) = fields.keys().find(|key| !known.contains(&key.as_str())) else {
            return Ok(Self { fields, at });
        };
        let hint = match did_you_mean(key, known.iter().copied()) {
            _ if key == "tests" => " This version of Leadwire does not support it.".to_owned(),
            none if none.is_empty() && known.contains(&"with") => " Settings go under `with`.".to_owned(),
            hint => hint,
        };
        Err(Problem::new(pointer(at, key), format!("{what} has no `{key}`, only `{}`.{hint}", list())))
    }

    pub fn take(&mut self, key: &str) -> Value {
        self.fields.remove(key).unwrap_or_default()
    }

    pub fn text(&mut self, key: &str) -> Result<Option<String>, Problem> {
        match self.take(key) {
            Value::Array(_) | Value::Object(_) => {
                Err(Problem::new(pointer(self.at, key), format!("`{key}` must be text.")))
            }
            value => Ok(Some(to_text(&value)).filter(|text| !text.is_empty())),
        }
    }

    /// Reads each item of the list at `key`, given its pointer.
    pub fn list<T>(
        &mut self,
        key: &str,
        read: fn(Value, &str) -> Result<T, Problem>,
    ) -> Result<Vec<T>, Problem> {
        let at = pointer(self.at, key);
        match self.take(key) {
            Value::Null => Ok(Vec::new()),
            Value::Array(items) => items
                .into_iter()
                .enumerate()
                .map(|(index, item)| read(item, &format!("{at}/{index}")))
                .collect(),
            _ => Err(Problem::new(at, format!("`{key}` must be a list: start each of them with `- `."))),
        }
    }

    pub fn steps(&mut self) -> Result<Vec<Step>, Problem> {
        self.list("steps", Step::read)
    }

    pub fn with(&mut self) -> Result<Value, Problem> {
        match self.take("with") {
            Value::Null => Ok(Value::Object(Map::new())),
            with @ Value::Object(_) => Ok(with),
            _ => Err(Problem::new(
                pointer(self.at, "with"),
                "`with` must be a group of settings, each as `name: value`.",
            )),
        }
    }
}
