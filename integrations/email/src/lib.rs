//! Email: reading it by IMAP, and sending it by SMTP.

/// A regular expression that is compiled on first use.
macro_rules! pattern {
    ($source:expr) => {{
        static PATTERN: std::sync::LazyLock<regex::Regex> =
            std::sync::LazyLock::new(|| regex::Regex::new($source).expect("the pattern is valid"));
        &*PATTERN
    }};
}

mod account;
mod connection;
pub mod mail;
mod protocol;
mod received;
pub mod rules;
mod send;
mod smtp;
mod watch;

pub use connection::{Mailbox, Timers};
use leadwire_sdk::Registry;
pub use received::EmailReceived;

pub fn register(registry: &mut Registry) {
    let mut app = registry.app("Email");
    app.add_connection::<Mailbox>();
    app.add_connection::<smtp::Outbox>();
    app.add_source::<EmailReceived>();
    app.add_action::<send::SendEmail>();
}
