//! A WHERE clause bound to fields, ready to be tried on records.

use std::cmp::Ordering;
use std::collections::HashSet;
use std::sync::Arc;

use regex::Regex;

use super::lexer::Token;
use super::literal::{self, Operand};
use super::path::Path;
use super::syntax::{Column, Comparison, Condition, Literal, Query, Test};
use super::{Parsed, Problem, Scope};
use crate::data::{Id, Org, Record, Table, Value, Viewer};
use crate::schema::{Field, FieldType, Object};

/// Stands for null among the keys of a set. No stored value has it, since empty text is stored as null.
const NULL_KEY: &str = "";

pub enum Filter {
    All(Vec<Filter>),
    Any(Vec<Filter>),
    Not(Box<Filter>),
    Field(Path, Check),
}

/// A limit, and how a value must compare with it.
type Bound = (Value, fn(Ordering) -> bool);

pub enum Check {
    Among(HashSet<String>),
    Within(Vec<Bound>),
    Like(Regex),
    /// The choices must hold every part of one of these.
    Includes(Vec<String>),
}

impl Filter {
    pub fn accepts(&self, org: &Org, viewer: Viewer, record: &Record) -> bool {
        match self {
            Self::All(terms) => terms.iter().all(|term| term.accepts(org, viewer, record)),
            Self::Any(terms) => terms.iter().any(|term| term.accepts(org, viewer, record)),
            Self::Not(term) => !term.accepts(org, viewer, record),
            Self::Field(path, check) => check.accepts(path.read(org, viewer, record)),
        }
    }

    /// Every record that could match, perhaps repeated, if indexes can tell.
    pub fn candidates<'a>(&self, table: &'a Table) -> Option<Vec<&'a Arc<Record>>> {
        match self {
            Self::All(terms) => terms.iter().find_map(|term| term.candidates(table)),
            Self::Any(terms) => terms
                .iter()
                .map(|term| term.candidates(table))
                .collect::<Option<Vec<_>>>()
                .map(|all| all.concat()),
            Self::Field(Path { lookups, field, .. }, Check::Among(keys)) if lookups.is_empty() => {
                if field.kind == FieldType::Id {
                    return Some(keys.iter().filter_map(|key| table.get(Id::parse(key)?)).collect());
                }
                (table.is_indexed(field.slot) && !keys.contains(NULL_KEY))
                    .then(|| keys.iter().flat_map(|key| table.find(field.slot, key.clone())).collect())
            }
            _ => None,
        }
    }
}

impl Check {
    fn accepts(&self, value: Option<Value>) -> bool {
        let Some(value) = value else { return matches!(self, Self::Among(keys) if keys.contains(NULL_KEY)) };
        match self {
            Self::Among(keys) => keys.contains(&value.key()),
            Self::Within(bounds) => {
                let value = value.folded();
                bounds.iter().all(|(bound, holds)| value.partial_cmp(bound).is_some_and(holds))
            }
            Self::Like(pattern) => matches!(value, Value::Text(text) if pattern.is_match(&text)),
            Self::Includes(options) => {
                let held = value.key();
                let holds = |wanted: &str| held.split(';').any(|choice| choice == wanted.trim());
                options.iter().any(|option| option.split(';').all(holds))
            }
        }
    }
}

