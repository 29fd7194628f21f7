//! A field of the queried record, or of a parent that lookups lead to.

use std::sync::Arc;

use serde_json::Value as Json;

use super::function::Function;
use super::lexer::Token;
use super::{Parsed, Problem, aggregate};
use crate::data::{Org, Record, Value, Viewer, render};
use crate::schema::{self, Field, Object};

const MAX_LOOKUPS: usize = 5;
/// Through a lookup to several objects, such as `Owner`, only these fields and `Id` can be reached.
const NAME_FIELDS: [&str; 9] =
    ["Name", "Type", "FirstName", "LastName", "Email", "Phone", "Title", "Username", "Alias"];

pub struct Path {
    pub lookups: Vec<Arc<Field>>,
    pub field: Arc<Field>,
    pub function: Option<Function>,
    /// Only a function may have one.
    pub alias: Option<String>,
}

impl Path {
    pub fn direct(field: &Arc<Field>) -> Self {
        Self { lookups: Vec::new(), field: field.clone(), function: None, alias: None }
    }

    pub(super) fn bind(org: &Org, root: &Object, token: &Token) -> Parsed<Self> {
        let invalid = |message: String| Problem::new("INVALID_FIELD", token.at, message);
        if root.name == schema::AGGREGATE_RESULT {
            let message = format!("Field must be grouped or aggregated: {}", token.text);
            let field = root.field(&aggregate::field_name(token));
            return field.map(Self::direct).ok_or_else(|| Problem::malformed(token.at, message));
        }
        if token.call().is_some() {
            return Err(Problem::malformed(token.at, "The practice org supports no function here."));
        }
        let mut steps: Vec<_> = token.text.split('.').collect();
        let name = steps.pop().unwrap_or_default();
        if steps.first().is_some_and(|first| first.eq_ignore_ascii_case(root.name)) {
            steps.remove(0);
        }
        if steps.len() > MAX_LOOKUPS {
            return Err(Problem::malformed(
                token.at,
                "cannot query foreign key relationships more than 5 levels away",
            ));
        }
        let (mut object, mut lookups) = (root, Vec::<Arc<Field>>::new());
        for step in steps {
            let lookup = object.relationship(step).filter(|_| !ends_polymorphic(&lookups));
            let parent = lookup.and_then(|lookup| org.table(lookup.reference_to.first()?));
            let (lookup, parent) = lookup
                .zip(parent)
                .ok_or_else(|| invalid(format!("Didn't understand relationship '{step}' in field path.")))?;
            lookups.push(lookup.clone());
            object = &parent.object;
        }
        let (entity, field) = if ends_polymorphic(&lookups) && !name.eq_ignore_ascii_case("Id") {
            let known = NAME_FIELDS.iter().find(|known| known.eq_ignore_ascii_case(name));
            ("Name", known.map(|known| Arc::new(schema::text(known, 255))))
        } else {
            (object.name, object.field(name).cloned())
        };
        let field = field.ok_or_else(|| invalid(no_such_column(name, entity)))?;
        Ok(Self { lookups, ..Self::direct(&field) })
    }

    /// The same for every spelling of one path.
    pub fn name(&self) -> String {
        let steps = self.lookups.iter().filter_map(|lookup| lookup.relationship_name());
        steps.chain([self.own_name()]).collect::<Vec<_>>().join(".")
    }

    fn own_name(&self) -> &str {
        self.alias.as_ref().unwrap_or(&self.field.name)
    }

    pub fn read(&self, org: &Org, viewer: Viewer, record: &Record) -> Option<Value> {
        let Some((last, earlier)) = self.lookups.split_last() else {
            return record.get(self.field.slot).cloned();
        };
        let child =
            earlier.iter().try_fold(record, |record, lookup| Some(parent(org, viewer, record, lookup)?.1))?;
        let (object, record) = parent(org, viewer, child, last)?;
        match self.field.name.as_str() {
            "Type" if last.is_polymorphic() && object.name != "Group" => Some(Value::text(object.name)),
            name => record.named(object, name).cloned(),
        }
    }

    /// Adds this field to a row of the reply, nested under its parents.
    pub fn show(&self, org: &Org, viewer: Viewer, root: (&Object, &Record), version: u32, row: &mut Json) {
        let (mut holder, mut shown) = (root, row);
        for lookup in &self.lookups {
            shown = &mut shown[lookup.relationship_name().unwrap_or_default()];
            let Some(next) = parent(org, viewer, holder.1, lookup) else { return };
            if shown.is_null() {
                *shown = render::head(next.0, next.1.id, version);
                if lookup.is_polymorphic() {
                    shown["attributes"]["type"] = "Name".into();
                }
            }
            holder = next;
        }
        shown[self.own_name()] = match ends_polymorphic(&self.lookups) || self.function.is_some() {
            true => render::value(&self.field, self.shown_value(org, viewer, root.1).as_ref()),
            false => render::cell(holder.0, holder.1, &self.field),
        };
    }
}

fn ends_polymorphic(lookups: &[Arc<Field>]) -> bool {
    lookups.last().is_some_and(|lookup| lookup.is_polymorphic())
}

fn parent<'a>(
    org: &'a Org,
    viewer: Viewer,
    child: &Record,
    lookup: &Field,
) -> Option<(&'a Object, &'a Record)> {
    let (object, record) = org.record(child.get(lookup.slot)?.as_id()?)?;
    viewer.sees_live(object, record).then_some((object, record))
}

pub fn no_such_column(name: &str, entity: &str) -> String {
    format!(
        "No such column '{name}' on entity '{entity}'. If you are attempting to use a custom field, \
         be sure to append the '__c' after the custom field name."
    )
}
