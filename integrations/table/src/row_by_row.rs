//! A pass in which each row depends on no other, so that it can go on from any part.

use leadwire_sdk::{
    Outcome,
    expr::did_you_mean,
    table::{Row, RowScope, Shape, Table},
};
use serde::{Deserialize, Serialize};

use crate::work::{Reshaped, Sink, Work};

#[derive(Serialize, Deserialize)]
struct Checkpoint {
    parts_read: usize,
    good: Table,
    bad: Table,
}

/// `visit` pushes what becomes of a row, or gives the cause of its failure.
pub fn pass(
    work: &Work,
    table: &Table,
    shape: Shape,
    mut visit: impl FnMut(&Row<'_>, &mut Sink<'_>) -> Outcome<Option<String>>,
) -> Outcome<Reshaped> {
    let (first, mut good, mut bad) = match work.context.checkpoint()? {
        Some(Checkpoint { parts_read, good, bad }) => (parts_read, work.resume(good), work.resume(bad)),
        None => (0, work.sink(shape), work.sink_for_bad_rows(&table.shape)),
    };
    for index in first..table.part_count() {
        if index > first {
            let checkpoint =
                Checkpoint { parts_read: index, good: good.checkpoint()?, bad: bad.checkpoint()? };
            work.wait(work.context.save(&checkpoint))?;
        }
        work.each_row_of_part(table, index, |row| match visit(row, &mut good)? {
            Some(cause) => bad.push_bad(row, &cause),
            None => Ok(()),
        })?;
    }
    work.finish(good, bad)
}

pub fn note_lacking(work: &Work, table: &Table, scope: &RowScope) {
    if let Some(first) = scope.lacking.first().filter(|_| table.row_count > 0) {
        let (all, hint) = (scope.lacking.join("`, `"), did_you_mean(first, table.shape.names()));
        work.context.note(format!("No record has `{all}`, so it counts as empty.{hint}"));
    }
}
