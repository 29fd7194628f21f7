//! Connections: their sealed settings, and the clients that are opened from them.

mod memory;
mod secrets;
mod show;
mod sign_in;

use std::{
    collections::{BTreeMap, HashMap},
    sync::Arc,
};

use leadwire_expr::did_you_mean;
use leadwire_sdk::{
    Entry, Failure, Memory, Meter, Network, Outcome,
    erased::{AnyClient, ConnectionType},
};
use leadwire_store::{ConnectionRow, now_ms};
use leadwire_zap::schema;
use parking_lot::RwLock;
use secrets::keep_secrets;
use serde_json::Value;
pub use sign_in::CALLBACK_PATH;

use crate::{ConnectionTest, ConnectionView, Engine, Error, Result, check_name, error::problem_at, to_json};

pub(crate) struct Connections {
    direct: AnyClient,
    open: RwLock<BTreeMap<String, Arc<Open>>>,
    attempts: sign_in::Attempts,
}

struct Open {
    kind: String,
    settings: Value,
    updated_at: i64,
    client: Outcome<AnyClient>,
    memory: Arc<Memory>,
}

impl Connections {
    pub fn new(network: &Network) -> Self {
        Self { direct: AnyClient::direct(network), open: RwLock::default(), attempts: Default::default() }
    }

    /// A connection that cannot be used counts as refused, so its runs are held until it is mended.
    pub fn client(&self, name: Option<&str>) -> Outcome<AnyClient> {
        let Some(name) = name else { return Ok(self.direct.clone()) };
        let open = self.get(name).map_err(|missing| Failure::auth("NO_CONNECTION", missing.to_string()))?;
        open.client.clone().map_err(|failure| Failure::auth("BROKEN_CONNECTION", failure.message))
    }

    pub fn types(&self) -> HashMap<String, String> {
        self.open.read().iter().map(|(name, open)| (name.clone(), open.kind.clone())).collect()
    }

    /// Changes whenever the connection's settings do.
    pub fn revision(&self, name: &str) -> Option<i64> {
        self.get(name).ok().map(|open| open.updated_at)
    }

    fn get(&self, name: &str) -> Result<Arc<Open>> {
        let missing = || Error::NotFound(format!("There is no connection named “{name}”."));
        self.open.read().get(name).cloned().ok_or_else(missing)
    }
}

impl Engine {
    pub(crate) async fn load_connections(&self) -> Result<()> {
        for row in self.store.connections().await? {
            let settings = serde_json::from_str(&self.config.secret_key.open(&row.sealed_settings)?)?;
            let state = match &row.sealed_state {
                Some(sealed) => serde_json::from_str(&self.config.secret_key.open(sealed)?)?,
                None => Value::Null,
            };
            let memory = self.memory_for(&row.name, state, Meter::restore(&row.usage.unwrap_or_default()));
            let open = self.connection_type(&row.kind)?.handler.open;
            let client = open(&settings, &self.config.network, memory.clone());
            let open = Open { kind: row.kind, settings, updated_at: row.updated_at, client, memory };
            self.connections.open.write().insert(row.name, Arc::new(open));
        }
        Ok(())
    }

    pub async fn connections(&self) -> Result<Vec<ConnectionView>> {
        let all = self.connections.open.read().clone();
        all.iter().map(|(name, open)| self.connection_view(name, open)).collect()
    }

    pub async fn connection(&self, name: &str) -> Result<ConnectionView> {
        self.connection_view(name, &*self.connections.get(name)?)
    }

    /// Creates or replaces a connection. A secret that is left out keeps its stored value, unless
    /// it would go to another address.
    pub async fn put_connection(
        &self,
        name: &str,
        kind: &str,
        mut settings: Value,
    ) -> Result<ConnectionView> {
        check_name("A connection's name", name)?;
        let (name, kind) = (name.to_owned(), kind.to_owned());
        self.edit(async move |engine| {
            let entry = engine.connection_type(&kind)?;
            schema::coerce(&entry.schema, &mut settings);
            if let Ok(stored) = engine.connections.get(&name) {
                if stored.kind == kind {
                    keep_secrets(&entry.schema, &stored.settings, &mut settings)?;
                } else {
                    engine.check_unused(&name)?;
                }
            }
            let problems = schema::check(&entry.schema, &settings, "/settings");
            if !problems.is_empty() {
                return Err(Error::Invalid(problems));
            }
            engine.install_connection(&name, &kind, settings).await?;
            engine.connection(&name).await
        })
        .await
    }

