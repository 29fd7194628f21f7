use std::marker::PhantomData;

use futures_util::future::BoxFuture;
use serde::Serialize;
use serde_json::Value;

use super::{AnyClient, AnyLong, Opaque};
use crate::{
    Action, Claims, Done, Draft, EffectContext, Failure, OpenIntent, Outcome, Prepared, Preview, Resolved,
    Route, Verdict, Written, decode,
};

/// See [`Action`] for what each method means. The defaults are for a long action, which is never prepared or sent.
pub trait AnyAction: Send + Sync {
    fn long(&self) -> Option<&dyn AnyLong> {
        None
    }

    fn max_batch(&self) -> usize {
        1
    }

    fn resolve<'a>(&self, client: &'a AnyClient, draft: &'a Draft) -> BoxFuture<'a, Outcome<Resolved>>;

    fn check(&self, with: &Value) -> Outcome<()>;

    /// Reads a rendered `with`, and gives the input that `prepare` takes.
    fn route(&self, input: &Value) -> Outcome<(Route, Opaque)>;

    fn follow_up(&self, _input: &Value) -> Option<Route> {
        None
    }

    fn look_up<'a>(
        &self,
        _client: &'a AnyClient,
        _batch: Vec<(&'a Opaque, &'a EffectContext)>,
    ) -> BoxFuture<'a, Outcome<Vec<Value>>> {
        unreachable!("{NOT_SENT}")
    }

    fn remark(&self, _done: &Done) -> Option<String> {
        None
    }

    fn prepare<'a>(
        &self,
        _client: &'a AnyClient,
        _input: Opaque,
        _effect: &'a EffectContext,
    ) -> BoxFuture<'a, Outcome<Prepared<Opaque>>> {
        unreachable!("{NOT_SENT}")
    }

    fn preview(&self, _request: &Opaque) -> Option<Preview> {
        None
    }

    /// Gives exactly one verdict for each request.
    fn send<'a>(
        &self,
        _client: &'a AnyClient,
        _batch: Vec<&'a Opaque>,
    ) -> BoxFuture<'a, Outcome<Vec<Outcome<Done>>>> {
        unreachable!("{NOT_SENT}")
    }

    /// Gives exactly one verdict for each intent.
    fn reconcile<'a>(
        &self,
        _client: &'a AnyClient,
        _intents: &'a [OpenIntent],
        _claims: &'a dyn Claims,
    ) -> BoxFuture<'a, Outcome<Vec<Verdict>>> {
        unreachable!("{NOT_SENT}")
    }

    fn inspect<'a>(
        &self,
        _client: &'a AnyClient,
        _intent: &'a Value,
        _record: &'a str,
    ) -> BoxFuture<'a, Outcome<Written>> {
        unreachable!("{NOT_SENT}")
    }

    fn adopted(&self, _record: Written) -> Done {
        unreachable!("{NOT_SENT}")
    }
}

const NOT_SENT: &str = "a long action has no requests and no intents";

pub(crate) struct ActionOf<A>(pub PhantomData<A>);

pub(super) const OWN_TYPE: &str = "the engine hands an action only what that action made";

impl<A: Action> AnyAction for ActionOf<A> {
    fn max_batch(&self) -> usize {
        A::MAX_BATCH
    }

    fn resolve<'a>(&self, client: &'a AnyClient, draft: &'a Draft) -> BoxFuture<'a, Outcome<Resolved>> {
        Box::pin(async move { A::resolve(&*client.share()?, draft).await })
    }

    fn check(&self, with: &Value) -> Outcome<()> {
        A::check(with)
    }

    fn route(&self, input: &Value) -> Outcome<(Route, Opaque)> {
        let input: A = decode(input)?;
        Ok((input.route()?, Box::new(input)))
    }

    fn follow_up(&self, input: &Value) -> Option<Route> {
        A::follow_up(input)
    }

    fn look_up<'a>(
        &self,
        client: &'a AnyClient,
        batch: Vec<(&'a Opaque, &'a EffectContext)>,
    ) -> BoxFuture<'a, Outcome<Vec<Value>>> {
        Box::pin(async move {
            let batch: Vec<(&A, _)> = batch
                .into_iter()
                .map(|(input, effect)| (input.downcast_ref().expect(OWN_TYPE), effect))
                .collect();
            A::look_up(&*client.share()?, &batch).await.map_err(Failure::harmless)
        })
    }

    fn remark(&self, done: &Done) -> Option<String> {
        A::remark(done)
    }

    fn prepare<'a>(
        &self,
        client: &'a AnyClient,
        input: Opaque,
        effect: &'a EffectContext,
    ) -> BoxFuture<'a, Outcome<Prepared<Opaque>>> {
        Box::pin(async move {
            let input = input.downcast::<A>().expect(OWN_TYPE);
            let Prepared { request, repeat, call_key } =
                input.prepare(&*client.share()?, effect).await.map_err(Failure::harmless)?;
            Ok(Prepared { request: Box::new(request) as Opaque, repeat, call_key })
        })
    }

    fn preview(&self, request: &Opaque) -> Option<Preview> {
        A::preview(request.downcast_ref().expect(OWN_TYPE))
    }

    fn send<'a>(
        &self,
        client: &'a AnyClient,
        batch: Vec<&'a Opaque>,
    ) -> BoxFuture<'a, Outcome<Vec<Outcome<Done>>>> {
        Box::pin(async move {
            let batch: Vec<&A::Request> =
                batch.into_iter().map(|request| request.downcast_ref().expect(OWN_TYPE)).collect();
            let verdicts = one_each(A::send(&*client.share()?, &batch).await?, batch.len())?;
            let erase = |done: Done<A::Output>| Done { output: to_json(done.output), written: done.written };
            Ok(verdicts.into_iter().map(|verdict| verdict.map(erase)).collect())
        })
    }

    fn reconcile<'a>(
        &self,
        client: &'a AnyClient,
        intents: &'a [OpenIntent],
        claims: &'a dyn Claims,
    ) -> BoxFuture<'a, Outcome<Vec<Verdict>>> {
        Box::pin(
            async move { one_each(A::reconcile(&*client.share()?, intents, claims).await?, intents.len()) },
        )
    }

    fn inspect<'a>(
        &self,
        client: &'a AnyClient,
        intent: &'a Value,
        record: &'a str,
    ) -> BoxFuture<'a, Outcome<Written>> {
        Box::pin(async move { A::inspect(&*client.share()?, intent, record).await })
    }

    fn adopted(&self, record: Written) -> Done {
        Done { output: to_json(A::adopted(&record)), written: Some(record) }
    }
}

fn one_each<T>(verdicts: Vec<T>, expected: usize) -> Outcome<Vec<T>> {
    if verdicts.len() == expected {
        return Ok(verdicts);
    }
    let message = format!("The reply has {} results for {expected} requests.", verdicts.len());
    Err(Failure::unknown("INCOMPLETE_REPLY", message))
}

pub(super) fn to_json(output: impl Serialize) -> Value {
    serde_json::to_value(output).expect("an output is plain data")
}
