//! What an integration implements: actions, triggers and connections.
//!
//! An integration works with its own types. [`Registry`] erases them, so that the engine can
//! host any integration without naming one.

mod action;
mod connection;
pub mod erased;
mod event;
mod failure;
mod files;
mod flood;
mod form;
mod guard;
mod hook;
mod long;
mod long_context;
mod matches;
mod memory;
mod meter;
mod network;
mod oauth;
mod oauth_tokens;
mod pace;
mod payers;
mod recall;
mod recipient;
mod reconcile;
mod reference;
mod registry;
mod schema;
mod source;
mod span;
pub mod table;
mod trust;
pub mod xml;

pub use action::{Action, Done, EffectContext, Nature, Prepared, Preview, Repeat, Route, Written};
pub use connection::{Allowance, Client, Connection, Direct, Optional, Standing};
pub use event::{Disposition, Event};
pub use failure::{Failure, FailureClass, Outcome};
pub use files::{File, FileStore, FileWriter, Folder, TableUsage};
pub use flood::{FloodLimit, HourlyCeiling, Mirror};
pub use form::{Draft, Resolved, choices, fixed_text};
pub use guard::Guard;
pub use hook::{Delivery, Hook, HookRequest, Refusal};
pub use leadwire_expr as expr;
pub use long::{LongAction, Rehearsal, Stride};
pub use long_context::{Headway, Kept, LongContext, LongHost, Readers};
pub use matches::Matches;
pub use memory::{Memory, Shelf, Turn};
pub use meter::{Meter, Reading};
pub use network::{Download, Http, MAX_REPLY_BYTES, Network, Reply, base_url, web_url};
pub use oauth::{Consent, Invitation, OAuthError};
pub use oauth_tokens::{OAuthApp, OAuthTokens};
pub use pace::Pace;
pub use payers::Payers;
pub use recall::{Note, OpenRun, OwnWrite, OwnWrites};
pub use recipient::Recipient;
pub use reconcile::{Candidate, Claims, OpenIntent, Verdict};
pub use reference::Reference;
pub use registry::{App, Entry, Registry};
pub use schema::{Secret, decode, schema_of};
pub use source::{Check, Cursor, Health, Outlet, Source, SourceContext, Watcher};
pub use span::Span;
pub use trust::suggest_certificate;
