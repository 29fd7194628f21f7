//! The first load of a large table into PostgreSQL.
//!
//! Parts go to `COPY` as they are, on two sessions, into a table with no index. It gets its name and its
//! primary key in one transaction at the end, so nobody sees a part of it.

use leadwire_sdk::{LongContext, Outcome, table::Table};

use super::{
    pair::{Dealer, Share, on_two_sessions},
    plan::{Plan, columns, names},
};
use crate::{connection::Database, dialect::Dialect, digest, fault, session::Session};

pub struct Copied {
    pub row_count: u64,
    /// The parts with deleted or refused rows, which must be merged as well.
    pub unfinished: Vec<usize>,
}

pub fn applies(plan: &Plan, table: &Table) -> bool {
    let is_large = plan.key_width > 0 && table.is_stored();
    plan.dialect == Dialect::Postgres && plan.is_new && is_large && plan.is_marked_plainly(&table.shape)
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
    let dealer = Dealer::new(table, context, format!("Loading {}", plan.name.label()));
    let mut parts = on_two_sessions(database, session, &Copier { plan, dealer, draft: &draft }).await?;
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
    dealer: Dealer<'a>,
    draft: &'a str,
}

impl Share for Copier<'_> {
    /// A part, and how many of its rows went in.
    type Done = (usize, u64);

    async fn work(&self, session: &mut Session) -> Outcome<Vec<Self::Done>> {
        let fields = self.plan.in_source_order();
        let live = self.plan.deleted.map(|column| format!("WHERE {} IS NOT TRUE", fields[column].sql));
        let (columns, live, mut copied) = (columns(&fields), live.unwrap_or_default(), Vec::new());
        // The last commit of the load waits for all of these to be on disk.
        session.execute("SET synchronous_commit = off").await?;
        while let Some((index, part)) = self.dealer.next().await? {
            let rows = match session.copy(self.draft, &columns, &live, part.csv).await {
                Err(failure) if fault::concerns_a_row(&failure) => 0,
                other => other?,
            };
            copied.push((index, rows));
        }
        session.execute("RESET synchronous_commit").await?;
        Ok(copied)
    }
}
