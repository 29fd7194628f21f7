//! A load from its checkpoint to its end, one transaction for each part.

use std::{sync::Arc, time::Duration};

use leadwire_sdk::{
    Failure, LongContext, Outcome,
    table::{BadRows, Part, Rows, blocking},
};

use super::{
    Counts, Load, Loaded,
    batch::{self, Faults},
    checkpoint::{Appending, Checkpoint, settle},
    first,
    ledger::{Ledger, Precedence},
    merge::Merge,
    plan::Plan,
    screen::{self, Screened},
    sweep,
};
use crate::{
    connection::Database,
    dialect::{Dialect, MAX_SCALE, mysql_decimal},
    digest,
    session::Session,
};

pub const STATEMENT_LIMIT: Duration = Duration::from_hours(1);
const WIDE: usize = 100;

struct Run<'a> {
    load: Load,
    context: &'a LongContext,
    session: Session,
    plan: Arc<Plan>,
    ledger: Option<Ledger>,
    precedence: Precedence,
    screened: Screened,
    state: Checkpoint,
}

pub async fn run(mut load: Load, database: &Database, context: &LongContext) -> Outcome<Loaded> {
    sweep::check(&load)?;
    // An empty list has no columns to make a table of.
    if load.table.shape.columns.is_empty() {
        let (counts, failed) =
            (Counts::default(), BadRows::new(&context.files, &load.table.shape).finish().await?);
        return Ok(Loaded { into: load.target()?, row_count: 0, counts, added_columns: Vec::new(), failed });
    }
    let mut session = database.session(STATEMENT_LIMIT).await?;
    let unlock = lock(&mut session, &format!("{} {}", database.label(), load.target()?)).await?;
    let mut plan = Plan::make(&mut session, &load, &context.files).await?;
    if plan.dialect == Dialect::MySql && plan.fields.len() > WIDE {
        // InnoDB refuses a table whose rows could be too long, though few fields are ever filled. MySQL 8 may not let us ask.
        let _ = session.execute("SET innodb_strict_mode = OFF").await;
    }
    let needs_ledger =
        plan.has_ledger || plan.has_stamp || plan.key_width == 0 || load.table.shape.source.is_some();
    let ledger = if needs_ledger { Some(Ledger::open(&mut session, &plan).await?) } else { None };
    let mut saved = context.checkpoint::<Checkpoint>()?.filter(|_| !plan.is_new);
    if let Some(ledger) = &ledger {
        saved = settle(saved, ledger, &mut session).await?;
    }
    if let Some(appending) = saved.as_ref().and_then(|saved| saved.appending.as_ref()) {
        load.table = appending.table.clone();
        plan = Plan::make(&mut session, &load, &context.files).await?;
    }
    let precedence = match &ledger {
        Some(ledger) => {
            ledger.enter(&mut session, &plan, &load.table.shape, load.table.row_count > 0).await?
        }
        None => Precedence::default(),
    };
    let is_fresh = saved.is_none();
    let mut run = Run {
        load,
        context,
        session,
        plan: plan.into(),
        ledger,
        precedence,
        screened: Screened::default(),
        state: saved.unwrap_or_default(),
    };
    if is_fresh {
        run.begin(database).await?;
    } else {
        run.plan.apply(&mut run.session).await?;
    }
    if let Some(ledger) = run.ledger.as_ref().filter(|_| run.plan.is_new) {
        ledger.made(&mut run.session, &run.load.table.shape).await?;
    }
    while let Some(index) = run.state.progress.parts_left.front().copied() {
        run.write_part(index).await?;
    }
    let loaded = run.finish().await?;
    // The rows are in, so a session that fails now is merely not kept.
    if run.session.execute(&unlock).await.is_ok() {
        database.release(run.session);
    }
    Ok(loaded)
}

/// Keeps out other connections' loads, and waits for what a killed server has left running. Gives the SQL to unlock.
async fn lock(session: &mut Session, table: &str) -> Outcome<String> {
    let name = format!("'leadwire {}'", digest(&table.to_lowercase()));
    let (lock, unlock) = match session.dialect {
        Dialect::Postgres => (
            format!("1 FROM pg_advisory_lock(hashtext({name}))"),
            format!("pg_advisory_unlock(hashtext({name}))"),
        ),
        Dialect::MySql => (format!("GET_LOCK({name}, 600)"), format!("RELEASE_LOCK({name})")),
        Dialect::Sqlite => ("1".into(), "1".into()),
    };
    if session.rows(&format!("SELECT {lock}")).await? != [[Some("1".to_owned())]] {
        return Err(
            Failure::retry("TABLE_BUSY", "Another load is writing to this table.").titled("A table is busy")
        );
    }
    Ok(format!("SELECT {unlock}"))
}

