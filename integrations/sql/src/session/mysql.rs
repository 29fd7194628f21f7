use futures_util::TryStreamExt;
use leadwire_sdk::{expr::to_text, table::Column};
use serde_json::Value;
use sqlx::{
    AssertSqlSafe, Column as _, Either, Executor, MySqlConnection, Row, SqlSafeStr, Statement, TypeInfo,
    mysql::{MySqlColumn, MySqlRow},
};
use tokio::sync::mpsc::Sender;

use super::{Piece, Record, names, text_of};
use crate::dialect::kind_of;

/// Well inside the smallest `max_allowed_packet` that servers have by default.
const INSERT_BYTES: usize = 1 << 20;
const INSERT_VALUES: usize = 20_000;

/// A prepared statement is always a single one.
pub async fn fetch(
    link: &mut MySqlConnection,
    sql: &str,
    values: &[Value],
    pieces: Sender<Piece>,
) -> sqlx::Result<()> {
    let mut query = sqlx::query(AssertSqlSafe(sql.to_owned()));
    for value in values {
        query = match value {
            Value::Null => query.bind(None::<String>),
            Value::Bool(yes) => query.bind(*yes),
            _ if value.is_i64() => query.bind(value.as_i64()),
            _ => query.bind(to_text(value)),
        };
    }
    let mut has_rows = false;
    let mut results = link.fetch_many(query);
    while let Some(result) = results.try_next().await? {
        let piece = match result {
            Either::Left(done) => Piece::Changed(done.rows_affected()),
            Either::Right(row) => {
                if !std::mem::replace(&mut has_rows, true) {
                    let _ = pieces.send(heading(row.columns())).await;
                }
                Piece::Row((0..row.len()).map(|index| cell(&row, index)).collect::<Result<_, _>>()?)
            }
        };
        let _ = pieces.send(piece).await;
    }
    drop(results);
    if !has_rows {
        let described = link.prepare(AssertSqlSafe(sql.to_owned()).into_sql_str()).await?;
        let _ = pieces.send(heading(described.columns())).await;
    }
    Ok(())
}

fn heading(columns: &[MySqlColumn]) -> Piece {
    let column =
        |own: &MySqlColumn| Column::new(own.name(), kind_of(own.type_info().name()).unwrap_or_default());
    Piece::Columns(columns.iter().map(column).collect())
}

/// From the binary protocol.
fn cell(row: &MySqlRow, index: usize) -> sqlx::Result<Option<String>> {
    let Some(bytes) = row.try_get_unchecked::<Option<&[u8]>, _>(index)? else { return Ok(None) };
    // A date or a time begins with its length, and leaves off the parts that are zero.
    let byte = |at: usize| u32::from(bytes.get(at).copied().unwrap_or(0));
    let long = |at: usize| byte(at) | byte(at + 1) << 8 | byte(at + 2) << 16 | byte(at + 3) << 24;
    let date = || format!("{:04}-{:02}-{:02}", byte(1) | byte(2) << 8, byte(3), byte(4));
    Ok(Some(match row.column(index).type_info().name() {
        name if name.ends_with("UNSIGNED") || matches!(name, "BIT" | "YEAR") => {
            row.try_get_unchecked::<u64, _>(index)?.to_string()
        }
        name if name.ends_with("INT") || name == "BOOLEAN" => {
            row.try_get_unchecked::<i64, _>(index)?.to_string()
        }
        "FLOAT" => row.try_get_unchecked::<f32, _>(index)?.to_string(),
        "DOUBLE" => row.try_get_unchecked::<f64, _>(index)?.to_string(),
        "DATE" => date(),
        "DATETIME" | "TIMESTAMP" => {
            format!("{} {:02}:{:02}:{:02}.{:06}", date(), byte(5), byte(6), byte(7), long(8))
        }
        "TIME" => {
            let (sign, hours) = (if byte(1) == 1 { "-" } else { "" }, long(2) * 24 + byte(6));
            let fraction = if long(9) == 0 { String::new() } else { format!(".{:06}", long(9)) };
            format!("{sign}{hours:02}:{:02}:{:02}{fraction}", byte(7), byte(8))
        }
        _ => text_of(bytes),
    }))
}

pub async fn fill(
    link: &mut MySqlConnection,
    table: &str,
    columns: &[Column],
    mut records: &[Record],
) -> sqlx::Result<()> {
    let marks = format!("({})", vec!["?"; columns.len()].join(","));
    while !records.is_empty() {
        let mut bytes = 0;
        let fitting = records.iter().take(INSERT_VALUES / columns.len()).take_while(|record| {
            bytes += record.size();
            bytes <= INSERT_BYTES
        });
        let (chunk, rest) = records.split_at(fitting.count().max(1));
        let rows = vec![marks.as_str(); chunk.len()].join(",");
        let mut query =
            sqlx::query(AssertSqlSafe(format!("INSERT INTO {table} ({}) VALUES {rows}", names(columns))));
        for cell in chunk.iter().flat_map(Record::cells) {
            query = query.bind(cell);
        }
        link.execute(query).await?;
        records = rest;
    }
    Ok(())
}
