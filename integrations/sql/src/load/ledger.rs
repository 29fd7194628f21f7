//! What loads keep beside their tables, so that it is committed with the rows and is the same for every zap.

use jiff::{SignedDuration, Timestamp};
use leadwire_sdk::{Outcome, table::Shape};

use super::plan::Plan;
use crate::{dialect::Dialect, digest, session::Session};

/// Where each table's rows came from, and when.
const TABLES: &str = "leadwire_tables";
/// The keys and stamps of deleted rows.
const DELETED: &str = "leadwire_deleted";
/// How many parts of each load without a key have been committed.
const RECEIPTS: &str = "leadwire_receipts";
pub const LAST_MADE: &str = RECEIPTS;

/// As long as a run can be run again, by default.
const KEPT_FOR: SignedDuration = SignedDuration::from_hours(90 * 24);
const MIXED: &str = "";

pub struct Ledger {
    tables: String,
    pub deleted: String,
    receipts: String,
    /// The loaded table's name, as a literal.
    pub name: String,
}

/// How a load stands to those before it.
#[derive(Clone, Copy, Default)]
pub struct Precedence {
    /// Nothing but its own source has filled the table.
    pub is_sole: bool,
    /// The table has been loaded before.
    pub is_known: bool,
    /// It is whole as of this time, in seconds.
    pub as_of: Option<i64>,
    /// Other rows have been loaded since that time.
    pub is_overtaken: bool,
    /// A later whole table has been loaded.
    pub is_superseded: bool,
}

impl Ledger {
    pub async fn open(session: &mut Session, plan: &Plan) -> Outcome<Self> {
        let [tables, deleted, receipts] =
            [TABLES, DELETED, RECEIPTS].map(|name| plan.name.beside(name).sql(plan.dialect));
        if !plan.has_ledger {
            let (name, key, lock) = match plan.dialect {
                Dialect::MySql => ("VARCHAR(128)", "VARCHAR(600)", ""),
                Dialect::Postgres => ("TEXT", "TEXT", "SELECT pg_advisory_xact_lock(hashtext('leadwire'));"),
                Dialect::Sqlite => ("TEXT", "TEXT", ""),
            };
            let options = plan.dialect.table_options();
            let sql = format!(
                "{lock}
                 CREATE TABLE IF NOT EXISTS {tables}
                    (name {name} PRIMARY KEY, origin TEXT, whole_ms BIGINT, changed_ms BIGINT) {options};
                 CREATE TABLE IF NOT EXISTS {deleted} (name {name}, row_key {key}, stamp DECIMAL(36, 6),
                    deleted_ms BIGINT, PRIMARY KEY (name, row_key)) {options};
                 CREATE TABLE IF NOT EXISTS {receipts} (id {name} PRIMARY KEY, parts BIGINT) {options}"
            );
            session.execute(&sql).await?;
        }
        Ok(Self { tables, deleted, receipts, name: plan.dialect.literal(&plan.name.table) })
    }

