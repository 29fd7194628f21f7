//! What a connection for reading and one for sending share: a server, and a way to sign in to it.

mod login;
mod provider;
mod server;

pub(crate) use login::{Login, Proof, SignIn};
pub(crate) use provider::Protocol;
pub(crate) use server::{Security, Server, Stream, in_time, late};
