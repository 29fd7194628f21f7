//! Reads a table in the order of its growing column.

use futures_util::TryStreamExt;
use leadwire_sdk::{
    Event, Failure, Outcome,
    expr::did_you_mean,
    table::{Kind, Shape},
};
use serde_json::json;

use super::{Found, NewRow};
use crate::{
    answer,
    catalog::{self, SqlColumn, SqlTable},
    dialect::Dialect,
    digest,
    session::{Cells, Piece, Session},
};

pub const PAGE: usize = 1000;

pub struct Watched {
    dialect: Dialect,
    table: String,
    /// The growing column, and then the key.
    order: Vec<SqlColumn>,
}

pub struct Seen {
    /// Its values in the columns of the order, as the database writes them.
    pub place: Cells,
    pub key: String,
    pub event: Event,
}

pub fn can_order(column: &SqlColumn) -> bool {
    matches!(column.kind, Some(Kind::Integer | Kind::Decimal | Kind::DateTime))
}

impl Watched {
    pub async fn find(session: &mut Session, with: &NewRow) -> Outcome<Self> {
        let table = catalog::require(session, &with.table).await?;
        let mut key =
            with.key.iter().map(|name| column(&table, name, "/key")).collect::<Outcome<Vec<_>>>()?;
        if key.is_empty() {
            key = table.primary_key().cloned().collect();
        }
        let growing = match (with.column.trim(), key.as_slice()) {
            ("", [only]) if only.kind == Some(Kind::Integer) => only.clone(),
            ("", _) => {
                let message =
                    "This table has no numbered primary key. Choose a column that is higher in each new row.";
                return Err(Failure::invalid("/column", message));
            }
            (name, _) => column(&table, name, "/column")?,
        };
        // SQLite often holds times in text columns.
        let is_sqlite_text = session.dialect == Dialect::Sqlite && growing.kind == Some(Kind::Text);
        if !can_order(&growing) && !is_sqlite_text {
            let message = format!("“{}” holds neither a number nor a date with its time.", growing.name);
            return Err(Failure::invalid("/column", message));
        }
        if key.is_empty() {
            let message = "This table has no primary key. Under More options, name the columns that tell its rows apart.";
            return Err(Failure::invalid("/key", message));
        }
        key.retain(|column| column.name != growing.name);
        key.insert(0, growing);
        Ok(Self { dialect: session.dialect, table: table.name.sql(session.dialect), order: key })
    }

    /// Whether two rows may have the same value in the growing column.
    pub fn has_ties(&self) -> bool {
        self.order.len() > 1
    }

    pub async fn newest(&self, session: &mut Session, count: usize) -> Outcome<Vec<Seen>> {
        self.read(session, "", "DESC", count).await
    }

    /// `after` is the place of the last page's last row, or else a value of the growing column alone.
    pub async fn page(
        &self,
        session: &mut Session,
        after: &[Option<String>],
        includes: bool,
    ) -> Outcome<Vec<Seen>> {
        let literal = |(cell, column): (&Option<String>, &SqlColumn)| match cell {
            None => "NULL".into(),
            // MySQL compares a number with text as doubles.
            Some(text) if column.kind == Some(Kind::Integer) && text.parse::<i128>().is_ok() => text.clone(),
            Some(text) => self.dialect.literal(text),
        };
        let values: Vec<String> = after.iter().zip(&self.order).map(literal).collect();
        let Some(first) = values.first() else { return self.read(session, "", "ASC", PAGE).await };
        let (names, sign) = (self.names(), if includes { ">=" } else { ">" });
        let (columns, values) = (names[..after.len()].join(", "), values.join(", "));
        // The first comparison is the one that can use an index.
        let condition = format!("AND {} >= {first} AND ({columns}) {sign} ({values})", names[0]);
        self.read(session, &condition, "ASC", PAGE).await
    }

    fn names(&self) -> Vec<String> {
        self.order.iter().map(|column| format!("t.{}", self.dialect.quote(&column.name))).collect()
    }

    async fn read(
        &self,
        session: &mut Session,
        condition: &str,
        direction: &str,
        count: usize,
    ) -> Outcome<Vec<Seen>> {
        let (names, table) = (self.names(), &self.table);
        let (place, order) = (names.join(", "), names.join(&format!(" {direction}, ")));
        let sql = format!(
            "SELECT t.*, {place} FROM {table} AS t WHERE {} IS NOT NULL {condition} ORDER BY {order} {direction} LIMIT {count}",
            names[0]
        );
        let (mut shape, mut rows, mut pieces) = (Shape::default(), Vec::new(), session.stream(&sql, &[]));
        while let Some(piece) = pieces.try_next().await? {
            match piece {
                Piece::Columns(mut columns) => {
                    columns.truncate(columns.len() - names.len());
                    shape = answer::shape_of(columns);
                }
                Piece::Row(mut cells) => {
                    let place = cells.split_off(shape.columns.len());
                    answer::tidy(&shape, &mut cells);
                    let row = answer::record(&shape, &cells);
                    let email = row.iter().find(|(name, _)| name.eq_ignore_ascii_case("email"));
                    let subject = email.and_then(|(_, value)| value.as_str()).map(String::from);
                    let subject = subject.or_else(|| place.last().cloned().flatten());
                    let event = Event { subject, ..Event::new(json!(Found { row })) };
                    rows.push(Seen { key: digest(&json!([table, place]).to_string()), place, event });
                }
                Piece::Changed(_) => {}
            }
        }
        Ok(rows)
    }
}

fn column(table: &SqlTable, name: &str, pointer: &str) -> Outcome<SqlColumn> {
    table.column(name.trim()).cloned().ok_or_else(|| {
        let hint = did_you_mean(name, table.columns.iter().map(|column| column.name.as_str()));
        Failure::invalid(pointer, format!("The table has no column “{name}”.{hint}"))
    })
}
