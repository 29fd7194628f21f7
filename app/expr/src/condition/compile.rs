//! Checks a condition as it was written.

use regex::{Regex, RegexBuilder};
use serde_json::{Map, Value};

use super::{ConditionError, Node, Operand, Operator, Rule, operators};
use crate::{Number, as_text, date::Moment, describe, did_you_mean, is_empty, is_template, json, read_bool};

const GROUP_KEYS: [&str; 2] = ["all", "any"];
const RULE_KEYS: [&str; 4] = ["left", "op", "right", "case_sensitive"];
const MAX_PATTERN_BYTES: usize = 2_000_000;
/// What people write for an operator, where its name is too far away to be suggested by its spelling.
const SYNONYMS: [(&str, &str); 11] = [
    ("=", "equals"),
    ("==", "equals"),
    ("!=", "does_not_equal"),
    ("not_equals", "does_not_equal"),
    ("not_contains", "does_not_contain"),
    (">", "greater_than"),
    (">=", "greater_than_or_equal"),
    ("<", "less_than"),
    ("<=", "less_than_or_equal"),
    ("in", "is_in"),
    ("regex", "matches"),
];

pub(super) fn compile(written: &Value) -> (Node, Vec<ConditionError>) {
    let mut compiler = Compiler { errors: Vec::new() };
    let node = compiler.group(written.as_object().unwrap_or(&Map::new()), "");
    (node.unwrap_or(Node::Unfinished { pointer: String::new() }), compiler.errors)
}

struct Compiler {
    errors: Vec<ConditionError>,
}

impl Compiler {
    /// Notes the error, if it is one, so that checking can go on.
    fn keep<T>(&mut self, pointer: &str, key: &str, result: Result<T, String>) -> Option<T> {
        let pointer = if key.is_empty() { pointer.to_owned() } else { json::pointer(pointer, key) };
        result.map_err(|message| self.errors.push(ConditionError { pointer, message })).ok()
    }

    fn refuse_other_keys(&mut self, written: &Map<String, Value>, known: &[&str], pointer: &str) {
        for key in written.keys().filter(|key| !known.contains(&key.as_str())) {
            let (list, hint) = (known.join("`, `"), did_you_mean(key, known.iter().copied()));
            self.keep::<()>(pointer, key, Err(format!("`{key}` is not one of `{list}`.{hint}")));
        }
    }

    fn group(&mut self, written: &Map<String, Value>, pointer: &str) -> Option<Node> {
        self.refuse_other_keys(written, &GROUP_KEYS, pointer);
        let key = match GROUP_KEYS.map(|key| written.get(key).is_some_and(|rules| !rules.is_null())) {
            [true, false] => Ok("all"),
            [false, true] => Ok("any"),
            [true, true] => {
                Err("Use `all` or `any`, not both. To combine them, put one in the other's list.".into())
            }
            [false, false] => {
                Err("List the rules under `all` (each must hold) or `any` (one must hold).".into())
            }
        };
        let key = self.keep(pointer, "", key)?;
        let rules = written[key].as_array().filter(|rules| !rules.is_empty());
        let rules =
            self.keep(pointer, key, rules.ok_or(format!("`{key}` needs a list of at least one rule.")))?;
        let member = |(index, rule)| {
            let pointer = format!("{pointer}/{key}/{index}");
            self.member(rule, &pointer).unwrap_or(Node::Unfinished { pointer })
        };
        let members = rules.iter().enumerate().map(member).collect();
        Some(Node::Group { all: key == "all", members })
    }

    fn member(&mut self, written: &Value, pointer: &str) -> Option<Node> {
        let refusal = || format!("A rule has `left`, `op` and `right`, but this is {}.", describe(written));
        let written = self.keep(pointer, "", written.as_object().ok_or_else(refusal))?;
        if GROUP_KEYS.iter().any(|key| written.contains_key(*key)) {
            self.group(written, pointer)
        } else {
            self.rule(written, pointer).map(Node::Rule)
        }
    }

    fn rule(&mut self, written: &Map<String, Value>, pointer: &str) -> Option<Rule> {
        self.refuse_other_keys(written, &RULE_KEYS, pointer);
        let [left, op, right, case_sensitive] = RULE_KEYS.map(|key| written.get(key).unwrap_or(&Value::Null));
        let subject = self.keep(pointer, "left", subject(left));
        let case_sensitive = read_bool(case_sensitive)
            .or(case_sensitive.is_null().then_some(false))
            .ok_or_else(|| format!("`case_sensitive` is true or false, not {}.", describe(case_sensitive)));
        let case_sensitive = self.keep(pointer, "case_sensitive", case_sensitive).unwrap_or_default();
        let operator = self.keep(pointer, "op", operator(op))?;
        let pattern = self.keep(pointer, "right", operand(operator, right, case_sensitive))?;
        Some(Rule { pointer: pointer.to_owned(), subject: subject?, operator, case_sensitive, pattern })
    }
}

fn subject(left: &Value) -> Result<Option<String>, String> {
    if is_empty(left) {
        return Err("A rule needs `left`: the value to test, such as \"{{ trigger.subject }}\".".into());
    }
    let text = left.as_str().unwrap_or_default().trim();
    if !is_template(text) && ["trigger.", "steps.", "row."].iter().any(|root| text.starts_with(root)) {
        return Err(format!("This is plain text. To test the value, write \"{{{{ {text} }}}}\"."));
    }
    Ok(super::subject::name(text))
}

fn operator(op: &Value) -> Result<&'static Operator, String> {
    let name = as_text(op);
    if name.is_empty() {
        return Err("A rule needs `op`, such as `equals`, `contains` or `is_not_empty`.".into());
    }
    operators().iter().find(|operator| operator.name == name).ok_or_else(|| {
        let meant =
            SYNONYMS.iter().find(|(synonym, _)| *synonym == name).map_or(name.as_ref(), |(_, meant)| meant);
        let hint = did_you_mean(meant, operators().iter().map(|operator| operator.name));
        format!("There is no operator called `{name}`.{hint}")
    })
}

/// Checks `right`, and compiles it if it is a pattern.
fn operand(operator: &Operator, right: &Value, case_sensitive: bool) -> Result<Option<Regex>, String> {
    let (name, templated) = (operator.name, right.as_str().is_some_and(is_template));
    let unreadable = match operator.right {
        Operand::None if is_empty(right) => None,
        Operand::None => return Err(format!("`{name}` takes no `right`.")),
        _ if is_empty(right) => {
            return Err(format!(
                "`{name}` needs a `right` to compare with. To test for nothing, use `is_empty`."
            ));
        }
        Operand::Pattern if templated => {
            return Err("A pattern is written out, and cannot be a template.".into());
        }
        Operand::Pattern => return pattern(&as_text(right), case_sensitive).map(Some),
        Operand::Text if right.is_array() => {
            return Err(format!("`{name}` takes one value. For several, use `is_in`, or a rule for each."));
        }
        Operand::Number if !templated => Number::read(right).err(),
        Operand::Date if !templated => Moment::read(right, None).err(),
        _ => None,
    };
    unreadable.map_or(Ok(None), |cause| Err(format!("`{name}` cannot use this, because {cause}.")))
}

fn pattern(source: &str, case_sensitive: bool) -> Result<Regex, String> {
    let built =
        RegexBuilder::new(source).case_insensitive(!case_sensitive).size_limit(MAX_PATTERN_BYTES).build();
    built.map_err(|error| {
        let error = error.to_string();
        let cause = error.rsplit("error: ").next().unwrap_or_default().trim_end_matches('.');
        format!("This is not a valid regular expression: {cause}.")
    })
}
