//! Writes a batch through temporary tables, inside the caller's transaction.
//!
//! It updates and then inserts. The databases' own upserts need a unique index and every required column, and
//! MySQL's would overwrite a row that matches in any unique column.

use jiff::Timestamp;
use leadwire_sdk::{Failure, Outcome};

use super::{
    Counts,
    batch::{Batch, Faults},
    ledger::{Ledger, Precedence},
    plan::{Field, Plan, columns, list, names},
};
use crate::{
    dialect::Dialect,
    fault,
    session::{Record, Session},
};

const LIVE: &str = "leadwire_live";
const GONE: &str = "leadwire_gone";
/// If the database has taken none by then, the rows are not what is wrong.
const MAX_REFUSED_AT_START: usize = 1000;

/// Left to itself, PostgreSQL reads the whole table for each part.
pub const BY_INDEX: &str = "SET LOCAL enable_hashjoin = off; SET LOCAL enable_mergejoin = off;
    SET LOCAL enable_seqscan = off; SET LOCAL jit = off";

pub struct Merge<'a> {
    pub plan: &'a Plan,
    pub ledger: Option<&'a Ledger>,
    pub precedence: Precedence,
}

/// An empty table with the types of these columns, in place of any that the session has.
pub async fn stage(session: &mut Session, plan: &Plan, name: &str, fields: &[Field]) -> Outcome<()> {
    let drop = match plan.dialect {
        Dialect::Postgres => "DROP TABLE IF EXISTS pg_temp.",
        Dialect::MySql => "DROP TEMPORARY TABLE IF EXISTS ",
        Dialect::Sqlite => "DROP TABLE IF EXISTS temp.",
    };
    let (names, table) = (names(fields), plan.table());
    session
        .execute(&format!(
            "{drop}{name}; CREATE TEMPORARY TABLE {name} AS SELECT {names} FROM {table} LIMIT 0"
        ))
        .await?;
    Ok(())
}

/// Between the table `t` and the staged rows `s`.
pub fn same_key(plan: &Plan) -> String {
    list(plan.key(), " AND ", |field| format!("t.{0} = s.{0}", field.sql))
}

/// The values of one side, in a form that tells any change.
pub fn compared(plan: &Plan, fields: &[Field], alias: &str) -> String {
    list(fields, ", ", |field| match (plan.dialect, format!("{alias}.{}", field.sql)) {
        (Dialect::Sqlite, value) => format!("{value} COLLATE BINARY"),
        // Some types, such as json, have no equality.
        (_, value) if field.kind.is_none() => plan.dialect.as_text(&value),
        (_, value) => value,
    })
}

