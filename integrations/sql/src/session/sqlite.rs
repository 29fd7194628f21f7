use std::{path::PathBuf, sync::Arc, time::Duration};

use leadwire_sdk::{
    Failure, Outcome,
    expr::to_text,
    table::{Column, Kind, blocking},
};
use parking_lot::Mutex;
use rusqlite::{
    Connection, InterruptHandle, OpenFlags,
    limits::Limit,
    params_from_iter,
    types::{ToSqlOutput, Value as Stored, ValueRef},
};
use serde_json::Value;
use tokio::sync::mpsc::Sender;

use super::{Cells, Piece, Record, names, text_of};
use crate::{dialect::kind_of, fault};

const LOCK_WAIT: Duration = Duration::from_secs(20);
const MAX_VALUE_BYTES: i32 = 25 << 20;
/// A computed column has the type of its first value within this many rows.
const TYPING_ROWS: usize = 1000;

pub struct File {
    connection: Arc<Mutex<Connection>>,
    interrupt: InterruptHandle,
}

/// A statement on a blocking thread would otherwise outlive its step.
impl Drop for File {
    fn drop(&mut self) {
        self.interrupt.interrupt();
    }
}

impl File {
    pub async fn open(path: PathBuf) -> Outcome<Self> {
        blocking(move || {
            if let Some(folder) = path.parent().filter(|folder| !folder.is_dir()) {
                let message = format!("There is no folder {} on Leadwire's server.", folder.display());
                return Err(Failure::auth("NO_FOLDER", message));
            }
            let open = || {
                let is_new = !path.exists();
                let connection =
                    Connection::open_with_flags(&path, OpenFlags::default() - OpenFlags::SQLITE_OPEN_URI)?;
                connection.busy_timeout(LOCK_WAIT)?;
                // Both ATTACH and VACUUM INTO need a second database, so no other file can be reached.
                connection.set_limit(Limit::SQLITE_LIMIT_ATTACHED, 0)?;
                connection.set_limit(Limit::SQLITE_LIMIT_LENGTH, MAX_VALUE_BYTES)?;
                if is_new {
                    connection.pragma_update(None, "journal_mode", "WAL")?;
                }
                Ok(Self {
                    interrupt: connection.get_interrupt_handle(),
                    connection: Arc::new(connection.into()),
                })
            };
            open().map_err(fault::of_sqlite)
        })
        .await
    }

    async fn with<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Connection) -> rusqlite::Result<T> + Send + 'static,
    ) -> Outcome<T> {
        let connection = self.connection.clone();
        blocking(move || work(&connection.lock()).map_err(fault::of_sqlite)).await
    }

    pub async fn execute(&self, sql: String) -> Outcome<u64> {
        self.with(move |connection| connection.execute_batch(&sql).map(|()| connection.changes())).await
    }

    pub async fn fetch(&self, sql: String, values: Vec<Value>, pieces: Sender<Piece>) -> Outcome<()> {
        self.with(move |connection| {
            let send = |piece| pieces.blocking_send(piece).is_ok();
            let (mut statement, before) = (connection.prepare(&sql)?, connection.total_changes());
            let columns = statement
                .columns()
                .map(|column| (column.name().to_owned(), column.decl_type().and_then(kind_of)));
            let (names, mut kinds): (Vec<_>, Vec<_>) = columns.unzip();
            let mut rows = statement.query(params_from_iter(values.iter().map(bound)))?;
            let mut first = Vec::new();
            while kinds.contains(&None)
                && first.len() < TYPING_ROWS
                && let Some(row) = rows.next()?
            {
                for (index, kind) in kinds.iter_mut().enumerate() {
                    *kind = kind.or(kind_of_value(row.get_ref(index)?));
                }
                first.push(cells(row, names.len())?);
            }
            let columns =
                names.iter().zip(kinds).map(|(name, kind)| Column::new(name, kind.unwrap_or_default()));
            let mut is_heard =
                send(Piece::Columns(columns.collect())) && first.into_iter().map(Piece::Row).all(send);
            while is_heard && let Some(row) = rows.next()? {
                is_heard = send(Piece::Row(cells(row, names.len())?));
            }
            send(Piece::Changed(if connection.total_changes() == before { 0 } else { connection.changes() }));
            Ok(())
        })
        .await
    }

    pub async fn fill(&self, table: &str, columns: &[Column], records: Vec<Record>) -> Outcome<()> {
        let sql = format!(
            "INSERT INTO {table} ({}) VALUES ({})",
            names(columns),
            vec!["?"; columns.len()].join(",")
        );
        let kinds: Vec<_> = columns.iter().map(|column| column.kind).collect();
        self.with(move |connection| {
            let mut statement = connection.prepare(&sql)?;
            for record in &records {
                let cells =
                    record.cells().zip(&kinds).map(|(cell, kind)| ToSqlOutput::Borrowed(stored(cell, *kind)));
                statement.execute(params_from_iter(cells))?;
            }
            Ok(())
        })
        .await
    }
}

/// A numeric column would round a large amount to a double, and lose its cents. It leaves a blob alone.
fn stored(cell: Option<&str>, kind: Kind) -> ValueRef<'_> {
    let would_round = |number: &str| {
        let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
        let fraction = fraction.trim_end_matches('0');
        whole.len() > 11 && whole.len() + fraction.len() > 15 && number.parse::<i64>().is_err()
    };
    match cell {
        None => ValueRef::Null,
        Some(number) if kind == Kind::Decimal && would_round(number) => ValueRef::Blob(number.as_bytes()),
        Some(text) => ValueRef::Text(text.as_bytes()),
    }
}

fn bound(value: &Value) -> Stored {
    match value {
        Value::Null => Stored::Null,
        Value::Bool(yes) => (*yes).into(),
        Value::Number(number) => number.as_i64().map_or_else(|| number.as_f64().into(), Stored::from),
        other => to_text(other).into(),
    }
}

fn kind_of_value(value: ValueRef<'_>) -> Option<Kind> {
    match value {
        ValueRef::Null => None,
        ValueRef::Integer(_) | ValueRef::Real(_) => Some(Kind::Decimal),
        ValueRef::Text(_) | ValueRef::Blob(_) => Some(Kind::Text),
    }
}

fn cells(row: &rusqlite::Row<'_>, width: usize) -> rusqlite::Result<Cells> {
    let cell = |value| match value {
        ValueRef::Null => None,
        ValueRef::Integer(number) => Some(number.to_string()),
        ValueRef::Real(number) => Some(number.to_string()),
        ValueRef::Text(bytes) | ValueRef::Blob(bytes) => Some(text_of(bytes)),
    };
    (0..width).map(|index| row.get_ref(index).map(cell)).collect()
}
