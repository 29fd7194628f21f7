//! The database schema. Times are milliseconds since 1970, and documents are JSON text.

mod accounts;
mod cells;
mod history;
mod intake;
mod memory;
mod tallies;
mod waits;
mod zaps;

pub use sea_orm_migration::MigratorTrait;
use sea_orm_migration::prelude::*;

pub struct Migrator;

impl MigratorTrait for Migrator {
    fn migrations() -> Vec<Box<dyn MigrationTrait>> {
        vec![
            Box::new(zaps::Migration),
            Box::new(history::Migration),
            Box::new(accounts::Migration),
            Box::new(tallies::Migration),
            Box::new(memory::Migration),
            Box::new(waits::Migration),
            Box::new(intake::Migration),
            Box::new(cells::Migration),
        ]
    }
}

fn table(name: &'static str, columns: impl IntoIterator<Item = ColumnDef>) -> TableCreateStatement {
    let mut table = Table::create().table(name).take();
    for column in columns {
        table.col(column);
    }
    table
}

fn keyed_by(mut table: TableCreateStatement, key: &[&'static str]) -> TableCreateStatement {
    table.primary_key(&mut over(key)).take()
}

fn index(name: &'static str, table: &'static str, columns: &[&'static str]) -> IndexCreateStatement {
    over(columns).name(name).table(table).take()
}

fn over(columns: &[&'static str]) -> IndexCreateStatement {
    let mut index = Index::create();
    for column in columns {
        index.col(*column);
    }
    index
}
