use leadwire_sdk::Done;
use leadwire_store::OwnWriteRow;

use super::Run;

impl Run {
    /// Files a step's write by its record, if the zap's trigger may come across it.
    pub(super) fn note_own_write(&mut self, done: &Done) {
        let is_seen = self.version.source().is_some_and(|source| source.sees_writes());
        let written = done.written.as_ref().filter(|written| is_seen && !written.after.is_null());
        self.unsaved.progress.wrote.extend(written.map(|written| OwnWriteRow {
            id: self.engine.store.next_id(),
            zap_id: self.lease.zap_id,
            record: written.record.clone(),
            run_id: self.lease.run_id,
            created: written.claim.is_some(),
            sent: written.after.to_string(),
        }));
    }
}
