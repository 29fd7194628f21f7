//! Where each column of the new table comes from.

use leadwire_sdk::{
    Failure, Outcome,
    expr::Gives,
    table::{Column, Kind, RowScope, RowTemplates, Shape, Table},
};

use super::{Map, NewColumn};
use crate::columns;

pub enum Source {
    Copy(usize),
    Worked(RowTemplates),
}

pub struct Plan {
    pub shape: Shape,
    pub sources: Vec<Source>,
}

impl Plan {
    pub fn of(step: &mut Map, scope: &mut RowScope) -> Outcome<Self> {
        let removed = columns::find_all(&mut step.table, "/remove", &step.remove)?;
        let old = &step.table.shape;
        // Without these, a load could not tell which rows to delete or to skip, or which of two is the later.
        let stamp = old.deleted.as_ref().and(old.stamp.clone());
        let is_mark = |index| {
            [&old.deleted, &old.repeated, &stamp]
                .into_iter()
                .flatten()
                .any(|name| old.index_of(name) == Some(index))
        };
        let kept = old
            .columns
            .iter()
            .enumerate()
            .filter(|(index, _)| (!step.only || is_mark(*index)) && !removed.contains(index));
        let (mut columns, mut sources): (Vec<_>, Vec<_>) =
            kept.map(|(index, column)| (column.clone(), Source::Copy(index))).unzip();
        for (index, new) in step.columns.iter().enumerate() {
            let (column, source) = new.resolve(old, scope, &format!("/columns/{index}/value"))?;
            match columns.iter().position(|other| other.name.eq_ignore_ascii_case(&column.name)) {
                Some(replaced) => (columns[replaced], sources[replaced]) = (column, source),
                None => {
                    columns.push(column);
                    sources.push(source);
                }
            }
        }
        if columns.is_empty() && step.table.row_count > 0 || columns.len() > Table::MAX_COLUMNS {
            let message = format!(
                "This leaves {} columns, and a table has 1 to {}.",
                columns.len(),
                Table::MAX_COLUMNS
            );
            return Err(Failure::invalid("/columns", message));
        }

        // A column keeps its role only if its cells are untouched. Of two copies, the one with the old name has it.
        let carried = |name: &String| {
            let original = old.index_of(name)?;
            let copies = columns
                .iter()
                .zip(&sources)
                .filter(|(_, source)| matches!(source, Source::Copy(of) if *of == original));
            copies.map(|(column, _)| column.name.clone()).min_by_key(|new| !new.eq_ignore_ascii_case(name))
        };
        let key: Vec<String> = old.key.iter().map(carried).collect::<Option<_>>().unwrap_or_default();
        let (stamp, deleted) = (old.stamp.as_ref().and_then(carried), old.deleted.as_ref().and_then(carried));
        let repeated = old.repeated.as_ref().and_then(carried);
        let whole_as_of = old.whole_as_of.filter(|_| key.len() == old.key.len());
        Ok(Self {
            shape: Shape { columns, key, stamp, deleted, repeated, whole_as_of, ..old.clone() },
            sources,
        })
    }
}

impl NewColumn {
    fn resolve(&self, old: &Shape, scope: &mut RowScope, at: &str) -> Outcome<(Column, Source)> {
        let name = self.name.trim();
        let is_own = |path: &[String]| path.first().is_some_and(|root| root == "row");
        let copied = match RowTemplates::gives(&self.value) {
            Gives::Path(path) if is_own(&path) => old.index_of(&path[1..].join(".")),
            _ => None,
        };
        if let Some(index) =
            copied.filter(|index| self.kind.is_none_or(|kind| kind == old.columns[*index].kind))
        {
            let original = &old.columns[index];
            let label = original.label.clone().filter(|_| original.name.eq_ignore_ascii_case(name));
            return Ok((Column { name: name.into(), label, ..original.clone() }, Source::Copy(index)));
        }
        let kind = self.kind.unwrap_or(match RowTemplates::gives(&self.value) {
            Gives::Number => Kind::Decimal,
            Gives::Boolean => Kind::Boolean,
            Gives::Path(_) | Gives::Unknown => Kind::Text,
        });
        Ok((Column::new(name, kind), Source::Worked(scope.compile(old, at, &self.value)?)))
    }
}
