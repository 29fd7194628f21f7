use sea_orm::entity::prelude::*;

/// How many of one minute's events a zap's hourly ceiling has let through.
#[derive(Clone, Debug, PartialEq, DeriveEntityModel)]
#[sea_orm(table_name = "admissions")]
pub struct Model {
    #[sea_orm(primary_key, auto_increment = false)]
    pub zap_id: i64,
    #[sea_orm(primary_key, auto_increment = false)]
    pub minute: i64,
    pub count: i64,
}

#[derive(Clone, Copy, Debug, EnumIter, DeriveRelation)]
pub enum Relation {}

impl ActiveModelBehavior for ActiveModel {}
