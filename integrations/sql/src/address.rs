//! What a connection's URL names.

use std::path::PathBuf;

use leadwire_sdk::{Failure, Outcome};
use percent_encoding::percent_decode_str;
use sqlx::{ConnectOptions, mysql::MySqlConnectOptions, postgres::PgConnectOptions};
use url::Url;

use crate::dialect::Dialect;

pub enum Address {
    Postgres(Box<PgConnectOptions>),
    MySql(Box<MySqlConnectOptions>),
    Sqlite(PathBuf),
}

impl Address {
    /// No message quotes the URL, since it holds the password.
    pub fn parse(text: &str) -> Outcome<Self> {
        let (scheme, rest) = text.trim().split_once(':').unwrap_or_default();
        match scheme.to_lowercase().as_str() {
            "postgres" | "postgresql" => postgres(&server_url(text)?),
            "mysql" | "mariadb" => mysql(&server_url(text)?),
            "sqlite" => sqlite(rest),
            "oracle" | "mssql" | "sqlserver" => {
                Err(invalid("Only PostgreSQL, MySQL and SQLite are supported."))
            }
            _ => Err(invalid("Begin the URL with postgres://, mysql:// or sqlite://.")),
        }
    }

    pub fn of_file(path: PathBuf) -> Outcome<Self> {
        if !path.is_absolute() || path.file_name().is_none() {
            return Err(invalid("Give the file's whole path, which begins with a slash."));
        }
        Ok(Self::Sqlite(path))
    }

    pub fn dialect(&self) -> Dialect {
        match self {
            Self::Postgres(_) => Dialect::Postgres,
            Self::MySql(_) => Dialect::MySql,
            Self::Sqlite(_) => Dialect::Sqlite,
        }
    }

    pub fn label(&self) -> String {
        let at = |host, port, name: Option<&str>| format!("{host}:{port}/{}", name.unwrap_or_default());
        match self {
            Self::Postgres(options) => at(options.get_host(), options.get_port(), options.get_database()),
            Self::MySql(options) => at(options.get_host(), options.get_port(), options.get_database()),
            Self::Sqlite(path) => path.display().to_string(),
        }
    }
}

fn server_url(text: &str) -> Outcome<Url> {
    let is_whole = |url: &Url| url.fragment().is_none() && !url.path().contains('@');
    let url = Url::parse(text.trim()).ok().filter(is_whole).ok_or_else(|| {
        invalid(
            "Write it like postgres://user:password@host:5432/database. \
             In a password, write # as %23, / as %2F and ? as %3F.",
        )
    })?;
    if url.path().len() < 2 {
        return Err(invalid("End the URL with a slash and the name of the database."));
    }
    Ok(url)
}

fn postgres(url: &Url) -> Outcome<Address> {
    let mut options = PgConnectOptions::from_url(url).map_err(unusable)?;
    // The driver would send the password from the server's own environment.
    if url.password().is_none() && !url.query_pairs().any(|(name, _)| name == "password") {
        options = options.password("");
    }
    let options = options.application_name("Leadwire").statement_cache_capacity(0);
    Ok(Address::Postgres(Box::new(options.disable_statement_logging())))
}

fn mysql(url: &Url) -> Outcome<Address> {
    let options = MySqlConnectOptions::from_url(url).map_err(unusable)?.charset("utf8mb4");
    let options = options.pipes_as_concat(false).found_rows(false).statement_cache_capacity(0);
    Ok(Address::MySql(Box::new(options.disable_statement_logging())))
}

fn sqlite(rest: &str) -> Outcome<Address> {
    let path = rest.strip_prefix("//").unwrap_or(rest).split('?').next().unwrap_or_default();
    Address::of_file((*percent_decode_str(path).decode_utf8_lossy()).into())
}

fn unusable(error: sqlx::Error) -> Failure {
    invalid(&format!("An option in the URL cannot be used: {error}."))
}

fn invalid(message: &str) -> Failure {
    Failure::invalid("/url", message)
}
