//! The REST API, webhook endpoints, sign-in and the dashboard.

mod api;
mod auth;
mod body;
mod dashboard;
mod extract;
mod health;
mod hooks;
mod listen;
mod problem;
mod router;
mod visitor_page;

use std::{io, sync::Arc};

pub use api::openapi;
use leadwire_engine::Engine;
use leadwire_store::Store;
use tokio::net::TcpListener;

use crate::auth::{Links, Passwords, Throttle};

#[derive(Clone, Debug)]
pub struct Options {
    /// Where people and senders reach the server, with no trailing slash.
    pub public_url: String,
    /// The trigger whose times `/schedules/preview` shows.
    pub schedule_trigger: &'static str,
}

pub struct Server(App);

type App = Arc<Shared>;

struct Shared {
    engine: Engine,
    store: Store,
    options: Options,
    links: Links,
    passwords: Passwords,
    throttle: Throttle,
}

impl Server {
    pub fn new(engine: Engine, store: Store, options: Options) -> Self {
        let (links, passwords, throttle) = Default::default();
        Self(Arc::new(Shared { engine, store, options, links, passwords, throttle }))
    }

    /// While there is no admin, a new link at which to make one. It works once, for 30 minutes.
    pub async fn setup_link(&self) -> anyhow::Result<Option<String>> {
        let Shared { store, options, links, .. } = &*self.0;
        let needed = store.user(auth::ADMIN_ID).await?.is_none();
        Ok(needed.then(|| format!("{}/setup#{}", options.public_url, links.issue_setup())))
    }

    /// A link that signs in the demo's user, who has no password, for as long as this server runs.
    pub async fn demo_sign_in_link(&self) -> anyhow::Result<String> {
        let Shared { store, options, links, .. } = &*self.0;
        store.add_user(auth::demo_user()).await?;
        Ok(format!("{}/sign-in#{}", options.public_url, links.issue_demo()))
    }

    /// Serves until `shutdown` resolves, and then gives the requests under way a few seconds to finish.
    pub async fn serve(
        self,
        listener: TcpListener,
        shutdown: impl Future<Output = ()> + Send + 'static,
    ) -> io::Result<()> {
        listen::serve(self.0, listener, shutdown).await;
        Ok(())
    }
}

/// Makes an API token. A server on the same database accepts it at once.
pub async fn create_token(store: &Store, name: &str) -> anyhow::Result<String> {
    let name = api::tokens::check_name(name)?;
    Ok(api::tokens::issue(store, name).await?.token)
}

/// Removes the admin's password and sessions, so that the next start offers a set-up link.
pub async fn reset_password(store: &Store) -> anyhow::Result<()> {
    Ok(store.remove_user(auth::ADMIN_ID).await?)
}
