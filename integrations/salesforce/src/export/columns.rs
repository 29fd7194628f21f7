//! From what a user selects to flat, typed columns.

use std::{
    sync::{Arc, LazyLock},
    time::Instant,
};

use leadwire_sdk::{Failure, Outcome, table::Column};
use regex::Regex;

use super::types::{column_of, kind_of};
use crate::{
    Salesforce,
    describe::{self, Field, Freshness, Object},
};

const AGGREGATES: [&str; 6] = ["count", "count_distinct", "sum", "avg", "min", "max"];

/// A path, or functions around one, and then perhaps an alias.
static EXPRESSION: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?-u)^(?:(?<function>\w+)\s*\(\s*(?:\w+\s*\(\s*)*(?<inner>[\w.]+)[\s)]*\)|(?<path>[\w.]+))(?:\s+(?<alias>\w+))?$";
    Regex::new(pattern).expect("valid")
});

pub struct Selected {
    /// As it stands in the query.
    pub expression: String,
    /// Its name is also the path to its value in a record of a reply.
    pub column: Column,
    /// It is a field as it is, without a function or an alias.
    pub is_plain: bool,
    pub is_currency: bool,
}

pub struct Selection<'a> {
    salesforce: &'a Salesforce,
    object: &'a Arc<Object>,
    alias: Option<&'a str>,
    pub is_aggregate: bool,
    pub has_alias: bool,
    unnamed_aggregates: usize,
    pub all: Vec<Selected>,
}

impl<'a> Selection<'a> {
    pub fn new(salesforce: &'a Salesforce, object: &'a Arc<Object>, alias: Option<&'a str>) -> Self {
        let all = Vec::new();
        Self { salesforce, object, alias, is_aggregate: false, has_alias: false, unnamed_aggregates: 0, all }
    }

    pub fn is_aggregated(typed: &str) -> bool {
        let function = typed.split_once('(').map(|(function, _)| function.trim().to_lowercase());
        function.is_some_and(|function| AGGREGATES.contains(&function.as_str()))
    }

    pub async fn add(&mut self, typed: &str) -> Outcome<()> {
        let found = EXPRESSION.captures(typed.trim()).ok_or_else(|| not_a_column(typed))?;
        let part = |name| found.name(name).map(|part| part.as_str());
        let (function, alias) = (part("function").map(str::to_lowercase), part("alias"));
        let path = part("inner").or(part("path")).unwrap_or_default();
        if function.as_deref() == Some("fields") {
            return self.add_group(path);
        }
        let (parents, holder, field) = self.follow(path).await?;
        if function.is_none() && alias.is_none() && !self.is_aggregate {
            return self.add_field(&parents, &holder, &field);
        }
        let kind = kind_of(function.as_deref(), &field);
        let name = match (alias, function.as_deref()) {
            (Some(alias), _) => alias.to_owned(),
            (None, Some("tolabel" | "convertcurrency" | "format")) if !self.is_aggregate => {
                format!("{parents}{}", field.name)
            }
            (None, None | Some("tolabel")) => field.name.clone(),
            (None, Some(_)) => {
                self.unnamed_aggregates += 1;
                format!("expr{}", self.unnamed_aggregates - 1)
            }
        };
        self.has_alias |= alias.is_some();
        let label = (!Self::is_aggregated(typed) && alias.is_none()).then(|| field.label.clone());
        let column = Column { label, ..Column::new(name, kind) };
        self.push(Selected {
            expression: typed.trim().to_owned(),
            column,
            is_plain: false,
            is_currency: false,
        })
    }

    /// Bulk takes no `FIELDS()`, and REST only for 200 rows.
    fn add_group(&mut self, group: &str) -> Outcome<()> {
        let is_wanted: fn(&Field) -> bool = match group.to_lowercase().as_str() {
            "all" => |_| true,
            "standard" => |field| !field.custom,
            "custom" => |field| field.custom,
            _ => return Err(not_a_column(&format!("FIELDS({group})"))),
        };
        let object = self.object;
        let mut fields =
            object.fields.iter().filter(|field| is_wanted(field) && field.kind != describe::Kind::Base64);
        fields.try_for_each(|field| self.add_field("", object, field))
    }

