//! Where events come in: from hooks, sources and the Run button.

use std::sync::Arc;

use jiff::Timestamp;
use leadwire_sdk::{Disposition, Event};
use leadwire_store::{
    Admission, CursorMove, Hold, Intake, NewRun, Offer, RunFilter, RunKind, RunStatus, State,
};
use leadwire_zap::Overlap;
use serde_json::Value;

use crate::{
    Engine, Error, Result, digest, files::unusable, history::Cause, hooks::Caller, journal::short_label,
    run::Run, to_json, zaps::Version,
};

const OVERLAP_REASON: &str = "Skipped, because the zap's last run had not finished.";
const PAUSED_REASON: &str = "The zap was paused when this arrived. It runs when the zap is resumed.";

#[derive(Debug, Default)]
pub struct Received {
    pub runs: Vec<String>,
    pub duplicates: usize,
    /// The trigger's own answer, if it has one.
    pub reply: Option<http::Response<String>>,
    /// Why it started no run or has no answer, if the sender would expect one.
    pub note: Option<&'static str>,
    pub(crate) caller: Option<Caller>,
}

pub(crate) enum Origin {
    Hook { paused: bool, awaits_answer: bool },
    Source(CursorMove),
    Button,
}

impl Engine {
    /// The Run button: runs `trigger` as an event, or has the zap's source tick or look now.
    pub async fn run_now(&self, slug: &str, trigger: Option<Value>) -> Result<Vec<String>> {
        let zap = self.zap_row(slug).await?;
        let version = self.live_version(&zap).await?;
        let event = match (trigger, version.source()) {
            (Some(payload), _) if payload.is_object() => Some(Event::new(payload)),
            (None, Some(source)) => {
                source.manual_event(&version.zap.trigger().with, Timestamp::now()).map_err(Error::Upstream)?
            }
            _ => {
                return Err(Error::invalid(
                    "/trigger",
                    r#"Give the event to run, such as {"body": {"name": "Ann"}}."#,
                ));
            }
        };
        if let Some(event) = event {
            return Ok(self.accept(version, vec![event], Origin::Button).await?.runs);
        }
        let before = self.store.next_id();
        self.sources.check_now(zap.id).await?;
        let latest =
            self.store.runs(&RunFilter { zap_id: Some(zap.id), limit: 200, ..Default::default() }).await?;
        Ok(latest.iter().rev().filter(|run| run.id > before).map(|run| run.id.to_string()).collect())
    }

    /// Stores events as runs, and then starts them in order.
    pub(crate) async fn accept(
        &self,
        version: Arc<Version>,
        events: Vec<Event>,
        origin: Origin,
    ) -> Result<Received> {
        let (kind, state) = match origin {
            Origin::Button => (RunKind::Manual, State::Running),
            Origin::Hook { paused: true, .. } => {
                (RunKind::Live, State::Held { hold: Hold::Paused, reason: PAUSED_REASON.into() })
            }
            // New events must not overtake those that a restart or a resume has queued.
            _ if self.lanes.has_ready(version.zap_id) => (RunKind::Live, State::ready()),
            _ => (RunKind::Live, State::Running),
        };
        let offers: Vec<Offer> =
            events.iter().map(|event| self.offer(&version, event, kind, &state)).collect();
        let runs: Vec<_> =
            offers.iter().map(|offer| offer.run.as_ref().map(|run| (run.id, run.event.len()))).collect();
        let mut arrival = None;
        for (event, run) in events.iter().zip(&runs).filter(|(event, _)| !event.files.is_empty()) {
            let Some((id, _)) = run else { continue };
            if arrival.is_none() {
                arrival = Some(self.begin_arrival().await);
            }
            self.folder(version.zap_id, *id).put(&event.files).await.map_err(unusable)?;
        }
        let awaits_answer = matches!(origin, Origin::Hook { awaits_answer: true, .. });
        let intake = Intake {
            zap_id: version.zap_id,
            offers,
            skip_overlap: (version.overlap == Overlap::Skip && kind == RunKind::Live)
                .then_some(OVERLAP_REASON),
            hourly_ceiling: version.hourly_ceiling().filter(|_| kind == RunKind::Live),
            cursor: if let Origin::Source(cursor) = origin { Some(cursor) } else { None },
        };
        let mut caller =
            runs.iter().flatten().next().filter(|_| awaits_answer).map(|(id, _)| self.callers.expect(*id));
        let (engine, stored) = (self.clone(), self.store.accept(intake));
        self.to_the_end(async move {
            let (_arrival, mut received) = (arrival, Received::default());
            for ((admission, run), event) in stored.await?.into_iter().zip(runs).zip(events) {
                let Some((id, event_bytes)) = run else { continue };
                if admission == Admission::Duplicate {
                    received.duplicates += 1;
                    continue;
                }
                received.runs.push(id.to_string());
                received.caller = caller.take();
                engine.indexer.note_activity();
                if admission == Admission::Leased {
                    Run::fresh(&engine, &version, id, &event.payload, event_bytes).start();
                }
            }
            Ok(received)
        })
        .await
    }

    fn offer(&self, version: &Version, event: &Event, kind: RunKind, to_run: &State) -> Offer {
        let ended = |status, reason: &str| Some(State::Finished { status, reason: Some(reason.into()) });
        let state = match &event.disposition {
            Disposition::Run => Some(to_run.clone()),
            Disposition::Flood(reason) => Some(State::Held { hold: Hold::Flood, reason: reason.clone() }),
            Disposition::Skip(reason) => ended(RunStatus::Filtered, reason),
            Disposition::Fail(failure) => ended(RunStatus::Failed, &failure.message),
            Disposition::Remember => None,
        };
        let key = event.dedup_key.as_ref().filter(|key| !key.is_empty() && kind == RunKind::Live);
        Offer {
            dedup_key: key.map(|key| digest(key)),
            stamp: event.stamp.map(Timestamp::as_millisecond),
            run: state.map(|state| NewRun {
                id: self.store.next_id(),
                version: version.number,
                kind,
                subject: event.subject.as_deref().map(short_label),
                event: to_json(&event.payload),
                state,
                cause: match &event.disposition {
                    Disposition::Fail(failure) => Some(Cause::of(None, Some(failure), None)),
                    _ => None,
                },
            }),
        }
    }
}
