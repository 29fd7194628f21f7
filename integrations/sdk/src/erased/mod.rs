//! The integration traits as the engine sees them, with their types erased.

mod action;
mod connection;
mod long;
mod trigger;

use std::any::Any;

pub(crate) use action::ActionOf;
pub use action::AnyAction;
pub use connection::{AnyClient, ConnectionType};
pub use long::AnyLong;
pub(crate) use long::LongOf;
pub(crate) use trigger::SourceOf;
pub use trigger::{AnyHook, AnySource, Trigger};

/// An action's own input or request type, in the engine's hands.
pub type Opaque = Box<dyn Any + Send + Sync>;