    pub fn add_field(&mut self, parents: &str, holder: &Object, field: &Field) -> Outcome<()> {
        if field.kind == describe::Kind::Base64 {
            let message = format!("{} is a file's content, which cannot be put in a table.", field.label);
            return Err(Failure::permanent("INVALID_FIELD", message));
        }
        for part in parts_of(holder, field) {
            let name = format!("{parents}{}", part.name);
            let (column, is_currency) = (column_of(&name, part), part.kind == describe::Kind::Currency);
            self.push(Selected { column, expression: name, is_plain: true, is_currency })?;
        }
        Ok(())
    }

    fn push(&mut self, selected: Selected) -> Outcome<()> {
        let Some(at) = self.position(&selected.column.name) else {
            self.all.push(selected);
            return Ok(());
        };
        if self.all[at].expression.eq_ignore_ascii_case(&selected.expression) {
            return Ok(());
        }
        let (name, first, second) = (&selected.column.name, &self.all[at].expression, &selected.expression);
        let message = format!("`{first}` and `{second}` would both be the column {name}. Give one an alias.");
        Err(Failure::permanent("INVALID_FIELD", message))
    }

    pub fn position(&self, name: &str) -> Option<usize> {
        self.all.iter().position(|selected| selected.column.name.eq_ignore_ascii_case(name.trim()))
    }

    /// The field at the end of a path, its object, and the lookups before it, each with its dot.
    async fn follow(&self, path: &str) -> Outcome<(String, Arc<Object>, Arc<Field>)> {
        let mut steps: Vec<&str> = path.split('.').collect();
        let name = steps.pop().unwrap_or_default();
        let is_root = |step: &str| step.eq_ignore_ascii_case(self.alias.unwrap_or(&self.object.name));
        let skipped = usize::from(steps.first().is_some_and(|step| is_root(step)));
        let (mut holder, mut parents, asked) = (self.object.clone(), String::new(), Instant::now());
        for step in &steps[skipped..] {
            let is_named = |name: &&String| name.eq_ignore_ascii_case(step);
            let lookup = holder.fields.iter().find_map(|field| {
                Some((field.relationship_name.as_ref().filter(is_named)?, field.reference_to.as_slice()))
            });
            let Some((relationship, [target, others @ ..])) = lookup else {
                let message = format!(
                    "{} has no lookup `{step}`, or the connection's user may not see it.",
                    holder.label
                );
                return Err(Failure::permanent("INVALID_FIELD", message));
            };
            parents = format!("{parents}{relationship}.");
            // A lookup to several objects reaches a few fields that they share, most of which a user has.
            let target = if others.is_empty() { target.clone() } else { "User".into() };
            let is_shared = !others.is_empty();
            holder = self.salesforce.describe(&target, Freshness::Cached).await?;
            if is_shared && holder.get(name).is_none() && Some(step) == steps.last() {
                let field = Field { name: name.into(), label: name.into(), ..Field::default() };
                return Ok((parents, holder, field.into()));
            }
        }
        if !parents.is_empty() && holder.get(name).is_none() {
            holder = self.salesforce.describe(&holder.name, Freshness::Since(asked)).await?;
        }
        let field = holder.field(name)?.clone();
        Ok((parents, holder, field))
    }
}

/// An address or a location is its parts. Any other field is itself.
pub fn parts_of<'a>(object: &'a Object, field: &'a Field) -> Vec<&'a Field> {
    let is_part = |part: &&Field| {
        field.kind == describe::Kind::Other
            && part.name != field.name
            && part.compound_field_name.as_ref() == Some(&field.name)
    };
    let parts: Vec<&Field> = object.fields.iter().map(AsRef::as_ref).filter(is_part).collect();
    if parts.is_empty() { vec![field] } else { parts }
}

fn not_a_column(typed: &str) -> Failure {
    let advice = match typed.trim().to_uppercase() {
        upper if upper.starts_with('(') => {
            "A table has no nested rows. Export the children in a step of their own."
        }
        upper if upper.starts_with("COUNT") => "Count a field, as in COUNT(Id).",
        _ => "A column is a field, a parent's field such as Account.Name, or a function of one.",
    };
    Failure::permanent("INVALID_FIELD", format!("`{typed:.100}` cannot be exported. {advice}"))
}
