use std::{any::Any, sync::Arc};

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::Value;
use url::Url;

use crate::{Consent, Failure, Http, Invitation, Memory, Network, Outcome, Reading, oauth::not_offered};

/// An open account at an outside service. It lives until its settings change, so it is the place
/// for sessions and caches.
pub trait Connection: Sized + Send + Sync + 'static {
    /// The connection's `type`.
    const KEY: &'static str;
    const TITLE: &'static str;
    /// How many calls may be under way at once.
    const CONCURRENCY: usize = 4;
    /// The names that [`query`](Self::query) answers.
    const QUERIES: &'static [&'static str] = &[];

    type Settings: DeserializeOwned + JsonSchema;

    /// Checks the settings, without reaching the service.
    fn open(settings: Self::Settings, network: &Network) -> Outcome<Self>;

    /// Is handed its durable state, right after [`open`](Self::open).
    fn remember_in(&mut self, _memory: Arc<Memory>) {}

    /// What it knows of itself, without reaching the service.
    fn standing(&self) -> Standing {
        Standing::default()
    }

    /// The service's sign-in page, for one whose [`Standing::signed_in`] is set.
    fn begin_sign_in(&self, _invitation: &Invitation) -> impl Future<Output = Outcome<Url>> + Send {
        std::future::ready(Err(not_offered()))
    }

    /// Trades the code for tokens, and saves them in its [`Memory`].
    fn finish_sign_in(&self, _consent: Consent) -> impl Future<Output = Outcome<()>> + Send {
        std::future::ready(Err(not_offered()))
    }

    /// Says in a sentence what it reached, or names what is wrong.
    fn test(&self) -> impl Future<Output = Outcome<String>> + Send;

    /// A cheap read that shows whether the service is back, if there is one.
    fn probe(&self) -> Option<impl Future<Output = Outcome<()>> + Send> {
        None::<std::future::Ready<_>>
    }

    /// Answers one of the read-only [`QUERIES`](Self::QUERIES), for pickers and pages.
    fn query(&self, name: &str, _params: Value) -> impl Future<Output = Outcome<Value>> + Send {
        std::future::ready(Err(Failure::permanent("UNKNOWN_QUERY", format!("There is no query “{name}”."))))
    }
}

#[derive(Default)]
pub struct Standing {
    /// Which account it belongs to.
    pub account: Option<String>,
    /// A word to show wherever it is named, such as "Sandbox".
    pub badge: Option<&'static str>,
    /// Whether a person has signed in through a browser. `None` if none has to.
    pub signed_in: Option<bool>,
    pub allowance: Option<Allowance>,
}

/// The calls that the service allows in a day.
pub struct Allowance {
    pub reading: Reading,
    /// The percentage at which work waits.
    pub share: u8,
    pub is_spent: bool,
}

/// What an action or a source works through: a [`Connection`], [`Direct`], or an [`Optional`] connection.
pub trait Client: Sized + Send + Sync + 'static {
    const CONNECTION_TYPE: Option<&'static str>;
    const IS_OPTIONAL: bool = false;

    /// Itself, from the connection or the [`Direct`] that the engine holds.
    fn recognise(held: Arc<dyn Any + Send + Sync>) -> Option<Arc<Self>> {
        held.downcast().ok()
    }
}

impl<C: Connection> Client for C {
    const CONNECTION_TYPE: Option<&'static str> = Some(C::KEY);
}

/// The client of whatever needs no connection.
pub struct Direct {
    /// Behind the outbound guard, since its URLs are written in steps.
    pub http: Http,
}

impl Direct {
    /// Enough for 300 requests a second to an origin that takes 200 ms.
    pub const CONCURRENCY: usize = 64;
}

impl Client for Direct {
    const CONNECTION_TYPE: Option<&'static str> = None;
}

/// The client of whatever works with a connection or without one.
pub enum Optional<C> {
    With(Arc<C>),
    Without(Arc<Direct>),
}

impl<C: Connection> Client for Optional<C> {
    const CONNECTION_TYPE: Option<&'static str> = Some(C::KEY);
    const IS_OPTIONAL: bool = true;

    fn recognise(held: Arc<dyn Any + Send + Sync>) -> Option<Arc<Self>> {
        let either = held.downcast().map(Self::With).or_else(|held| held.downcast().map(Self::Without));
        either.ok().map(Arc::new)
    }
}
