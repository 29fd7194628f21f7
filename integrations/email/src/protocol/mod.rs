//! IMAP: the blocking `imap` crate, on a stream that guards it.

mod dial;
mod folder_name;
mod host;
mod session;
mod wire;

pub(crate) use host::{Host, catching, on_own_thread};
pub(crate) use session::{Access, Folder, Listed, Session, is_refusal};
