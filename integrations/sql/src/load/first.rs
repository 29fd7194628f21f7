//! The first load of a large table into PostgreSQL.
//!
//! Parts go to `COPY` as they are, on two sessions, into a table with no index. It gets its name and its
//! primary key in one transaction at the end, so nobody sees a part of it.

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

use futures_util::future::try_join;
use leadwire_sdk::{
    LongContext, Outcome,
    table::{Kind, Table},
};

use super::{
    plan::{Plan, columns, names},
    run::STATEMENT_LIMIT,
};
use crate::{connection::Database, dialect::Dialect, digest, fault, session::Session};

pub struct Copied {
    pub row_count: u64,
    /// The parts with deleted or refused rows, which must be merged as well.
    pub unfinished: Vec<usize>,
}

pub fn applies(plan: &Plan, table: &Table) -> bool {
    let is_marked_plainly =
        plan.deleted.is_none_or(|column| table.shape.columns[column].kind == Kind::Boolean);
    plan.dialect == Dialect::Postgres
        && plan.is_new
        && plan.key_width > 0
        && table.is_stored()
        && is_marked_plainly
}

/// It gives `None`, and has made nothing, if a key comes twice.
pub async fn copy(
    database: &Database,
    session: &mut Session,
    plan: &Plan,
    table: &Table,
    context: &LongContext,
) -> Outcome<Option<Copied>> {
    let draft = plan.name.beside(&format!("leadwire_new_{}", digest(&plan.name.table))).sql(plan.dialect);
    session
        .execute(&format!("DROP TABLE IF EXISTS {draft}; {}", plan.create_statement(&draft, false)))
        .await?;
    let copier = Copier { plan, table, context, draft: &draft, next: 0.into(), sent: 0.into() };
    let helper = async {
        // A server with no connection to spare only makes it slower.
        let Ok(mut second) = database.session(STATEMENT_LIMIT).await else { return Ok(Vec::new()) };
        let copied = copier.work(&mut second).await?;
        database.release(second);
        Ok(copied)
    };
    let (own, helped) = try_join(copier.work(session), helper).await?;
    let mut parts = [own, helped].concat();
    parts.sort_unstable();

    context.progress(
        format!("Indexing {}", plan.name.label()),
        table.row_count,
        Some(table.row_count),
        "rows",
    );
    let (name, key) = (plan.dialect.quote(&plan.name.table), names(plan.key()));
    let sql = format!(
        "SET LOCAL maintenance_work_mem = '256MB';
         ALTER TABLE {draft} RENAME TO {name}; ALTER TABLE {} ADD PRIMARY KEY ({key})",
        plan.table()
    );
    match session.execute(&sql).await {
        Err(failure) if fault::concerns_a_row(&failure) => {
            session.execute(&format!("DROP TABLE {draft}")).await.map(|_| None)
        }
        Err(failure) => Err(failure),
        Ok(_) => {
            let is_short = |(index, rows): &&(usize, u64)| {
                table.rows_before(*index) + rows < table.rows_before(index + 1)
            };
            let unfinished = parts.iter().filter(is_short).map(|(index, _)| *index).collect();
            Ok(Some(Copied { row_count: parts.iter().map(|(_, rows)| rows).sum(), unfinished }))
        }
    }
}

struct Copier<'a> {
    plan: &'a Plan,
    table: &'a Table,
    context: &'a LongContext,
    draft: &'a str,
    next: AtomicUsize,
    sent: AtomicU64,
}

impl Copier<'_> {
    /// Gives the parts that it took, with how many rows of each went in.
    async fn work(&self, session: &mut Session) -> Outcome<Vec<(usize, u64)>> {
        let fields = self.plan.in_source_order();
        let live = self.plan.deleted.map(|column| format!("WHERE {} IS NOT TRUE", fields[column].sql));
        let (columns, live, mut copied) = (columns(&fields), live.unwrap_or_default(), Vec::new());
        let doing = format!("Loading {}", self.plan.name.label());
        // The last commit of the load waits for all of these to be on disk.
        session.execute("SET synchronous_commit = off").await?;
        while let Some(index) =
            Some(self.next.fetch_add(1, Relaxed)).filter(|index| *index < self.table.part_count())
        {
            let part = self.table.part(&self.context.files, index).await?;
            let rows = match session.copy(self.draft, &columns, &live, part.csv).await {
                Err(failure) if fault::concerns_a_row(&failure) => 0,
                other => other?,
            };
            copied.push((index, rows));
            let sent = self.sent.fetch_add(part.row_count, Relaxed) + part.row_count;
            self.context.progress(&doing, sent, Some(self.table.row_count), "rows");
        }
        session.execute("RESET synchronous_commit").await?;
        Ok(copied)
    }
}
