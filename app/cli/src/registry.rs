use leadwire_sdk::Registry;

/// Every integration in this build.
pub fn registry() -> Registry {
    let mut registry = Registry::default();
    leadwire_salesforce::register(&mut registry);
    leadwire_email::register(&mut registry);
    leadwire_web::register(&mut registry);
    leadwire_chat::register(&mut registry);
    leadwire_schedule::register(&mut registry);
    leadwire_script::register(&mut registry);
    leadwire_sql::register(&mut registry);
    leadwire_search_index::register(&mut registry);
    leadwire_splunk::register(&mut registry);
    leadwire_archive::register(&mut registry);
    leadwire_table::register(&mut registry);
    leadwire_engine::register(&mut registry);
    registry
}
