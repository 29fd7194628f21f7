//! The part of SOQL that Bulk API 2.0 takes, and its flat rows.

use super::parser::Parser;
use super::syntax::Column;
use super::{Found, Scope};
use crate::data::{Org, Record, Value, Viewer};
use crate::fault::{Fault, Outcome};
use crate::schema::{Field, FieldType};

pub fn run_in_bulk(org: &Org, viewer: Viewer, source: &str, with_deleted: bool) -> Outcome<Found> {
    let refuse = |what: &str| Err(Fault::request("API_ERROR", format!("{what} not supported in Bulk Query")));
    let query = Parser::whole(source, Parser::query).map_err(|problem| problem.in_source(source))?;
    if query.is_aggregate() || query.columns.is_empty() || query.subqueries().next().is_some() {
        return refuse("Aggregate Relationships");
    } else if query.offset.is_some() {
        return refuse("OFFSET");
    } else if query.columns.iter().any(|column| matches!(column, Column::Group(_))) {
        return refuse("The SOQL FIELDS function is");
    }
    let found =
        Scope { org, viewer, with_deleted }.select(&query).map_err(|problem| problem.in_source(source))?;
    if found.fields().any(|field| field.kind == FieldType::Address) {
        return refuse("Selecting compound data");
    } else if found.fields().any(|field| field.kind == FieldType::Base64) {
        return refuse("Blob field");
    }
    Ok(found)
}

impl Found {
    pub fn object(&self) -> &'static str {
        self.object
    }

    pub fn fields(&self) -> impl Iterator<Item = &Field> {
        self.columns.iter().map(|path| &*path.field)
    }

    pub fn headers(&self) -> Vec<String> {
        self.columns.iter().map(|path| path.name()).collect()
    }

    pub fn cells(
        &self,
        org: &Org,
        viewer: Viewer,
        record: &Record,
    ) -> impl Iterator<Item = (&Field, Option<Value>)> {
        self.columns.iter().map(move |path| (&*path.field, path.shown_value(org, viewer, record)))
    }
}
