//! The org's objects and fields, as its describe calls give them.

mod cache;
pub mod flow;
mod record_type;

use std::sync::Arc;

use leadwire_sdk::{Failure, Outcome, expr::did_you_mean};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use self::record_type::RecordType;
pub use self::{
    cache::{Describes, Freshness},
    record_type::{RECORD_TYPE_FIELD, TypePicklists},
};

/// The fields that can say when a record was last saved, the best first.
pub const STAMPS: [&str; 3] = ["SystemModstamp", "LastModifiedDate", "CreatedDate"];

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Summary {
    pub name: String,
    pub label: String,
    pub custom: bool,
    pub createable: bool,
    pub updateable: bool,
    pub queryable: bool,
    #[serde(skip_serializing)]
    pub deletable: bool,
    #[serde(skip_serializing)]
    pub key_prefix: Option<String>,
    /// Set on the shares, histories, feeds and change events that Salesforce keeps for another object.
    #[serde(skip_serializing)]
    pub associate_entity_type: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Object {
    pub name: String,
    pub label: String,
    /// How the ids of its records begin.
    pub key_prefix: Option<String>,
    pub createable: bool,
    pub updateable: bool,
    pub deletable: bool,
    pub fields: Vec<Arc<Field>>,
    #[serde(default)]
    pub child_relationships: Vec<Child>,
    #[serde(default)]
    record_type_infos: Vec<RecordType>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Child {
    pub child_s_object: String,
    /// Without one, no subquery can reach the children.
    pub relationship_name: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Field {
    pub name: String,
    pub label: String,
    #[serde(rename = "type")]
    pub kind: Kind,
    pub inline_help_text: Option<String>,
    pub custom: bool,
    pub createable: bool,
    pub updateable: bool,
    pub filterable: bool,
    pub sortable: bool,
    /// A formula or a roll-up summary.
    pub calculated: bool,
    pub nillable: bool,
    pub defaulted_on_create: bool,
    pub default_value: Value,
    pub name_field: bool,
    pub html_formatted: bool,
    pub length: usize,
    pub precision: usize,
    pub scale: usize,
    /// Takes the place of `precision` for an `int`.
    pub digits: usize,
    pub picklist_values: Vec<Choice>,
    pub restricted_picklist: bool,
    /// The picklist or checkbox whose value decides which choices this one has.
    pub controller_name: Option<String>,
    pub external_id: bool,
    pub id_lookup: bool,
    pub unique: bool,
    pub case_sensitive: bool,
    pub reference_to: Vec<String>,
    pub relationship_name: Option<String>,
    /// The name, address or location of which it is a part.
    pub compound_field_name: Option<String>,
}

#[derive(Default, Deserialize, Serialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Choice {
    pub value: String,
    pub label: Option<String>,
    #[serde(skip_serializing)]
    pub active: bool,
    #[serde(skip_serializing)]
    pub default_value: bool,
    /// A bit for each value of the controlling field, in base64.
    #[serde(skip_serializing)]
    pub valid_for: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    #[default]
    String,
    Textarea,
    Email,
    Phone,
    Url,
    Combobox,
    Encryptedstring,
    Picklist,
    Multipicklist,
    Id,
    Reference,
    Boolean,
    Int,
    Long,
    Double,
    Currency,
    Percent,
    Date,
    Datetime,
    Time,
    Base64,
    /// Addresses, locations and the rest, which Salesforce alone judges.
    #[serde(other)]
    Other,
}

impl Kind {
    pub fn is_text(self) -> bool {
        use Kind::*;
        matches!(self, String | Textarea | Email | Phone | Url | Combobox | Picklist)
    }

    pub fn is_number(self) -> bool {
        matches!(self, Self::Int | Self::Long | Self::Double | Self::Currency | Self::Percent)
    }
}

impl Object {
    pub fn get(&self, name: &str) -> Option<&Arc<Field>> {
        self.fields.iter().find(|field| field.name.eq_ignore_ascii_case(name.trim()))
    }

    /// The field that a user named, or a failure that suggests one.
    pub fn field(&self, typed: &str) -> Outcome<&Arc<Field>> {
        self.get(typed).ok_or_else(|| {
            let hint = suggest(typed, self.fields.iter().map(|field| (&*field.name, &*field.label)));
            let message = format!(
                "{} has no field `{typed}`, or the connection's user may not see it.{hint}",
                self.label
            );
            Failure::permanent("INVALID_FIELD", message)
                .titled(crate::titles::of_field("INVALID_FIELD", typed))
        })
    }

    /// The best field for telling when a record was last saved.
    pub fn stamp(&self) -> Option<&Arc<Field>> {
        STAMPS.into_iter().find_map(|name| self.get(name).filter(|field| field.filterable))
    }

    pub fn forbidden(&self, verb: &str) -> Failure {
        let message = format!("The connection's user may not {verb} {} records.", self.label);
        Failure::permanent("INSUFFICIENT_ACCESS", message).at("/object")
    }

    pub fn owns(&self, id: &str) -> bool {
        self.key_prefix.as_ref().is_none_or(|prefix| id.starts_with(prefix))
    }
}

impl Field {
    /// It goes by the name, since marketing packages bring fields of their own.
    pub fn is_opt_out(&self) -> bool {
        let name = self.name.to_lowercase().replace('_', "");
        ["optout", "optedout", "unsubscribe", "donot"].iter().any(|word| name.contains(word))
    }

    pub fn is_required(&self) -> bool {
        self.createable && !self.nillable && !self.defaulted_on_create && self.kind != Kind::Boolean
    }

    pub fn is_upsert_key(&self) -> bool {
        self.external_id || self.id_lookup
    }

    pub fn choices(&self) -> impl Iterator<Item = &Choice> {
        self.picklist_values.iter().filter(|choice| choice.active)
    }

    /// The API value that `text` stands for, as a value or as a label.
    pub fn choice(&self, text: &str) -> Option<&str> {
        let lower = text.to_lowercase();
        let by_value = self.choices().find(|choice| choice.value.to_lowercase() == lower);
        let found = by_value.or_else(|| self.choices().find(|choice| choice.label().to_lowercase() == lower));
        found.map(|choice| choice.value.as_str())
    }
}

impl Choice {
    pub fn label(&self) -> &str {
        self.label.as_deref().unwrap_or(&self.value)
    }
}

/// Admins know things by their labels, so a label is the best hint at the name that was meant.
fn suggest<'a>(typed: &str, known: impl Iterator<Item = (&'a str, &'a str)> + Clone) -> String {
    match known.clone().find(|(_, label)| label.eq_ignore_ascii_case(typed.trim())) {
        Some((name, _)) => did_you_mean(name, [name]),
        None => did_you_mean(typed, known.map(|(name, _)| name)),
    }
}
