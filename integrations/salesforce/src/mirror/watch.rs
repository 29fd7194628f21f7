//! The task that the mirrors of one connection share.

use std::{
    sync::atomic::{AtomicBool, Ordering::Relaxed},
    time::Duration,
};

use futures_util::future::join_all;
use jiff::Timestamp;
use leadwire_sdk::{Check, Outcome, SourceContext, Watcher};
use tokio::{
    sync::{Notify, mpsc::UnboundedReceiver},
    time::sleep,
};

use super::{ObjectsChanged, Way, listen::listen, probe, schedule::Schedule};
use crate::Salesforce;

/// Sleeping is not by the wall clock, which the times that are due go by.
const LONGEST_SLEEP: Duration = Duration::from_secs(60);

pub struct Watch<'a> {
    pub salesforce: &'a Salesforce,
    pub zaps: &'a [Watcher<ObjectsChanged>],
    pub objects: Vec<Watched<'a>>,
    /// The most eager zap's interval.
    pub every: Duration,
    /// A subscription has begun.
    pub resubscribed: Notify,
    changed: Notify,
}

#[derive(Default)]
pub struct Watched<'a> {
    pub name: &'a str,
    wants_events: bool,
    pub is_subscribed: AtomicBool,
    /// Its subscription has begun since the last probe, and does not cover the time between.
    pub has_gap: AtomicBool,
    has_changed: AtomicBool,
}

pub async fn watch(
    salesforce: &Salesforce,
    zaps: &[Watcher<ObjectsChanged>],
    SourceContext { stop, checks, .. }: SourceContext,
) -> Outcome<()> {
    let watch = Watch::new(salesforce, zaps);
    let heard = watch.objects.iter().filter(|object| object.wants_events);
    let listening = join_all(heard.map(|object| listen(&watch, object, &stop)));
    let working = async {
        tokio::select! {
            () = probe::forever(&watch) => Ok(()),
            outcome = watch.start_runs(checks) => outcome,
        }
    };
    // The subscriptions are left time to close.
    let working = async { stop.run_until_cancelled(working).await.unwrap_or(Ok(())) };
    tokio::try_join!(working, async { Ok(listening.await) }).map(drop)
}

impl<'a> Watch<'a> {
    fn new(salesforce: &'a Salesforce, zaps: &'a [Watcher<ObjectsChanged>]) -> Self {
        let mut objects: Vec<Watched<'a>> = Vec::new();
        for Watcher { settings, .. } in zaps {
            let wants_events = settings.by == Way::Events;
            for name in settings.objects() {
                match objects.iter_mut().find(|known| known.name.eq_ignore_ascii_case(name)) {
                    Some(known) => known.wants_events |= wants_events,
                    None => objects.push(Watched { name, wants_events, ..Watched::default() }),
                }
            }
        }
        let every = zaps.iter().map(|zap| zap.settings.every.duration()).min().unwrap_or(LONGEST_SLEEP);
        Self { salesforce, zaps, objects, every, resubscribed: Notify::new(), changed: Notify::new() }
    }

    pub fn note_change(&self, object: &Watched<'_>) {
        object.has_changed.store(true, Relaxed);
        self.changed.notify_one();
    }

    async fn start_runs(&self, mut checks: UnboundedReceiver<Check>) -> Outcome<()> {
        let mut schedules = self.zaps.iter().map(Schedule::resume).collect::<Outcome<Vec<_>>>()?;
        let mut check: Option<Check> = None;
        loop {
            for object in self.objects.iter().filter(|object| object.has_changed.swap(false, Relaxed)) {
                schedules.iter_mut().for_each(|schedule| schedule.note_change(object.name));
            }
            let mut wake = Timestamp::now() + LONGEST_SLEEP;
            for schedule in &mut schedules {
                wake = wake.min(schedule.start_due(check.is_some(), self.salesforce.api.is_scarce()).await?);
            }
            drop(check.take().map(|check| check.send(Ok(()))));
            tokio::select! {
                () = sleep(Timestamp::now().duration_until(wake).try_into().unwrap_or_default()) => {}
                () = self.changed.notified() => {}
                Some(asked) = checks.recv() => check = Some(asked),
            }
        }
    }
}
