//! Finding users by id, username or email address.

use crate::{
    api::Record,
    id,
    naming::text_of,
    values::{bare_address, soql::quote},
};

/// No username or address is longer.
const MAX_CHARS: usize = 128;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub enum Wanted {
    Id(String),
    /// A username or an email address.
    Address(String),
}

impl Wanted {
    pub fn read(typed: &str) -> Option<Self> {
        let address = bare_address(typed).to_lowercase();
        match id::full(typed).filter(|id| id.starts_with("005")) {
            Some(id) => Some(Self::Id(id)),
            None => (1..=MAX_CHARS).contains(&address.chars().count()).then_some(Self::Address(address)),
        }
    }

    pub fn query(all: &[Self]) -> String {
        let test = |wanted: &Self| match wanted {
            Self::Id(id) => format!("Id = {}", quote(id)),
            Self::Address(address) => format!("Username = {0} OR Email = {0}", quote(address)),
        };
        let tests: Vec<_> = all.iter().map(test).collect();
        format!("SELECT Id, Name, Username, Email, IsActive FROM User WHERE {}", tests.join(" OR "))
    }
}

/// A username is unique, so it comes first. Of those who share an address, the one who is active is meant.
pub fn meant<'a>(wanted: &Wanted, users: &'a [Record]) -> Vec<&'a Record> {
    let has =
        |user: &Record, field, text: &str| text_of(user, field).is_some_and(|own| own.to_lowercase() == text);
    let address = match wanted {
        Wanted::Id(id) => {
            return users.iter().filter(|user| text_of(user, "Id").as_ref() == Some(id)).collect();
        }
        Wanted::Address(address) => address,
    };
    let ways: [&dyn Fn(&Record) -> bool; 3] = [
        &|user| has(user, "Username", address),
        &|user| has(user, "Email", address) && has(user, "IsActive", "true"),
        &|user| has(user, "Email", address),
    ];
    let mut matching =
        ways.iter().map(|is_meant| users.iter().filter(|user| is_meant(user)).collect::<Vec<_>>());
    matching.find(|users| !users.is_empty()).unwrap_or_default()
}
