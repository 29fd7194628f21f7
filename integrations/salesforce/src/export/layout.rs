//! The table that an export makes: which columns, under what names and types.

use std::sync::Arc;

use leadwire_sdk::{
    Failure, Outcome,
    table::{Column, Kind, Shape, Table},
};
use serde::{Deserialize, Serialize};

use super::{
    Export,
    columns::{Selection, parts_of},
    statement::Statement,
};
use crate::{
    Salesforce,
    describe::{self, Field, Object},
    settings::filled,
};

#[derive(Clone, Serialize, Deserialize)]
pub struct Layout {
    pub shape: Shape,
    /// For each column, its name and its type as Salesforce gives it.
    pub sources: Vec<(String, Kind)>,
    /// The column of the timestamp field, in an export of changes.
    pub stamp: Option<usize>,
    pub is_aggregate: bool,
    pub has_alias: bool,
}

impl Layout {
    /// Replaces the statement's columns with the flat ones.
    pub async fn new(
        salesforce: &Salesforce,
        export: &Export,
        object: &Arc<Object>,
        stamp: Option<&Field>,
        statement: &mut Statement,
    ) -> Outcome<Self> {
        let is_query = filled(&export.soql).is_some();
        let mut selection = Selection::new(salesforce, object, statement.alias());
        selection.is_aggregate =
            statement.is_grouped || statement.columns.iter().any(|typed| Selection::is_aggregated(typed));
        for (index, typed) in statement.columns.iter().enumerate() {
            let at = if is_query { "/soql".into() } else { format!("/fields/{index}") };
            selection.add(typed).await.map_err(super::blame(&at))?;
        }
        let stamp = stamp.filter(|_| export.is_incremental());
        let id = object.get("Id").map(AsRef::as_ref).filter(|_| !is_query || export.is_incremental());
        let deleted = object.get("IsDeleted").map(AsRef::as_ref).filter(|_| export.include_deleted);
        // Without it, a load would put a slow refresh's rows over the changes that came meanwhile.
        let is_for_a_load = export.include_deleted && (id.is_some() || selection.position("Id").is_some());
        let changed = object.stamp().map(AsRef::as_ref).filter(|_| is_for_a_load);
        let needed: Vec<&Field> = [id, stamp, changed, deleted].into_iter().flatten().collect();
        leave_out(
            &mut selection,
            export,
            object,
            &[stamp, deleted, id.filter(|_| stamp.or(deleted).is_some())],
        )?;
        for field in needed.into_iter().filter(|field| !names(&export.except, field)) {
            if !selection.is_aggregate {
                selection.add_field("", object, field)?;
            }
        }
        if !(1..=Table::MAX_COLUMNS).contains(&selection.all.len()) {
            let message = format!("An export has from 1 to {} columns.", Table::MAX_COLUMNS);
            return Err(Failure::invalid(if is_query { "/soql" } else { "/fields" }, message));
        }
        for selected in selection.all.iter_mut().filter(|one| export.convert_currency && one.is_plain) {
            if selected.is_currency {
                selected.expression = format!("convertCurrency({})", selected.expression);
                (selected.column.precision, selected.column.scale) = (None, None);
            }
        }

        let layout = Self {
            shape: shape(&selection, export, object)?,
            sources: selection.all.iter().map(|one| (one.column.name.clone(), one.column.kind)).collect(),
            stamp: stamp.and_then(|field| selection.position(&field.name)),
            is_aggregate: selection.is_aggregate,
            has_alias: selection.has_alias,
        };
        statement.columns = selection.all.into_iter().map(|selected| selected.expression).collect();
        Ok(layout)
    }
}

fn names(typed: &[String], field: &Field) -> bool {
    typed.iter().any(|name| name.trim().eq_ignore_ascii_case(&field.name))
}

/// A misspelt name is refused, since it would export what someone meant to keep back.
fn leave_out(
    selection: &mut Selection<'_>,
    export: &Export,
    object: &Object,
    needed: &[Option<&Field>],
) -> Outcome<()> {
    for (index, typed) in export.except.iter().enumerate() {
        let at = format!("/except/{index}");
        let names: Vec<&str> = match object.field(typed) {
            Ok(field) if needed.iter().flatten().any(|needed| needed.name == field.name) => {
                let message = format!("An export of changes or of deleted records needs {}.", field.label);
                return Err(Failure::invalid(at, message));
            }
            Ok(field) => parts_of(object, field).iter().map(|part| &*part.name).collect(),
            Err(_) if selection.position(typed).is_some() => vec![typed.trim()],
            Err(failure) => return Err(failure.at(at)),
        };
        selection.all.retain(|one| !names.iter().any(|name| name.eq_ignore_ascii_case(&one.column.name)));
    }
    Ok(())
}

fn shape(selection: &Selection<'_>, export: &Export, object: &Object) -> Outcome<Shape> {
    let mut shape = Shape::new(selection.all.iter().map(|selected| selected.column.clone()).collect());
    for column in &mut shape.columns {
        if export.booleans_as_text && column.kind == Kind::Boolean {
            retype(column, Kind::Text);
        }
        if export.lower_case_names {
            column.name.make_ascii_lowercase();
        }
    }
    for (index, wanted) in export.types.iter().enumerate() {
        let at =
            shape.require(&wanted.field).map_err(|failure| failure.at(format!("/types/{index}/field")))?;
        retype(&mut shape.columns[at], wanted.kind);
    }
    if selection.is_aggregate {
        return Ok(shape);
    }
    let plain = |name: &str| selection.position(name).filter(|at| selection.all[*at].is_plain);
    let named = |name: &str| plain(name).map(|at| &shape.columns[at]);
    let name = |column: &Column| column.name.clone();
    let stamp = object.stamp().and_then(|field| named(&field.name));
    Ok(Shape {
        key: named("Id").map(name).into_iter().collect(),
        stamp: stamp.filter(|column| column.kind == Kind::DateTime).map(name),
        deleted: named("IsDeleted").filter(|_| export.include_deleted).map(name),
        source: Some(object.name.clone()),
        ..shape.clone()
    })
}

fn retype(column: &mut Column, kind: Kind) {
    if column.kind != kind {
        *column = Column { label: column.label.take(), ..Column::new(&column.name, kind) };
    }
}

/// The field whose time an export of changes follows, and with which a start date is compared.
pub fn timestamp_field<'a>(export: &Export, object: &'a Object) -> Outcome<Option<&'a Field>> {
    let refuse = |message: String| Failure::invalid("/timestamp_field", message);
    let field = match filled(&export.timestamp_field) {
        Some(typed) => object.field(typed).map_err(|failure| failure.at("/timestamp_field"))?,
        None if !export.is_incremental() && filled(&export.start_date).is_none() => return Ok(None),
        None => object.stamp().ok_or_else(|| {
            refuse(format!("Salesforce does not say when {} records change. Choose a field.", object.label))
        })?,
    };
    if !is_timestamp(field) {
        return Err(refuse(format!("{} is not a date and time that Salesforce can search by.", field.label)));
    }
    Ok(Some(field))
}

pub fn is_timestamp(field: &Field) -> bool {
    field.kind == describe::Kind::Datetime && field.filterable
}
