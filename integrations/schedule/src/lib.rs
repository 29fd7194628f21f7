//! The schedule trigger.

mod crontab;
mod field;
mod interval;
mod schedule;
mod tick;
mod watch;

use leadwire_sdk::Registry;

pub fn register(registry: &mut Registry) {
    registry.app("Schedule").add_source::<tick::Tick>();
}
