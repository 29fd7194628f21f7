//! The one query of a poll: which records have been saved since a time, and when.

use std::sync::Arc;

use jiff::Timestamp;
use leadwire_sdk::{Failure, Outcome};

use super::{
    settings::{Plan, Wanted},
    text, time,
};
use crate::{
    api::Record,
    describe::{Field, Object},
    values,
};

pub struct Index {
    pub object: Arc<Object>,
    pub stamp: &'static str,
}

/// One version of a record.
#[derive(Clone, PartialEq)]
pub struct Entry {
    pub id: String,
    pub stamp: Timestamp,
    pub created: Option<Timestamp>,
    pub by: Option<String>,
    pub deleted: bool,
}

impl Index {
    /// None unless Salesforce says when the object's records were saved.
    pub fn of(object: &Arc<Object>) -> Option<Self> {
        let has = |name: &&str| object.get(name).is_some_and(|field| field.filterable);
        crate::describe::STAMPS.into_iter().find(has).map(|stamp| Self { object: object.clone(), stamp })
    }

    /// Fails unless the object has what the trigger needs.
    pub fn new(object: &Arc<Object>, plan: &Plan) -> Outcome<Self> {
        let has = |name: &str| object.get(name).is_some_and(|field| field.filterable);
        let refuse = |what: &str| {
            let message = format!("Salesforce does not say {what} {} records.", object.label);
            let advice = if plan.wanted == Wanted::Created { " Use “New row of a query”." } else { "" };
            Err(Failure::invalid("/object", message + advice))
        };
        let Some(index) = Self::of(object) else {
            return refuse("when it saved");
        };
        match &plan.wanted {
            Wanted::Created if !has("CreatedDate") => return refuse("when it created"),
            Wanted::Deleted if !has("IsDeleted") => return refuse("that it has deleted"),
            Wanted::Updated | Wanted::Field { .. } if index.stamp == "CreatedDate" => {
                return refuse("when it changed");
            }
            Wanted::Field { name, from, to } => {
                let field = object.field(name).map_err(|failure| failure.at("/field"))?;
                comparable(field, from).map_err(|failure| failure.at("/from"))?;
                comparable(field, to).map_err(|failure| failure.at("/to"))?;
            }
            _ => {}
        }
        Ok(index)
    }

    /// `order` is `ASC` or `DESC`.
    pub fn since(&self, floor: Timestamp, order: &str) -> String {
        let Self { object, stamp } = self;
        let others = ["CreatedDate", "LastModifiedById", "IsDeleted"].into_iter();
        let others = others.filter(|name| name != stamp && object.get(name).is_some());
        let fields = ["Id", stamp].into_iter().chain(others).collect::<Vec<_>>().join(", ");
        let floor = floor.strftime("%Y-%m-%dT%H:%M:%SZ");
        format!(
            "SELECT {fields} FROM {} WHERE {stamp} >= {floor} ORDER BY {stamp} {order}, Id {order}",
            object.name
        )
    }

    pub fn entry(&self, record: &Record) -> Outcome<Entry> {
        let (Some(id), Some(stamp)) = (text(record, "Id"), time(record, self.stamp)) else {
            let message =
                format!("Salesforce gave a {} without its id or its {}.", self.object.label, self.stamp);
            return Err(Failure::retry("UNREADABLE_REPLY", message));
        };
        Ok(Entry {
            id: id.to_owned(),
            stamp,
            created: time(record, "CreatedDate"),
            by: text(record, "LastModifiedById").or(text(record, "CreatedById")).map(String::from),
            deleted: record.get("IsDeleted").is_some_and(|deleted| *deleted == true),
        })
    }

    pub fn entries(&self, records: &[Record]) -> Outcome<Vec<Entry>> {
        records.iter().map(|record| self.entry(record)).collect()
    }
}

/// A trigger's `from` or `to`, in the form in which it is compared with the field's value.
pub fn comparable(field: &Field, typed: &Option<String>) -> Outcome<Option<String>> {
    let value = typed.as_deref().map(|typed| values::read(field, &typed.into())).transpose()?;
    Ok(value.and_then(|value| values::stored(field, &value)).map(|text| text.to_lowercase()))
}
