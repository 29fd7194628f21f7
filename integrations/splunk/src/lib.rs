//! Sending tables and records to Splunk's HTTP Event Collector.

mod collector;
mod delivery;
mod events;
mod send;

use leadwire_sdk::Registry;

pub fn register(registry: &mut Registry) {
    let mut app = registry.app("Splunk");
    app.add_connection::<collector::Collector>();
    app.add_long_action::<send::SendEvents>();
}
