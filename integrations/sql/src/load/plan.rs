//! Which column goes where, and what the database lacks for it.

use leadwire_sdk::{
    Failure, Folder, Outcome,
    table::{Column, Kind, Shape},
};
use serde_json::{Map, Value, json};

use super::{
    Load, ledger,
    naming::{column_name, refuse_twins, table_name},
    roles::{Roles, untyped_columns},
};
use crate::{
    catalog::{self, SqlTable, TableName},
    dialect::Dialect,
    session::Session,
};

#[derive(Clone)]
pub struct Plan {
    pub dialect: Dialect,
    pub name: TableName,
    pub is_new: bool,
    pub has_ledger: bool,
    /// The key's come first, and then the stamp.
    pub fields: Vec<Field>,
    pub key_width: usize,
    pub has_stamp: bool,
    /// The key is the table's primary key, so it has an index.
    pub is_indexed: bool,
    /// The source's column that has a row deleted.
    pub deleted: Option<usize>,
}

#[derive(Clone)]
pub struct Field {
    /// Its index in the source.
    pub source: usize,
    pub source_kind: Kind,
    pub name: String,
    /// Its name in quotes.
    pub sql: String,
    pub type_name: String,
    pub kind: Option<Kind>,
    pub is_new: bool,
}

impl Plan {
    /// It only reads.
    pub async fn make(session: &mut Session, load: &Load, files: &Folder) -> Outcome<Self> {
        let (dialect, shape) = (session.dialect, &load.table.shape);
        let is_folded = dialect == Dialect::Postgres && !load.keep_case;
        let fold = |name: &str| if is_folded { name.to_lowercase() } else { name.to_owned() };
        let typed = table_name(&load.target()?, dialect)?;
        let found =
            catalog::named(session, typed.schema.as_deref(), &[&typed.table, ledger::LAST_MADE]).await?;
        let existing = catalog::find(&found, &typed.table, |table| &table.name.table);
        let has_ledger = found.iter().any(|table| table.name.table == ledger::LAST_MADE);
        let unmade = || TableName { schema: typed.schema.as_deref().map(fold), table: fold(&typed.table) };
        let name = existing.map_or_else(unmade, |table| table.name.clone());

        let Roles { key, stamp, deleted } = Roles::of(load)?;
        let leading: Vec<_> = key.iter().copied().chain(stamp).collect();
        let untyped = untyped_columns(&load.table, files).await?;
        let mut fields = Vec::new();
        for source in
            leading.iter().copied().chain((0..shape.columns.len()).filter(|at| !leading.contains(at)))
        {
            let own = fold(&column_name(&shape.columns[source].name));
            let field =
                Field::of(&shape.columns[source], source, own, existing, key.contains(&source), dialect);
            if !(field.is_new && untyped[source]) || leading.contains(&source) {
                fields.push(field);
            }
        }
        refuse_twins(&fields, load)?;
        let primary: Vec<_> = existing.into_iter().flat_map(SqlTable::primary_key).collect();
        let in_key = |name: &String| fields[..key.len()].iter().any(|field| field.name == *name);
        let is_indexed =
            existing.is_none() || !primary.is_empty() && primary.iter().all(|column| in_key(&column.name));
        let (is_new, key_width, has_stamp) = (existing.is_none(), key.len(), stamp.is_some());
        let plan =
            Self { dialect, name, is_new, has_ledger, fields, key_width, has_stamp, is_indexed, deleted };
        plan.check()?;
        Ok(plan)
    }

    fn check(&self) -> Outcome<()> {
        if let Some(field) = self.key().iter().find(|field| field.is_new && !self.is_new) {
            let message = format!(
                "The table “{}” has no column “{}” to match rows on. Its rows would all be added a second time.",
                self.name.label(),
                field.name
            );
            return Err(Failure::invalid("/key", message).titled("The table lacks its key column"));
        }
        match self.stamp() {
            Some(field)
                if !field.stamp_kind().is_number()
                    && !matches!(field.stamp_kind(), Kind::Date | Kind::DateTime) =>
            {
                Err(Failure::invalid("/stamp", format!("“{}” holds neither times nor numbers.", field.name)))
            }
            _ => Ok(()),
        }
    }

    pub fn table(&self) -> String {
        self.name.sql(self.dialect)
    }

    pub fn key(&self) -> &[Field] {
        &self.fields[..self.key_width]
    }

    pub fn stamp(&self) -> Option<&Field> {
        self.has_stamp.then(|| &self.fields[self.key_width])
    }

    /// Whether its stamps are times.
    pub fn is_timed(&self) -> bool {
        self.stamp().is_some_and(|stamp| stamp.stamp_kind() == Kind::DateTime)
    }

