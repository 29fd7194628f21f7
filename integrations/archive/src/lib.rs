//! Saving tables and files in a folder or in S3.

mod connection;
mod path;
mod s3;
mod save;
mod upload;

use leadwire_sdk::Registry;

pub fn register(registry: &mut Registry) {
    let mut app = registry.app("Archive");
    app.add_connection::<connection::Archive>();
    app.add_long_action::<save::Save>();
}
