use sea_orm::entity::prelude::*;

/// A question to a person. A chain of re-runs shares it, so a link that was sent keeps working.
#[derive(Clone, Debug, PartialEq, DeriveEntityModel)]
#[sea_orm(table_name = "approvals")]
pub struct Model {
    /// The digest of the secret in its link.
    #[sea_orm(primary_key, auto_increment = false)]
    pub token: String,
    /// The last run that asked.
    pub run_id: i64,
    pub asked_at: i64,
    pub request: String,
    pub expires_at: i64,
    /// Written once, by a person or by the timeout.
    pub answer: Option<String>,
}

#[derive(Clone, Copy, Debug, EnumIter, DeriveRelation)]
pub enum Relation {}

impl ActiveModelBehavior for ActiveModel {}
