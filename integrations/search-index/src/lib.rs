//! Loading tables and records into Elasticsearch and OpenSearch.

mod bulk;
mod cluster;
mod document;
mod fields;
mod load;
mod mapping;
mod refusal;
mod rows;
mod scan;
mod snapshot;

use leadwire_sdk::Registry;

pub fn register(registry: &mut Registry) {
    let mut app = registry.app("Elasticsearch and OpenSearch");
    app.add_connection::<cluster::Cluster>();
    app.add_long_action::<load::Load>();
}
