use std::marker::PhantomData;

use futures_util::future::BoxFuture;
use jiff::Timestamp;
use serde_json::Value;

use super::AnyClient;
use crate::{
    Delivery, Draft, Event, Hook, HookRequest, HourlyCeiling, Outcome, Refusal, Resolved, Source,
    SourceContext, Watcher, decode,
};

pub enum Trigger {
    /// Opens the hook with a zap's `with`.
    Hook(fn(&Value) -> Outcome<Box<dyn AnyHook>>),
    Source(Box<dyn AnySource>),
}

impl Trigger {
    pub(crate) fn of_hook<H: Hook>() -> Self {
        Self::Hook(|with| Ok(Box::new(H::open(decode(with)?)?)))
    }
}

pub trait AnyHook: Send + Sync {
    fn hourly_ceiling(&self) -> Option<HourlyCeiling>;
    fn receive(&self, request: &HookRequest) -> Result<Delivery, Refusal>;
}

impl<H: Hook> AnyHook for H {
    fn hourly_ceiling(&self) -> Option<HourlyCeiling> {
        Hook::hourly_ceiling(self)
    }

    fn receive(&self, request: &HookRequest) -> Result<Delivery, Refusal> {
        Hook::receive(self, request)
    }
}

/// See [`Source`] for what each method means. Those that are given a `with` check it.
pub trait AnySource: Send + Sync {
    fn ticks(&self) -> bool;
    fn queues(&self) -> bool;
    fn paces_itself(&self) -> bool;
    fn sees_writes(&self) -> bool;
    fn shared_place(&self, with: &Value) -> Option<String>;
    fn flood_limit(&self, with: &Value) -> Option<usize>;
    fn hourly_ceiling(&self, with: &Value) -> Option<HourlyCeiling>;
    fn resolve<'a>(&self, client: &'a AnyClient, draft: &'a Draft) -> BoxFuture<'a, Outcome<Resolved>>;
    fn place(&self, with: &Value) -> Outcome<String>;
    /// Each watcher has its trigger's key and its `with`, which [`Self::place`] has checked.
    fn watch(
        &self,
        client: AnyClient,
        watchers: Vec<Watcher<(&'static str, Value)>>,
        context: SourceContext,
    ) -> BoxFuture<'static, Outcome<()>>;
    fn manual_event(&self, with: &Value, now: Timestamp) -> Outcome<Option<Event>>;
    fn samples<'a>(&self, client: &'a AnyClient, with: &'a Value) -> BoxFuture<'a, Outcome<Vec<Event>>>;
    fn next_times(&self, with: &Value, after: Timestamp, count: usize) -> Outcome<Vec<Timestamp>>;
}

pub(crate) struct SourceOf<S>(pub PhantomData<S>);

fn checked<S: Source>(with: &Value) -> Outcome<S> {
    let settings: S = decode(with)?;
    settings.check()?;
    Ok(settings)
}

impl<S: Source> AnySource for SourceOf<S> {
    fn ticks(&self) -> bool {
        S::TICKS
    }

    fn queues(&self) -> bool {
        S::QUEUES
    }

    fn paces_itself(&self) -> bool {
        S::PACES_ITSELF
    }

    fn sees_writes(&self) -> bool {
        S::SEES_WRITES
    }

    fn shared_place(&self, with: &Value) -> Option<String> {
        checked::<S>(with).ok()?.shared_place()
    }

    fn flood_limit(&self, with: &Value) -> Option<usize> {
        checked::<S>(with).ok()?.flood_limit()
    }

    fn hourly_ceiling(&self, with: &Value) -> Option<HourlyCeiling> {
        checked::<S>(with).ok()?.hourly_ceiling()
    }

    fn resolve<'a>(&self, client: &'a AnyClient, draft: &'a Draft) -> BoxFuture<'a, Outcome<Resolved>> {
        Box::pin(async move { S::resolve(&*client.share()?, draft).await })
    }

    fn place(&self, with: &Value) -> Outcome<String> {
        Ok(checked::<S>(with)?.place())
    }

    fn watch(
        &self,
        client: AnyClient,
        watchers: Vec<Watcher<(&'static str, Value)>>,
        context: SourceContext,
    ) -> BoxFuture<'static, Outcome<()>> {
        Box::pin(async move {
            let typed =
                watchers.into_iter().map(|Watcher { settings: (key, with), cursor, since, outlet }| {
                    Ok(Watcher { settings: S::of_sharer(key, &with)?, cursor, since, outlet })
                });
            let watchers = typed.collect::<Outcome<_>>()?;
            S::watch(client.share()?, watchers, context).await
        })
    }

    fn manual_event(&self, with: &Value, now: Timestamp) -> Outcome<Option<Event>> {
        Ok(checked::<S>(with)?.manual_event(now))
    }

    fn samples<'a>(&self, client: &'a AnyClient, with: &'a Value) -> BoxFuture<'a, Outcome<Vec<Event>>> {
        Box::pin(async move { checked::<S>(with)?.samples(client.share()?).await })
    }

    fn next_times(&self, with: &Value, after: Timestamp, count: usize) -> Outcome<Vec<Timestamp>> {
        Ok(checked::<S>(with)?.next_times(after, count))
    }
}
