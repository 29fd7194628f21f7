//! Webhooks, HTTP requests and lists at any URL.

mod account;
mod credential;
mod hook;
mod list;
mod media;
mod new_item;
mod path;
mod request;

use leadwire_sdk::Registry;

pub fn register(registry: &mut Registry) {
    let mut app = registry.app("Webhooks");
    app.add_hook::<hook::Webhook>();
    app.add_source::<new_item::NewItem>();
    app.add_action::<request::HttpRequest>();
    registry.app("Web service").add_connection::<account::Account>();
}
