//! Asks whether objects have changed, five to a call, by listing their latest saves.

use std::{
    collections::HashSet,
    hash::{DefaultHasher, Hash, Hasher},
    sync::{Arc, atomic::Ordering::Relaxed},
    time::Duration,
};

use jiff::{SignedDuration, Timestamp};
use leadwire_sdk::{Failure, FailureClass, Health, Outcome};
use tokio::time::{Instant, sleep};

use super::{
    track::SPARINGLY,
    watch::{Watch, Watched},
};
use crate::{
    api::{MAX_QUERIES, Page},
    describe::Object,
    polls::{Index, OVERLAP},
};

/// Events just stop when an object is deselected in Setup.
const WHILE_SUBSCRIBED: Duration = Duration::from_secs(15 * 60);
/// The subscriptions that begin together share their probe.
const GATHERING: Duration = Duration::from_millis(200);
const MOST_SAVES: usize = 2000;
/// Stamps have whole seconds, so a record with one this young may be saved again under it.
const YOUNG: SignedDuration = SignedDuration::from_secs(2);
const SLOWED: &str = "The org is running short of its daily API calls. Until it has more, changes are copied only every \
                      30 minutes, which leaves the calls to other zaps.";

struct Probe<'a> {
    object: &'a Watched<'a>,
    last: Option<Sight>,
    problem: Option<Failure>,
}

/// What one probe saw.
struct Sight {
    asked: Instant,
    /// By Salesforce's clock.
    at: Timestamp,
    saves: HashSet<u64>,
    /// There were more saves than were listed.
    is_crowded: bool,
}

pub async fn forever(watch: &Watch<'_>) {
    let mut probes: Vec<_> =
        watch.objects.iter().map(|object| Probe { object, last: None, problem: None }).collect();
    let mut round = Box::pin(sleep(Duration::ZERO));
    loop {
        let is_round = tokio::select! {
            () = &mut round => true,
            () = watch.resubscribed.notified() => false,
        };
        sleep(GATHERING).await;
        let is_scarce = watch.salesforce.api.is_scarce();
        let due = probes.iter_mut().filter_map(|probe| probe.is_due(is_round, is_scarce).then_some(probe));
        // One that fails must not take four others with it.
        let (mut sound, mut failing): (Vec<_>, Vec<_>) = due.partition(|probe| probe.problem.is_none());
        let groups: Vec<_> = sound.chunks_mut(MAX_QUERIES).chain(failing.chunks_mut(1)).collect();
        for group in groups {
            look(watch, group).await;
        }
        report(watch, &probes);
        if is_round {
            round.set(sleep(watch.every - GATHERING));
        }
    }
}

async fn look(watch: &Watch<'_>, group: &mut [&mut Probe<'_>]) {
    let Err(failure) = ask(watch, group).await else { return };
    let is_one_at_fault = failure.class == FailureClass::Permanent && group.len() > 1;
    for probe in group {
        let alone = if is_one_at_fault { ask(watch, &mut [probe]).await } else { Err(failure.clone()) };
        let Err(failure) = alone else { continue };
        // Its run fails too, which puts the cause in the inbox.
        if failure.class == FailureClass::Permanent && probe.problem.is_none() {
            watch.note_change(probe.object);
        }
        probe.problem = Some(failure);
    }
}

async fn ask(watch: &Watch<'_>, group: &mut [&mut Probe<'_>]) -> Outcome<()> {
    let (salesforce, api) = (watch.salesforce, &watch.salesforce.api);
    let mut indexes = Vec::new();
    for probe in group.iter() {
        indexes.push(salesforce.check(probe.object.name, index_of).await?);
    }
    let (asked, at) = (Instant::now(), Timestamp::now() + api.clock.skew());
    let query = |(probe, index): (&&mut Probe<'_>, &Index)| {
        let floor = probe.last.as_ref().map_or(at, |last| last.at.min(at)) - OVERLAP;
        format!("{} LIMIT {MOST_SAVES}", index.since(floor, "DESC"))
    };
    let queries: Vec<String> = group.iter().zip(&indexes).map(query).collect();
    let pages = api.first_pages("queryAll", &queries).await?;
    for ((probe, index), page) in group.iter_mut().zip(&indexes).zip(pages) {
        let sight = Sight { asked, at, saves: HashSet::new(), is_crowded: false };
        if probe.compare(index, &page, sight)? {
            watch.note_change(probe.object);
        }
    }
    Ok(())
}

fn index_of(object: &Arc<Object>) -> Outcome<Index> {
    Index::of(object).ok_or_else(|| {
        Failure::invalid("/objects", format!("Salesforce does not say when {} records change.", object.label))
    })
}

impl Probe<'_> {
    fn is_due(&self, is_round: bool, is_scarce: bool) -> bool {
        let age = self.last.as_ref().map_or(Duration::MAX, |last| last.asked.elapsed());
        if is_scarce && age < SPARINGLY {
            return false;
        }
        let is_covered =
            self.object.is_subscribed.load(Relaxed) && self.problem.is_none() && age < WHILE_SUBSCRIBED;
        self.object.has_gap.swap(false, Relaxed) || (is_round && !is_covered)
    }

    /// Whether an export may find something. What happened before the first probe is not known.
    fn compare(&mut self, index: &Index, page: &Page, mut sight: Sight) -> Outcome<bool> {
        let last = self.last.as_ref();
        sight.is_crowded = page.records.len() >= MOST_SAVES || page.records.len() < page.total_size;
        // A late commit may have been hidden behind the crowd.
        let mut has_changed = last.is_none_or(|last| last.is_crowded && !sight.is_crowded);
        for entry in index.entries(&page.records)? {
            let mut hasher = DefaultHasher::new();
            (&entry.id, entry.stamp, entry.deleted).hash(&mut hasher);
            let save = hasher.finish();
            has_changed |= last.is_some_and(|last| !last.saves.contains(&save));
            if sight.at.duration_since(entry.stamp).abs() > YOUNG {
                sight.saves.insert(save);
            }
        }
        (self.last, self.problem) = (Some(sight), None);
        Ok(has_changed)
    }
}

fn report(watch: &Watch<'_>, probes: &[Probe<'_>]) {
    for zap in watch.zaps {
        let is_own = |probe: &&Probe<'_>| {
            zap.settings.objects().any(|name| name.eq_ignore_ascii_case(probe.object.name))
        };
        let problem = probes.iter().filter(is_own).find_map(|probe| Some(&*probe.problem.as_ref()?.message));
        let problem = problem.or(watch.salesforce.api.is_scarce().then_some(SLOWED));
        zap.outlet.report(problem.map_or(Health::Working, |message| Health::Failing(message.into())));
    }
}
