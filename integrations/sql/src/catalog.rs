//! The tables that a database has.

use leadwire_sdk::{Failure, Outcome, choices, expr::did_you_mean, table::Kind};
use serde_json::{Value, json};

use crate::{
    dialect::{Dialect, kind_of},
    session::Session,
};

/// How the names of a load's own tables begin.
pub const OWN_PREFIX: &str = "leadwire_";

#[derive(Clone, Debug, PartialEq)]
pub struct TableName {
    /// `None` for the one that the session looks in.
    pub schema: Option<String>,
    pub table: String,
}

#[derive(Clone)]
pub struct SqlTable {
    pub name: TableName,
    pub columns: Vec<SqlColumn>,
}

#[derive(Clone)]
pub struct SqlColumn {
    pub name: String,
    pub type_name: String,
    pub kind: Option<Kind>,
    pub in_primary_key: bool,
}

impl TableName {
    pub fn parse(text: &str, dialect: Dialect) -> Self {
        let bare = |name: &str| name.trim().trim_matches(['"', '`']).to_owned();
        match text.split_once('.').filter(|_| dialect != Dialect::Sqlite) {
            Some((schema, table)) => Self { schema: Some(bare(schema)), table: bare(table) },
            None => Self { schema: None, table: bare(text) },
        }
    }

    /// Another table in the same schema.
    pub fn beside(&self, table: &str) -> Self {
        Self { schema: self.schema.clone(), table: table.into() }
    }

    pub fn written(&self, write: impl Fn(&str) -> String) -> String {
        self.schema.iter().chain([&self.table]).map(|name| write(name)).collect::<Vec<_>>().join(".")
    }

    pub fn sql(&self, dialect: Dialect) -> String {
        self.written(|name| dialect.quote(name))
    }

    pub fn label(&self) -> String {
        self.written(str::to_owned)
    }
}

impl SqlTable {
    pub fn column(&self, name: &str) -> Option<&SqlColumn> {
        find(&self.columns, name, |column| &column.name)
    }

    pub fn primary_key(&self) -> impl Iterator<Item = &SqlColumn> {
        self.columns.iter().filter(|column| column.in_primary_key)
    }
}

/// Case matters only between names that differ in nothing else.
pub fn find<'a, T>(all: &'a [T], name: &str, name_of: impl Fn(&T) -> &String) -> Option<&'a T> {
    let lower = name.to_lowercase();
    let exact = all.iter().find(|item| name_of(item) == name);
    exact.or_else(|| all.iter().find(|item| name_of(item).to_lowercase() == lower))
}

/// Those that a person would query.
pub async fn all(session: &mut Session) -> Outcome<Vec<SqlTable>> {
    let condition = match session.dialect {
        Dialect::Postgres => "in_schema !~ '^(pg_|information_schema$)'",
        Dialect::MySql => "is_near",
        Dialect::Sqlite => "in_table NOT GLOB 'sqlite_*'",
    };
    let mut tables = read(session, condition).await?;
    tables.retain(|table| !table.name.table.starts_with(OWN_PREFIX));
    Ok(tables)
}

/// In any case.
pub async fn named(session: &mut Session, schema: Option<&str>, tables: &[&str]) -> Outcome<Vec<SqlTable>> {
    let lower = |name: &str| format!("lower({})", session.dialect.literal(name));
    let place = schema.map_or("is_near".into(), |schema| format!("lower(in_schema) = {}", lower(schema)));
    let names: Vec<_> = tables.iter().map(|name| lower(name)).collect();
    read(session, &format!("{place} AND lower(in_table) IN ({})", names.join(", "))).await
}

pub async fn require(session: &mut Session, text: &str) -> Outcome<SqlTable> {
    let name = TableName::parse(text, session.dialect);
    let found = named(session, name.schema.as_deref(), &[&name.table]).await?;
    if let Some(table) = find(&found, &name.table, |table| &table.name.table) {
        return Ok(table.clone());
    }
    let known: Vec<_> = all(session).await?.iter().map(|table| table.name.label()).collect();
    let message = format!(
        "The database has no table “{text}”.{}",
        did_you_mean(text, known.iter().map(String::as_str))
    );
    Err(Failure::permanent("NO_SUCH_TABLE", message).at("/table").titled("A table is missing"))
}

pub fn table_choices(tables: &[SqlTable]) -> Value {
    let pairs = tables.iter().map(|table| (table.name.label(), table.name.label()));
    json!({ "x-choices": choices(pairs), "x-open": true })
}

async fn read(session: &mut Session, condition: &str) -> Outcome<Vec<SqlTable>> {
    let columns = match session.dialect {
        Dialect::Postgres => {
            "SELECT n.nspname AS in_schema, pg_table_is_visible(c.oid) AS is_near, c.relname AS in_table,
                a.attname AS name, format_type(a.atttypid, a.atttypmod) AS type, a.attnum AS place,
                a.attnum = ANY (i.indkey) AS in_key
             FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
             JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped
             LEFT JOIN pg_index i ON i.indrelid = c.oid AND i.indisprimary
             WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f')"
        }
        Dialect::MySql => {
            "SELECT table_schema AS in_schema, table_schema = DATABASE() AS is_near, table_name AS in_table,
                column_name AS name, column_type AS type, ordinal_position AS place, column_key = 'PRI' AS in_key
             FROM information_schema.columns"
        }
        Dialect::Sqlite => {
            "SELECT 'main' AS in_schema, 1 AS is_near, t.name AS in_table, c.name, c.type, c.cid AS place,
                c.pk > 0 AS in_key
             FROM sqlite_schema t, pragma_table_info(t.name) c WHERE t.type IN ('table', 'view')"
        }
    };
    // MySQL opens every table of every database unless it is plainly told which.
    let condition = match session.dialect {
        Dialect::MySql => condition.replace("is_near", "in_schema = DATABASE()"),
        _ => condition.into(),
    };
    let sql = format!(
        "SELECT CASE WHEN is_near THEN NULL ELSE in_schema END, in_table, name, type, CASE WHEN in_key THEN 1 END
         FROM ({columns}) AS c WHERE {condition} ORDER BY is_near DESC, in_schema, in_table, place"
    );
    let mut tables: Vec<SqlTable> = Vec::new();
    for row in session.rows(&sql).await? {
        let Ok([schema, Some(table), Some(name), type_name, in_key]) = <[_; 5]>::try_from(row) else {
            continue;
        };
        let type_name = type_name.unwrap_or_default();
        let column =
            SqlColumn { name, kind: kind_of(&type_name), type_name, in_primary_key: in_key.is_some() };
        let name = TableName { schema, table };
        match tables.iter_mut().rev().take(2).find(|table| table.name == name) {
            Some(table) => table.columns.push(column),
            None => tables.push(SqlTable { name, columns: vec![column] }),
        }
    }
    Ok(tables)
}
