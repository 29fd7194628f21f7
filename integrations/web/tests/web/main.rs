mod bodies;
mod body_properties;
mod deliveries;
mod redirects;
mod requests;
mod sender;
mod signatures;
mod site;
mod xml;

use leadwire_sdk::Registry;

fn registry() -> Registry {
    let mut registry = Registry::default();
    leadwire_web::register(&mut registry);
    registry
}
