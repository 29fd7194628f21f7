//! Templates in Jinja's syntax.
//!
//! minijinja parses them, and its tree is lowered to a smaller one that is evaluated directly on JSON values.
//! Its own machine cannot be told that `"75"` is less than 100 or say which path was missing, and would need
//! every event converted first.

mod escape;
mod eval;
mod gives;
mod html;
mod lower;
mod markup;
mod ops;
mod parse;
mod soql;
mod tree;

use serde_json::Value;

use self::tree::Node;
pub use self::{
    escape::Escape,
    eval::{written_key, written_text},
    gives::Gives,
    html::html_text,
    markup::slack_text,
    ops::{from_decimal, to_decimal},
    soql::soql_text,
};
pub(crate) use self::{escape::url_encode, ops::Arithmetic};
use crate::Scope;

/// The most text that a template or a transform may produce: as much as the largest email.
pub(crate) const MAX_TEXT_BYTES: usize = 50_000_000;

pub(crate) fn check_length(bytes: usize) -> Result<(), String> {
    if bytes > MAX_TEXT_BYTES {
        return Err(format!("the result would be longer than {} MB", MAX_TEXT_BYTES / 1_000_000));
    }
    Ok(())
}

/// Whether the text has anything to fill in.
pub fn is_template(text: &str) -> bool {
    text.contains("{{") || text.contains("{%")
}

/// What is wrong with a template, or why it could not be filled in, as a sentence.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct TemplateError {
    pub message: String,
}

impl From<String> for TemplateError {
    fn from(message: String) -> Self {
        Self { message }
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Options<'a> {
    /// The names that a path may start with.
    pub roots: &'a [&'a str],
    pub escape: Option<Escape>,
}

impl Default for Options<'_> {
    fn default() -> Self {
        Self { roots: &["trigger", "steps", Scope::RUN], escape: None }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Rendered {
    /// Text, unless the template is exactly one `{{ }}`: that keeps its type, and is null if missing.
    pub value: Value,
    /// The paths that were read but not there, such as `trigger.fields['Job title']`.
    pub missing: Vec<String>,
}

/// The start of a path that a template reads: `steps` and `lead` for `steps.lead.id`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Reference {
    pub root: String,
    /// None if the whole root is read, or the key is computed.
    pub key: Option<String>,
}

#[derive(Debug, Clone)]
pub struct Template {
    nodes: Vec<Node>,
    escape: Option<Escape>,
    references: Vec<Reference>,
}

impl Template {
    /// Compiles a template that may read `trigger`, `steps` and `run`.
    pub fn compile(source: &str) -> Result<Self, TemplateError> {
        Self::compile_with(source, Options::default())
    }

    pub fn compile_with(source: &str, options: Options<'_>) -> Result<Self, TemplateError> {
        let (nodes, references) = lower::lower(&parse::parse(source)?, source, options.roots)?;
        if let Some(escape) = options.escape {
            escape.check(&nodes)?;
        }
        Ok(Self { nodes, escape: options.escape, references })
    }

    pub fn render(&self, scope: &Scope) -> Result<Rendered, TemplateError> {
        let mut eval = eval::Eval::new(scope, self.escape);
        match eval.template(&self.nodes) {
            Ok(value) => Ok(Rendered { value, missing: eval.missing }),
            Err(cause) => Err(format!("The template could not be filled in: {cause}.").into()),
        }
    }

    pub fn references(&self) -> &[Reference] {
        &self.references
    }
}
