//! Calls to the REST API, with the session that they need.

mod allowance;
mod clock;
mod composite;
mod delete;
mod exchange;
pub mod fault;
pub mod invoke;
mod login;
mod query;
pub mod soap;

use std::sync::Arc;

use leadwire_sdk::{Failure, Http, Memory, Outcome, Reply};
use reqwest::{Method, RequestBuilder};
use serde::{Deserialize, de::DeserializeOwned};

use self::{
    allowance::Brake,
    login::{Login, Need},
};
pub use self::{
    clock::Clock,
    composite::MAX_QUERIES,
    login::{Credentials, Flow, Org, PrivateKey, Session},
    query::{MAX_QUERY_BYTES, Page, Record, encoded_length},
};
use crate::cached::Cached;

pub struct Api {
    pub login: Login,
    session: Cached<Session>,
    brake: Brake,
    pub version: u16,
    pub clock: Arc<Clock>,
}

impl Api {
    /// Work waits once the org has used `share` percent of its daily calls.
    pub fn new(http: Http, credentials: Credentials, version: u16, share: u8) -> Self {
        let login = Login::new(http, credentials);
        Self {
            clock: login.clock.clone(),
            login,
            session: Cached::default(),
            brake: Brake::new(share),
            version,
        }
    }

    pub fn remember_in(&mut self, memory: Arc<Memory>) {
        self.login.memory = memory;
    }

    pub async fn session(&self) -> Outcome<Arc<Session>> {
        self.session.get(|_, _| true, self.login.session(Need::Any)).await
    }

    pub async fn new_session(&self) -> Outcome<Arc<Session>> {
        self.session.get(|_, _| false, self.login.session(Need::New)).await
    }

    /// A newer session than `spent`, which a parallel call may already have fetched.
    pub async fn renew(&self, spent: &Arc<Session>) -> Outcome<Arc<Session>> {
        let other = self.login.session(Need::Other(spent.token().into()));
        self.session.get(|session, _| !Arc::ptr_eq(session, spent), other).await
    }

    pub async fn get<T: DeserializeOwned>(&self, resource: &str) -> Outcome<T> {
        self.call(Method::GET, resource, |request| request).await.map_err(Failure::harmless)
    }

    /// `resource` is a path under the API version's root. `finish` adds the rest of the request.
    pub async fn call<T: DeserializeOwned>(
        &self,
        method: Method,
        resource: &str,
        finish: impl Fn(RequestBuilder) -> RequestBuilder,
    ) -> Outcome<T> {
        read_json(&self.send(method, &self.path(resource), finish).await?)
    }

    /// The reply to a request for a whole path, if it is a success.
    pub async fn send(
        &self,
        method: Method,
        path: &str,
        finish: impl Fn(RequestBuilder) -> RequestBuilder,
    ) -> Outcome<Reply> {
        let reply = self.exchange(|session| finish(self.request(session, method.clone(), path))).await?;
        if reply.status.is_success() { Ok(reply) } else { Err(fault::of_call(&reply)) }
    }
}

/// The path of a resource under an API version's root.
pub fn versioned(version: u16, resource: &str) -> String {
    format!("/services/data/v{version}.0/{resource}")
}

pub fn read_json<'a, T: Deserialize<'a>>(reply: &'a Reply) -> Outcome<T> {
    serde_json::from_slice(&reply.body).map_err(|error| {
        let message = format!("Salesforce's reply ({}) cannot be read: {error}.", reply.status);
        Failure::unknown("UNREADABLE_REPLY", message)
    })
}
