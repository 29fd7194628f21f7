//! Gives columns to the fields that are named like them.

use leadwire_sdk::{
    Failure, Outcome,
    expr::{as_text, json::pointer, written_key},
    table::Shape,
};

use crate::{
    api::Record,
    describe::{Field, Object},
};

/// What lists of people call the standard fields.
const ALIASES: [(&str, &[&str]); 12] = [
    ("FirstName", &["first", "givenname", "forename"]),
    ("LastName", &["last", "surname", "familyname"]),
    ("Email", &["emailaddress", "workemail", "businessemail", "mail"]),
    ("Company", &["companyname", "organization", "organisation", "employer"]),
    ("Title", &["jobtitle", "position"]),
    ("Phone", &["phonenumber", "telephone", "tel", "workphone", "businessphone"]),
    ("MobilePhone", &["mobile", "cell", "cellphone"]),
    ("PostalCode", &["zip", "zipcode", "postcode"]),
    ("Street", &["streetaddress"]),
    ("NumberOfEmployees", &["employees"]),
    ("Description", &["notes", "comments"]),
    ("Id", &["recordid"]),
];
const WHOLE_NAMES: [&str; 4] = ["name", "fullname", "contactname", "attendeename"];

/// Adds a template for each field that has none and has a column. Gives the columns that go nowhere.
pub fn match_by_name(
    shape: &Shape,
    object: &Object,
    takes: impl Fn(&Field) -> bool,
    fields: &mut Record,
) -> Outcome<Vec<String>> {
    let typed = Vec::from_iter(fields.values().map(as_text)).join(" ");
    let mut left: Vec<_> =
        shape.names().filter(|name| *name != Shape::SHEET_ROW).map(|name| (name, plain(name))).collect();
    let read = |column: &str| format!("row{}", written_key(&column.into()));
    let by_name = |field: &Field, column: &str| plain(&field.name) == column;
    let by_label = |field: &Field, column: &str| plain(&field.label) == column;
    let by_alias = |field: &Field, column: &str| {
        ALIASES.iter().any(|(name, aliases)| *name == field.name && aliases.contains(&column))
    };
    for fits in [by_name as fn(&Field, &str) -> bool, by_label, by_alias] {
        for (column, folded) in std::mem::take(&mut left) {
            let open = object.fields.iter().filter(|field| takes(field) && !fields.contains_key(&field.name));
            match open.filter(|field| fits(field, &folded)).collect::<Vec<_>>()[..] {
                [] => left.push((column, folded)),
                [field] => {
                    drop(fields.insert(field.name.clone(), format!("{{{{ {} }}}}", read(column)).into()))
                }
                [one, other, ..] => {
                    let message =
                        format!("“{column}” could be {} or {}. Map it under Fields.", one.name, other.name);
                    return Err(Failure::invalid(pointer("/fields", &one.name), message));
                }
            }
        }
    }
    let is_open =
        |name: &str| object.get(name).is_some_and(|field| takes(field)) && !fields.contains_key(name);
    if is_open("FirstName")
        && is_open("LastName")
        && let Some(at) = left.iter().position(|(_, folded)| WHOLE_NAMES.contains(&folded.as_str()))
    {
        let whole = read(left.remove(at).0);
        fields.insert("FirstName".into(), format!("{{{{ {whole} | first_name }}}}").into());
        fields.insert("LastName".into(), format!("{{{{ {whole} | last_name }}}}").into());
    }
    Ok(left
        .into_iter()
        .filter(|(name, _)| !typed.contains(&read(name)))
        .map(|(name, _)| name.into())
        .collect())
}

/// Makes `email` of `E-Mail`.
fn plain(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
