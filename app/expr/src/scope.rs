use serde_json::{Map, Value};

/// The named values that templates can read, such as `trigger` and `steps`.
#[derive(Debug, Clone, Default)]
pub struct Scope {
    // There are only ever a few, so a search beats hashing.
    roots: Vec<(String, Value)>,
}

impl Scope {
    /// The root that holds facts about the run itself.
    pub const RUN: &str = "run";
    /// The root that holds a table's row, in a template that is filled in for each.
    pub const ROW: &str = "row";
    pub const ROW_ROOTS: [&str; 4] = [Self::ROW, "trigger", "steps", Self::RUN];
    /// Where a step's input carries what such templates read besides the row.
    pub const OUTSIDE: &str = "outside";

    pub fn new() -> Self {
        Self::default()
    }

    /// Makes `value` readable as `name`, in place of what was there.
    pub fn set(&mut self, name: &str, value: &Value) {
        self.put(name, value.clone());
    }

    /// [`Self::set`] without a copy.
    pub fn put(&mut self, name: &str, value: Value) {
        *self.slot(name) = value;
    }

    /// Makes `value` readable as `name.key`, beside the other keys of `name`.
    pub fn set_member(&mut self, name: &str, key: &str, value: &Value) {
        self.members(name).insert(key.to_owned(), value.clone());
    }

    /// The keys of `name`, to move values in and out without a copy.
    pub fn members(&mut self, name: &str) -> &mut Map<String, Value> {
        let root = self.slot(name);
        if !root.is_object() {
            *root = Value::Object(Map::new());
        }
        root.as_object_mut().expect("it has just been made an object")
    }

    /// Makes `run.started_at` readable. It is a template's only "now", so that every walk of a run agrees.
    pub fn set_run(&mut self, started_at: jiff::Timestamp) {
        self.set_member(Self::RUN, "started_at", &format!("{started_at:.0}").into());
    }

    pub fn get(&self, name: &str) -> Option<&Value> {
        self.roots.iter().find(|(root, _)| root == name).map(|(_, value)| value)
    }

    fn slot(&mut self, name: &str) -> &mut Value {
        let index = self.roots.iter().position(|(root, _)| root == name).unwrap_or_else(|| {
            self.roots.push((name.to_owned(), Value::Null));
            self.roots.len() - 1
        });
        &mut self.roots[index].1
    }
}
