//! From the bytes of a message to the trigger's payload.

mod attachments;
mod automatic;
mod clean;
mod email;
mod fields;
mod forward;
mod html;
mod lines;
mod mime;
pub(crate) mod thread;

use std::panic::catch_unwind;

pub use automatic::Automatic;
pub use email::{Attachment, Email, Forwarded, Person};
use leadwire_sdk::{Failure, File};
pub(crate) use mime::dedup_key;
pub(crate) use {
    automatic::OWN_HEADER,
    email::address_pattern,
    forward::{before_quote, is_reply},
    lines::squeeze,
};

pub const MAX_BYTES: usize = 50 << 20;
/// How much of a message gives its dedup key, or shows what an oversized one was about.
pub(crate) const HEAD_BYTES: usize = 128 << 10;

#[derive(Debug, Default)]
pub struct Mail {
    pub email: Email,
    pub automatic: Option<Automatic>,
    /// Why `email` holds only a part of the message.
    pub problem: Option<Failure>,
    /// The content of its attachments.
    pub files: Vec<File>,
    /// Everyone it was sent to, hidden copies to this mailbox included.
    pub(crate) recipients: String,
    pub(crate) html_text: String,
}

impl Mail {
    pub fn read(raw: &[u8]) -> Self {
        // mail-parser panics on some malformed messages.
        catch_unwind(|| mime::read(raw))
            .unwrap_or_else(|_| Self::lost(unreadable("its structure is damaged")))
    }

    /// A message of `size` bytes, of which `head` is the start.
    pub(crate) fn too_large(head: &[u8], size: usize) -> Self {
        let message = format!(
            "The email is {} MB, and the limit is {} MB. Only its start was read. It is still in the mailbox.",
            size.div_ceil(1 << 20),
            MAX_BYTES >> 20
        );
        let start = Self::read(&head[..head.len().min(HEAD_BYTES)]);
        Self { problem: Some(Failure::permanent("EMAIL_TOO_LARGE", message)), ..start }
    }

    pub(crate) fn lost(problem: Failure) -> Self {
        Self { problem: Some(problem), ..Self::default() }
    }
}

/// The text that a reader of this HTML sees.
pub(crate) fn text_of_html(html: &str) -> String {
    lines::to_text(&html::lines(html))
}

fn unreadable(cause: &str) -> Failure {
    Failure::permanent(
        "EMAIL_UNREADABLE",
        format!("The email cannot be read: {cause}. It is still in the mailbox."),
    )
}
