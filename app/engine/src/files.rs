//! The files that come with events. They are stored before their run or sample is, and go after it.

use leadwire_sdk::{Failure, File, Folder};
use leadwire_zap::Document;
use serde_json::Value;
use tokio::sync::{OwnedRwLockReadGuard, RwLock};

use crate::{Engine, Error, Result, Sample, SampleOrigin};

/// Shared from before a file is stored until its owner is, so that a sweep takes no such file for an orphan.
pub(crate) type Arrivals = std::sync::Arc<RwLock<()>>;

impl Engine {
    /// `owner` is the first run of a chain, or a sample.
    pub(crate) fn folder(&self, zap_id: i64, owner: i64) -> Folder {
        self.files.folder(zap_id, owner)
    }

    pub(crate) async fn begin_arrival(&self) -> OwnedRwLockReadGuard<()> {
        self.arrivals.clone().read_owned().await
    }

    /// Gives a sample that is being chosen the files of the event that it was taken from.
    pub(crate) async fn keep_sample_files(
        &self,
        zap_id: i64,
        draft: &Document,
        sample: &Sample,
        folder: &Folder,
    ) -> Result<()> {
        let ids = File::ids_within(&sample.trigger);
        let Some(first) = ids.first() else { return Ok(()) };
        for owner in self.files.holders(zap_id, first).await.map_err(unusable)? {
            let event = self.store.event_of_owner(zap_id, owner).await?.unwrap_or_default();
            if serde_json::from_str::<Value>(&event).is_ok_and(|event| event == sample.trigger) {
                return self.folder(zap_id, owner).copy_to(folder, &ids).await.map_err(unusable);
            }
        }
        match sample.origin {
            SampleOrigin::Source | SampleOrigin::Example => {
                let events = self.source_events(draft).await.map_err(Error::Upstream)?;
                let files = events.into_iter().flat_map(|event| event.files);
                folder
                    .put(&Vec::from_iter(files.filter(|file| ids.contains(&*file.id))))
                    .await
                    .map_err(unusable)
            }
            SampleOrigin::Caught | SampleOrigin::Run => Ok(()),
            // A person may have edited the one that was chosen before.
            SampleOrigin::Typed => match self.store.chosen_sample(zap_id, &draft.trigger.uses).await? {
                Some(before) => self.folder(zap_id, before.id).copy_to(folder, &ids).await.map_err(unusable),
                None => Ok(()),
            },
        }
    }

    /// Deletes the files whose runs or sample are gone, or were never stored.
    pub(crate) async fn sweep_files(&self) -> Result<()> {
        for zap_id in self.files.zaps().await.map_err(unusable)? {
            self.sweep_files_of(zap_id).await?;
            self.unswept.add(zap_id);
        }
        Ok(())
    }

    pub(crate) async fn sweep_files_of(&self, zap_id: i64) -> Result<()> {
        let owners = self.files.owners(zap_id).await.map_err(unusable)?;
        if owners.is_empty() {
            return Ok(());
        }
        drop(self.arrivals.write().await);
        for owner in self.store.gone_owners(zap_id, &owners).await? {
            self.folder(zap_id, owner).delete().await.map_err(unusable)?;
        }
        Ok(())
    }
}

pub(crate) fn unusable(failure: Failure) -> Error {
    Error::Internal(failure.message)
}
