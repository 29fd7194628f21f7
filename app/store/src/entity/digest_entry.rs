use sea_orm::entity::prelude::*;

/// One run's part of a digest.
#[derive(Clone, Debug, PartialEq, DeriveEntityModel)]
#[sea_orm(table_name = "digest_entries")]
pub struct Model {
    /// The effect key, so that a chain of re-runs adds it once.
    #[sea_orm(primary_key, auto_increment = false)]
    pub key: String,
    pub digest: String,
    pub run_id: i64,
    pub place: i64,
    pub entry: String,
    /// The place of the entry whose run goes on with this one. 0 until the digest is released.
    pub batch: i64,
}

#[derive(Clone, Copy, Debug, EnumIter, DeriveRelation)]
pub enum Relation {}

impl ActiveModelBehavior for ActiveModel {}
