//! One open link to any of the three databases.

mod mysql;
mod postgres;
mod record;
mod sqlite;

use std::time::Duration;

use bytes::Bytes;
use futures_util::{
    FutureExt, StreamExt, TryStreamExt,
    future::ready,
    stream::{self, BoxStream},
};
use leadwire_sdk::{Outcome, table::Column};
pub use record::Record;
use serde_json::Value;
use sqlx::{AssertSqlSafe, ConnectOptions, Executor, MySqlConnection, PgConnection};
use tokio::{sync::mpsc, time::timeout};

use crate::{address::Address, dialect::Dialect, fault};

/// A server stops a slow statement itself, and this is how much longer we wait to hear so.
const GRACE: Duration = Duration::from_secs(5);

/// As the database writes them.
pub type Cells = Vec<Option<String>>;

/// A piece of a statement's result. The columns come before any row.
pub enum Piece {
    Columns(Vec<Column>),
    Row(Cells),
    Changed(u64),
}

pub struct Session {
    pub dialect: Dialect,
    link: Link,
    limit: Duration,
}

enum Link {
    Postgres(PgConnection),
    MySql(MySqlConnection),
    Sqlite(sqlite::File),
}

impl Session {
    pub async fn open(address: &Address, limit: Duration) -> Outcome<Self> {
        let link = match address {
            Address::Postgres(options) => Link::Postgres(options.connect().await.map_err(fault::of_server)?),
            Address::MySql(options) => Link::MySql(options.connect().await.map_err(fault::of_server)?),
            Address::Sqlite(path) => Link::Sqlite(sqlite::File::open(path.clone()).await?),
        };
        let mut session = Self { dialect: address.dialect(), link, limit };
        let setup = match session.dialect {
            // Our reading of a statement's quotes must be the server's.
            Dialect::Postgres => "SET standard_conforming_strings = on; SET client_min_messages = error",
            // Otherwise it would cut values short, and say nothing.
            Dialect::MySql => {
                "SET sql_mode = CONCAT(REPLACE(@@sql_mode, 'NO_BACKSLASH_ESCAPES', ''), ',STRICT_ALL_TABLES')"
            }
            Dialect::Sqlite => "PRAGMA foreign_keys = ON",
        };
        session.execute(setup).await?;
        session.allow(limit).await?;
        Ok(session)
    }

    /// Sets how long a statement may take.
    pub async fn allow(&mut self, limit: Duration) -> Outcome<()> {
        self.limit = limit;
        let (seconds, ms) = (limit.as_secs_f64(), limit.as_millis());
        let sql = match self.dialect {
            Dialect::Postgres => format!("SET statement_timeout = {ms}"),
            // MariaDB reads only the first comment, and MySQL only the second.
            Dialect::MySql => {
                format!("SET /*M! max_statement_time = {seconds} */ /*!50708 max_execution_time = {ms} */")
            }
            Dialect::Sqlite => return Ok(()),
        };
        self.execute(&sql).await.map(drop)
    }

    /// Runs our own SQL, and says how many rows it changed.
    pub async fn execute(&mut self, sql: &str) -> Outcome<u64> {
        let sql = sql.to_owned();
        let work = async {
            match &mut self.link {
                Link::Postgres(link) => {
                    Ok(link.execute(AssertSqlSafe(sql)).await.map_err(fault::of_server)?.rows_affected())
                }
                Link::MySql(link) => {
                    Ok(link.execute(AssertSqlSafe(sql)).await.map_err(fault::of_server)?.rows_affected())
                }
                Link::Sqlite(file) => file.execute(sql).await,
            }
        };
        within(self.dialect, self.limit, work).await
    }

    pub async fn begin(&mut self) -> Outcome<()> {
        self.execute(if self.dialect == Dialect::Sqlite { "BEGIN IMMEDIATE" } else { "BEGIN" })
            .await
            .map(drop)
    }

    pub async fn begin_reading(&mut self) -> Outcome<()> {
        let sql = match self.dialect {
            Dialect::Postgres | Dialect::MySql => "START TRANSACTION READ ONLY",
            Dialect::Sqlite => "PRAGMA query_only = ON; BEGIN",
        };
        self.execute(sql).await.map(drop)
    }

    /// Runs one statement. A session whose stream was not read to its end is of no more use.
    pub fn stream<'a>(&'a mut self, sql: &'a str, values: &'a [Value]) -> BoxStream<'a, Outcome<Piece>> {
        let (pieces, mut receiver) = mpsc::channel(64);
        let (dialect, limit) = (self.dialect, self.limit);
        let work = async move {
            match &mut self.link {
                Link::Postgres(link) => {
                    postgres::fetch(link, sql, values, pieces).await.map_err(fault::of_server)
                }
                Link::MySql(link) => mysql::fetch(link, sql, values, pieces).await.map_err(fault::of_server),
                Link::Sqlite(file) => file.fetch(sql.into(), values.into(), pieces).await,
            }
        };
        let failure = within(dialect, limit, work).into_stream().filter_map(|end| ready(end.err().map(Err)));
        stream::select(stream::poll_fn(move |context| receiver.poll_recv(context)).map(Ok), failure).boxed()
    }

    /// All the rows of our own query.
    pub async fn rows(&mut self, sql: &str) -> Outcome<Vec<Cells>> {
        let row = |piece| ready(Ok(if let Piece::Row(cells) = piece { Some(cells) } else { None }));
        self.stream(sql, &[]).try_filter_map(row).try_collect().await
    }

    /// Inserts in the quickest way that the database has. Names come quoted.
    pub async fn fill(&mut self, table: &str, columns: &[Column], records: Vec<Record>) -> Outcome<()> {
        let work = async {
            match &mut self.link {
                Link::Postgres(link) => postgres::fill(link, table, columns, records).await,
                Link::MySql(link) => {
                    mysql::fill(link, table, columns, &records).await.map_err(fault::of_server)
                }
                Link::Sqlite(file) => file.fill(table, columns, records).await,
            }
        };
        within(self.dialect, self.limit, work).await
    }

    /// Hands PostgreSQL a table's part as it is, and says how many rows met the condition.
    pub async fn copy(
        &mut self,
        table: &str,
        columns: &[Column],
        condition: &str,
        csv: Bytes,
    ) -> Outcome<u64> {
        let Link::Postgres(link) = &mut self.link else { unreachable!("only PostgreSQL has COPY") };
        within(self.dialect, self.limit, postgres::copy(link, table, columns, condition, csv)).await
    }
}

async fn within<T>(dialect: Dialect, limit: Duration, work: impl Future<Output = Outcome<T>>) -> Outcome<T> {
    match dialect {
        Dialect::Sqlite => timeout(limit, work).await.map_err(|_| fault::too_slow(limit))?,
        _ => timeout(limit + GRACE, work).await.map_err(|_| fault::silent())?,
    }
}

pub fn names(columns: &[Column]) -> String {
    columns.iter().map(|column| column.name.as_str()).collect::<Vec<_>>().join(", ")
}

/// Bytes that are no text are shown as PostgreSQL shows them.
fn text_of(bytes: &[u8]) -> String {
    str::from_utf8(bytes).map_or_else(|_| format!("\\x{}", hex::encode(bytes)), String::from)
}
