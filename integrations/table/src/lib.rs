//! Steps that read, reshape and write tables.

mod columns;
mod deduplicate;
mod filter;
mod group;
mod key;
mod map;
mod read;
mod row_by_row;
mod sorter;
mod work;
mod write;

use leadwire_sdk::Registry;

pub fn register(registry: &mut Registry) {
    let mut app = registry.app("Tables");
    app.add_long_action::<read::ReadTable>();
    app.add_long_action::<filter::Filter>();
    app.add_long_action::<map::Map>();
    app.add_long_action::<deduplicate::Deduplicate>();
    app.add_long_action::<group::Group>();
    app.add_long_action::<write::Write>();
}
