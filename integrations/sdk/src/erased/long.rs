use std::marker::PhantomData;

use futures_util::future::BoxFuture;
use serde_json::Value;

use super::{
    AnyAction, AnyClient, Opaque,
    action::{OWN_TYPE, to_json},
};
use crate::{Draft, LongAction, LongContext, Outcome, Rehearsal, Resolved, Route, Stride, decode};

/// See [`LongAction`] for what each method means.
pub trait AnyLong: Send + Sync {
    fn rehearse<'a>(
        &self,
        client: &'a AnyClient,
        input: Opaque,
        context: &'a LongContext,
    ) -> BoxFuture<'a, Outcome<Rehearsal>>;

    fn run<'a>(
        &self,
        client: &'a AnyClient,
        input: Opaque,
        context: &'a LongContext,
    ) -> BoxFuture<'a, Outcome<Stride>>;
}

pub(crate) struct LongOf<A>(pub PhantomData<A>);

impl<A: LongAction> AnyAction for LongOf<A> {
    fn long(&self) -> Option<&dyn AnyLong> {
        Some(self)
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
}

impl<A: LongAction> AnyLong for LongOf<A> {
    fn rehearse<'a>(
        &self,
        client: &'a AnyClient,
        input: Opaque,
        context: &'a LongContext,
    ) -> BoxFuture<'a, Outcome<Rehearsal>> {
        Box::pin(async move {
            Ok(match input.downcast::<A>().expect(OWN_TYPE).rehearse(&client.share()?, context).await? {
                Rehearsal::Read(output) => Rehearsal::Read(to_json(output)),
                Rehearsal::Write(preview) => Rehearsal::Write(preview),
            })
        })
    }

    fn run<'a>(
        &self,
        client: &'a AnyClient,
        input: Opaque,
        context: &'a LongContext,
    ) -> BoxFuture<'a, Outcome<Stride>> {
        Box::pin(async move {
            Ok(match input.downcast::<A>().expect(OWN_TYPE).run(&client.share()?, context).await? {
                Stride::Done(output) => Stride::Done(to_json(output)),
                Stride::Pending { wait, reason } => Stride::Pending { wait, reason },
            })
        })
    }
}
