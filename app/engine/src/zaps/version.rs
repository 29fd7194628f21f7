use std::{collections::HashMap, sync::Arc};

use leadwire_sdk::{
    Entry,
    erased::{AnyHook, AnySource, Trigger},
};
use leadwire_zap::{Document, Overlap, Zap};
use parking_lot::{Mutex, RwLock};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::{Engine, Error, Result, catalog::Offered, flood::Gauge};

/// A published version or a [`Snapshot`], compiled with its secrets in place.
pub(crate) struct Version {
    pub zap_id: i64,
    pub number: i64,
    /// As it is stored, without its secrets.
    pub document: Document,
    pub zap: Arc<Zap>,
    pub overlap: Overlap,
    pub trigger: Arc<Entry<Trigger>>,
    pub hook: Option<Box<dyn AnyHook>>,
    /// Its hook's deliveries overlap, so they share a count in memory and not a stored one.
    pub hook_gauge: Mutex<Gauge>,
    pub secrets: Vec<String>,
}

/// The draft as a test run took it. Its version number is the run's id, negated.
#[derive(Serialize, Deserialize)]
pub(crate) struct Snapshot {
    pub document: Document,
    /// The id of the one step that is tested.
    pub only: Option<String>,
    /// The outputs that this step reads.
    pub given: Map<String, Value>,
}

/// By zap and version number.
pub(super) type Compiled = RwLock<HashMap<(i64, i64), Arc<Version>>>;

impl Version {
    pub fn source(&self) -> Option<&dyn AnySource> {
        match &self.trigger.handler {
            Trigger::Source(source) => Some(source.as_ref()),
            Trigger::Hook(_) => None,
        }
    }

    pub fn hourly_ceiling(&self) -> Option<u32> {
        let ceiling = match &self.hook {
            Some(hook) => hook.hourly_ceiling(),
            None => self.source()?.hourly_ceiling(&self.zap.trigger().with),
        };
        Some(ceiling?.0.get())
    }

    /// What its source watches, and its cursor is a position in.
    pub fn place(&self) -> Option<String> {
        let trigger = self.zap.trigger();
        // Settings that no longer pass get a place too, whose task shows why it cannot start.
        let place = self.source()?.place(&trigger.with).unwrap_or_else(|failure| failure.message);
        Some(format!("{}/{}/{place}", trigger.uses, trigger.connection.as_deref().unwrap_or_default()))
    }

    /// Zaps with the same share their source's task.
    pub fn shared_place(&self) -> Option<String> {
        let trigger = self.zap.trigger();
        let shared = self.source()?.shared_place(&trigger.with);
        shared
            .map(|place| format!("/{}/{place}", trigger.connection.as_deref().unwrap_or_default()))
            .or(self.place())
    }

    pub fn uses_connection(&self, name: &str) -> bool {
        let steps = self.document.all_steps().into_iter().map(|placed| &placed.step.connection);
        steps.chain([&self.document.trigger.connection]).flatten().any(|used| used == name)
    }
}

impl Engine {
    pub(crate) async fn version(&self, zap_id: i64, number: i64) -> Result<Arc<Version>> {
        if let Some(version) = self.zaps.compiled.read().get(&(zap_id, number)) {
            return Ok(version.clone());
        }
        let gone = Error::zap_deleted;
        if number < 0 {
            let snapshot = serde_json::from_str(&self.store.snapshot(-number).await?.ok_or_else(gone)?)?;
            return Ok(Arc::new(self.compile_snapshot(zap_id, number, snapshot).await?));
        }
        let document: Document =
            serde_json::from_str(&self.store.version(zap_id, number).await?.ok_or_else(gone)?.document)?;
        let revealed = self.reveal_secrets(zap_id, &document).await?;
        // A missing connection holds the runs that need it, and is no reason to refuse events.
        let catalog = Offered { registry: &self.registry, connections: None };
        let zap = Zap::compile(&revealed.document, &catalog).map_err(Error::Invalid)?;
        let trigger = self.registry.triggers[zap.trigger().uses.as_str()].clone();
        let (hook, usual_overlap) = match &trigger.handler {
            Trigger::Hook(open) => {
                (Some(open(&zap.trigger().with).map_err(Error::Upstream)?), Overlap::Allow)
            }
            Trigger::Source(source) if source.ticks() => (None, Overlap::Skip),
            Trigger::Source(source) if source.queues() => (None, Overlap::Queue),
            Trigger::Source(_) => (None, Overlap::Allow),
        };
        let overlap = match (document.overlap, &trigger.handler) {
            (Some(Overlap::Skip), Trigger::Source(source)) if source.paces_itself() => Overlap::Queue,
            (chosen, _) => chosen.unwrap_or(usual_overlap),
        };
        let (zap, secrets) = (Arc::new(zap), revealed.secrets);
        let version = Arc::new(Version {
            zap_id,
            number,
            document,
            zap,
            overlap,
            trigger,
            hook,
            hook_gauge: Mutex::default(),
            secrets,
        });
        self.zaps.compiled.write().insert((zap_id, number), version.clone());
        Ok(version)
    }

    /// It serves one run, so it is not kept compiled.
    pub(crate) async fn compile_snapshot(
        &self,
        zap_id: i64,
        number: i64,
        snapshot: Snapshot,
    ) -> Result<Version> {
        let Snapshot { document, only, given } = snapshot;
        let revealed = self.reveal_secrets(zap_id, &document).await?;
        let catalog = Offered { registry: &self.registry, connections: None };
        let zap =
            Zap::for_test(&revealed.document, &catalog, only.as_deref(), given).map_err(Error::Invalid)?;
        let trigger = self.registry.triggers.get(document.trigger.uses.as_str()).cloned();
        let trigger = trigger.ok_or_else(|| Error::invalid("/trigger/use", "Choose a trigger first."))?;
        let (zap, secrets) = (Arc::new(zap), revealed.secrets);
        Ok(Version {
            zap_id,
            number,
            document,
            zap,
            overlap: Overlap::Allow,
            trigger,
            hook: None,
            hook_gauge: Mutex::default(),
            secrets,
        })
    }
}
