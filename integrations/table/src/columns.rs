//! The columns that a step's settings name.

use leadwire_sdk::{
    Failure, Outcome,
    table::{Column, Kind, Row, Shape, Table},
};

/// An empty list of records has no columns, so it is given whichever are asked for.
pub fn find(table: &mut Table, at: &str, name: &str) -> Outcome<usize> {
    if table.row_count == 0 && table.shape.guessed && table.shape.index_of(name).is_none() {
        table.shape.columns.push(Column::new(name, Kind::Text));
    }
    table.shape.require(name).map_err(|failure| failure.at(at))
}

pub fn find_all(table: &mut Table, at: &str, names: &[String]) -> Outcome<Vec<usize>> {
    let mut found = Vec::new();
    for name in names {
        let column = find(table, at, name)?;
        if !found.contains(&column) {
            found.push(column);
        }
    }
    Ok(found)
}

/// Databases and spreadsheets do not tell `Name` from `name`.
pub fn refuse_twin(columns: &[Column], at: &str, name: &str) -> Outcome<()> {
    if columns.iter().any(|column| column.name.eq_ignore_ascii_case(name)) {
        return Err(Failure::invalid(at, format!("Two columns would be called `{name:.100}`.")));
    }
    Ok(())
}

/// Leaves out the rows that stand for deleted records, where nothing would mark them any more.
pub struct Deleted {
    column: Option<usize>,
}

impl Deleted {
    pub fn of(shape: &Shape) -> Self {
        Self { column: shape.deleted.as_ref().and_then(|name| shape.index_of(name)) }
    }

    pub fn column(&self) -> Option<usize> {
        self.column
    }

    pub fn marks(&self, row: &Row<'_>) -> bool {
        self.column.is_some_and(|column| row.get(column) == Some("true"))
    }
}
