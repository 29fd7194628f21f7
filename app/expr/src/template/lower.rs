//! Turns minijinja's tree into ours, refusing unknown names and whatever the language leaves out.

use minijinja::machinery::ast::{self, BinOpKind, CallArg, Stmt, UnaryOpKind};
use serde_json::Value;

use super::{
    Reference,
    ops::{Arithmetic, Comparison, is_true},
    tree::{Expr, Node},
};
use crate::{Scope, Transform, did_you_mean, is_empty, json, transforms};

type Test = fn(&Value) -> bool;
const TESTS: [(&str, Test); 4] = [
    ("defined", |value| !value.is_null()),
    ("undefined", Value::is_null),
    ("none", Value::is_null),
    ("empty", is_empty),
];

pub(super) fn lower(
    tree: &Stmt,
    source: &str,
    roots: &[&str],
) -> Result<(Vec<Node>, Vec<Reference>), String> {
    let mut lower = Lower { source, roots, locals: Vec::new(), references: Vec::new() };
    let nodes = lower.block(std::slice::from_ref(tree))?;
    let is_unknown = |read: &Reference| {
        read.root == Scope::RUN && read.key.as_ref().is_some_and(|key| key != "started_at")
    };
    if lower.references.iter().any(is_unknown) {
        return Err("`run` has only `run.started_at`, the time at which the run began.".into());
    }
    Ok((nodes, lower.references))
}

struct Lower<'a> {
    source: &'a str,
    roots: &'a [&'a str],
    locals: Vec<String>,
    references: Vec<Reference>,
}

