//! Posting to Slack and Microsoft Teams, through their incoming webhooks.

mod hook;
mod message;
mod slack;
mod teams;

use leadwire_sdk::Registry;

pub fn register(registry: &mut Registry) {
    let mut app = registry.app("Slack");
    app.add_connection::<slack::Slack>();
    app.add_action::<slack::PostMessage>();
    let mut app = registry.app("Microsoft Teams");
    app.add_connection::<teams::Teams>();
    app.add_action::<teams::PostMessage>();
}
