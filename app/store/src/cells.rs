//! What steps keep between runs. Several cells change as one, so a change and its receipt are never apart.

use std::collections::HashSet;

use sea_orm::{
    ColumnTrait, Condition, EntityTrait, QueryFilter, QueryOrder, QuerySelect, QueryTrait,
    sea_query::{Expr, ExprTrait, Func, LikeExpr, OnConflict},
};

use crate::{
    CellRow, MAX_LIST, Pending, Result, Store, Tx,
    entity::{
        cell::{self, Column},
        run,
    },
    now_ms,
    transaction::insert,
};

/// In place of a zap's id, for a cell that all zaps share.
pub const ALL_ZAPS: i64 = 0;
const ADDRESS: [Column; 3] = [Column::ZapId, Column::Kind, Column::Key];

#[derive(Clone, Debug)]
pub struct CellKey {
    pub zap_id: i64,
    pub kind: &'static str,
    pub key: String,
}

/// A cell's content. One that has expired is as good as none.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Cell {
    pub value: Option<String>,
    pub expires_at: Option<i64>,
    /// It is deleted once this chain has no run left.
    pub root_id: Option<i64>,
}

/// A change that is stored with a run's progress. A cell without a value is deleted.
#[derive(Clone, Debug)]
pub struct CellWrite {
    pub key: CellKey,
    pub cell: Cell,
    /// If set, the write is dropped unless the cell still has this value.
    pub expected: Option<Option<String>>,
}

impl CellWrite {
    pub fn new(key: CellKey, cell: Cell) -> Self {
        Self { key, cell, expected: None }
    }

    pub(crate) async fn apply(&self, tx: &Tx<'_>) -> Result<()> {
        if let Some(expected) = &self.expected {
            let found = lock(tx, &self.key).await?;
            if found.value != *expected {
                // The lock may have left a blank.
                return if found.value.is_none() { put(tx, &self.key, found).await } else { Ok(()) };
            }
        }
        put(tx, &self.key, self.cell.clone()).await
    }
}

impl CellKey {
    fn condition(&self) -> Condition {
        of_kind(self.zap_id, self.kind).add(ColumnTrait::eq(&Column::Key, &self.key))
    }

    fn row(&self, Cell { value, expires_at, root_id }: Cell) -> CellRow {
        let (zap_id, kind, key) = (self.zap_id, self.kind.into(), self.key.clone());
        CellRow {
            zap_id,
            kind,
            key,
            value: value.unwrap_or_default(),
            changed_at: now_ms(),
            expires_at,
            root_id,
        }
    }
}

impl Store {
    pub async fn cell(&self, key: &CellKey) -> Result<Cell> {
        let row =
            cell::Entity::find().filter(key.condition()).filter(is_current()).one(&self.readers).await?;
        let cell =
            |row: CellRow| Cell { value: Some(row.value), expires_at: row.expires_at, root_id: row.root_id };
        Ok(row.map(cell).unwrap_or_default())
    }

    /// Those whose key has `part` in it, in the order of their keys, from `from` on.
    pub async fn cells(
        &self,
        zap_id: i64,
        kind: &str,
        part: &str,
        from: &str,
        limit: u64,
    ) -> Result<Vec<CellRow>> {
        let all = cell::Entity::find().filter(of_kind(zap_id, kind)).filter(is_current());
        let literal = part.replace('!', "!!").replace('%', "!%").replace('_', "!_");
        let all =
            all.filter(ColumnTrait::like(&Column::Key, LikeExpr::new(format!("%{literal}%")).escape('!')));
        let page = all.filter(ColumnTrait::gte(&Column::Key, from)).order_by_asc(Column::Key).limit(limit);
        Ok(page.all(&self.readers).await?)
    }

    pub async fn cells_of_chains(&self, kind: &str, root_ids: Vec<i64>) -> Result<Vec<CellRow>> {
        let mut cells = Vec::new();
        for some in root_ids.chunks(MAX_LIST) {
            let all = cell::Entity::find().filter(ColumnTrait::is_in(&Column::RootId, some.to_vec()));
            cells.extend(all.filter(ColumnTrait::eq(&Column::Kind, kind)).all(&self.readers).await?);
        }
        Ok(cells)
    }

