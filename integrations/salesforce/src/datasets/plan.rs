//! Which uploads bring a table into a dataset.

use leadwire_sdk::{
    Failure, Folder, LongContext, Outcome,
    table::{Table, blocking},
};

use super::{
    Operation,
    dataset::{self, Dataset},
    encode::Choice,
    field::Digits,
    job::{Job, emptying},
    layout::{Layout, NewColumns, Origin, SPARE},
    shipment::{Shipment, Target},
    upload::UploadDataset,
};
use crate::api::Api;

impl UploadDataset {
    pub(super) fn operation(&self) -> Operation {
        let has_key = self.key.is_some() || !self.table.shape.key.is_empty();
        self.operation.unwrap_or(if has_key { Operation::Upsert } else { Operation::Append })
    }

    pub(super) async fn plan(&self, api: &Api, context: &LongContext) -> Outcome<Job> {
        let (alias, key) = (dataset::alias(&self.dataset)?, self.key_column()?);
        let dataset = Dataset::look_up(api, &alias, context).await?;
        let own = Layout::of_table(&self.table.shape, &digits(&self.table, &context.files).await?, key);
        let mut notes = Vec::new();
        let shipments = match self.operation() {
            Operation::Overwrite if self.table.row_count > 0 => {
                vec![Shipment::new(Operation::Overwrite, own, Choice::All)]
            }
            Operation::Overwrite if own.fields.is_empty() && !dataset.exists => Vec::new(),
            Operation::Overwrite if own.fields.is_empty() => emptying(dataset.bare_layout())?,
            Operation::Overwrite => emptying(own)?,
            _ if self.table.row_count == 0 => Vec::new(),
            Operation::Delete if !dataset.exists => return Err(dataset::missing(&alias)),
            _ => self.changes(own, &dataset, &mut notes)?,
        };
        let label = self.label.clone().or_else(|| (!dataset.exists).then(|| self.dataset.trim().to_owned()));
        let job =
            Job::new(Target { alias, label, app: self.app.clone() }, shipments, &self.table, context).await?;
        Ok(job.noting(notes))
    }

    fn changes(&self, own: Layout, dataset: &Dataset, notes: &mut Vec<String>) -> Outcome<Vec<Shipment>> {
        let (operation, shape) = (self.operation(), &self.table.shape);
        let is_delete = operation == Operation::Delete;
        let new_columns = if is_delete { NewColumns::Drop } else { self.new_columns };
        let layout = match &dataset.fields {
            None if dataset.exists || new_columns == NewColumns::Drop => own,
            None => own.with_spare(),
            Some(fields) => {
                let (layout, lacking) = own.fitted(fields, new_columns)?;
                if !is_delete {
                    notes.extend(differences(&layout, &lacking, new_columns));
                }
                layout
            }
        };
        let column = |name: &Option<String>| name.as_deref().and_then(|name| shape.index_of(name));
        let unless = |marked: Option<usize>| marked.map_or(Choice::All, Choice::Unmarked);
        let Some(key) = layout.key() else {
            return Ok(vec![Shipment::new(operation, layout, unless(column(&shape.repeated)))]);
        };
        let delete = |choice| Shipment::new(Operation::Delete, layout.only(key), choice);
        if is_delete {
            return Ok(vec![delete(Choice::All)]);
        }
        let deleted = column(&shape.deleted);
        let deletes = deleted.filter(|_| dataset.exists).map(|at| delete(Choice::Marked(at)));
        Ok([Shipment::new(operation, layout, unless(deleted))].into_iter().chain(deletes).collect())
    }

    fn key_column(&self) -> Outcome<Option<usize>> {
        let shape = &self.table.shape;
        match (self.operation(), &self.key, shape.key.as_slice()) {
            (Operation::Append, ..) | (Operation::Overwrite, None, _) => Ok(None),
            _ if shape.columns.is_empty() => Ok(None),
            (_, Some(name), _) | (_, None, [name]) => {
                shape.require(name).map(Some).map_err(|failure| failure.at("/key"))
            }
            _ => Err(Failure::invalid("/key", "Choose the one column that identifies a row.")),
        }
    }
}

fn differences(layout: &Layout, lacking: &[String], new_columns: NewColumns) -> Vec<String> {
    let fields = layout.fields.iter().zip(&layout.origins);
    let unfilled = fields.filter(|(field, origin)| matches!(origin, Origin::Nothing) && field.name != SPARE);
    let unfilled: Vec<_> = unfilled.map(|(field, _)| field.name.as_str()).collect();
    let fate = if new_columns == NewColumns::Keep { "went into Other Columns" } else { "were left out" };
    let new = format!("The dataset lacks {:.300}, so those values {fate}.", lacking.join(", "));
    let empty = format!("The table lacks {:.300}, so its rows are empty there.", unfilled.join(", "));
    (!lacking.is_empty()).then_some(new).into_iter().chain((!unfilled.is_empty()).then_some(empty)).collect()
}

/// For each column, judged by the table's first part.
async fn digits(table: &Table, folder: &Folder) -> Outcome<Vec<Digits>> {
    let is_number: Vec<_> = table.shape.columns.iter().map(|column| column.kind.is_number()).collect();
    let mut rows = table.part(folder, 0).await?.rows();
    blocking(move || {
        let mut most = vec![Digits::default(); is_number.len()];
        while let Some(row) = rows.read()? {
            for (at, cell) in row.cells().enumerate().filter(|(at, _)| is_number[*at]) {
                let Digits { whole, decimals } = cell.map(Digits::of).unwrap_or_default();
                most[at] =
                    Digits { whole: whole.max(most[at].whole), decimals: decimals.max(most[at].decimals) };
            }
        }
        Ok(most)
    })
    .await
}
