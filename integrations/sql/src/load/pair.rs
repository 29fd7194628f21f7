//! Two sessions that share out a table's parts. PostgreSQL reads a `COPY` on one core.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use futures_util::future::try_join;
use leadwire_sdk::{
    LongContext, Outcome,
    table::{Part, Table},
};

use super::run::STATEMENT_LIMIT;
use crate::{connection::Database, session::Session};

pub trait Share: Sync {
    type Done: Send;

    /// Takes parts until there are none left.
    fn work(&self, session: &mut Session) -> impl Future<Output = Outcome<Vec<Self::Done>>> + Send;
}

pub async fn on_two_sessions<S: Share>(
    database: &Database,
    session: &mut Session,
    share: &S,
) -> Outcome<Vec<S::Done>> {
    let helper = async {
        // A server with no connection to spare only makes it slower.
        let Ok(mut second) = database.session(STATEMENT_LIMIT).await else { return Ok(Vec::new()) };
        let done = share.work(&mut second).await?;
        database.release(second);
        Ok(done)
    };
    let (mut own, helped) = try_join(share.work(session), helper).await?;
    own.extend(helped);
    Ok(own)
}

/// Gives each part once, and reports the progress.
pub struct Dealer<'a> {
    table: &'a Table,
    context: &'a LongContext,
    doing: String,
    next: AtomicUsize,
}

impl<'a> Dealer<'a> {
    pub fn new(table: &'a Table, context: &'a LongContext, doing: String) -> Self {
        Self { table, context, doing, next: 0.into() }
    }

    pub async fn next(&self) -> Outcome<Option<(usize, Part)>> {
        let (table, index) = (self.table, self.next.fetch_add(1, Relaxed));
        if index >= table.part_count() {
            return Ok(None);
        }
        self.context.progress(&self.doing, table.rows_before(index), Some(table.row_count), "rows");
        Ok(Some((index, table.part(&self.context.files, index).await?)))
    }
}
