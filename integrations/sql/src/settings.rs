//! A connection's settings: a URL, or its parts.

use leadwire_sdk::{Failure, Outcome, Secret, choices};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use url::Host;

use crate::address::Address;

/// A PostgreSQL, MySQL, MariaDB or SQLite database.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Settings {
    /// Which database it is, unless a URL says so.
    #[serde(default)]
    #[schemars(title = "Kind", extend("default" = "url", "x-address" = true, "x-choices" = choices([
        ("postgres", "PostgreSQL"),
        ("mysql", "MySQL or MariaDB"),
        ("sqlite", "SQLite file"),
        ("url", "A database URL"),
    ])))]
    kind: System,
    /// Such as postgres://user:password@host/database, mysql://user:password@host/database or sqlite:///srv/mirrors/crm.db.
    #[schemars(title = "Database URL", extend("x-only-for" = { "kind": ["url"] }))]
    url: Option<Secret>,
    /// The server's name or address, such as db.example.com.
    #[schemars(title = "Host", extend("x-address" = true, "x-only-for" = servers()))]
    host: Option<String>,
    /// Leave it empty for the usual one.
    #[schemars(title = "Port", extend("x-address" = true, "x-only-for" = servers()))]
    port: Option<u16>,
    /// It must exist already.
    #[schemars(title = "Database", extend("x-only-for" = servers()))]
    database: Option<String>,
    /// To load, it needs the right to make and change tables.
    #[schemars(title = "User name", extend("x-only-for" = servers()))]
    username: Option<String>,
    /// The user's password.
    #[schemars(title = "Password", extend("x-only-for" = servers()))]
    password: Option<Secret>,
    /// Many hosted databases have a certificate of their own, which cannot be checked.
    #[serde(default)]
    #[schemars(title = "Security", extend("default" = "tls", "x-address" = true, "x-only-for" = servers(), "x-choices" = choices([
        ("tls", "Encrypted, with a checked certificate"),
        ("unchecked", "Encrypted, with any certificate"),
        ("none", "Not encrypted"),
    ])))]
    security: Security,
    /// Its whole path on Leadwire's server, such as /srv/mirrors/crm.db. The folder must exist, and the file is made.
    #[schemars(title = "File", extend("x-only-for" = { "kind": ["sqlite"] }))]
    file: Option<String>,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum System {
    Postgres,
    Mysql,
    Sqlite,
    #[default]
    Url,
}

#[derive(Clone, Copy, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Security {
    #[default]
    Tls,
    Unchecked,
    None,
}

fn servers() -> Value {
    json!({ "kind": ["postgres", "mysql"] })
}

impl Settings {
    /// The setting at which a failure to connect is shown.
    pub fn pointer(&self) -> &'static str {
        match self.kind {
            System::Url => "/url",
            System::Sqlite => "/file",
            System::Postgres | System::Mysql => "/host",
        }
    }

    pub fn address(&self) -> Outcome<Address> {
        let address = match self.kind {
            System::Url => Address::parse(needed("/url", self.url.as_ref().map(Secret::expose))?),
            System::Sqlite => Address::of_file(needed("/file", self.file.as_deref())?.into()),
            System::Postgres => {
                Address::parse(&self.server_url("postgres", ["verify-full", "require", "disable"])?)
            }
            System::Mysql => {
                Address::parse(&self.server_url("mysql", ["verify_identity", "required", "disabled"])?)
            }
        };
        address.map_err(|failure| failure.at(self.pointer()))
    }

    fn server_url(&self, scheme: &str, modes: [&str; 3]) -> Outcome<String> {
        let encoded = |text| utf8_percent_encode(text, NON_ALPHANUMERIC);
        let host = Host::parse(needed("/host", self.host.as_deref())?).map_err(|_| {
            Failure::invalid("/host", "Give the server's name alone, such as db.example.com.")
        })?;
        let port = self.port.map(|port| format!(":{port}")).unwrap_or_default();
        let database = encoded(needed("/database", self.database.as_deref())?);
        let user = encoded(needed("/username", self.username.as_deref())?);
        let password = encoded(self.password.as_ref().map_or("", Secret::expose));
        Ok(format!(
            "{scheme}://{user}:{password}@{host}{port}/{database}?ssl-mode={}",
            modes[self.security as usize]
        ))
    }
}

fn needed<'a>(pointer: &str, text: Option<&'a str>) -> Outcome<&'a str> {
    text.map(str::trim)
        .filter(|text| !text.is_empty())
        .ok_or_else(|| Failure::invalid(pointer, "Fill this in."))
}
