//! The connection's named queries, for the explorer.

use futures_util::TryStreamExt;
use leadwire_sdk::{Failure, FailureClass, Outcome, decode, table::Shape};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use crate::{
    answer, catalog,
    connection::{BRIEFLY, Database},
    dialect::Dialect,
    session::Piece,
    statement::{Effect, Statement},
};

const USUAL_ROWS: usize = 1000;
const MAX_ROWS: usize = 10_000;
const MAX_BYTES: usize = 8 << 20;
/// Words of SQL that are likely names of tables and columns.
const RESERVED: &str = "case check column condition current_date default desc end from grant group index key lead left \
                        limit order primary range rank references right row rows select table to user values when window";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Select {
    sql: String,
    #[serde(default)]
    values: Map<String, Value>,
    limit: Option<usize>,
}

pub async fn tables(database: &Database) -> Outcome<Value> {
    let mut session = database.session(BRIEFLY).await?;
    let (tables, dialect) = (catalog::all(&mut session).await?, session.dialect);
    database.release(session);
    let column = |column: &catalog::SqlColumn| {
        let (sql, kind) = (as_typed(&column.name, dialect), column.kind.unwrap_or_default());
        json!({ "name": column.name, "sql": sql, "kind": kind, "type": column.type_name })
    };
    let table = |table: &catalog::SqlTable| {
        json!({
            "name": table.name.label(),
            "sql": table.name.written(|name| as_typed(name, dialect)),
            "key": table.primary_key().map(|column| column.name.as_str()).collect::<Value>(),
            "columns": table.columns.iter().map(column).collect::<Value>(),
        })
    };
    Ok(json!({ "dialect": dialect.name(), "tables": tables.iter().map(table).collect::<Value>() }))
}

/// Quoted only if it must be.
fn as_typed(name: &str, dialect: Dialect) -> String {
    let is_plain = |c: char| {
        c == '_' || c.is_ascii_alphanumeric() && (dialect != Dialect::Postgres || !c.is_uppercase())
    };
    let is_bare = name.chars().all(is_plain)
        && !name.starts_with(char::is_numeric)
        && !RESERVED.split(' ').any(|word| word.eq_ignore_ascii_case(name));
    if is_bare { name.into() } else { dialect.quote(name) }
}

pub async fn select(database: &Database, params: &Value) -> Outcome<Value> {
    let Select { sql, values, limit } = decode(params)?;
    let statement = Statement::parse(&sql, &values, database.dialect())?;
    if statement.effect != Effect::Reads {
        return Err(Failure::invalid(
            "/sql",
            "Only reading is allowed here, and this statement would change data.",
        ));
    }
    let limit = limit.unwrap_or(USUAL_ROWS).min(MAX_ROWS);
    // It is never released, so nothing that the statement sets or locks outlives it.
    let mut session = database.session(BRIEFLY).await?;
    session.begin_reading().await?;
    let (mut shape, mut rows, mut bytes, mut truncated) = (Shape::default(), Vec::<Value>::new(), 0, false);
    let mut pieces = session.stream(&statement.sql, &statement.values);
    while !truncated && let Some(piece) = pieces.try_next().await.map_err(blame_the_sql)? {
        match piece {
            Piece::Columns(columns) => shape = answer::shape_of(columns),
            Piece::Row(_) if rows.len() == limit || bytes > MAX_BYTES => truncated = true,
            Piece::Row(mut cells) => {
                answer::tidy(&shape, &mut cells);
                bytes += answer::size(&cells);
                rows.push(answer::values(&shape, &cells).collect());
            }
            Piece::Changed(_) => {}
        }
    }
    let columns: Value =
        shape.columns.iter().map(|column| json!({ "name": column.name, "kind": column.kind })).collect();
    Ok(json!({ "columns": columns, "rows": rows, "truncated": truncated }))
}

fn blame_the_sql(failure: Failure) -> Failure {
    if failure.class == FailureClass::Permanent { Failure::invalid("/sql", failure.message) } else { failure }
}
