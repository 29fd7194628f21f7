use bytes::Bytes;
use futures_util::TryStreamExt;
use leadwire_sdk::{
    Outcome,
    expr::to_text,
    table::{Column, Rows, blocking},
};
use serde_json::Value;
use sqlx::{
    AssertSqlSafe, Column as _, Either, Executor, PgConnection, Row, SqlSafeStr, Statement, TypeInfo,
};
use tokio::sync::mpsc::Sender;

use super::{Piece, Record, names};
use crate::{
    dialect::{Dialect, kind_of},
    fault,
};

/// The driver binds values and reads results only in binary, which needs code for each type. With PREPARE and
/// EXECUTE the server reads each value as the type that its place wants, and answers in text.
pub async fn fetch(
    link: &mut PgConnection,
    sql: &str,
    values: &[Value],
    pieces: Sender<Piece>,
) -> sqlx::Result<()> {
    // This also refuses a second statement.
    let described = link.prepare(AssertSqlSafe(sql.to_owned()).into_sql_str()).await?;
    let columns = described.columns().iter();
    let columns = columns
        .map(|column| Column::new(column.name(), kind_of(column.type_info().name()).unwrap_or_default()));
    let _ = pieces.send(Piece::Columns(columns.collect())).await;
    let literal = |value: &Value| {
        if value.is_null() { "NULL".into() } else { Dialect::Postgres.literal(&to_text(value)) }
    };
    let script = match values.iter().map(literal).collect::<Vec<String>>().join(", ") {
        none if none.is_empty() => sql.to_owned(),
        values => format!("PREPARE leadwire AS {sql}\n; EXECUTE leadwire({values}); DEALLOCATE leadwire"),
    };
    let mut results = link.fetch_many(AssertSqlSafe(script));
    while let Some(result) = results.try_next().await? {
        let piece = match result {
            Either::Left(done) => Piece::Changed(done.rows_affected()),
            Either::Right(row) => Piece::Row(
                (0..row.len()).map(|index| row.try_get_unchecked(index)).collect::<Result<_, _>>()?,
            ),
        };
        let _ = pieces.send(piece).await;
    }
    Ok(())
}

pub async fn fill(
    link: &mut PgConnection,
    table: &str,
    columns: &[Column],
    records: Vec<Record>,
) -> Outcome<()> {
    let csv = blocking(move || {
        let mut rows = Rows::default();
        records.iter().for_each(|record| rows.push(record.cells()));
        Ok(rows.into_csv())
    });
    copy(link, table, columns, "", csv.await?).await.map(drop)
}

pub async fn copy(
    link: &mut PgConnection,
    table: &str,
    columns: &[Column],
    condition: &str,
    csv: Bytes,
) -> Outcome<u64> {
    let names = names(columns);
    let sql = format!("COPY {table} ({names}) FROM STDIN (FORMAT csv, FORCE_NULL ({names})) {condition}");
    let mut copy = link.copy_in_raw(&sql).await.map_err(fault::of_server)?;
    // The driver's buffer keeps the size of its largest message.
    for chunk in csv.chunks(128 << 10) {
        copy.send(chunk).await.map_err(fault::of_server)?;
    }
    copy.finish().await.map_err(fault::of_server)
}
