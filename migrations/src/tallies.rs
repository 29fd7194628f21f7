//! What keeps history quick however long it grows. `tallies.rs` in the store says how it is used.

use sea_orm_migration::{prelude::*, schema::*, sea_orm::DbBackend};

use crate::{keyed_by, table};

/// How a run counts on its zap's chart. A test does not.
pub(crate) const OUTCOME: &str = "CASE
    WHEN kind = 'test' THEN ''
    WHEN finished_at IS NULL THEN 'unfinished'
    WHEN status <> 'failed' THEN status
    WHEN mended THEN 'mended'
    WHEN dismissed OR rerun_as IS NOT NULL THEN 'handled'
    ELSE 'failed' END";

/// A run's group in the inbox, if it needs a person. A flag outlasts a re-run, as a twin record does.
pub(crate) const ATTENTION: &str = "CASE
    WHEN kind = 'test' THEN NULL
    WHEN status = 'failed' AND NOT dismissed AND rerun_as IS NULL THEN 'failed' || coalesce('-' || cause_key, '')
    WHEN hold IN ('unknown_outcome', 'several_matches', 'approval') THEN hold || coalesce('-' || cause_key, '')
    WHEN status = 'held' THEN hold
    WHEN flag IS NOT NULL THEN 'flagged' || coalesce('-' || flag_cause_key, '') END";

pub struct Migration;

impl MigrationName for Migration {
    fn name(&self) -> &str {
        "m0004_tallies"
    }
}

#[async_trait::async_trait]
impl MigrationTrait for Migration {
    fn use_transaction(&self) -> Option<bool> {
        Some(true)
    }

    async fn up(&self, manager: &SchemaManager) -> Result<(), DbErr> {
        let (zap_id, runs) = (|| big_integer("zap_id"), || big_integer("runs"));
        let changes =
            [big_integer("hour"), zap_id(), text("status"), text("outcome"), text_null("attention"), runs()];
        let by_time = [big_integer("hours"), big_integer("slot"), zap_id(), text("outcome"), runs()];
        let by_state = [zap_id(), text("attention"), text("status"), text("outcome"), runs()];
        for table in [
            table("tally_mark", [big_integer("run_id")]),
            table("tally_changes", changes),
            keyed_by(table("time_tallies", by_time), &["hours", "slot", "zap_id", "outcome"]),
            keyed_by(table("state_tallies", by_state), &["zap_id", "attention", "status", "outcome"]),
        ] {
            manager.create_table(table).await?;
        }
        let database = manager.get_connection();
        database.execute_unprepared("INSERT INTO tally_mark VALUES (0)").await?;
        for (name, event, rows) in [
            ("added", "INSERT", &[("new", 1)][..]),
            ("changed", "UPDATE", &[("old", -1), ("new", 1)]),
            ("deleted", "DELETE", &[("old", -1)]),
        ] {
            database.execute_unprepared(&trigger(manager.get_database_backend(), name, event, rows)).await?;
        }
        Ok(())
    }
}

/// Logs a change to a run that has been tallied already. `rows` are the row's images and their signs.
fn trigger(backend: DbBackend, name: &str, event: &str, rows: &[(&str, i8)]) -> String {
    let logged = rows.iter().map(|(row, sign)| {
        format!(
            "INSERT INTO tally_changes VALUES
             ({row}.id / 3600000000, {row}.zap_id, {row}.status, {row}.outcome, {row}.attention, {sign});"
        )
    });
    let log: String = logged.collect();
    let is_tallied = format!("{}.id <= (SELECT run_id FROM tally_mark)", rows[0].0);
    let head = format!("CREATE TRIGGER run_{name} AFTER {event} ON runs FOR EACH ROW");
    if backend == DbBackend::Sqlite {
        return format!("{head} WHEN {is_tallied} BEGIN {log} END");
    }
    format!(
        "CREATE FUNCTION run_{name}() RETURNS trigger LANGUAGE plpgsql AS
         $$ BEGIN IF {is_tallied} THEN {log} END IF; RETURN NULL; END $$;
         {head} EXECUTE FUNCTION run_{name}()"
    )
}