impl Scope<'_> {
    /// A semi-join is allowed only where `may_join`: at the top, and not under OR or NOT.
    pub(super) fn filter(self, object: &Object, condition: &Condition, may_join: bool) -> Parsed<Filter> {
        let each = |terms: &[Condition], may_join| -> Parsed<Vec<_>> {
            terms.iter().map(|term| self.filter(object, term, may_join)).collect()
        };
        Ok(match condition {
            Condition::All(terms) => Filter::All(each(terms, may_join)?),
            Condition::Any(terms) => Filter::Any(each(terms, false)?),
            Condition::Not(term) => Filter::Not(Box::new(self.filter(object, term, false)?)),
            Condition::Test { field, test: Test::InQuery(_), .. } if !may_join => {
                let message = "Semi join sub-selects are only allowed at the top level WHERE expressions \
                    and not in nested WHERE expressions.";
                return Err(Problem::malformed(field.at, message));
            }
            Condition::Test { field, test, negated } => {
                let path = Path::bind(self.org, object, field)?;
                let check = self.check(&path.field, field, test)?;
                let filter = Filter::Field(path, check);
                if *negated { Filter::Not(Box::new(filter)) } else { filter }
            }
        })
    }

    fn check(self, field: &Field, token: &Token, test: &Test) -> Parsed<Check> {
        let kind = field.kind;
        if !field.is_filterable() || kind == FieldType::Address {
            let message = format!("field '{}' can not be filtered in a query call", field.name);
            return Err(Problem::new("INVALID_FIELD", token.at, message));
        }
        let misfit = || {
            let message = format!("invalid operator on {} field", kind.soap_name().to_lowercase());
            Problem::new("INVALID_QUERY_FILTER_OPERATOR", token.at, message)
        };
        let key = |literal: &Literal| match literal::operand(self.viewer, field, literal)? {
            Operand::Null => Ok(NULL_KEY.to_owned()),
            Operand::One(value) => Ok(value.key()),
            Operand::Period(_) => Err(misfit()),
        };
        let is_multiple = kind == FieldType::Multipicklist;
        match test {
            Test::Compare(comparison, literal) => {
                let is_ordered = kind != FieldType::Boolean && !is_multiple;
                let check = compare(*comparison, literal::operand(self.viewer, field, literal)?);
                check.filter(|_| is_ordered || *comparison == Comparison::Equal).ok_or_else(misfit)
            }
            Test::In(literals) => literals.iter().map(key).collect::<Parsed<_>>().map(Check::Among),
            Test::InQuery(query) if kind.is_id() => self.semi_join(query).map(Check::Among),
            Test::Like(pattern) if kind.is_text() && !is_multiple => {
                literal::pattern(pattern).map(Check::Like)
            }
            Test::Includes(literals) if is_multiple => {
                literals.iter().map(key).collect::<Parsed<_>>().map(Check::Includes)
            }
            _ => Err(misfit()),
        }
    }

    fn semi_join(self, query: &Query) -> Parsed<HashSet<String>> {
        let table = self.table(&query.object)?;
        let is_plain = !query.is_aggregate()
            && query.order.is_empty()
            && query.limit.is_none()
            && query.offset.is_none();
        let ([Column::Field(column)], true) = (&query.columns[..], is_plain) else {
            let message = "A semi join sub-select has exactly one field, and no ORDER BY, LIMIT or OFFSET.";
            return Err(Problem::malformed(query.object.at, message));
        };
        let Path { lookups, field, .. } = Path::bind(self.org, &table.object, column)?;
        if !lookups.is_empty() || !field.kind.is_id() {
            let message =
                format!("The inner select field '{}' must be an id field of its own object", column.text);
            return Err(Problem::new("INVALID_QUERY_FILTER_OPERATOR", column.at, message));
        }
        let records = self.matching(table, query, false)?;
        Ok(records.iter().filter_map(|record| record.get(field.slot)).map(Value::key).collect())
    }
}

fn compare(comparison: Comparison, operand: Operand) -> Option<Check> {
    use Comparison::*;
    Some(Check::Within(match (comparison, operand) {
        (Equal, Operand::Null) => return Some(Check::Among([NULL_KEY.to_owned()].into())),
        (_, Operand::Null) => return None,
        (Equal, Operand::One(value)) => return Some(Check::Among([value.key()].into())),
        (Less, Operand::One(value)) => vec![(value.folded(), Ordering::is_lt)],
        (AtMost, Operand::One(value)) => vec![(value.folded(), Ordering::is_le)],
        (Greater, Operand::One(value)) => vec![(value.folded(), Ordering::is_gt)],
        (AtLeast, Operand::One(value)) => vec![(value.folded(), Ordering::is_ge)],
        (Equal, Operand::Period(days)) => vec![(days.start, Ordering::is_ge), (days.end, Ordering::is_lt)],
        (Less, Operand::Period(days)) => vec![(days.start, Ordering::is_lt)],
        (AtMost, Operand::Period(days)) => vec![(days.end, Ordering::is_lt)],
        (Greater, Operand::Period(days)) => vec![(days.end, Ordering::is_ge)],
        (AtLeast, Operand::Period(days)) => vec![(days.start, Ordering::is_ge)],
    }))
}
