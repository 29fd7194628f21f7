//! Removes the rows that a whole table lacks, such as records that were purged from the recycle bin.

use std::sync::Arc;

use leadwire_sdk::{
    Failure, LongContext, Outcome,
    table::{Kind, Table, blocking},
};

use super::{
    Load, batch,
    ledger::Precedence,
    merge::{same_key, stage},
    plan::{Plan, columns, names},
};
use crate::{dialect::Dialect, session::Session};

const SEEN: &str = "leadwire_seen";

pub fn check(load: &Load) -> Outcome<()> {
    let message = match load.remove_missing {
        Some(true) if load.key_names().is_empty() => {
            "To remove missing rows, choose the columns that identify a row."
        }
        Some(true) if load.keep_deleted => "Missing rows cannot be removed while deleted rows are kept.",
        _ => return Ok(()),
    };
    Err(Failure::invalid("/remove_missing", message))
}

pub fn is_wanted(load: &Load, plan: &Plan, precedence: Precedence, context: &LongContext) -> bool {
    let shape = &load.table.shape;
    let is_whole = shape.whole_as_of.is_some();
    match load.remove_missing {
        _ if plan.is_new || plan.key_width == 0 || load.keep_deleted || precedence.is_superseded => false,
        Some(true) if !is_whole && (shape.stamp.is_some() || shape.origin.is_some()) => {
            context.note("No missing rows were removed, since these rows are only a part of their source.");
            false
        }
        Some(true) | None if precedence.is_overtaken && !plan.is_timed() => {
            context.note(
                "No missing rows were removed, since newer ones were loaded meanwhile, and no column says when a row \
                 last changed.",
            );
            false
        }
        Some(chosen) => chosen,
        None if is_whole && !precedence.is_sole => {
            context.note("No missing rows were removed, since this table also has rows from elsewhere.");
            false
        }
        None => is_whole,
    }
}

pub async fn sweep(
    session: &mut Session,
    plan: &Arc<Plan>,
    table: &Table,
    precedence: Precedence,
    context: &LongContext,
) -> Outcome<u64> {
    stage(session, plan, SEEN, plan.key()).await?;
    // A plain BEGIN takes no lock on a SQLite file.
    session.execute("BEGIN").await?;
    let doing = format!("Looking for rows to remove from {}", plan.name.label());
    for index in 0..table.part_count() {
        context.progress(&doing, table.rows_before(index), Some(table.row_count), "rows");
        let (part, owned) = (table.part(&context.files, index).await?, plan.clone());
        let keys = blocking(move || batch::keys(&owned, &part)).await?;
        session.fill(SEEN, &columns(plan.key()), keys).await?;
    }
    session.execute("COMMIT").await?;
    let (target, key) = (plan.table(), names(plan.key()));
    let timed = plan.stamp().filter(|_| plan.is_timed());
    let certain = timed.zip(precedence.doubtful_after()).map_or("TRUE".into(), |(stamp, after)| {
        let stamp = plan.dialect.as_number(&format!("t.{}", stamp.sql), Kind::DateTime);
        format!("({stamp} IS NULL OR {stamp} <= {after})")
    });
    // Each database is quick with one of the two ways to say it.
    let sql = match plan.dialect {
        Dialect::Postgres => {
            session.execute(&format!("ANALYZE {SEEN}")).await?;
            let same_key = same_key(plan);
            format!(
                "DELETE FROM {target} AS t WHERE NOT EXISTS (SELECT 1 FROM {SEEN} AS s WHERE {same_key}) AND {certain}"
            )
        }
        Dialect::MySql => {
            format!("DELETE t FROM {target} AS t WHERE ({key}) NOT IN (SELECT * FROM {SEEN}) AND {certain}")
        }
        Dialect::Sqlite => {
            format!("DELETE FROM {target} AS t WHERE ({key}) NOT IN (SELECT * FROM {SEEN}) AND {certain}")
        }
    };
    let removed = session.execute(&sql).await?;
    session.execute(&format!("DROP TABLE {SEEN}")).await?;
    Ok(removed)
}
