//! What steps keep between runs.

use sea_orm_migration::{prelude::*, schema::*};

use crate::{index, keyed_by, table};

pub struct Migration;

impl MigrationName for Migration {
    fn name(&self) -> &str {
        "m0010_cells"
    }
}

#[async_trait::async_trait]
impl MigrationTrait for Migration {
    fn use_transaction(&self) -> Option<bool> {
        Some(true)
    }

    async fn up(&self, manager: &SchemaManager) -> Result<(), DbErr> {
        let cells = [
            big_integer("zap_id"),
            text("kind"),
            text("key"),
            text("value"),
            big_integer("changed_at"),
            big_integer_null("expires_at"),
            big_integer_null("root_id"),
        ];
        manager.create_table(keyed_by(table("cells", cells), &["zap_id", "kind", "key"])).await?;
        manager.create_index(index("cells_by_expiry", "cells", &["expires_at"])).await?;
        manager.create_index(index("cells_by_chain", "cells", &["root_id"])).await
    }
}