impl Lower<'_> {
    fn block(&mut self, statements: &[Stmt]) -> Result<Vec<Node>, String> {
        let mut nodes = Vec::new();
        for statement in statements {
            match statement {
                Stmt::Template(template) => nodes.extend(self.block(&template.children)?),
                Stmt::EmitRaw(text) => nodes.push(Node::Text(text.raw.to_owned())),
                Stmt::EmitExpr(insert) => nodes.push(Node::Insert(self.expr(&insert.expr)?)),
                Stmt::IfCond(branch) => nodes.push(Node::If {
                    test: self.expr(&branch.expr)?,
                    then: self.block(&branch.true_body)?,
                    otherwise: self.block(&branch.false_body)?,
                }),
                Stmt::ForLoop(each) => nodes.push(self.for_loop(each)?),
                _ => return Err("Only `if`, `for` and `raw` can be used between `{%` and `%}`.".to_owned()),
            }
        }
        Ok(nodes)
    }

    fn for_loop(&mut self, each: &ast::ForLoop) -> Result<Node, String> {
        let (ast::Expr::Var(name), None, false) = (&each.target, &each.filter_expr, each.recursive) else {
            return Err(
                "Write a loop as `{% for item in list %}`, with one name and nothing after the list.".into(),
            );
        };
        let items = self.expr(&each.iter)?;
        self.locals.extend([name.id.to_owned(), "loop".to_owned()]);
        let body = self.block(&each.body)?;
        self.locals.truncate(self.locals.len() - 2);
        Ok(Node::For { name: name.id.to_owned(), items, body, otherwise: self.block(&each.else_body)? })
    }

    fn boxed(&mut self, expr: &ast::Expr) -> Result<Box<Expr>, String> {
        self.expr(expr).map(Box::new)
    }

    fn list(&mut self, items: &[ast::Expr]) -> Result<Vec<Expr>, String> {
        items.iter().map(|item| self.expr(item)).collect()
    }

    fn expr(&mut self, expr: &ast::Expr) -> Result<Expr, String> {
        match expr {
            ast::Expr::Const(constant) => Ok(Expr::Literal(self.literal(constant))),
            ast::Expr::Var(var) => self.variable(var),
            ast::Expr::GetAttr(get) => self.member(&get.expr, Expr::Literal(get.name.into())),
            ast::Expr::GetItem(get) => {
                self.expr(&get.subscript_expr).and_then(|key| self.member(&get.expr, key))
            }
            ast::Expr::List(list) => self.list(&list.items).map(Expr::List),
            ast::Expr::Tuple(tuple) => self.list(&tuple.items).map(Expr::List),
            ast::Expr::Map(map) => self.object(map),
            ast::Expr::UnaryOp(unary) => self.unary(unary),
            ast::Expr::BinOp(binary) => self.binary(binary),
            ast::Expr::IfExpr(choice) => self.choice(choice),
            ast::Expr::Filter(filter) => self.transform(filter),
            ast::Expr::Test(test) => self.test(test),
            ast::Expr::Compare(_) => Err("Compare two values at a time, as in `1 < x and x < 9`.".into()),
            ast::Expr::Slice(_) => {
                Err("To take a part of a value, use `truncate`, `split`, `first` or `last`.".into())
            }
            ast::Expr::Call(_) => {
                Err("Templates have no functions. Put a transform after a bar, as in `name | lower`.".into())
            }
        }
    }

    /// Numbers are read from the source again, because the parser rounds long ones and drops leading zeros.
    fn literal(&self, constant: &ast::Spanned<ast::Const>) -> Value {
        if !constant.value.is_number() {
            return serde_json::to_value(&constant.value).unwrap_or_default();
        }
        let span = constant.span();
        let written = &self.source[span.start_offset as usize..span.end_offset as usize];
        json::parse(written).unwrap_or_else(|_| written.into())
    }

    fn variable(&mut self, var: &ast::Spanned<ast::Var>) -> Result<Expr, String> {
        let name = var.id;
        if self.locals.iter().any(|local| local == name) {
            return Ok(Expr::Path(name.to_owned(), Vec::new()));
        }
        if self.roots.contains(&name) {
            self.references.push(Reference { root: name.to_owned(), key: None });
            return Ok(Expr::Path(name.to_owned(), Vec::new()));
        }
        if name == "null" {
            return Ok(Expr::Literal(Value::Null));
        }
        let hint = if self.source[..var.span().start_offset as usize].ends_with('-') {
            " Write a name with hyphens in brackets, as in `trigger.headers['user-agent']`.".to_owned()
        } else if matches!(name, "now" | "today") && self.roots.contains(&Scope::RUN) {
            " The time at which the run began is `run.started_at`.".to_owned()
        } else {
            did_you_mean(name, self.roots.iter().copied())
        };
        let roots = self.roots.join("` or `");
        Err(format!(
            "`{name}` is not known here: a path starts with `{roots}`, and text goes in quotes.{hint}"
        ))
    }

    fn member(&mut self, of: &ast::Expr, key: Expr) -> Result<Expr, String> {
        let known = self.references.len();
        Ok(match self.expr(of)? {
            Expr::Path(root, mut keys) => {
                if let (true, Expr::Literal(key)) = (keys.is_empty(), &key)
                    && let Some(reference) = self.references.get_mut(known)
                {
                    reference.key = Some(crate::to_text(key));
                }
                keys.push(key);
                Expr::Path(root, keys)
            }
            computed => Expr::Member(Box::new(computed), Box::new(key)),
        })
    }

    fn object(&mut self, map: &ast::Map) -> Result<Expr, String> {
        Ok(Expr::Object(self.list(&map.keys)?.into_iter().zip(self.list(&map.values)?).collect()))
    }

    fn unary(&mut self, unary: &ast::UnaryOp) -> Result<Expr, String> {
        let operand = self.boxed(&unary.expr)?;
        Ok(match unary.op {
            UnaryOpKind::Not => Expr::Is(|value| !is_true(value), operand),
            UnaryOpKind::Neg => {
                Expr::Calculate(Arithmetic::Subtract, Box::new(Expr::Literal(0.into())), operand)
            }
        })
    }

    fn binary(&mut self, binary: &ast::BinOp) -> Result<Expr, String> {
        let (left, right) = (self.boxed(&binary.left)?, self.boxed(&binary.right)?);
        Ok(match binary.op {
            BinOpKind::ScAnd => Expr::And(left, right),
            BinOpKind::ScOr => Expr::Or(left, right),
            BinOpKind::Concat => Expr::Concat(left, right),
            BinOpKind::Eq => Expr::Compare(Comparison::Equal, left, right),
            BinOpKind::Ne => Expr::Compare(Comparison::NotEqual, left, right),
            BinOpKind::In => Expr::Compare(Comparison::In, left, right),
            BinOpKind::Lt => Expr::Compare(Comparison::Order(|order| order.is_lt()), left, right),
            BinOpKind::Lte => Expr::Compare(Comparison::Order(|order| order.is_le()), left, right),
            BinOpKind::Gt => Expr::Compare(Comparison::Order(|order| order.is_gt()), left, right),
            BinOpKind::Gte => Expr::Compare(Comparison::Order(|order| order.is_ge()), left, right),
            BinOpKind::Add => Expr::Calculate(Arithmetic::Add, left, right),
            BinOpKind::Sub => Expr::Calculate(Arithmetic::Subtract, left, right),
            BinOpKind::Mul => Expr::Calculate(Arithmetic::Multiply, left, right),
            BinOpKind::Div => Expr::Calculate(Arithmetic::Divide, left, right),
            BinOpKind::FloorDiv => Expr::Calculate(Arithmetic::DivideWhole, left, right),
            BinOpKind::Rem => Expr::Calculate(Arithmetic::Remainder, left, right),
            BinOpKind::Pow => return Err("Templates have no `**`. Multiply with `*`.".into()),
        })
    }

    fn choice(&mut self, choice: &ast::IfExpr) -> Result<Expr, String> {
        let otherwise =
            choice.false_expr.as_ref().map_or(Ok(Expr::Literal(Value::Null)), |e| self.expr(e))?;
        let (test, then) = (self.boxed(&choice.test_expr)?, self.boxed(&choice.true_expr)?);
        Ok(Expr::Choose { test, then, otherwise: Box::new(otherwise) })
    }

    fn test(&mut self, test: &ast::Test) -> Result<Expr, String> {
        match TESTS.iter().find(|(name, _)| *name == test.name && test.args.is_empty()) {
            Some((_, holds)) => Ok(Expr::Is(*holds, self.boxed(&test.expr)?)),
            None => Err(format!("After `is` comes `{}`.", TESTS.map(|(name, _)| name).join("` or `"))),
        }
    }

    fn transform(&mut self, filter: &ast::Filter) -> Result<Expr, String> {
        let name = filter.name;
        let (Some(transform), Some(input)) = (transforms().find(|t| t.name == name), &filter.expr) else {
            let hint = did_you_mean(name, transforms().map(|transform| transform.name));
            return Err(format!("There is no transform called `{name}`.{hint}"));
        };
        let input = self.boxed(input)?;
        if input.ends_with("raw") {
            return Err(format!("`raw` must be the last transform, so put it after `{name}`."));
        }
        Ok(Expr::Transform(transform, input, self.arguments(transform, &filter.args)?))
    }

    fn arguments(&mut self, transform: &Transform, given: &[CallArg]) -> Result<Vec<Expr>, String> {
        let usage = || format!("Write `{}`, as in `{}`.", transform.signature(), transform.example);
        let mut arguments = vec![None; transform.parameters.len()];
        for (position, argument) in given.iter().enumerate() {
            let (position, expr) = match argument {
                CallArg::Pos(expr) => (Some(position), expr),
                CallArg::Kwarg(name, expr) => {
                    (transform.parameters.iter().position(|p| p.name == *name), expr)
                }
                CallArg::PosSplat(_) | CallArg::KwargSplat(_) => return Err(usage()),
            };
            let slot =
                position.and_then(|position| arguments.get_mut(position)).filter(|slot| slot.is_none());
            *slot.ok_or_else(usage)? = Some(self.expr(expr)?);
        }
        if arguments[..transform.required].iter().any(Option::is_none) {
            return Err(usage());
        }
        for (parameter, argument) in transform.parameters.iter().zip(&arguments) {
            let checked = match argument {
                None => Ok(()),
                Some(Expr::Literal(value)) => parameter.check(value),
                Some(_) => parameter.check_computed(),
            };
            checked.map_err(|cause| format!("`{}` cannot work, because {cause}.", transform.name))?;
        }
        Ok(arguments.into_iter().map(|argument| argument.unwrap_or(Expr::Literal(Value::Null))).collect())
    }
}
