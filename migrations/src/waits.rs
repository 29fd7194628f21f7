//! What runs wait for beyond a time: a person's approval, and the rest of a digest.

use sea_orm_migration::{prelude::*, schema::*};

use crate::{index, keyed_by, table};

pub struct Migration;

impl MigrationName for Migration {
    fn name(&self) -> &str {
        "m0008_waits"
    }
}

#[async_trait::async_trait]
impl MigrationTrait for Migration {
    fn use_transaction(&self) -> Option<bool> {
        Some(true)
    }

    async fn up(&self, manager: &SchemaManager) -> Result<(), DbErr> {
        let approvals = [
            text("token"),
            big_integer("run_id"),
            big_integer("asked_at"),
            text("request"),
            big_integer("expires_at"),
            text_null("answer"),
        ];
        let entries = [
            text("key"),
            text("digest"),
            big_integer("run_id"),
            big_integer("place"),
            text("entry"),
            big_integer("batch"),
        ];
        manager.create_table(keyed_by(table("approvals", approvals), &["token"])).await?;
        manager.create_table(keyed_by(table("digest_entries", entries), &["key"])).await?;
        for index in [
            index("approvals_by_run", "approvals", &["run_id"]),
            index("digest_entries_by_run", "digest_entries", &["run_id"]),
            index("digest_entries_in_order", "digest_entries", &["batch", "digest", "place"]),
        ] {
            manager.create_index(index).await?;
        }
        Ok(())
    }
}
