use sea_orm::entity::prelude::*;

/// The deliveries that a zap's hook has refused for one reason.
#[derive(Clone, Debug, PartialEq, DeriveEntityModel)]
#[sea_orm(table_name = "refusals")]
pub struct Model {
    #[sea_orm(primary_key, auto_increment = false)]
    pub zap_id: i64,
    #[sea_orm(primary_key, auto_increment = false)]
    pub reason: String,
    pub status: i64,
    /// What the latest sender was told.
    pub message: String,
    pub count: i64,
    pub first_at: i64,
    pub last_at: i64,
}

#[derive(Clone, Copy, Debug, EnumIter, DeriveRelation)]
pub enum Relation {}

impl ActiveModelBehavior for ActiveModel {}
