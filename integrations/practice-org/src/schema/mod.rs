//! Objects and their fields.

mod access;
mod analytics;
mod content;
mod custom;
pub mod describe;
mod engagement;
mod events;
mod field;
mod parts;
mod people;
mod record_type;
mod relationship;
mod sales;
mod setup;

use std::collections::HashMap;
use std::sync::Arc;

pub use access::SYSTEM_PERMISSIONS;
pub use analytics::event_log_file;
pub use custom::CustomField;
pub use events::EVENT_PREFIX;
pub use field::{Field, FieldType, Slot, text};
pub use parts::ADDRESS_PARTS;
pub use record_type::{MASTER_ID, RecordType};
pub use relationship::child_relationship;

pub const AGGREGATE_RESULT: &str = "AggregateResult";

pub fn standard_objects() -> impl Iterator<Item = Object> {
    [
        people::objects(),
        sales::objects(),
        setup::objects(),
        access::objects(),
        content::objects(),
        engagement::objects(),
        events::objects(),
        analytics::objects(),
    ]
    .into_iter()
    .flatten()
}

pub struct Object {
    pub name: &'static str,
    pub label: String,
    pub plural: &'static str,
    pub prefix: &'static str,
    pub writable: bool,
    pub deletable: bool,
    pub owner: Option<Slot>,
    /// The first is the default.
    pub record_types: &'static [RecordType],
    /// A removed field leaves a gap, so that its old values never show under a new one.
    slots: Vec<Option<Arc<Field>>>,
    by_name: HashMap<String, Arc<Field>>,
}

impl Object {
    fn new(name: &'static str, plural: &'static str, prefix: &'static str, groups: Vec<Vec<Field>>) -> Self {
        let label = field::label_for(name);
        let id = Field::new("Id", FieldType::Id).label(&format!("{label} ID")).system().lookup_key();
        let (slots, by_name) = Default::default();
        let mut object = Self {
            name,
            label,
            plural,
            prefix,
            writable: true,
            deletable: true,
            owner: None,
            record_types: &[],
            slots,
            by_name,
        };
        for field in [id].into_iter().chain(groups.into_iter().flatten()) {
            object.add(field).expect("standard fields have distinct names");
        }
        object.owner = object.field("OwnerId").map(|field| field.slot);
        object
    }

    /// The object of a query's groups. It has no table.
    pub fn aggregate_result() -> Self {
        Self::new(AGGREGATE_RESULT, "Aggregate Results", "", Vec::new())
    }

    pub fn fields(&self) -> impl Iterator<Item = &Arc<Field>> {
        self.slots.iter().flatten()
    }

    pub fn at(&self, slot: Slot) -> Option<&Arc<Field>> {
        self.slots.get(slot)?.as_ref()
    }

    /// Names ignore case.
    pub fn field(&self, name: &str) -> Option<&Arc<Field>> {
        self.by_name.get(name).or_else(|| self.by_name.get(&name.to_ascii_lowercase()))
    }

    /// The lookup field behind a relationship's name: `AccountId` for `Account`.
    pub fn relationship(&self, name: &str) -> Option<&Arc<Field>> {
        self.field(&format!("{name}Id")).filter(|field| field.kind == FieldType::Reference)
    }

    pub fn add(&mut self, field: Field) -> Result<Arc<Field>, String> {
        if self.field(&field.name).is_some() {
            return Err(format!("{} already has a field named {}", self.name, field.name));
        }
        let field = Arc::new(Field { slot: self.slots.len(), ..field });
        self.slots.push(Some(field.clone()));
        self.by_name.insert(field.name.clone(), field.clone());
        self.by_name.insert(field.name.to_ascii_lowercase(), field.clone());
        Ok(field)
    }

    pub fn remove(&mut self, name: &str) -> Result<(), String> {
        let Some(slot) = self.field(name).filter(|field| field.is_custom()).map(|field| field.slot) else {
            return Err(format!("{} has no custom field named {name}", self.name));
        };
        self.slots[slot] = None;
        self.by_name.retain(|_, field| field.slot != slot);
        Ok(())
    }
}
