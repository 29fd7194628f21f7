use sea_orm_migration::{prelude::*, schema::*, sea_orm::DbBackend};

use crate::{index, keyed_by, table, tallies};

/// SQLite plans as for a long history from the start: each index's rows, and the rows for each value of
/// its columns. Left to guess, it scans a whole zap when a filter has both a status and a period.
const STATISTICS: &str = "ANALYZE sqlite_schema;
    INSERT INTO sqlite_stat1 VALUES
        ('runs', 'runs_by_zap', '1000000 100000 1'),
        ('runs', 'runs_by_status', '1000000 200000 1'),
        ('runs', 'runs_by_zap_and_status', '1000000 100000 20000 1'),
        ('runs', 'runs_parked', '10000 1000 100 1 1'),
        ('runs', 'runs_in_inbox', '1000 100 10 1'),
        ('runs', 'runs_taken_over', '1000 1 1'),
        ('runs', 'runs_of_job', '1000 100 20'),
        ('runs', 'runs_flagged', '10 1');
    ANALYZE sqlite_schema";

pub struct Migration;

impl MigrationName for Migration {
    fn name(&self) -> &str {
        "m0002_history"
    }
}

#[async_trait::async_trait]
impl MigrationTrait for Migration {
    fn use_transaction(&self) -> Option<bool> {
        Some(true)
    }

    async fn up(&self, manager: &SchemaManager) -> Result<(), DbErr> {
        let backend = manager.get_database_backend();
        for table in tables(backend) {
            manager.create_table(table).await?;
        }
        for index in indexes() {
            manager.create_index(index).await?;
        }
        manager.get_connection().execute_unprepared(search_index(backend)).await?;
        if backend == DbBackend::Sqlite {
            manager.get_connection().execute_unprepared(STATISTICS).await?;
        }
        Ok(())
    }
}

/// SQLite stores rows in key order only when the type is spelled `integer`, which has 64 bits there.
fn row_key(backend: DbBackend, name: &'static str) -> ColumnDef {
    if backend == DbBackend::Sqlite { integer(name) } else { big_integer(name) }.primary_key().take()
}

fn computed(name: &'static str, from: &str) -> ColumnDef {
    ColumnDef::new(name).text().extra(format!("GENERATED ALWAYS AS ({from}) STORED")).take()
}

fn tables(backend: DbBackend) -> [TableCreateStatement; 9] {
    let runs = [
        row_key(backend, "id"),
        big_integer("zap_id"),
        big_integer("version"),
        text("kind"),
        text("status"),
        text_null("hold"),
        text_null("reason"),
        text_null("flag"),
        text_null("subject"),
        big_integer("root_id"),
        big_integer_null("rerun_of"),
        big_integer_null("rerun_as"),
        big_integer("event_bytes"),
        boolean("dismissed"),
        boolean("stop_requested"),
        big_integer_null("lease"),
        text_null("lane"),
        big_integer_null("wake_at"),
        big_integer("created_at"),
        big_integer_null("finished_at"),
        text_null("cause_key"),
        text_null("cause"),
        text_null("flag_cause_key"),
        text_null("flag_cause"),
        boolean("mended"),
        big_integer_null("job_id"),
        big_integer_null("hurried_at"),
        computed("outcome", tallies::OUTCOME),
        computed("attention", tallies::ATTENTION),
    ];
    let jobs = [
        row_key(backend, "id"),
        text("request"),
        big_integer("total"),
        big_integer("done"),
        big_integer("skipped"),
        boolean("stopped"),
    ];
    let journal = [big_integer("run_id"), big_integer("seq"), text("body")];
    let dedup_keys = [big_integer("zap_id"), text("key"), big_integer("seen_at"), big_integer_null("stamp")];
    let intents = [
        text("key"),
        text("scope"),
        big_integer("run_id"),
        text("step"),
        text("action"),
        text_null("connection"),
        text("state"),
        text("intent"),
        big_integer("sent_at"),
        text_null("finding"),
    ];
    [
        table("runs", runs),
        table("jobs", jobs),
        keyed_by(table("job_runs", [big_integer("job_id"), big_integer("run_id")]), &["job_id", "run_id"]),
        keyed_by(table("journal", journal), &["run_id", "seq"]),
        table("unindexed_runs", [row_key(backend, "run_id"), big_integer("seq")]),
        keyed_by(table("dedup_keys", dedup_keys), &["zap_id", "key"]),
        keyed_by(table("intents", intents), &["key"]),
        keyed_by(table("claims", [text("claim"), big_integer("claimed_at")]), &["claim"]),
        keyed_by(
            table("turns", [big_integer("run_id"), text("key"), big_integer("place")]),
            &["run_id", "key"],
        ),
    ]
}

fn indexes() -> [IndexCreateStatement; 13] {
    let only = |mut index: IndexCreateStatement, rows: Expr| index.and_where(rows).take();
    [
        index("runs_by_zap", "runs", &["zap_id", "id"]),
        index("runs_by_status", "runs", &["status", "id"]),
        index("runs_by_zap_and_status", "runs", &["zap_id", "status", "id"]),
        only(
            index("runs_in_inbox", "runs", &["zap_id", "attention", "id"]),
            Expr::col("attention").is_not_null(),
        ),
        only(index("runs_taken_over", "runs", &["root_id", "rerun_as"]), Expr::col("rerun_as").is_not_null()),
        only(index("runs_of_job", "runs", &["job_id", "status"]), Expr::col("job_id").is_not_null()),
        only(
            index("runs_parked", "runs", &["lane", "zap_id", "wake_at", "id"]),
            Expr::col("lane").is_not_null(),
        ),
        only(index("runs_flagged", "runs", &["id"]), Expr::col("flag").is_not_null()),
        index("dedup_keys_by_age", "dedup_keys", &["seen_at"]),
        index("intents_by_scope", "intents", &["scope", "state"]),
        index("intents_by_run", "intents", &["run_id"]),
        index("claims_by_age", "claims", &["claimed_at"]),
        index("turns_in_order", "turns", &["key", "place"]),
    ]
}

/// The words come already split and lower-cased, so both databases find the same runs.
fn search_index(backend: DbBackend) -> &'static str {
    if backend == DbBackend::Sqlite {
        "CREATE VIRTUAL TABLE run_words USING fts5(
            words, content='', contentless_delete=1, detail=none, tokenize=\"ascii tokenchars '@._-+'\")"
    } else {
        "CREATE TABLE run_words (rowid bigint PRIMARY KEY, words text NOT NULL);
         CREATE INDEX run_words_by_word ON run_words USING gin (string_to_array(words, ' '))"
    }
}
