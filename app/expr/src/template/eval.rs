//! Evaluates a compiled template. Values are borrowed from the scope until something is made of them.

use std::borrow::Cow;

use serde_json::{Map, Value, json};

use super::{
    Escape, check_length,
    ops::{is_true, member},
    tree::{Expr, Node},
};
use crate::{Scope, Transform, as_text, describe, is_empty, to_text};

/// Fuel is counted in bytes read or made, so it bounds both time and memory.
const FUEL: usize = 250_000_000;
/// What one value, or one operation, costs apart from its text.
const UNIT: usize = 64;
const MAX_MISSING: usize = 50;

type Evaluated<'v> = Result<Cow<'v, Value>, String>;

/// A loop's variable, and through `outer` those of the loops around it.
struct Local<'a> {
    name: &'a str,
    value: &'a Value,
    outer: Locals<'a>,
}
type Locals<'a> = Option<&'a Local<'a>>;

pub(super) struct Eval<'s> {
    scope: &'s Scope,
    escape: Option<Escape>,
    fuel: usize,
    pub missing: Vec<String>,
}

impl<'s> Eval<'s> {
    pub fn new(scope: &'s Scope, escape: Option<Escape>) -> Self {
        Self { scope, escape, fuel: FUEL, missing: Vec::new() }
    }

    pub fn template(&mut self, nodes: &[Node]) -> Result<Value, String> {
        if let [Node::Insert(only)] = nodes
            && !matches!(self.escape, Some(Escape::Html | Escape::Xml | Escape::Slack))
        {
            return self.expr(only, None).map(Cow::into_owned);
        }
        let mut out = String::new();
        self.write(nodes, None, &mut out)?;
        Ok(Value::String(out))
    }

    fn write(&mut self, nodes: &[Node], locals: Locals, out: &mut String) -> Result<(), String> {
        for node in nodes {
            match node {
                Node::Text(text) => append(text, out)?,
                Node::Insert(expr) => self.insert(expr, locals, out)?,
                Node::If { test, then, otherwise } => {
                    let holds = is_true(&*self.expr(test, locals)?);
                    self.write(if holds { then } else { otherwise }, locals, out)?;
                }
                Node::For { name, items, body, otherwise } => match &*self.expr(items, locals)? {
                    nothing if is_empty(nothing) => self.write(otherwise, locals, out)?,
                    Value::Array(items) => self.repeat(name, items, body, locals, out)?,
                    Value::Object(_) => return Err("to loop over a group of fields, add `| items`".into()),
                    // A form sends one ticked box as a value, and several as a list.
                    only => self.repeat(name, std::slice::from_ref(only), body, locals, out)?,
                },
            }
        }
        Ok(())
    }

    fn insert(&mut self, expr: &Expr, locals: Locals, out: &mut String) -> Result<(), String> {
        let value = self.read(expr, locals)?;
        let text = as_text(&value);
        match self.escape {
            Some(escape) => append(&escape.apply(expr, &value, &text, out)?, out),
            None => append(&text, out),
        }
    }

    fn repeat(
        &mut self,
        name: &str,
        items: &[Value],
        body: &[Node],
        outer: Locals,
        out: &mut String,
    ) -> Result<(), String> {
        let mut position = json!({ "index": 0, "first": false, "last": false, "length": items.len() });
        for (index, value) in items.iter().enumerate() {
            self.spend(4 * UNIT)?;
            position["index"] = (index + 1).into();
            position["first"] = (index == 0).into();
            position["last"] = (index + 1 == items.len()).into();
            let position = Local { name: "loop", value: &position, outer };
            self.write(body, Some(&Local { name, value, outer: Some(&position) }), out)?;
        }
        Ok(())
    }

    fn spend(&mut self, cost: usize) -> Result<(), String> {
        self.fuel =
            self.fuel.checked_sub(cost).ok_or("it does too much work; use fewer loops or less data")?;
        Ok(())
    }

    /// Evaluates a value whose whole content is about to be read or copied, and pays for that.
    fn read<'v>(&mut self, expr: &'v Expr, locals: Locals<'v>) -> Evaluated<'v>
    where
        's: 'v,
    {
        let value = self.expr(expr, locals)?;
        self.spend(weight(&value))?;
        Ok(value)
    }

    fn expr<'v>(&mut self, expr: &'v Expr, locals: Locals<'v>) -> Evaluated<'v>
    where
        's: 'v,
    {
        self.spend(UNIT)?;
        Ok(Cow::Owned(match expr {
            Expr::Literal(value) => return Ok(Cow::Borrowed(value)),
            Expr::Path(root, keys) => return self.path(root, keys, locals),
            Expr::And(left, right) | Expr::Or(left, right) => {
                let left = self.expr(left, locals)?;
                let decided = is_true(&left) == matches!(expr, Expr::Or(..));
                return if decided { Ok(left) } else { self.expr(right, locals) };
            }
            Expr::Choose { test, then, otherwise } => {
                let holds = is_true(&*self.expr(test, locals)?);
                return self.expr(if holds { then } else { otherwise }, locals);
            }
            Expr::Member(of, key) => {
                member(&*self.read(of, locals)?, &*self.read(key, locals)?).cloned().unwrap_or_default()
            }
            Expr::List(items) => self.list(items, locals)?,
            Expr::Object(members) => self.object(members, locals)?,
            Expr::Transform(transform, input, arguments) => {
                self.transform(transform, input, arguments, locals)?
            }
            Expr::Is(test, operand) => test(&*self.expr(operand, locals)?).into(),
            Expr::Concat(left, right) => self.concat(left, right, locals)?,
            Expr::Compare(how, left, right) => self.both(left, right, locals, |a, b| how.holds(a, b))?.into(),
            Expr::Calculate(how, left, right) => self.both(left, right, locals, |a, b| how.apply(a, b))?,
        }))
    }

