//! Runs a query: which records, in what order, with which columns.

use std::cmp::Ordering;
use std::collections::HashSet;
use std::sync::Arc;

use serde_json::{Value as Json, json};

use super::children::Children;
use super::lexer::Token;
use super::path::Path;
use super::syntax::{Column, Condition, Order, Query};
use super::{Parsed, Problem, Scope};
use crate::data::{Org, Record, Table, Value, Viewer, render};
use crate::schema::{AGGREGATE_RESULT, Object};

const MAX_OFFSET: usize = 2000;
const MAX_ROWS_OF_ALL_FIELDS: usize = 200;

/// A query's records as they were when it ran.
pub struct Found {
    pub(super) object: &'static str,
    pub(super) columns: Arc<[Path]>,
    /// Those of the columns, if the records are aggregates.
    pub(super) names: Vec<String>,
    pub children: Vec<Children>,
    pub records: Vec<Arc<Record>>,
}

impl Found {
    pub(super) fn plain(object: &Object, columns: Arc<[Path]>, records: Vec<Arc<Record>>) -> Self {
        Self { object: object.name, columns, names: Vec::new(), children: Vec::new(), records }
    }

    pub fn is_count(&self) -> bool {
        self.columns.is_empty() && self.children.is_empty()
    }

    pub fn show(&self, org: &Org, viewer: Viewer, record: &Record, version: u32) -> Json {
        if self.object == AGGREGATE_RESULT {
            let mut row = json!({ "attributes": { "type": AGGREGATE_RESULT } });
            for (name, Path { field, .. }) in self.names.iter().zip(&*self.columns) {
                row[name] = render::value(field, record.get(field.slot));
            }
            return row;
        }
        let Some(at) = org.locate(self.object) else { return Json::Null };
        let object = &org.tables[at].object;
        let mut row = render::head(object, record.id, version);
        for column in &*self.columns {
            column.show(org, viewer, (object, record), version, &mut row);
        }
        row
    }
}

impl<'a> Scope<'a> {
    pub(super) fn select(self, query: &Query) -> Parsed<Found> {
        let table = self.table(&query.object)?;
        if table.object.name == "ContentDocumentLink" && !query.condition.as_ref().is_some_and(names_links) {
            let message = "Implementation restriction: ContentDocumentLink requires a filter by a single Id on \
                           ContentDocumentId or LinkedEntityId using the equals operator or multiple Id's using the IN operator.";
            return Err(Problem::malformed(query.object.at, message));
        }
        if query.is_aggregate() {
            return self.aggregate(table, query);
        }
        let columns = self.columns(&table.object, query)?;
        let children =
            query.subqueries().map(|inner| self.children(&table.object, inner)).collect::<Parsed<_>>()?;
        let records = self.arranged(&table.object, query, self.matching(table, query, true)?)?;
        Ok(Found { children, ..Found::plain(&table.object, columns, records) })
    }

    /// Applies ORDER BY, OFFSET and LIMIT.
    pub(super) fn arranged(
        self,
        object: &Object,
        query: &Query,
        records: Vec<&'a Arc<Record>>,
    ) -> Parsed<Vec<Arc<Record>>> {
        let (skipped, at) = query.offset.unwrap_or_default();
        if skipped > MAX_OFFSET {
            return Err(Problem::new(
                "NUMBER_OUTSIDE_VALID_RANGE",
                at,
                "Maximum SOQL offset allowed is 2000",
            ));
        }
        let records = self.sorted(object, &query.order, records)?;
        let records = records.into_iter().skip(skipped).take(query.limit.unwrap_or(usize::MAX));
        Ok(records.cloned().collect())
    }

