//! Finds the few rows of a large export that PostgreSQL does not have as they are.
//!
//! A periodic pass brings mostly unchanged rows. Comparing them writes nothing, so it takes the parts as they
//! are, on two sessions. Only the rows that differ are then merged.

use std::{
    collections::HashMap,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
};

use leadwire_sdk::{
    LongContext, Outcome,
    table::{Kind, Table},
};

use super::{
    Load,
    merge::{BY_INDEX, compared, same_key, stage},
    pair::{Dealer, Share, on_two_sessions},
    plan::{Field, Plan, columns},
};
use crate::{connection::Database, dialect::Dialect, fault, session::Session};

const STAGE: &str = "leadwire_screened";
/// With more changes than this, or than half of a part, comparing first only costs time.
const MAX_DIFFERENT: usize = 1_000_000;
/// A number for each row of the table, which is never zero.
const MARK: &str = "hashtid(t.ctid) + 4294967296";

#[derive(Default)]
pub struct Screened {
    /// For the parts that were compared, the numbers of the rows to merge, in order.
    pub different: HashMap<usize, Vec<u64>>,
    /// Every row of the database's table has its key among these rows.
    pub lacks_none: bool,
}

struct Compared {
    index: usize,
    different: Vec<u64>,
    /// A sum over the rows that it matched in the database.
    checksum: i128,
}

/// Only an export is sure to have each key once, so that a row may be left out without regard to the others.
pub fn applies(plan: &Plan, load: &Load) -> bool {
    let shape = &load.table.shape;
    let is_export = shape.origin.is_some() && load.key_names() == shape.key && load.table.is_stored();
    let is_plain =
        |field: &Field| field.kind.is_some_and(|kind| kind == field.source_kind || kind == Kind::Text);
    let is_ready = !plan.is_new && plan.key_width > 0 && plan.is_indexed && plan.fields.iter().all(is_plain);
    plan.dialect == Dialect::Postgres && is_export && is_ready && plan.is_marked_plainly(shape)
}

pub async fn screen(
    database: &Database,
    session: &mut Session,
    plan: &Plan,
    table: &Table,
    context: &LongContext,
) -> Outcome<Screened> {
    let dealer = Dealer::new(table, context, format!("Comparing with {}", plan.name.label()));
    let parts = on_two_sessions(database, session, &Comparer { plan, dealer, found: 0.into() }).await?;
    let mut lacks_none = false;
    if parts.len() == table.part_count() && table.shape.whole_as_of.is_some() {
        let all =
            session.rows(&format!("SELECT coalesce(sum({MARK}), 0) FROM {} AS t", plan.table())).await?;
        lacks_none = all == [[Some(parts.iter().map(|part| part.checksum).sum::<i128>().to_string())]];
    }
    Ok(Screened {
        different: parts.into_iter().map(|part| (part.index, part.different)).collect(),
        lacks_none,
    })
}

struct Comparer<'a> {
    plan: &'a Plan,
    dealer: Dealer<'a>,
    found: AtomicUsize,
}

impl Share for Comparer<'_> {
    type Done = Compared;

    async fn work(&self, session: &mut Session) -> Outcome<Vec<Compared>> {
        let Self { plan, dealer, found } = self;
        let fields = plan.in_source_order();
        stage(session, plan, STAGE, &fields).await?;
        session
            .execute(&format!("ALTER TABLE {STAGE} ADD leadwire_row int GENERATED ALWAYS AS IDENTITY"))
            .await?;
        let is_gone = plan.deleted.map_or("FALSE".into(), |column| format!("s.{}", fields[column].sql));
        let sql = format!(
        "SELECT coalesce(sum({MARK}), 0),
            string_agg(leadwire_row::text, ' ') FILTER (WHERE t.ctid IS NULL OR {is_gone} OR ({}) IS DISTINCT FROM ({}))
         FROM {STAGE} AS s LEFT JOIN {} AS t ON {}",
        compared(plan, &fields, "t"),
        compared(plan, &fields, "s"),
        plan.table(),
        same_key(plan)
    );
        let (columns, mut parts) = (columns(&fields), Vec::new());
        while found.load(Relaxed) < MAX_DIFFERENT
            && let Some((index, part)) = dealer.next().await?
        {
            session.execute(&format!("BEGIN; {BY_INDEX}; TRUNCATE {STAGE} RESTART IDENTITY")).await?;
            match session.copy(STAGE, &columns, "", part.csv).await {
                Err(failure) if !fault::concerns_a_row(&failure) => return Err(failure),
                Ok(count) if count == part.row_count => {
                    let cells = session.rows(&sql).await?.concat();
                    let numbers =
                        cells[1].iter().flat_map(|numbers| numbers.split(' ')).flat_map(str::parse::<u64>);
                    let mut different: Vec<_> = numbers.map(|number| part.first_row + number - 1).collect();
                    different.sort_unstable();
                    let is_futile = different.len() as u64 > count / 2;
                    found.fetch_add(if is_futile { MAX_DIFFERENT } else { different.len() }, Relaxed);
                    let checksum = cells[0].as_deref().and_then(|sum| sum.parse().ok()).unwrap_or(0);
                    parts.push(Compared { index, different, checksum });
                }
                // The merge finds the row at fault.
                _ => {}
            }
            session.execute("ROLLBACK").await?;
        }
        session.execute(&format!("DROP TABLE {STAGE}")).await?;
        Ok(parts)
    }
}
