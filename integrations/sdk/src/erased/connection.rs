use std::{any::Any, sync::Arc};

use futures_util::{FutureExt, future::BoxFuture};
use serde_json::Value;
use url::Url;

use crate::{
    Client, Connection, Consent, Direct, Failure, Invitation, Memory, Network, Outcome, Standing, decode,
};

pub struct ConnectionType {
    pub queries: &'static [&'static str],
    pub open: fn(&Value, &Network, Arc<Memory>) -> Outcome<AnyClient>,
}

impl ConnectionType {
    pub(crate) fn of<C: Connection>() -> Self {
        Self {
            queries: C::QUERIES,
            open: |settings, network, memory| {
                let mut client = C::open(decode(settings)?, network)?;
                client.remember_in(memory);
                let client = Arc::new(client);
                Ok(AnyClient { typed: client.clone(), account: Some(client), concurrency: C::CONCURRENCY })
            },
        }
    }
}

#[derive(Clone)]
pub struct AnyClient {
    typed: Arc<dyn Any + Send + Sync>,
    account: Option<Arc<dyn Account>>,
    pub concurrency: usize,
}

impl AnyClient {
    pub fn direct(network: &Network) -> Self {
        let typed = Arc::new(Direct { http: network.guarded.clone() });
        Self { typed, account: None, concurrency: Direct::CONCURRENCY }
    }

    pub async fn test(&self) -> Outcome<String> {
        self.account.as_ref().ok_or_else(wrong_type)?.test().await
    }

    pub fn standing(&self) -> Standing {
        self.account.as_ref().map(|account| account.standing()).unwrap_or_default()
    }

    pub async fn begin_sign_in(&self, invitation: &Invitation) -> Outcome<Url> {
        self.account.as_ref().ok_or_else(wrong_type)?.begin_sign_in(invitation).await
    }

    pub async fn finish_sign_in(&self, consent: Consent) -> Outcome<()> {
        self.account.as_ref().ok_or_else(wrong_type)?.finish_sign_in(consent).await
    }

    pub fn probe(&self) -> Option<BoxFuture<'_, Outcome<()>>> {
        self.account.as_ref()?.probe()
    }

    pub async fn query(&self, name: &str, params: Value) -> Outcome<Value> {
        self.account.as_ref().ok_or_else(wrong_type)?.query(name, params).await
    }

    pub(crate) fn share<C: Client>(&self) -> Outcome<Arc<C>> {
        C::recognise(self.typed.clone()).ok_or_else(wrong_type)
    }
}

fn wrong_type() -> Failure {
    Failure::permanent("WRONG_CONNECTION", "The connection is not of the type that this needs.")
}

trait Account: Send + Sync {
    fn standing(&self) -> Standing;
    fn begin_sign_in<'a>(&'a self, invitation: &'a Invitation) -> BoxFuture<'a, Outcome<Url>>;
    fn finish_sign_in(&self, consent: Consent) -> BoxFuture<'_, Outcome<()>>;
    fn test(&self) -> BoxFuture<'_, Outcome<String>>;
    fn probe(&self) -> Option<BoxFuture<'_, Outcome<()>>>;
    fn query<'a>(&'a self, name: &'a str, params: Value) -> BoxFuture<'a, Outcome<Value>>;
}

impl<C: Connection> Account for C {
    fn standing(&self) -> Standing {
        Connection::standing(self)
    }

    fn begin_sign_in<'a>(&'a self, invitation: &'a Invitation) -> BoxFuture<'a, Outcome<Url>> {
        Connection::begin_sign_in(self, invitation).boxed()
    }

    fn finish_sign_in(&self, consent: Consent) -> BoxFuture<'_, Outcome<()>> {
        Connection::finish_sign_in(self, consent).boxed()
    }

    fn test(&self) -> BoxFuture<'_, Outcome<String>> {
        Connection::test(self).boxed()
    }

    fn probe(&self) -> Option<BoxFuture<'_, Outcome<()>>> {
        Connection::probe(self).map(FutureExt::boxed)
    }

    fn query<'a>(&'a self, name: &'a str, params: Value) -> BoxFuture<'a, Outcome<Value>> {
        Connection::query(self, name, params).boxed()
    }
}