impl Merge<'_> {
    /// Rows that the database refuses are found by halving, and join the batch's faults.
    pub async fn write(
        &self,
        session: &mut Session,
        batch: &mut Batch,
        mut any_taken: bool,
    ) -> Outcome<Counts> {
        if self.plan.dialect == Dialect::Postgres {
            let plans = if self.plan.is_indexed { BY_INDEX } else { "SET LOCAL random_page_cost = 1" };
            session.execute(&format!("SET CONSTRAINTS ALL IMMEDIATE; {plans}")).await?;
        }
        let (mut counts, mut refused) = (Counts::default(), Faults::new());
        let mut pending = vec![(batch.live.as_slice(), false), (batch.gone.as_slice(), true)];
        pending.retain(|(records, _)| !records.is_empty());
        while let Some((records, are_gone)) = pending.pop() {
            session.execute("SAVEPOINT leadwire").await?;
            let tried = if are_gone {
                self.delete(session, records).await
            } else {
                self.upsert(session, records).await
            };
            match tried {
                Ok(more) => {
                    counts += more;
                    any_taken = true;
                }
                Err(failure) if fault::concerns_a_row(&failure) => {
                    session.execute("ROLLBACK TO SAVEPOINT leadwire").await.map_err(|_| failure.clone())?;
                    let (first, second) = records.split_at(records.len() / 2);
                    if !first.is_empty() {
                        pending.extend([(second, are_gone), (first, are_gone)]);
                    } else if any_taken || refused.len() + 1 < MAX_REFUSED_AT_START {
                        refused.insert(second[0].number, failure.message);
                    } else {
                        let message =
                            format!("The first {MAX_REFUSED_AT_START} rows all failed. {}", failure.message);
                        return Err(Failure { message, ..failure });
                    }
                }
                Err(failure) => return Err(failure),
            }
            session.execute("RELEASE SAVEPOINT leadwire").await?;
        }
        batch.faults.extend(refused);
        Ok(counts)
    }

    async fn upsert(&self, session: &mut Session, records: &[Record]) -> Outcome<Counts> {
        let (plan, table) = (self.plan, self.plan.table());
        if plan.key_width == 0 {
            session.fill(&table, &columns(&plan.fields), records.into()).await?;
            return Ok(Counts { inserted_count: records.len() as u64, ..Counts::default() });
        }
        stage(session, plan, LIVE, &plan.fields).await?;
        session.fill(LIVE, &columns(&plan.fields), records.into()).await?;
        let mut counts = Counts::default();
        if plan.fields.len() > plan.key_width {
            counts.updated_count = session.execute(&self.update()).await?;
        }
        if !self.precedence.is_superseded {
            let (names, same_key, unburied) = (names(&plan.fields), same_key(plan), self.unburied());
            let sql = format!(
                "INSERT INTO {table} ({names}) SELECT {names} FROM {LIVE} AS s
                 WHERE NOT EXISTS (SELECT 1 FROM {table} AS t WHERE {same_key}) {unburied}"
            );
            counts.inserted_count = session.execute(&sql).await?;
        }
        Ok(counts)
    }

    /// It leaves alone what has not changed. MySQL does that by itself.
    fn update(&self) -> String {
        let (plan, table, same_key, wins) = (self.plan, self.plan.table(), same_key(self.plan), self.wins());
        let rest = &plan.fields[plan.key_width..];
        let set = |prefix: &str| list(rest, ", ", |field| format!("{prefix}{0} = s.{0}", field.sql));
        match plan.dialect {
            Dialect::MySql => {
                format!("UPDATE {LIVE} AS s JOIN {table} AS t ON {same_key} SET {} WHERE {wins}", set("t."))
            }
            _ => format!(
                "UPDATE {table} AS t SET {} FROM {LIVE} AS s
                 WHERE {} AND {wins} AND ({}) IS DISTINCT FROM ({})",
                set(""),
                self.led_by_the_batch(),
                compared(plan, rest, "t"),
                compared(plan, rest, "s")
            ),
        }
    }

    /// SQLite knows no sizes, and might read the table where it should read the batch. The plus rules that out.
    fn led_by_the_batch(&self) -> String {
        let same_key = same_key(self.plan);
        if self.plan.dialect != Dialect::Sqlite || !self.plan.is_indexed {
            return same_key;
        }
        list(self.plan.key(), " AND ", |field| format!("t.{0} = +s.{0}", field.sql))
    }

    async fn delete(&self, session: &mut Session, records: &[Record]) -> Outcome<Counts> {
        let (plan, table, same_key) = (self.plan, self.plan.table(), same_key(self.plan));
        stage(session, plan, GONE, plan.key_and_stamp()).await?;
        session.fill(GONE, &columns(plan.key_and_stamp()), records.into()).await?;
        let wins = plan
            .stamp()
            .map_or("TRUE".into(), |stamp| format!("(s.{} IS NULL OR {})", stamp.sql, self.wins()));
        let sql = match plan.dialect {
            Dialect::Postgres => {
                format!("DELETE FROM {table} AS t USING {GONE} AS s WHERE {same_key} AND {wins}")
            }
            Dialect::MySql => {
                format!("DELETE t FROM {GONE} AS s JOIN {table} AS t ON {same_key} WHERE {wins}")
            }
            Dialect::Sqlite => format!(
                "DELETE FROM {table} WHERE ({}) IN (SELECT {} FROM {GONE} AS s CROSS JOIN {table} AS t ON {same_key} WHERE {wins})",
                names(plan.key()),
                list(plan.key(), ", ", |field| format!("t.{}", field.sql))
            ),
        };
        let deleted_count = session.execute(&sql).await?;
        if let Some((Ledger { deleted, name, .. }, stamp)) = self.ledger.zip(self.stamp_of("s")) {
            let (key, now) = (self.key_as_text(), Timestamp::now().as_millisecond());
            let if_known = match plan.dialect {
                Dialect::MySql => {
                    format!("ON DUPLICATE KEY UPDATE stamp = GREATEST({deleted}.stamp, VALUES(stamp))")
                }
                _ => format!(
                    "ON CONFLICT (name, row_key) DO UPDATE SET stamp = excluded.stamp WHERE excluded.stamp > {deleted}.stamp"
                ),
            };
            let sql = format!(
                "INSERT INTO {deleted} SELECT * FROM (SELECT {name} AS a, {key} AS b, {stamp} AS c, {now} AS d FROM {GONE} AS s) AS s
                 WHERE c IS NOT NULL {if_known}"
            );
            session.execute(&sql).await?;
        }
        Ok(Counts { deleted_count, ..Counts::default() })
    }

    /// An equal stamp wins, since formulas change without one. But stamps have whole seconds, so in the last moments
    /// of a whole table that has been overtaken, the row that is there may be the later of two edits.
    fn wins(&self) -> String {
        let Some((new, old)) = self.stamp_of("s").zip(self.stamp_of("t")) else { return "TRUE".into() };
        match self.precedence.as_of.filter(|_| self.precedence.is_overtaken && self.plan.is_timed()) {
            Some(as_of) => {
                format!("({old} IS NULL OR {new} > {old} OR {new} = {old} AND {new} < {})", as_of - 1)
            }
            None => format!("({old} IS NULL OR {new} >= {old})"),
        }
    }

    /// A deleted row is not brought back by an older copy, unless a whole table shows that it has been restored.
    fn unburied(&self) -> String {
        let Some((Ledger { deleted, name, .. }, stamp)) = self.ledger.zip(self.stamp_of("s")) else {
            return String::new();
        };
        let doubtful = self.precedence.doubtful_after().filter(|_| self.plan.is_timed());
        let recent = doubtful.map(|after| format!("AND d.stamp >= {}", after - 1)).unwrap_or_default();
        let later = if self.precedence.is_overtaken { ">=" } else { ">" };
        format!(
            "AND NOT EXISTS (SELECT 1 FROM {deleted} AS d
             WHERE d.name = {name} AND d.row_key = {} AND d.stamp {later} {stamp} {recent})",
            self.key_as_text()
        )
    }

    fn stamp_of(&self, alias: &str) -> Option<String> {
        let stamp = self.plan.stamp()?;
        Some(self.plan.dialect.as_number(&format!("{alias}.{}", stamp.sql), stamp.stamp_kind()))
    }

    /// In the collation of the ledger, so that its index is used.
    fn key_as_text(&self) -> String {
        let dialect = self.plan.dialect;
        let joined =
            |between| list(self.plan.key(), between, |field| dialect.as_text(&format!("s.{}", field.sql)));
        match dialect {
            Dialect::MySql => format!("CONCAT_WS('\u{1f}', {}) COLLATE utf8mb4_bin", joined(", ")),
            Dialect::Postgres => format!("({}) COLLATE \"default\"", joined(" || '\u{1f}' || ")),
            Dialect::Sqlite => joined(" || '\u{1f}' || "),
        }
    }
}
