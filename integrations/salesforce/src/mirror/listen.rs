//! Change events, of which only their arrival counts. While there is no subscription, the object is probed.

use std::{convert::Infallible, sync::atomic::Ordering::Relaxed, time::Duration};

use leadwire_sdk::Outcome;
use tokio::time::{Instant, sleep};
use tokio_util::sync::CancellationToken;

use super::watch::{Watch, Watched};
use crate::events::{NEW_EVENTS, Subscription, change_channel};

const FIRST_PAUSE: Duration = Duration::from_millis(250);
/// So an object that is selected in Setup later gets its events without anyone's help.
const LONGEST_PAUSE: Duration = Duration::from_secs(600);
/// A subscription that has lasted this long was in order.
const SETTLED: Duration = Duration::from_secs(30);

pub async fn listen(watch: &Watch<'_>, object: &Watched<'_>, stop: &CancellationToken) {
    let mut pause = FIRST_PAUSE;
    while let Some(opened) = stop.run_until_cancelled(open(watch, object)).await {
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

async fn open<'a>(watch: &Watch<'a>, object: &Watched<'_>) -> Outcome<Subscription<'a>> {
    let channel = change_channel(watch.salesforce, object.name).await?;
    Subscription::open(&watch.salesforce.api, &channel, NEW_EVENTS).await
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