    pub(super) fn table(self, name: &Token) -> Parsed<&'a Table> {
        let at =
            self.org.require(name.text).map_err(|fault| Problem::new(fault.code, name.at, fault.message))?;
        if self.org.tables[at].object.is_event() {
            let message = format!("entity type {} does not support query", name.text);
            return Err(Problem::new("INVALID_TYPE_FOR_OPERATION", name.at, message));
        }
        Ok(&self.org.tables[at])
    }

    pub(super) fn matching(
        self,
        table: &'a Table,
        query: &Query,
        may_join: bool,
    ) -> Parsed<Vec<&'a Arc<Record>>> {
        let condition = query.condition.as_ref();
        let filter =
            condition.map(|condition| self.filter(&table.object, condition, may_join)).transpose()?;
        let mut records = match filter.as_ref().and_then(|filter| filter.candidates(table)) {
            Some(mut candidates) => {
                candidates.sort_unstable_by_key(|record| record.id);
                candidates.dedup_by_key(|record| record.id);
                candidates
            }
            None => table.rows().iter().collect(),
        };
        records.retain(|record| {
            (self.with_deleted && !record.erased || !record.deleted)
                && self.viewer.sees(&table.object, record)
                && filter.as_ref().is_none_or(|filter| filter.accepts(self.org, self.viewer, record))
        });
        Ok(records)
    }

    pub(super) fn columns(self, object: &Object, query: &Query) -> Parsed<Arc<[Path]>> {
        let (mut columns, mut names) = (Vec::new(), HashSet::new());
        for column in &query.columns {
            let (token, paths) = match column {
                Column::Field(token) => (token, vec![Path::selected(self.org, object, token, None)?]),
                Column::Group(token) => (token, field_group(object, token, query.limit)?),
                Column::Aliased(token, alias) => {
                    (token, vec![Path::selected(self.org, object, token, Some(alias))?])
                }
                Column::Children(_) => continue,
            };
            for path in paths {
                if !names.insert(path.name()) {
                    let message = format!("duplicate field selected: {}", path.name());
                    return Err(Problem::new("INVALID_FIELD", token.at, message));
                }
                columns.push(path);
            }
        }
        Ok(columns.into())
    }

    fn sorted(
        self,
        object: &Object,
        order: &[Order],
        records: Vec<&'a Arc<Record>>,
    ) -> Parsed<Vec<&'a Arc<Record>>> {
        if order.is_empty() {
            return Ok(records);
        }
        let bind = |Order { field: token, .. }: &Order| {
            let path = Path::bind(self.org, object, token)?;
            let message = format!("field '{}' can not be sorted in a query call", path.field.name);
            if path.field.is_sortable() {
                Ok(path)
            } else {
                Err(Problem::new("INVALID_FIELD", token.at, message))
            }
        };
        let paths = order.iter().map(bind).collect::<Parsed<Vec<_>>>()?;
        let keys = |record: &Record| -> Vec<_> {
            paths.iter().map(|path| path.read(self.org, self.viewer, record).map(Value::folded)).collect()
        };
        let mut keyed: Vec<_> = records.into_iter().map(|record| (keys(record), record)).collect();
        keyed.sort_by(|(a, _), (b, _)| {
            let mut verdicts = order.iter().zip(a.iter().zip(b)).map(|(order, (a, b))| rank(order, a, b));
            verdicts.find(|verdict| verdict.is_ne()).unwrap_or(Ordering::Equal)
        });
        Ok(keyed.into_iter().map(|(_, record)| record).collect())
    }
}

fn names_links(condition: &Condition) -> bool {
    match condition {
        Condition::All(terms) => terms.iter().any(names_links),
        Condition::Test { field, negated: false, .. } => {
            ["Id", "ContentDocumentId", "LinkedEntityId"].iter().any(|name| field.is(name))
        }
        _ => false,
    }
}

fn rank(order: &Order, a: &Option<Value>, b: &Option<Value>) -> Ordering {
    let reversed = if a.is_some() && b.is_some() { order.descending } else { order.nulls_last };
    let ascending = a.partial_cmp(b).unwrap_or(Ordering::Equal);
    if reversed { ascending.reverse() } else { ascending }
}

fn field_group(object: &Object, group: &Token, limit: Option<usize>) -> Parsed<Vec<Path>> {
    if !group.is("STANDARD") && limit.is_none_or(|limit| limit > MAX_ROWS_OF_ALL_FIELDS) {
        return Err(Problem::malformed(
            group.at,
            "The SOQL FIELDS function must have a LIMIT of at most 200",
        ));
    }
    let fields = object.fields().filter(|field| group.is("ALL") || field.is_custom() == group.is("CUSTOM"));
    let paths: Vec<_> = fields.map(Path::direct).collect();
    if paths.is_empty() {
        return Err(Problem::malformed(group.at, "The query selects no fields."));
    }
    Ok(paths)
}
