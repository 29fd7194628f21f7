use leadwire_sdk::{Failure, Outcome, expr::describe};

use crate::{
    Salesforce,
    api::Record,
    naming::text_of,
    users::{Wanted, meant},
    values::bare_address,
};

pub struct User {
    pub id: String,
    pub name: String,
}

impl User {
    pub async fn find(salesforce: &Salesforce, typed: &str) -> Outcome<Self> {
        let address = bare_address(typed);
        let refuse = |code, title: &str, message: String| {
            Failure::permanent(code, message).titled(title).at("/user").with_value(typed)
        };
        let missing = || {
            let message =
                format!("No user has {} as username, email address or id.", describe(&typed.into()));
            refuse("UNKNOWN_USER", "The user does not exist", message)
        };
        let wanted = [Wanted::read(typed).ok_or_else(missing)?];
        let only = |rows: &[Record]| {
            let text = |row: &Record, name| text_of(row, name).unwrap_or_default();
            match &meant(&wanted[0], rows)[..] {
                [] => Err(missing()),
                [row] => Ok(Self { id: text(row, "Id"), name: text(row, "Name") }),
                several => {
                    let names: Vec<_> = several.iter().take(10).map(|row| text(row, "Username")).collect();
                    let message = format!(
                        "Several users have the address {address}. Give a username: {}.",
                        names.join(", ")
                    );
                    Err(refuse("SEVERAL_USERS", "Several users have this address", message))
                }
            }
        };
        salesforce.lookups.pick(&salesforce.api, &Wanted::query(&wanted), only).await
    }
}