    fn both<T>(
        &mut self,
        left: &Expr,
        right: &Expr,
        locals: Locals,
        combine: impl Fn(&Value, &Value) -> Result<T, String>,
    ) -> Result<T, String> {
        combine(&*self.read(left, locals)?, &*self.read(right, locals)?)
    }

    fn concat(&mut self, left: &Expr, right: &Expr, locals: Locals) -> Result<Value, String> {
        self.both(left, right, locals, |left, right| {
            let (left, right) = (as_text(left), as_text(right));
            check_length(left.len() + right.len())?;
            Ok([left, right].concat().into())
        })
    }

    fn list(&mut self, items: &[Expr], locals: Locals) -> Result<Value, String> {
        items.iter().map(|item| self.read(item, locals).map(Cow::into_owned)).collect()
    }

    fn object(&mut self, members: &[(Expr, Expr)], locals: Locals) -> Result<Value, String> {
        let mut object = Map::new();
        for (key, value) in members {
            object.insert(to_text(&*self.read(key, locals)?), self.read(value, locals)?.into_owned());
        }
        Ok(Value::Object(object))
    }

    fn transform(
        &mut self,
        transform: &Transform,
        input: &Expr,
        arguments: &[Expr],
        locals: Locals,
    ) -> Result<Value, String> {
        let input = self.read(input, locals)?;
        if !transform.applies_to(&input) {
            return Ok(input.into_owned());
        }
        let arguments: Vec<_> = arguments.iter().map(|a| self.read(a, locals)).collect::<Result<_, _>>()?;
        let output = (transform.apply)(&input, &arguments)
            .map_err(|cause| format!("`{}` failed, because {cause}", transform.name))?;
        self.spend(weight(&output))?;
        Ok(output)
    }

    fn path<'v>(&mut self, root: &str, keys: &'v [Expr], locals: Locals<'v>) -> Evaluated<'v>
    where
        's: 'v,
    {
        let local = std::iter::successors(locals, |local| local.outer).find(|local| local.name == root);
        let mut found = local.map(|local| local.value).or_else(|| self.scope.get(root)).map(Cow::Borrowed);
        let keys: Vec<_> = keys.iter().map(|key| self.read(key, locals)).collect::<Result<_, _>>()?;
        for key in &keys {
            found = match found {
                Some(Cow::Borrowed(of)) if !of.is_string() => member(of, key).map(Cow::Borrowed),
                Some(of) => self.member_within(&of, key)?.map(Cow::Owned),
                None => break,
            };
        }
        if found.is_none() && self.missing.len() < MAX_MISSING {
            let path = keys.iter().fold(root.to_owned(), |path, key| path + &written_key(key));
            if !self.missing.contains(&path) {
                self.missing.push(path);
            }
        }
        Ok(found.unwrap_or_default())
    }

    /// Reaches into text that is JSON too, since many forms carry their answers in one field.
    fn member_within(&mut self, of: &Value, key: &Value) -> Result<Option<Value>, String> {
        match of.as_str().filter(|text| text.trim_start().starts_with(['{', '['])) {
            Some(text) => {
                self.spend(text.len())?;
                Ok(crate::json::parse(text).ok().and_then(|parsed| member(&parsed, key).cloned()))
            }
            None => Ok(member(of, key).cloned()),
        }
    }
}

fn append(text: &str, out: &mut String) -> Result<(), String> {
    check_length(out.len() + text.len())?;
    out.push_str(text);
    Ok(())
}

/// A key as a template would spell it: `.name`, `['Job title']` or `[0]`.
pub fn written_key(key: &Value) -> String {
    const LONGEST: usize = 200;
    let is_word = |text: &str| {
        text.starts_with(|c: char| !c.is_ascii_digit())
            && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
    };
    match key.as_str().filter(|text| text.len() <= LONGEST) {
        Some(text) if is_word(text) => format!(".{text}"),
        Some(text) => format!("[{}]", written_text(text)),
        None => format!("[{}]", describe(key)),
    }
}

/// Text as a template would spell it, in quotes.
pub fn written_text(text: &str) -> String {
    format!("'{}'", text.replace('\\', "\\\\").replace('\'', "\\'"))
}

fn weight(value: &Value) -> usize {
    UNIT + match value {
        Value::String(text) => text.len(),
        Value::Array(items) => items.iter().map(weight).sum(),
        Value::Object(members) => members.iter().map(|(key, value)| key.len() + weight(value)).sum(),
        _ => 0,
    }
}
