//! What guards a zap's intake: refused deliveries, and the counts behind an hourly ceiling.

use sea_orm_migration::{prelude::*, schema::*};

use crate::{keyed_by, table};

pub struct Migration;

impl MigrationName for Migration {
    fn name(&self) -> &str {
        "m0009_intake"
    }
}

#[async_trait::async_trait]
impl MigrationTrait for Migration {
    fn use_transaction(&self) -> Option<bool> {
        Some(true)
    }

    async fn up(&self, manager: &SchemaManager) -> Result<(), DbErr> {
        let refusals = [
            big_integer("zap_id"),
            text("reason"),
            big_integer("status"),
            text("message"),
            big_integer("count"),
            big_integer("first_at"),
            big_integer("last_at"),
        ];
        let admissions = [big_integer("zap_id"), big_integer("minute"), big_integer("count")];
        manager.create_table(keyed_by(table("refusals", refusals), &["zap_id", "reason"])).await?;
        manager.create_table(keyed_by(table("admissions", admissions), &["zap_id", "minute"])).await
    }
}
