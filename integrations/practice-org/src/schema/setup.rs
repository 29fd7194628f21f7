//! Users, queues, record types, and what the API user may do.

use super::Object;
use super::field::{Field, FieldType as T, lookup, picklist, text};
use super::parts::{audit, person_name};
use crate::data::Value;

pub fn objects() -> Vec<Object> {
    let user = vec![
        text("Username", 80).required().unique(),
        Field::new("Email", T::Email).length(128).required().lookup_key(),
        text("Alias", 8).required(),
        text("Title", 80),
        picklist("TimeZoneSidKey", "GMT;America/Los_Angeles;Europe/Berlin")
            .label("Time Zone")
            .default_choice("GMT"),
        lookup("ProfileId", &["Profile"]),
        Field::new("IsActive", T::Boolean).label("Active").default_to(Value::Bool(true)),
    ];
    let group = vec![
        text("Name", 40).required().lookup_key(),
        text("DeveloperName", 80),
        picklist("Type", "Queue;Regular").restricted().default_choice("Regular").create_only(),
        Field::new("Email", T::Email),
    ];
    let of_user = || granted(&["ApiEnabled", "ViewAllData", "ViewSetup"]);
    let supported = vec![lookup("QueueId", &["Group"]), text("SobjectType", 255)];
    let edition = picklist("OrganizationType", "Developer Edition").default_choice("Developer Edition");
    let organization = vec![text("Name", 80), edition, Field::new("IsSandbox", T::Boolean)];
    let record_type = vec![text("Name", 80), text("DeveloperName", 80), text("SobjectType", 255)];
    let rule = vec![text("Name", 80), text("SobjectType", 255), Field::new("Active", T::Boolean)];
    vec![
        Object {
            deletable: false,
            ..Object::new("User", "Users", "005", vec![person_name(), user, audit()])
        },
        Object::new("Group", "Groups", "00G", vec![group, audit()]),
        read_only("QueueSobject", "Queue Sobjects", "03g", vec![supported]),
        read_only("AssignmentRule", "Assignment Rules", "01Q", vec![rule]),
        read_only("Organization", "Organizations", "00D", vec![organization]),
        read_only("RecordType", "Record Types", "012", vec![record_type, audit()]),
        read_only("UserPermissionAccess", "User Permission Access", "0Up", vec![of_user()]),
    ]
}

fn granted(permissions: &[&str]) -> Vec<Field> {
    let field = |name| Field::new(&format!("Permissions{name}"), T::Boolean).default_to(Value::Bool(true));
    permissions.iter().map(field).collect()
}

pub(super) fn read_only(
    name: &'static str,
    plural: &'static str,
    prefix: &'static str,
    groups: Vec<Vec<Field>>,
) -> Object {
    let fields = groups.into_iter().flatten().map(Field::read_only).collect();
    Object { writable: false, deletable: false, ..Object::new(name, plural, prefix, vec![fields]) }
}
