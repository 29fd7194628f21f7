//! Every test here runs on SQLite and on PostgreSQL.

/// Declares two tests for each named `async fn(Store)`.
macro_rules! on_both_databases {
    ($($test:ident),+ $(,)?) => {$(
        mod $test {
            #[tokio::test(flavor = "multi_thread")]
            async fn sqlite() {
                let folder = tempfile::tempdir().unwrap();
                super::$test($crate::support::open_sqlite(folder.path()).await).await;
            }

            #[tokio::test(flavor = "multi_thread")]
            async fn postgres() {
                super::$test($crate::support::open_postgres().await).await;
            }
        }
    )+};
}

mod accept;
mod accounts;
mod cells;
mod drafts;
mod find;
mod history;
mod intents;
mod jobs;
mod notes;
mod open;
mod owners;
mod queue;
mod support;
mod tallies;
mod waits;
