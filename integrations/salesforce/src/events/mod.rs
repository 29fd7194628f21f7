//! What Salesforce pushes: change events and platform events over CometD, and Outbound Messages.

mod batch;
mod changes;
mod cometd;
mod echo;
mod event_type;
mod outbound_message;
mod platform_event;
mod polls;
mod position;
mod publish_event;
mod stream;

use leadwire_sdk::App;

pub use self::{
    changes::change_channel,
    cometd::{CHANNEL_REFUSED, NEW_EVENTS, Subscription},
};

pub fn register(app: &mut App) {
    app.add_source::<changes::ChangeEvent>();
    app.add_source::<platform_event::PlatformEvent>();
    app.add_hook::<outbound_message::OutboundMessage>();
    app.add_action::<publish_event::PublishEvent>();
}