    /// Stores the settings, and puts a new client in the old one's place.
    async fn install_connection(&self, name: &str, kind: &str, settings: Value) -> Result<()> {
        let stored = self.connections.get(name).ok();
        let memory = match stored.as_ref().filter(|stored| stored.kind == kind) {
            Some(stored) => stored.memory.clone(),
            None => self.memory_for(name, Value::Null, Meter::default()),
        };
        let client =
            (self.connection_type(kind)?.handler.open)(&settings, &self.config.network, memory.clone())
                .map_err(|failure| Error::Invalid(vec![problem_at("/settings", failure)]))?;
        if stored.is_some_and(|stored| stored.kind != kind) {
            self.remove_connection(name).await?;
        }
        let updated_at = now_ms();
        let row = ConnectionRow {
            name: name.into(),
            kind: kind.into(),
            sealed_settings: self.config.secret_key.seal(&to_json(&settings)),
            sealed_state: None,
            usage: None,
            updated_at,
        };
        self.store.put_connection(row).await?;
        let open = Open { kind: kind.into(), settings, updated_at, client: Ok(client), memory };
        self.connections.open.write().insert(name.into(), Arc::new(open));
        self.mended(name);
        self.sync_sources().await;
        Ok(())
    }

    async fn remove_connection(&self, name: &str) -> Result<()> {
        self.store.delete_connection(name).await?;
        if let Some(open) = self.connections.open.write().remove(name) {
            open.memory.retire();
        }
        self.connections.attempts.forget(name);
        Ok(())
    }

    pub async fn delete_connection(&self, name: &str) -> Result<()> {
        let name = name.to_owned();
        self.edit(async move |engine| {
            engine.connections.get(&name)?;
            engine.check_unused(&name)?;
            engine.remove_connection(&name).await
        })
        .await
    }

    /// A test that passes also lets the connection's waiting runs go on.
    pub async fn test_connection(&self, name: &str) -> Result<ConnectionTest> {
        self.connections.get(name)?;
        Ok(match async { self.connections.client(Some(name))?.test().await }.await {
            Ok(message) => {
                self.mended(name);
                ConnectionTest { ok: true, message, pointer: None, switch_to: None }
            }
            Err(failure) => failure.into(),
        })
    }

    pub async fn query_connection(&self, name: &str, query: &str, params: Value) -> Result<Value> {
        let queries = self.connection_type(&self.connections.get(name)?.kind)?.handler.queries;
        if !queries.contains(&query) {
            return Err(Error::NotFound(format!("This connection's queries are: {}.", queries.join(", "))));
        }
        let client = self.connections.client(Some(name)).map_err(Error::Upstream)?;
        client.query(query, params).await.map_err(|failure| match &*failure.code {
            Failure::INVALID_INPUT => Error::Invalid(vec![problem_at("", failure)]),
            _ => Error::Upstream(failure),
        })
    }

    fn mended(&self, name: &str) {
        self.lanes.of_connection(name).for_each(|lane| lane.reopen());
        self.scopes.nudge_all();
    }

    fn connection_type(&self, kind: &str) -> Result<&Entry<ConnectionType>> {
        self.registry.connections.get(kind).map(AsRef::as_ref).ok_or_else(|| {
            let hint = did_you_mean(kind, self.registry.connections.keys().copied());
            Error::invalid("/type", format!("There is no connection type “{kind}”.{hint}"))
        })
    }

    fn check_unused(&self, name: &str) -> Result<()> {
        match self.zaps.using(name).join(", ").as_str() {
            "" => Ok(()),
            zaps => Err(Error::Conflict(format!("These zaps use the connection “{name}”: {zaps}."))),
        }
    }
}