    /// All that a delete needs.
    pub fn key_and_stamp(&self) -> &[Field] {
        &self.fields[..self.key_width + usize::from(self.has_stamp)]
    }

    /// Whether SQL can tell the deleted rows from the source's own cells.
    pub fn is_marked_plainly(&self, shape: &Shape) -> bool {
        let is_boolean = |column: usize| {
            self.fields.iter().any(|field| field.source == column && field.kind == Some(Kind::Boolean))
        };
        self.fields.len() == shape.columns.len() && self.deleted.is_none_or(is_boolean)
    }

    pub fn in_source_order(&self) -> Vec<Field> {
        let mut fields = self.fields.clone();
        fields.sort_by_key(|field| field.source);
        fields
    }

    pub fn added_columns(&self) -> Vec<String> {
        let added = self.in_source_order().into_iter().filter(|field| field.is_new && !self.is_new);
        added.map(|field| field.name).collect()
    }

    pub fn create_statement(&self, table: &str, with_key: bool) -> String {
        let is_key = |field: &Field| self.key().iter().any(|key| key.source == field.source);
        let mut parts = list(&self.in_source_order(), ", ", |field| {
            format!("{} {}{}", field.sql, field.type_name, if is_key(field) { " NOT NULL" } else { "" })
        });
        if with_key && self.key_width > 0 {
            parts += &format!(", PRIMARY KEY ({})", names(self.key()));
        }
        format!("CREATE TABLE {table} ({parts}) {}", self.dialect.table_options())
    }

    /// Makes the table, or adds the columns that it lacks.
    pub async fn apply(&self, session: &mut Session) -> Outcome<()> {
        let table = self.table();
        if self.is_new {
            return session.execute(&self.create_statement(&table, true)).await.map(drop);
        }
        let added: Vec<_> = self.in_source_order().into_iter().filter(|field| field.is_new).collect();
        if added.is_empty() {
            return Ok(());
        }
        let between =
            if self.dialect == Dialect::Sqlite { format!("; ALTER TABLE {table} ") } else { ", ".into() };
        let changes = list(&added, &between, |field| format!("ADD COLUMN {} {}", field.sql, field.type_name));
        // While it waits for a long query to end, every later query waits behind it.
        let patience = if self.dialect == Dialect::Postgres { "SET LOCAL lock_timeout = '5s'; " } else { "" };
        session.execute(&format!("{patience}ALTER TABLE {table} {changes}")).await.map(drop)
    }

    /// What a test shows.
    pub fn describe(&self) -> (String, Value) {
        let name = self.name.label();
        let start =
            if self.is_new { format!("Make the table {name} and") } else { format!("In the table {name},") };
        let summary = match list(self.key(), ", ", |field| field.name.clone()) {
            none if none.is_empty() => format!("{start} add every row as a new one"),
            key => format!("{start} add or update rows by {key}"),
        };
        let column = |field: Field| {
            let kind = field.type_name.split(" COLLATE").next().unwrap_or_default().to_lowercase();
            (field.name, json!(if field.is_new { format!("{kind} (new column)") } else { kind }))
        };
        (summary, self.in_source_order().into_iter().map(column).collect::<Map<_, _>>().into())
    }
}

impl Field {
    fn of(
        column: &Column,
        source: usize,
        own: String,
        table: Option<&SqlTable>,
        is_key: bool,
        dialect: Dialect,
    ) -> Self {
        let existing = table.and_then(|table| table.column(&column.name).or_else(|| table.column(&own)));
        let (name, type_name, kind) = match existing {
            Some(found) => (found.name.clone(), found.type_name.clone(), found.kind),
            None => (own, dialect.column_type(column, is_key), Some(column.kind)),
        };
        let (sql, is_new) = (dialect.quote(&name), existing.is_none());
        Self { source, source_kind: column.kind, name, sql, type_name, kind, is_new }
    }

    /// SQLite tables often hold times in text columns.
    pub fn stamp_kind(&self) -> Kind {
        self.kind.filter(|kind| !kind.is_text()).unwrap_or(self.source_kind)
    }
}

pub fn list(fields: &[Field], between: &str, write: impl Fn(&Field) -> String) -> String {
    fields.iter().map(write).collect::<Vec<_>>().join(between)
}

pub fn names(fields: &[Field]) -> String {
    list(fields, ", ", |field| field.sql.clone())
}

/// As a session takes them.
pub fn columns(fields: &[Field]) -> Vec<Column> {
    fields.iter().map(|field| Column::new(&field.sql, field.kind.unwrap_or_default())).collect()
}
