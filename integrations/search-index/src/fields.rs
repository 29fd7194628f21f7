//! What each of a table's columns is to an index.

use std::collections::HashMap;

use leadwire_sdk::{
    Failure, Folder, Outcome,
    table::{Kind, Shape, Table, blocking},
};

use crate::mapping::{self, Mapping, Properties};

#[derive(Clone)]
pub struct Field {
    pub column: usize,
    pub name: String,
    pub kind: Kind,
}

/// Columns are named by their index.
pub struct Fields {
    pub stored: Vec<Field>,
    pub key: Vec<usize>,
    pub stamp: Option<usize>,
    pub deleted: Option<usize>,
}

impl Fields {
    /// The settings count for more than the shape. Loose records say nothing of themselves, so theirs are
    /// recognised by name.
    pub fn new(shape: &Shape, key: &[String], stamp: Option<&str>) -> Outcome<Self> {
        let usual = |name| shape.index_of(name).filter(|_| shape.guessed);
        let find = |name: &str, pointer| shape.require(name).map_err(|failure| failure.at(pointer));
        let key = match (key, shape.key.as_slice()) {
            ([], []) => usual("Id").into_iter().collect(),
            ([], key) | (key, _) => key.iter().map(|name| find(name, "/key")).collect::<Outcome<_>>()?,
        };
        let stamp = stamp.or(shape.stamp.as_deref()).map(|name| find(name, "/stamp")).transpose()?;
        let own = |name: &Option<String>| name.as_deref().and_then(|name| shape.index_of(name));
        let columns =
            shape.columns.iter().enumerate().filter(|(index, _)| Some(*index) != own(&shape.repeated));
        let stored: Vec<_> = columns
            .map(|(column, own)| Field { column, name: field_name(&own.name), kind: own.kind })
            .collect();
        let mut taken = HashMap::new();
        for Field { column, name, .. } in &stored {
            if let Some(other) = taken.insert(name, *column) {
                let [first, second] = [other, *column].map(|index| &shape.columns[index].name);
                let message = format!(
                    "The columns “{first}” and “{second}” would both be the field “{name}”. Rename one."
                );
                return Err(
                    Failure::invalid("/table", message).titled("Two columns have one name in the index")
                );
            }
        }
        Ok(Self {
            stored,
            key,
            stamp: stamp.or_else(|| usual("SystemModstamp")),
            deleted: own(&shape.deleted),
        })
    }

    /// A guessed column without any value stays unmapped, since its type is not known yet.
    pub async fn properties(&self, table: &Table, folder: &Folder) -> Outcome<Properties> {
        let is_doubtful = |field: &&Field| table.shape.guessed && field.kind == Kind::Text;
        let mut empty: Vec<_> = self.stored.iter().filter(is_doubtful).map(|field| field.column).collect();
        for index in 0..table.part_count() {
            if empty.is_empty() {
                break;
            }
            let mut rows = table.part(folder, index).await?.rows();
            empty = blocking(move || {
                while let Some(row) = rows.read()? {
                    empty.retain(|column| row.get(*column).is_none());
                }
                Ok(empty)
            })
            .await?;
        }
        let known = self.stored.iter().filter(|field| !empty.contains(&field.column));
        let mut properties: Properties =
            known.map(|field| (field.name.clone(), mapping::definition(field.kind))).collect();
        properties.extend(mapping::own_fields());
        Ok(properties)
    }

    /// A sentence about the fields that the index already has with another type.
    pub fn mismatch(&self, had: &Mapping) -> Option<String> {
        let mut odd = self.stored.iter().filter_map(|Field { name, kind, .. }| {
            let (actual, wanted) = (had.properties.get(name)?["type"].as_str()?, mapping::definition(*kind));
            let wanted = wanted["type"].as_str()?;
            (actual != wanted).then(|| format!("{name} is {actual}, not {wanted}"))
        });
        let first: Vec<_> = odd.by_ref().take(5).collect();
        let more = if odd.next().is_some() { "; and more" } else { "" };
        (!first.is_empty())
            .then(|| format!("The index keeps the types that it had: {}{more}.", first.join("; ")))
    }
}

/// A dot would nest the field, and names that begin with an underscore are the cluster's own.
fn field_name(column: &str) -> String {
    let name = column.trim().replace('.', "_");
    let is_reserved = name.is_empty() || name.starts_with('_') || name.starts_with("leadwire_");
    if is_reserved { format!("field_{}", name.trim_start_matches('_')) } else { name }
}
