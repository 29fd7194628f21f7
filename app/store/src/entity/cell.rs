use sea_orm::entity::prelude::*;

/// Something that steps keep between runs.
#[derive(Clone, Debug, PartialEq, DeriveEntityModel)]
#[sea_orm(table_name = "cells")]
pub struct Model {
    /// Zero if all zaps share it.
    #[sea_orm(primary_key, auto_increment = false)]
    pub zap_id: i64,
    #[sea_orm(primary_key, auto_increment = false)]
    pub kind: String,
    #[sea_orm(primary_key, auto_increment = false)]
    pub key: String,
    pub value: String,
    pub changed_at: i64,
    pub expires_at: Option<i64>,
    /// It is deleted once this chain has no run left.
    pub root_id: Option<i64>,
}

#[derive(Clone, Copy, Debug, EnumIter, DeriveRelation)]
pub enum Relation {}

impl ActiveModelBehavior for ActiveModel {}
