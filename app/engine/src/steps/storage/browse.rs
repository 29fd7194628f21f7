//! Seeing and correcting what zaps have stored.

use leadwire_store::{ALL_ZAPS, CellRow};

use super::{KIND, cell, change::storable};
use crate::{
    Engine, Error, Result, StorageEdit, StorageSearch, StoredValue, StoredValues, error::problem_at,
    timestamp,
};

const USUAL_LIMIT: u64 = 50;
const MAX_LIMIT: u64 = 200;

impl Engine {
    pub async fn stored_values(&self, slug: &str, search: StorageSearch) -> Result<StoredValues> {
        let limit = search.limit.unwrap_or(USUAL_LIMIT);
        if !(1..=MAX_LIMIT).contains(&limit) {
            return Err(Error::invalid("/limit", format!("The limit must be from 1 to {MAX_LIMIT}.")));
        }
        let (zap_id, part) = (self.storage_of(slug, search.shared).await?, search.q.trim().to_lowercase());
        if part.contains('\0') || search.cursor.contains('\0') {
            return Err(Error::invalid("/q", "No key has a null character."));
        }
        let mut rows = self.store.cells(zap_id, KIND, &part, &search.cursor, limit + 1).await?;
        let next_cursor = rows.drain(rows.len().min(limit as usize)..).next().map(|row| row.key);
        let view = |CellRow { key, value, changed_at, expires_at, .. }: CellRow| {
            let (changed_at, expires_at) = (timestamp(changed_at), expires_at.map(timestamp));
            Ok(StoredValue { key, value: serde_json::from_str(&value)?, changed_at, expires_at })
        };
        Ok(StoredValues { items: rows.into_iter().map(view).collect::<Result<_>>()?, next_cursor })
    }

    /// A value that is there keeps its expiry.
    pub async fn edit_stored_value(
        &self,
        slug: &str,
        StorageEdit { key, value, shared }: StorageEdit,
    ) -> Result<()> {
        let invalid = |failure| Error::Invalid(vec![problem_at("", failure)]);
        let key = cell(self.storage_of(slug, shared).await?, &key).map_err(invalid)?;
        let text = (!value.is_null()).then(|| storable(&value)).transpose().map_err(invalid)?;
        Ok(self.store.change_cells(vec![key], move |cells| cells[0].value.clone_from(&text)).await?)
    }

    async fn storage_of(&self, slug: &str, shared: bool) -> Result<i64> {
        let zap = self.zap_row(slug).await?;
        Ok(if shared { ALL_ZAPS } else { zap.id })
    }
}
