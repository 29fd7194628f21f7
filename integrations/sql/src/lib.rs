//! PostgreSQL, MySQL and SQLite: loading tables, running queries and finding new rows.

mod address;
mod answer;
mod catalog;
mod connection;
mod dialect;
mod explore;
mod fault;
mod lexer;
mod load;
mod new_row;
mod query;
mod session;
mod settings;
mod statement;

use leadwire_sdk::Registry;
use sha2::{Digest, Sha256};

pub fn register(registry: &mut Registry) {
    let mut app = registry.app("SQL");
    app.add_connection::<connection::Database>();
    app.add_long_action::<load::Load>();
    app.add_action::<query::Query>();
    app.add_source::<new_row::NewRow>();
}

/// 32 hex digits.
fn digest(text: &str) -> String {
    hex::encode(&Sha256::digest(text)[..16])
}
