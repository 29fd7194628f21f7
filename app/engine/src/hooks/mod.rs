//! A request to a zap's webhook URL, up to its answer.

mod callers;
mod refusals;

use std::sync::Arc;

pub(crate) use callers::{Caller, Callers};
use leadwire_sdk::{Delivery, HookRequest, Refusal};
pub(crate) use refusals::Unstored;

use crate::{
    Engine, Error, Received, Result,
    intake::Origin,
    steps::{CoreStep, respond::Respond},
    zaps::{LiveZap, Version},
};

/// A larger body is parsed on a thread of its own, where it holds up no other request.
const INLINE_BODY_BYTES: usize = 64 * 1024;

impl Engine {
    /// Takes a request to a zap's webhook URL. Its events are durable when this returns.
    pub async fn receive(&self, token: &str, request: HookRequest) -> Result<Result<Received, Refusal>> {
        let is_hook = |zap: &Arc<LiveZap>| !zap.version.as_ref().is_ok_and(|version| version.hook.is_none());
        let Some(zap) = self.zaps.by_token(token).filter(is_hook) else {
            return Box::pin(self.catch(token, request)).await;
        };
        let unknown = || Error::NotFound("No published zap has this webhook URL.".into());
        let version = zap.version.clone().map_err(Error::Internal)?;
        let mut delivery = match read_delivery(&version, request).await?.ok_or_else(unknown)? {
            Ok(delivery) => delivery,
            Err(refusal) => {
                self.count_refusal(token, &refusal);
                return Ok(Err(refusal));
            }
        };
        if let Some(limit) = delivery.flood_limit {
            version.hook_gauge.lock().mark(&mut delivery.events, limit);
        }
        let responds = || version.zap.steps().any(|step| step.uses == Respond::KEY);
        let patience = delivery.patience.filter(|_| delivery.events.len() == 1 && responds());
        let origin = Origin::Hook { paused: zap.paused, awaits_answer: patience.is_some() };
        let mut received =
            Received { reply: delivery.reply, ..self.accept(version, delivery.events, origin).await? };
        if let Some((caller, patience)) = received.caller.take().zip(patience) {
            match Box::pin(self.await_answer(caller, patience)).await {
                Ok(answer) => received.reply = Some(answer),
                Err(note) => received.note = Some(note),
            }
        }
        Ok(Ok(received))
    }
}

/// Gives `None` if the version's trigger is no hook.
async fn read_delivery(
    version: &Arc<Version>,
    request: HookRequest,
) -> Result<Option<Result<Delivery, Refusal>>> {
    let is_small =
        request.body.len() <= INLINE_BODY_BYTES && !request.headers.contains_key("content-encoding");
    let version = version.clone();
    let read = move || Some(version.hook.as_ref()?.receive(&request));
    Ok(if is_small { read() } else { tokio::task::spawn_blocking(read).await? })
}