    /// Notes a load before any of its rows are written.
    pub async fn enter(
        &self,
        session: &mut Session,
        plan: &Plan,
        shape: &Shape,
        has_rows: bool,
    ) -> Outcome<Precedence> {
        let Self { tables, deleted, name, .. } = self;
        let sql = format!("SELECT origin, whole_ms, changed_ms FROM {tables} WHERE name = {name}");
        let stored = session.rows(&sql).await?.pop();
        let is_listed = stored.is_some();
        let is_known = stored.as_ref().is_some_and(|row| row[2].as_deref() != Some("0"));
        let is_empty =
            plan.is_new || session.rows(&format!("SELECT 1 FROM {} LIMIT 1", plan.table())).await?.is_empty();
        let stored = stored.filter(|_| !plan.is_new).unwrap_or_default();
        let cell = |index: usize| stored.get(index).and_then(Option::as_deref);
        let [whole_ms, changed_ms] =
            [1, 2].map(|index| cell(index).and_then(|text| text.parse().ok()).unwrap_or(0));

        let own = shape
            .source
            .as_ref()
            .map(|source| format!("{source} {}", shape.origin.as_deref().unwrap_or_default()));
        let origin = own.as_deref().filter(|own| is_empty || cell(0) == Some(*own)).unwrap_or(MIXED);
        let as_of = shape.whole_as_of.map(Timestamp::as_millisecond);
        let is_sole = origin != MIXED;
        let is_superseded = is_sole && !is_empty && as_of.is_some_and(|as_of| as_of < whole_ms);
        // A source's clock may give only whole seconds.
        let is_overtaken = is_superseded || as_of.is_some_and(|as_of| changed_ms > as_of + 1000);

        let now = Timestamp::now().as_millisecond();
        // Until a whole table is all in, its rows count only as changes.
        let changed_ms = if has_rows && !plan.is_new {
            as_of.map_or(now, |as_of| as_of.max(changed_ms))
        } else {
            changed_ms
        };
        let origin = plan.dialect.literal(origin);
        let sql = if is_listed {
            format!(
                "UPDATE {tables} SET origin = {origin}, whole_ms = {whole_ms}, changed_ms = {changed_ms} WHERE name = {name}"
            )
        } else {
            format!("INSERT INTO {tables} VALUES ({name}, {origin}, {whole_ms}, {changed_ms})")
        };
        session.execute(&sql).await?;
        if plan.is_new || as_of.is_some() {
            let before = if plan.is_new { i64::MAX } else { (Timestamp::now() - KEPT_FOR).as_millisecond() };
            session
                .execute(&format!("DELETE FROM {deleted} WHERE name = {name} AND deleted_ms < {before}"))
                .await?;
        }
        Ok(Precedence { is_sole, is_known, as_of: as_of.map(|ms| ms / 1000), is_overtaken, is_superseded })
    }

    /// Notes that the table now exists, so that a later load can tell if it has been dropped.
    pub async fn made(&self, session: &mut Session, shape: &Shape) -> Outcome<()> {
        let Self { tables, name, .. } = self;
        let changed_ms = shape.whole_as_of.unwrap_or_else(Timestamp::now).as_millisecond();
        session
            .execute(&format!("UPDATE {tables} SET changed_ms = {changed_ms} WHERE name = {name}"))
            .await
            .map(drop)
    }

    /// Notes that all of a whole table is in, so that an older one has nothing to add.
    pub async fn completed(&self, session: &mut Session, as_of: Timestamp) -> Outcome<()> {
        let (Self { tables, name, .. }, ms) = (self, as_of.as_millisecond());
        let sql = format!("UPDATE {tables} SET whole_ms = {ms} WHERE name = {name} AND whole_ms < {ms}");
        session.execute(&sql).await.map(drop)
    }

    /// Ids begin with the time, so that the primary key finds the old ones.
    pub async fn new_receipt(&self, session: &mut Session, effect_key: &str) -> Outcome<String> {
        let (receipts, now) = (&self.receipts, Timestamp::now());
        let (id, oldest) =
            (format!("{}{}", now.as_microsecond(), digest(effect_key)), (now - KEPT_FOR).as_microsecond());
        session.execute(&format!("DELETE FROM {receipts} WHERE id < '{oldest}'")).await?;
        session.execute(&format!("INSERT INTO {receipts} VALUES ('{id}', 0)")).await?;
        Ok(id)
    }

    pub async fn parts_committed(&self, session: &mut Session, receipt: &str) -> Outcome<usize> {
        let rows =
            session.rows(&format!("SELECT parts FROM {} WHERE id = '{receipt}'", self.receipts)).await?;
        Ok(rows.concat().into_iter().flatten().find_map(|text| text.parse().ok()).unwrap_or(0))
    }

    /// In the part's transaction. It is false if another session has committed that part.
    pub async fn claim(&self, session: &mut Session, receipt: &str, part: usize) -> Outcome<bool> {
        let sql = format!(
            "UPDATE {} SET parts = parts + 1 WHERE id = '{receipt}' AND parts = {part}",
            self.receipts
        );
        Ok(session.execute(&sql).await? == 1)
    }
}

impl Precedence {
    /// What is stamped after this time may be missing from the whole table, though it is in the database.
    pub fn doubtful_after(self) -> Option<i64> {
        // Salesforce may commit a record ten minutes after it stamped it.
        self.as_of.map(|as_of| if self.is_overtaken { as_of - 600 } else { as_of + 1 })
    }
}
