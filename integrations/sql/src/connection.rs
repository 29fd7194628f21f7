//! The `sql` connection, which keeps a few sessions open between steps.

use std::time::Duration;

use leadwire_sdk::{Connection, Failure, Network, Outcome, Standing};
use parking_lot::Mutex;
use serde_json::Value;
use tokio::time::timeout;

use crate::{
    address::Address, catalog, dialect::Dialect, explore, fault, session::Session, settings::Settings,
};

/// For what a person waits for.
pub const BRIEFLY: Duration = Duration::from_secs(30);
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const MAX_IDLE: usize = 4;
/// Leadwire's own database is known by these, under whatever name it is reached.
const OWN_TABLES: [&str; 3] = ["zap_versions", "zap_secrets", "dedup_keys"];

pub struct Database {
    address: Address,
    /// The setting that holds it.
    pointer: &'static str,
    idle: Mutex<Vec<Session>>,
}

impl Connection for Database {
    const KEY: &'static str = "sql";
    const TITLE: &'static str = "SQL database";
    const QUERIES: &'static [&'static str] = &["tables", "select"];

    type Settings = Settings;

    fn open(settings: Settings, _network: &Network) -> Outcome<Self> {
        Ok(Self { address: settings.address()?, pointer: settings.pointer(), idle: Mutex::default() })
    }

    fn standing(&self) -> Standing {
        Standing { account: Some(self.label()), badge: Some(self.dialect().name()), ..Standing::default() }
    }

    async fn test(&self) -> Outcome<String> {
        let mut session = self.connect(BRIEFLY).await.map_err(|failure| failure.at(self.pointer))?;
        let tables = match catalog::all(&mut session).await?.len() {
            0 => "no tables yet".into(),
            1 => "1 table".into(),
            count => format!("{count} tables"),
        };
        Ok(format!("Connected to {} at {}, which has {tables}.", self.dialect().name(), self.label()))
    }

    fn probe(&self) -> Option<impl Future<Output = Outcome<()>> + Send> {
        Some(async { self.session(BRIEFLY).await.map(|session| self.release(session)) })
    }

    async fn query(&self, name: &str, params: Value) -> Outcome<Value> {
        match name {
            "tables" => explore::tables(self).await,
            _ => explore::select(self, &params).await,
        }
    }
}

impl Database {
    pub fn dialect(&self) -> Dialect {
        self.address.dialect()
    }

    pub fn label(&self) -> String {
        self.address.label()
    }

    /// Each of its statements may take as long as `limit`. The driver's pool would hide why a server cannot be
    /// reached, and would lend out a session again whose work was dropped halfway.
    pub async fn session(&self, limit: Duration) -> Outcome<Session> {
        let idle = self.idle.lock().pop();
        if let Some(mut session) = idle {
            if let Ok(Ok(())) = timeout(CONNECT_TIMEOUT, session.allow(limit)).await {
                return Ok(session);
            }
            self.idle.lock().clear();
        }
        self.connect(limit).await
    }

    /// Takes back a session that is as it was given. Any other is dropped, which rolls its work back.
    pub fn release(&self, session: Session) {
        let mut idle = self.idle.lock();
        // An open SQLite file would go on being written after it had been replaced.
        if idle.len() < MAX_IDLE && session.dialect != Dialect::Sqlite {
            idle.push(session);
        }
    }

    async fn connect(&self, limit: Duration) -> Outcome<Session> {
        let opening = timeout(CONNECT_TIMEOUT, Session::open(&self.address, limit));
        let mut session = opening.await.map_err(|_| fault::silent())??;
        if catalog::named(&mut session, None, &OWN_TABLES).await?.len() == OWN_TABLES.len() {
            let message = "This is a Leadwire server's own database, which steps may not reach. Use another.";
            return Err(Failure::auth("OWN_DATABASE", message));
        }
        Ok(session)
    }
}
