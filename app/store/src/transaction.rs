//! One write transaction on either database, so that each change is written once.
//!
//! sea-orm builds every statement. On SQLite they run on a rusqlite connection of the writer's own,
//! since sqlx would cross to another thread and back for each of them.

use std::cell::RefCell;

use rusqlite::{
    OptionalExtension, params_from_iter,
    types::{ToSqlOutput, ValueRef},
};
use sea_orm::{
    ConnectionTrait, DatabaseConnection, DatabaseTransaction, DbBackend, EntityTrait, IntoActiveModel,
    ModelTrait, QueryTrait, Statement, StatementBuilder, TransactionTrait, Value, sea_query::InsertStatement,
};

use crate::{Result, Wake};

pub(crate) enum Backend {
    Sqlite(rusqlite::Connection),
    Postgres(DatabaseConnection),
}

enum Open<'a> {
    Sqlite(rusqlite::Transaction<'a>),
    Postgres(DatabaseTransaction),
}

pub(crate) struct Tx<'a> {
    open: Open<'a>,
    wakes: RefCell<Vec<Wake>>,
}

impl Backend {
    pub async fn begin(&mut self) -> Result<Tx<'_>> {
        let open = match self {
            Self::Sqlite(connection) => {
                Open::Sqlite(connection.transaction_with_behavior(rusqlite::TransactionBehavior::Immediate)?)
            }
            Self::Postgres(pool) => Open::Postgres(pool.begin().await?),
        };
        Ok(Tx { open, wakes: RefCell::default() })
    }
}

impl Tx<'_> {
    pub fn backend(&self) -> DbBackend {
        match self.open {
            Open::Sqlite(_) => DbBackend::Sqlite,
            Open::Postgres(_) => DbBackend::Postgres,
        }
    }

    /// Gives the number of rows changed.
    pub async fn execute(&self, query: &impl StatementBuilder) -> Result<u64> {
        let statement = query.build(&self.backend());
        self.execute_sql(&statement.sql, values_of(&statement)).await
    }

    pub async fn execute_sql(&self, sql: &str, values: &[Value]) -> Result<u64> {
        Ok(match &self.open {
            Open::Sqlite(tx) => {
                tx.prepare_cached(sql)?.execute(params_from_iter(values.iter().map(bind)))? as u64
            }
            Open::Postgres(tx) => tx.execute_raw(for_postgres(sql, values)).await?.rows_affected(),
        })
    }

    /// Reads rows of `N` 64-bit integers.
    pub async fn integers<const N: usize>(&self, query: &impl StatementBuilder) -> Result<Vec<[i64; N]>> {
        let statement = query.build(&self.backend());
        let (sql, values) = (&statement.sql, values_of(&statement));
        match &self.open {
            Open::Sqlite(tx) => {
                let mut prepared = tx.prepare_cached(sql)?;
                let rows = prepared.query(params_from_iter(values.iter().map(bind)))?;
                Ok(rows.mapped(|row| columns(|index| row.get(index))).collect::<Result<_, _>>()?)
            }
            Open::Postgres(tx) => {
                let rows = tx.query_all_raw(for_postgres(sql, values)).await?;
                rows.iter().map(|row| Ok(columns(|index| row.try_get_by_index(index))?)).collect()
            }
        }
    }

    pub async fn first_integer(&self, query: &impl StatementBuilder) -> Result<Option<i64>> {
        Ok(self.integers::<1>(query).await?.first().map(|[integer]| *integer))
    }

    pub async fn first_text(&self, query: &impl StatementBuilder) -> Result<Option<String>> {
        let statement = query.build(&self.backend());
        let (sql, values) = (&statement.sql, values_of(&statement));
        Ok(match &self.open {
            Open::Sqlite(tx) => {
                let values = params_from_iter(values.iter().map(bind));
                tx.prepare_cached(sql)?.query_row(values, |row| row.get(0)).optional()?
            }
            Open::Postgres(tx) => {
                let row = tx.query_one_raw(for_postgres(sql, values)).await?;
                row.map(|row| row.try_get_by_index(0)).transpose()?
            }
        })
    }

    /// Tells the lanes of parked work, once this transaction has committed.
    pub fn announce(&self, wake: Wake) {
        self.wakes.borrow_mut().push(wake);
    }

    pub async fn commit(self) -> Result<Vec<Wake>> {
        match self.open {
            Open::Sqlite(tx) => tx.commit()?,
            Open::Postgres(tx) => tx.commit().await?,
        }
        Ok(self.wakes.into_inner())
    }
}

pub(crate) fn insert<Row>(row: Row) -> InsertStatement
where
    Row: ModelTrait + IntoActiveModel<<Row::Entity as EntityTrait>::ActiveModel>,
{
    Row::Entity::insert(row.into_active_model()).into_query()
}

fn columns<const N: usize, E>(get: impl Fn(usize) -> Result<i64, E>) -> Result<[i64; N], E> {
    let mut row = [0; N];
    for (index, cell) in row.iter_mut().enumerate() {
        *cell = get(index)?;
    }
    Ok(row)
}

fn values_of(statement: &Statement) -> &[Value] {
    statement.values.as_ref().map_or(&[], |values| &values.0)
}

fn bind(value: &Value) -> ToSqlOutput<'_> {
    ToSqlOutput::Borrowed(match value {
        Value::Bool(Some(value)) => ValueRef::Integer((*value).into()),
        Value::Int(Some(value)) => ValueRef::Integer((*value).into()),
        Value::BigInt(Some(value)) => ValueRef::Integer(*value),
        Value::BigUnsigned(Some(value)) => ValueRef::Integer(i64::try_from(*value).unwrap_or(i64::MAX)),
        Value::String(Some(text)) => ValueRef::Text(text.as_bytes()),
        Value::Bytes(Some(bytes)) => ValueRef::Blob(bytes),
        other => {
            assert!(!other.is_some(), "no column has the type of {other:?}");
            ValueRef::Null
        }
    })
}

/// PostgreSQL's text cannot hold NUL. JSON escapes it, so only labels such as a subject lose it.
fn for_postgres(sql: &str, values: &[Value]) -> Statement {
    let storable = values.iter().map(|value| match value {
        Value::String(Some(text)) => text.replace('\0', "\u{fffd}").into(),
        other => other.clone(),
    });
    Statement::from_sql_and_values(DbBackend::Postgres, sql, storable)
}