impl Run<'_> {
    async fn begin(&mut self, database: &Database) -> Outcome<()> {
        let (table, progress) = (&self.load.table, &mut self.state.progress);
        self.state.added_columns = self.plan.added_columns();
        if first::applies(&self.plan, table)
            && let Some(copied) =
                first::copy(database, &mut self.session, &self.plan, table, self.context).await?
        {
            progress.parts_left = copied.unfinished.into();
            progress.counts.inserted_count = copied.row_count;
            return Ok(());
        }
        self.plan.apply(&mut self.session).await?;
        if screen::applies(&self.plan, &self.load) {
            self.screened =
                screen::screen(database, &mut self.session, &self.plan, table, self.context).await?;
        }
        let has_work = |index: &usize| !self.screened.different.get(index).is_some_and(Vec::is_empty);
        progress.parts_left = (0..table.part_count()).filter(has_work).collect();
        if let Some(ledger) = self.ledger.as_ref().filter(|_| self.plan.key_width == 0) {
            let receipt = ledger.new_receipt(&mut self.session, &self.context.key).await?;
            self.state.appending = Some(Appending { receipt, table: table.clone(), if_committed: None });
        }
        Ok(())
    }

    async fn write_part(&mut self, index: usize) -> Outcome<()> {
        let (table, context) = (&self.load.table, self.context);
        let doing = format!("Loading {}", self.plan.name.label());
        context.progress(doing, table.rows_before(index), Some(table.row_count), "rows");
        let part = table.part(&context.files, index).await?;
        let (plan, source, only) = (self.plan.clone(), part.clone(), self.screened.different.remove(&index));
        let mut batch = blocking(move || batch::read(&plan, &source, only.as_deref())).await?;
        self.widen(&batch.scales).await?;

        self.session.begin().await?;
        if let Some((appending, ledger)) = self.state.appending.as_ref().zip(self.ledger.as_ref())
            && !ledger.claim(&mut self.session, &appending.receipt, index).await?
        {
            return Err(Failure::retry("TABLE_BUSY", "An earlier attempt was still writing to this table."));
        }
        let mut next = self.state.progress.clone();
        let merge = Merge { plan: &self.plan, ledger: self.ledger.as_ref(), precedence: self.precedence };
        next.counts += merge.write(&mut self.session, &mut batch, index > 0).await?;
        next.parts_left.pop_front();
        if !batch.faults.is_empty() {
            let mut bad_rows = self.bad_rows();
            bad_rows.append(blocking(move || noted(&part, &batch.faults)).await?).await?;
            next.bad_rows = Some(bad_rows.checkpoint().await?);
        }
        if let Some(appending) = &mut self.state.appending {
            appending.if_committed = Some(next.clone());
            context.save(&self.state).await?;
        }
        self.session.execute("COMMIT").await?;
        self.state.progress = next;
        if self.state.appending.is_none() && self.load.table.part_count() > 1 {
            context.save(&self.state).await?;
        }
        Ok(())
    }

    /// MySQL has no decimal without a scale, and rounds what has more digits. So one that a load made grows.
    async fn widen(&mut self, scales: &[u32]) -> Outcome<()> {
        for (index, scale) in
            scales.iter().enumerate().filter(|_| self.session.dialect == Dialect::MySql).collect::<Vec<_>>()
        {
            let field = &self.plan.fields[index];
            if (0..MAX_SCALE.min(*scale)).any(|narrow| field.type_name == mysql_decimal(narrow)) {
                let wider = mysql_decimal(*scale);
                self.session
                    .execute(&format!("ALTER TABLE {} MODIFY {} {wider}", self.plan.table(), field.sql))
                    .await?;
                Arc::make_mut(&mut self.plan).fields[index].type_name = wider;
            }
        }
        Ok(())
    }

    fn bad_rows(&self) -> BadRows {
        match self.state.progress.bad_rows.clone() {
            Some(so_far) => BadRows::resume(&self.context.files, so_far),
            None => BadRows::new(&self.context.files, &self.load.table.shape),
        }
    }

    async fn finish(&mut self) -> Outcome<Loaded> {
        let (table, context, into) = (&self.load.table, self.context, self.plan.name.label());
        let mut counts = self.state.progress.counts;
        if sweep::is_wanted(&self.load, &self.plan, self.precedence, context) && !self.screened.lacks_none {
            counts.deleted_count +=
                sweep::sweep(&mut self.session, &self.plan, table, self.precedence, context).await?;
        }
        let failed = self.bad_rows().finish().await?;
        if let Some(warning) = failed.warning("loaded") {
            context.warn(warning);
        } else if let Some((ledger, as_of)) = self.ledger.as_ref().zip(table.shape.whole_as_of) {
            ledger.completed(&mut self.session, as_of).await?;
        }
        let is_a_part = table.shape.origin.is_some() && table.shape.whole_as_of.is_none();
        if self.plan.is_new && self.precedence.is_known && is_a_part {
            let message = format!(
                "The table {into} was gone. It has been made again, and has only these rows until a full export is loaded."
            );
            context.warn(Failure::permanent("TABLE_REMADE", message).titled("A table was made again"));
        }
        let (row_count, added_columns) =
            (table.row_count - failed.failed_count, self.state.added_columns.clone());
        Ok(Loaded { into, row_count, counts, added_columns, failed })
    }
}

fn noted(part: &Part, faults: &Faults) -> Outcome<Rows> {
    let (mut noted, mut rows) = (Rows::default(), part.rows());
    while let Some(row) = rows.read()? {
        if let Some(cause) = faults.get(&row.number) {
            BadRows::note(&mut noted, &row, cause);
        }
    }
    Ok(noted)
}
