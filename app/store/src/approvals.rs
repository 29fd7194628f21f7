//! Questions to a person. Each takes one answer, whoever comes first.

use sea_orm::{
    ColumnTrait, EntityTrait, QueryFilter, QueryOrder, QuerySelect, QueryTrait,
    sea_query::{Expr, OnConflict},
};

use crate::{
    ApprovalRow, Pending, Result, Store,
    entity::{approval, run},
    now_ms,
    transaction::insert,
    waits::rouse,
};

impl Store {
    /// Does nothing if this run has asked already. A re-run asks afresh, under the same token.
    pub fn ask(&self, row: ApprovalRow) -> Pending<u64> {
        self.write(async move |tx| {
            let earlier = approval::Entity::delete_many()
                .filter(approval::Column::Token.eq(&row.token))
                .filter(approval::Column::RunId.lt(row.run_id));
            tx.execute(earlier.as_query()).await?;
            let keep = OnConflict::column(approval::Column::Token).do_nothing().to_owned();
            tx.execute(insert(row.clone()).on_conflict(keep)).await
        })
    }

    pub async fn approval(&self, token: &str) -> Result<Option<ApprovalRow>> {
        Ok(approval::Entity::find_by_id(token).one(&self.readers).await?)
    }

    /// The oldest of a run's questions that can still be answered.
    pub async fn open_approval(&self, run_id: i64) -> Result<Option<ApprovalRow>> {
        let open = approval::Entity::find()
            .filter(approval::Column::RunId.eq(run_id))
            .filter(approval::Column::Answer.is_null())
            .filter(approval::Column::ExpiresAt.gt(now_ms()));
        Ok(open.order_by_asc(approval::Column::AskedAt).one(&self.readers).await?)
    }

    /// Stores a person's answer and wakes the run. Gives false if the question has an answer, or is
    /// past its time, or its run has ended.
    pub fn decide(&self, asked: &ApprovalRow, answer: String) -> Pending<bool> {
        let (token, run_id) = (asked.token.clone(), asked.run_id);
        self.write(async move |tx| {
            let going = run::Entity::find_by_id(run_id)
                .select_only()
                .column(run::Column::Id)
                .filter(run::Column::FinishedAt.is_null())
                .filter(run::Column::StopRequested.eq(false));
            let decide = settle(&token, &answer)
                .filter(approval::Column::RunId.in_subquery(going.into_query()))
                .filter(approval::Column::ExpiresAt.gt(now_ms()));
            let decided = tx.execute(decide.as_query()).await? == 1;
            if decided {
                rouse(tx, &[run_id]).await?;
            }
            Ok(decided)
        })
    }

    /// Stores the timeout's answer, unless a person was in time.
    pub fn expire(&self, token: &str, answer: &str) -> Pending<u64> {
        let expire = settle(token, answer);
        self.write(async move |tx| tx.execute(expire.as_query()).await)
    }
}

fn settle(token: &str, answer: &str) -> sea_orm::UpdateMany<approval::Entity> {
    approval::Entity::update_many()
        .col_expr(approval::Column::Answer, Expr::value(answer))
        .filter(approval::Column::Token.eq(token))
        .filter(approval::Column::Answer.is_null())
}
