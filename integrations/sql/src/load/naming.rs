//! The names of the tables and columns that a load makes.

use std::collections::HashMap;

use leadwire_sdk::{Failure, Outcome};

use super::{Load, plan::Field};
use crate::{
    catalog::{OWN_PREFIX, TableName},
    dialect::Dialect,
    digest,
};

/// PostgreSQL's limit, which is the lowest.
const NAME_BYTES: usize = 63;

pub fn table_name(text: &str, dialect: Dialect) -> Outcome<TableName> {
    let name = TableName::parse(text, dialect);
    let is_usable =
        |part: &String| (1..=NAME_BYTES).contains(&part.len()) && !part.contains(char::is_control);
    if !name.schema.iter().chain([&name.table]).all(is_usable) {
        return Err(Failure::invalid(
            "/into",
            format!("A table's name has 1 to {NAME_BYTES} letters, on one line."),
        ));
    }
    if name.table.to_lowercase().starts_with(OWN_PREFIX) {
        return Err(Failure::invalid(
            "/into",
            format!("Names that begin with {OWN_PREFIX} are kept for loads' own use."),
        ));
    }
    Ok(name)
}

/// `Account.Name` becomes `Account_Name`, which needs no quotes.
pub fn column_name(source: &str) -> String {
    let words = source.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty());
    let name = words.collect::<Vec<_>>().join("_");
    if (1..=NAME_BYTES).contains(&name.len()) {
        return name;
    }
    format!("{}_{:.8}", &name[..name.floor_char_boundary(NAME_BYTES - 9)], digest(source))
}

pub fn refuse_twins(fields: &[Field], load: &Load) -> Outcome<()> {
    let mut taken = HashMap::new();
    for field in fields {
        let own = &load.table.shape.columns[field.source].name;
        if let Some(other) = taken.insert(field.name.to_lowercase(), own) {
            let message =
                format!("“{other}” and “{own}” would both be the column {}. Rename one.", field.name);
            return Err(Failure::invalid("/table", message).titled("Two columns have the same name"));
        }
    }
    Ok(())
}
