//! The templates in a setting marked `x-per-row`, which the action fills in once for each row.

use leadwire_expr::{Gives, Options, Scope, Template, TemplateError, is_template, json::pointer};
use serde_json::{Map, Value};

use super::{Kind, Row, Shape};
use crate::{Failure, Outcome};

/// Makes rows readable as `row`. It converts only the columns that the templates read.
pub struct RowScope {
    scope: Scope,
    /// The keys under which each column goes, with its index and kind.
    read: Vec<(Vec<String>, usize, Kind)>,
    /// What the templates read and a list of records happens not to have.
    pub lacking: Vec<String>,
    /// Such as `row.Account.`. What is missing under one of these is a misspelt column.
    groups: Vec<String>,
}

/// A value with templates at any depth.
pub struct RowTemplates {
    filled: Value,
    templates: Vec<(String, Template)>,
}

impl RowScope {
    /// `outside` is what the step's input has under [`Scope::OUTSIDE`].
    pub fn new(outside: &Map<String, Value>) -> Self {
        let mut scope = Scope::new();
        outside.iter().for_each(|(root, value)| scope.set(root, value));
        Self { scope, read: Vec::new(), lacking: Vec::new(), groups: Vec::new() }
    }

    /// `at` is the pointer of `written` in the step's `with`.
    pub fn compile(&mut self, shape: &Shape, at: &str, written: &Value) -> Outcome<RowTemplates> {
        let mut templates = Vec::new();
        for (within, source) in templates_within(String::new(), written) {
            let at = format!("{at}{within}");
            let template = compile(source).map_err(|error| Failure::invalid(&at, error.message))?;
            for reference in template.references().iter().filter(|read| read.root == Scope::ROW) {
                self.want(shape, reference.key.as_deref()).map_err(|failure| failure.at(&at))?;
            }
            templates.push((within, template));
        }
        self.read.sort_by(|a, b| a.0.cmp(&b.0));
        self.read.dedup();
        Ok(RowTemplates { filled: written.clone(), templates })
    }

    /// A column called `Account.Name` is both `row['Account.Name']` and `row.Account.Name`.
    fn want(&mut self, shape: &Shape, key: Option<&str>) -> Outcome<()> {
        let (known, whole) = (self.read.len(), key.and_then(|key| shape.index_of(key)));
        for (index, column) in shape.columns.iter().enumerate() {
            let keys = match (key, column.name.split_once('.')) {
                (None, _) => vec![column.name.as_str()],
                (Some(key), _) if whole == Some(index) => vec![key],
                (Some(key), Some((group, rest))) if whole.is_none() && group.eq_ignore_ascii_case(key) => {
                    [key].into_iter().chain(rest.splitn(8, '.')).collect()
                }
                _ => continue,
            };
            self.read.push((keys.into_iter().map(String::from).collect(), index, column.kind));
        }
        match key.filter(|_| self.read.len() == known) {
            Some(key) if shape.guessed => self.lacking.push(key.into()),
            Some(key) => drop(shape.require(key)?),
            None if whole.is_none() && !shape.guessed => {
                self.groups.extend(key.map(|key| format!("{}.{key}.", Scope::ROW)));
            }
            None => {}
        }
        Ok(())
    }

    pub fn set(&mut self, row: &Row<'_>) {
        let record = self.scope.members(Scope::ROW);
        for (keys, column, kind) in &self.read {
            put(record, keys, kind.value(row.get(*column)));
        }
    }
}

fn put(group: &mut Map<String, Value>, keys: &[String], value: Value) {
    let [key, rest @ ..] = keys else { return };
    if !group.contains_key(key) {
        group.insert(key.clone(), Map::new().into());
    }
    match &mut group[key] {
        slot if rest.is_empty() => *slot = value,
        Value::Object(inner) => put(inner, rest, value),
        _ => {}
    }
}

/// Each template in a value, after its pointer, which begins with `at`.
pub fn templates_within(at: String, written: &Value) -> Vec<(String, &str)> {
    match written {
        Value::String(source) if is_template(source) => vec![(at, source)],
        Value::Array(items) => items
            .iter()
            .enumerate()
            .flat_map(|(index, item)| templates_within(format!("{at}/{index}"), item))
            .collect(),
        Value::Object(members) => {
            members.iter().flat_map(|(key, member)| templates_within(pointer(&at, key), member)).collect()
        }
        _ => Vec::new(),
    }
}

fn compile(source: &str) -> Result<Template, TemplateError> {
    Template::compile_with(source, Options { roots: &Scope::ROW_ROOTS, escape: None })
}

impl RowTemplates {
    /// The value for the row that `scope` is set to.
    pub fn render(&mut self, scope: &RowScope) -> Result<&Value, String> {
        for (at, template) in &self.templates {
            let rendered = template.render(&scope.scope).map_err(|error| error.message)?;
            let is_column = |path: &&String| scope.groups.iter().any(|group| path.starts_with(group));
            if let Some(path) = rendered.missing.iter().find(is_column) {
                return Err(format!("The table has no column for `{path}`."));
            }
            *self.filled.pointer_mut(at).expect("the template was found there") = rendered.value;
        }
        Ok(&self.filled)
    }

    /// What a value as it is written gives for any row.
    pub fn gives(written: &Value) -> Gives {
        match written {
            Value::String(source) => compile(source).map_or(Gives::Unknown, |template| template.gives()),
            Value::Number(_) => Gives::Number,
            Value::Bool(_) => Gives::Boolean,
            _ => Gives::Unknown,
        }
    }
}
