//! What the source's columns mean to a load.

use leadwire_sdk::{Failure, Folder, Outcome, table::Table};

use super::Load;

/// Indexes in the source.
pub struct Roles {
    pub key: Vec<usize>,
    pub stamp: Option<usize>,
    pub deleted: Option<usize>,
}

impl Roles {
    pub fn of(load: &Load) -> Outcome<Self> {
        let shape = &load.table.shape;
        let find = |name: &String, pointer| shape.require(name).map_err(|failure| failure.at(pointer));
        let role = |chosen: &Option<String>, own: &Option<String>, pointer| {
            let chosen = chosen.as_ref().filter(|name| !name.trim().is_empty());
            if chosen.is_some() && load.key_names().is_empty() {
                return Err(Failure::invalid("/key", "Choose the columns that identify a row."));
            }
            chosen.or(own.as_ref()).map(|name| find(name, pointer)).transpose()
        };
        let mut key = Vec::new();
        for name in load.key_names() {
            let index = find(name, "/key")?;
            key.extend(Some(index).filter(|index| !key.contains(index)));
        }
        let stamp =
            role(&load.stamp, &shape.stamp, "/stamp")?.filter(|at| !key.is_empty() && !key.contains(at));
        let deleted = role(&load.deleted, &shape.deleted, "/deleted")?
            .filter(|_| !key.is_empty() && !load.keep_deleted);
        Ok(Self { key, stamp, deleted })
    }
}

/// A field that is empty in all of a list's records has no type yet, so its column waits for a value.
pub async fn untyped_columns(table: &Table, files: &Folder) -> Outcome<Vec<bool>> {
    let is_list = table.shape.guessed && !table.is_stored() && table.row_count > 0;
    let mut untyped = vec![is_list; table.shape.columns.len()];
    if is_list {
        let mut rows = table.part(files, 0).await?.rows();
        while let Some(row) = rows.read()? {
            untyped.iter_mut().zip(row.cells()).for_each(|(untyped, cell)| *untyped &= cell.is_none());
        }
    }
    let has_any = untyped.contains(&false);
    Ok(untyped.into_iter().map(|untyped| untyped && has_any).collect())
}
