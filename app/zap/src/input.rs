//! A step's `with`, with its templates compiled.

use leadwire_expr::{Options, Reference, Scope, Template, is_template, json::pointer};
use serde_json::{Map, Value};

use crate::{Problem, schema::Marks};

#[derive(Debug)]
pub(crate) enum Input {
    Literal(Value),
    Template {
        template: Template,
        pointer: String,
        secret: bool,
    },
    /// It stays as it is written. So does every template in its setting, or an event could supply one.
    PerRow {
        template: Template,
        pointer: String,
        source: String,
    },
    List(Vec<Input>),
    Object(Vec<(String, Input)>),
}

/// What rendering found out, apart from the value. Pointers are within `with`.
#[derive(Default)]
pub(crate) struct Notes {
    pub missing: Vec<String>,
    pub failures: Vec<Problem>,
    /// What the templates that are left to the action read besides the row.
    pub outside: Map<String, Value>,
}

pub(crate) struct InputCompiler<'a> {
    /// The pointer of `with` in the document.
    pub base: &'a str,
    /// Why a template here may not read this, if it may not.
    pub refusal: &'a dyn Fn(&Reference) -> Option<String>,
    pub problems: &'a mut Vec<Problem>,
}

impl InputCompiler<'_> {
    pub fn compile(&mut self, written: &Value, marks: &Marks, at: String) -> Input {
        match written {
            Value::String(source) if is_template(source) && !marks.is_literal() => {
                self.template(source, marks, at)
            }
            Value::Array(items) => {
                let marks = marks.item();
                let item = |(index, item)| self.compile(item, &marks, format!("{at}/{index}"));
                Input::List(items.iter().enumerate().map(item).collect())
            }
            Value::Object(fields) => {
                let field = |(key, field): (&String, _)| {
                    let at = pointer(&at, key);
                    if is_template(key) {
                        self.report(&at, "A template can be in a value, but not in a name.".to_owned());
                    }
                    (key.clone(), self.compile(field, &marks.field(key), at))
                };
                Input::Object(fields.iter().map(field).collect())
            }
            literal => Input::Literal(literal.clone()),
        }
    }

    fn template(&mut self, source: &str, marks: &Marks, at: String) -> Input {
        let roots = if marks.per_row { &Scope::ROW_ROOTS } else { Options::default().roots };
        match Template::compile_with(source, Options { escape: marks.escape(), roots }) {
            Ok(template) => {
                let mut refusals: Vec<String> =
                    template.references().iter().filter_map(self.refusal).collect();
                refusals.dedup();
                refusals.into_iter().for_each(|message| self.report(&at, discreet(message, marks.secret)));
                if marks.per_row {
                    return Input::PerRow { template, pointer: at, source: source.into() };
                }
                Input::Template { template, pointer: at, secret: marks.secret }
            }
            Err(error) => {
                self.report(&at, discreet(error.message, marks.secret));
                Input::Literal(Value::Null)
            }
        }
    }

    fn report(&mut self, at: &str, message: String) {
        self.problems.push(Problem::new(format!("{}{at}", self.base), message));
    }
}

impl Input {
    /// The settings that are the same in every run.
    pub fn fixed_settings(&self) -> impl Iterator<Item = &str> {
        let settings = if let Self::Object(settings) = self { settings.as_slice() } else { &[] };
        settings.iter().filter(|(_, input)| input.is_fixed()).map(|(key, _)| key.as_str())
    }

    fn is_fixed(&self) -> bool {
        match self {
            Self::Literal(_) => true,
            Self::Template { .. } | Self::PerRow { .. } => false,
            Self::List(items) => items.iter().all(Self::is_fixed),
            Self::Object(fields) => fields.iter().all(|(_, field)| field.is_fixed()),
        }
    }

    /// Each template, with its pointer.
    pub fn templates(&self) -> Vec<(&str, &Template)> {
        match self {
            Self::Literal(_) => Vec::new(),
            Self::Template { template, pointer, .. } | Self::PerRow { template, pointer, .. } => {
                vec![(pointer, template)]
            }
            Self::List(items) => items.iter().flat_map(Self::templates).collect(),
            Self::Object(fields) => fields.iter().flat_map(|(_, field)| field.templates()).collect(),
        }
    }

    /// A template that fails gives null, so that the run still shows the rest of the input.
    pub fn render(&self, scope: &Scope, notes: &mut Notes) -> Value {
        match self {
            Self::Literal(value) => value.clone(),
            Self::List(items) => items.iter().map(|item| item.render(scope, notes)).collect(),
            Self::Object(fields) => {
                fields.iter().map(|(key, field)| (key.clone(), field.render(scope, notes))).collect()
            }
            Self::PerRow { template, source, .. } => {
                template.references().iter().for_each(|reference| notes.carry(scope, reference));
                source.as_str().into()
            }
            Self::Template { template, pointer, secret } => match template.render(scope) {
                Ok(mut rendered) => {
                    rendered.missing.retain(|path| !notes.missing.contains(path));
                    notes.missing.append(&mut rendered.missing);
                    rendered.value
                }
                Err(error) => {
                    notes.failures.push(Problem::new(pointer, discreet(error.message, *secret)));
                    Value::Null
                }
            },
        }
    }
}

impl Notes {
    fn carry(&mut self, scope: &Scope, Reference { root, key }: &Reference) {
        let Some(whole) = scope.get(root) else { return };
        let carried = self.outside.entry(root).or_insert(Value::Null);
        match key {
            Some(key) if whole.is_object() => carried[key] = whole[key].clone(),
            _ => *carried = whole.clone(),
        }
    }
}

/// A message about a template may quote a part of it, which for a secret would be a leak.
fn discreet(message: String, secret: bool) -> String {
    const HIDDEN: &str = "The template in this field has a mistake. Showing it could reveal the secret.";
    if secret { HIDDEN.to_owned() } else { message }
}
