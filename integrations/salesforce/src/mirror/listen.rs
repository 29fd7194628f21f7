//! Change events, of which only their arrival counts. While there is no subscription, the object is probed.

use std::{convert::Infallible, sync::atomic::Ordering::Relaxed, time::Duration};

use futures_util::{StreamExt, TryStreamExt, stream};
use leadwire_sdk::{Outcome, decode};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::time::{Instant, sleep};
use tokio_util::sync::CancellationToken;

use super::watch::{Watch, Watched};
use crate::{
    Salesforce,
    events::{CHANNEL_REFUSED, NEW_EVENTS, Subscription, change_channel},
};

const FIRST_PAUSE: Duration = Duration::from_millis(250);
/// So an object that is selected in Setup later gets its events without anyone's help.
const LONGEST_PAUSE: Duration = Duration::from_secs(600);
/// A subscription that has lasted this long was in order.
const SETTLED: Duration = Duration::from_secs(30);
const TRIALS_AT_ONCE: usize = 4;

#[derive(Deserialize)]
struct Asked {
    objects: Vec<String>,
}

/// Which objects have change events for the connection's user. Only subscribing tells.
pub async fn change_events(salesforce: &Salesforce, params: &Value) -> Outcome<Value> {
    let Asked { mut objects } = decode(params)?;
    objects.truncate(super::MAX_OBJECTS);
    let trials = stream::iter(objects).map(|object| try_out(salesforce, object)).buffered(TRIALS_AT_ONCE);
    Ok(json!({ "items": trials.try_collect::<Vec<_>>().await? }))
}

async fn try_out(salesforce: &Salesforce, object: String) -> Outcome<Value> {
    let is_sent = match open(salesforce, &object).await {
        Ok(subscription) => {
            subscription.close().await;
            true
        }
        Err(failure) if [CHANNEL_REFUSED, "INVALID_TYPE"].contains(&&*failure.code) => false,
        Err(failure) => return Err(failure),
    };
    Ok(json!({ "object": object, "sent": is_sent }))
}

pub async fn listen(watch: &Watch<'_>, object: &Watched<'_>, stop: &CancellationToken) {
    let mut pause = FIRST_PAUSE;
    while let Some(opened) = stop.run_until_cancelled(open(watch.salesforce, object.name)).await {
        if let Ok(mut subscription) = opened {
            let since = Instant::now();
            object.has_gap.store(true, Relaxed);
            object.is_subscribed.store(true, Relaxed);
            watch.resubscribed.notify_one();
            stop.run_until_cancelled(hear(watch, object, &mut subscription)).await;
            object.is_subscribed.store(false, Relaxed);
            subscription.close().await;
            if since.elapsed() > SETTLED {
                pause = FIRST_PAUSE;
            }
        }
        stop.run_until_cancelled(sleep(pause)).await;
        pause = (pause * 4).min(LONGEST_PAUSE);
    }
}

async fn open<'a>(salesforce: &'a Salesforce, object: &str) -> Outcome<Subscription<'a>> {
    let channel = change_channel(salesforce, object).await?;
    Subscription::open(&salesforce.api, &channel, NEW_EVENTS).await
}

async fn hear(
    watch: &Watch<'_>,
    object: &Watched<'_>,
    subscription: &mut Subscription<'_>,
) -> Outcome<Infallible> {
    loop {
        if !subscription.poll().await?.is_empty() {
            watch.note_change(object);
        }
    }
}