    /// Stores what `change` makes of the cells, with no other change between the reading and the writing.
    /// It may be called again if the transaction is.
    pub fn change_cells<T: Send + 'static>(
        &self,
        keys: Vec<CellKey>,
        change: impl Fn(&mut [Cell]) -> T + Send + 'static,
    ) -> Pending<T> {
        self.write(async move |tx| {
            let mut before = Vec::new();
            for key in &keys {
                before.push(lock(tx, key).await?);
            }
            let mut after = before.clone();
            let result = change(&mut after);
            for ((key, before), after) in keys.iter().zip(before).zip(after) {
                if after.value.is_none() || after != before {
                    put(tx, key, after).await?;
                }
            }
            Ok(result)
        })
    }

    pub(crate) async fn prune_cells(&self, now: i64, before_id: i64) -> Result<()> {
        self.delete_cells(Condition::all().add(ColumnTrait::lt(&Column::ExpiresAt, now))).await?;
        let (mut alive, mut after) = (None::<HashSet<i64>>, 0);
        loop {
            let old = cell::Entity::find().select_only().column(Column::RootId).distinct();
            let old = old
                .filter(ColumnTrait::between(&Column::RootId, after + 1, before_id))
                .order_by_asc(Column::RootId);
            let mut chains: Vec<i64> = old.limit(MAX_LIST as u64).into_tuple().all(&self.readers).await?;
            let Some(&last) = chains.last() else { return Ok(()) };
            after = last;
            if alive.is_none() {
                let runs = run::Entity::find().select_only().column(run::Column::RootId);
                let runs = runs.filter(ColumnTrait::lte(&run::Column::RootId, before_id)).into_tuple::<i64>();
                alive = Some(runs.all(&self.readers).await?.into_iter().collect());
            }
            chains.retain(|chain| !alive.as_ref().is_some_and(|alive| alive.contains(chain)));
            self.delete_cells(Condition::all().add(ColumnTrait::is_in(&Column::RootId, chains))).await?;
        }
    }

    pub(crate) async fn delete_cells_of(&self, zap_id: i64) -> Result<()> {
        self.delete_cells(Condition::all().add(ColumnTrait::eq(&Column::ZapId, zap_id))).await
    }

    async fn delete_cells(&self, which: Condition) -> Result<()> {
        let some =
            cell::Entity::find().select_only().columns(ADDRESS).filter(which.clone()).limit(MAX_LIST as u64);
        let listed = Expr::tuple(ADDRESS.map(ColumnTrait::into_expr)).in_subquery(some.into_query());
        // Asked again, since a cell may be renewed while this waits for its lock.
        self.repeat(cell::Entity::delete_many().filter(listed).filter(which).into_query()).await
    }
}

async fn put(tx: &Tx<'_>, key: &CellKey, cell: Cell) -> Result<()> {
    if cell.value.is_none() {
        return tx.execute(cell::Entity::delete_many().filter(key.condition()).as_query()).await.map(drop);
    }
    let content = [Column::Value, Column::ChangedAt, Column::ExpiresAt, Column::RootId];
    let replace = OnConflict::columns(ADDRESS).update_columns(content).to_owned();
    tx.execute(insert(key.row(cell)).on_conflict(replace)).await.map(drop)
}

/// Writing the row, or a blank in its place, is what keeps other servers from it until the commit.
async fn lock(tx: &Tx<'_>, key: &CellKey) -> Result<Cell> {
    let touch = OnConflict::columns(ADDRESS).update_column(Column::Kind).to_owned();
    tx.execute(insert(key.row(Cell::default())).on_conflict(touch)).await?;
    let row = cell::Entity::find().select_only().filter(key.condition()).filter(is_current());
    let value = tx.first_text(row.clone().column(Column::Value).as_query()).await?;
    let Some(value) = value.filter(|value| !value.is_empty()) else { return Ok(Cell::default()) };
    let or_zero = |column: Column| Func::coalesce([column.into_expr(), Expr::value(0_i64)]);
    let limits = tx
        .integers::<2>(row.expr(or_zero(Column::ExpiresAt)).expr(or_zero(Column::RootId)).as_query())
        .await?;
    let Some(limits) = limits.first() else { return Ok(Cell::default()) };
    let [expires_at, root_id] = limits.map(|limit| (limit != 0).then_some(limit));
    Ok(Cell { value: Some(value), expires_at, root_id })
}

fn of_kind(zap_id: i64, kind: &str) -> Condition {
    Condition::all().add(ColumnTrait::eq(&Column::ZapId, zap_id)).add(ColumnTrait::eq(&Column::Kind, kind))
}

fn is_current() -> Condition {
    Condition::any()
        .add(ColumnTrait::is_null(&Column::ExpiresAt))
        .add(ColumnTrait::gt(&Column::ExpiresAt, now_ms()))
}
