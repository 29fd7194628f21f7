//! Opportunities from the practice org's ready-made pages into PostgreSQL, beside a Python script.

use std::{
    path::Path,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};
use tokio::time::sleep;

use crate::{
    Options,
    client::Client,
    leadwire::Leadwire,
    process,
    salesforce::Org,
    table::{System, Table},
};

const SCRIPT: &str = include_str!("../export/load.py");
const OURS: &str = "bench_leadwire";
const THEIRS: &str = "bench_python";
/// With the types that the script gives them.
const FIELDS: [(&str, &str); 16] = [
    ("Id", "text"),
    ("Name", "text"),
    ("AccountId", "text"),
    ("OwnerId", "text"),
    ("StageName", "text"),
    ("Type", "text"),
    ("LeadSource", "text"),
    ("NextStep", "text"),
    ("Amount", "numeric"),
    ("Probability", "numeric"),
    ("CloseDate", "date"),
    ("IsClosed", "boolean"),
    ("IsWon", "boolean"),
    ("CreatedDate", "timestamptz"),
    ("LastModifiedDate", "timestamptz"),
    ("SystemModstamp", "timestamptz"),
];

struct Contest<'a> {
    options: &'a Options,
    org: Org,
    database: &'a str,
}

pub async fn measure(options: &Options, table: &mut Table) -> Result<()> {
    let rows = options.export_rows;
    eprintln!("Export: {rows} rows to PostgreSQL");
    let database = options.postgres.as_deref().context("the export needs --postgres")?;
    let contest = Contest { options, org: Org::start(options).await?, database };
    let query = format!("SELECT {} FROM Opportunity", names().join(","));
    let order = json!({ "query": query, "rows": rows });
    Client::new()?.post(&format!("{}/practice/ready-made", contest.org.url), &order).await?;

    let mut add = |label: &str, decimals, sample| table.add(System::Leadwire, label, decimals, sample);
    for _ in 0..options.rounds {
        contest.sql(&format!("DROP TABLE IF EXISTS {OURS}, {THEIRS}")).await?;
        let leadwire = Leadwire::new(options).await?;
        let server = leadwire.serve(options).await?;
        let hook = contest.publish(&leadwire).await?;
        for load in ["into a new table", "again, unchanged"] {
            let ours = contest.by_leadwire(&leadwire, &hook).await?;
            let (theirs, their_memory) = contest.by_script().await?;
            add(&format!("Export: {rows} rows to PostgreSQL {load}, s"), 1, ours);
            add(&format!("The Python script, {load}, s"), 1, theirs);
            add(&format!("Times as fast as the script, {load}"), 2, theirs / ours);
            add("Export: peak memory of the Python script, MiB", 0, their_memory);
        }
        add("Export: peak memory of the server, MiB", 0, server.memory_mib("VmHWM")?);
        contest.check_same_rows().await?;
    }
    contest.sql(&format!("DROP TABLE {OURS}, {THEIRS}")).await.map(drop)
}

fn names() -> [&'static str; FIELDS.len()] {
    FIELDS.map(|(name, _)| name)
}

impl Contest<'_> {
    async fn publish(&self, leadwire: &Leadwire) -> Result<String> {
        let org = json!({ "login_url": self.org.url, "client_id": "practice", "client_secret": "practice" });
        leadwire.put("/connections/crm", &json!({ "type": "salesforce", "settings": org })).await?;
        let database = json!({ "type": "sql", "settings": { "url": self.database } });
        leadwire.put("/connections/db", &database).await?;
        let export = json!({ "object": "Opportunity", "fields": names(), "method": "bulk" });
        let load = json!({ "table": "{{ steps.export.table }}", "into": OURS });
        let steps = json!([
            { "id": "export", "use": "salesforce.export", "connection": "crm", "with": export },
            { "id": "load", "use": "sql.load", "connection": "db", "with": load },
        ]);
        leadwire
            .publish(&json!({ "name": "Export", "trigger": { "use": "webhook.received" }, "steps": steps }))
            .await
    }

    /// In seconds, from the webhook until the run has ended.
    async fn by_leadwire(&self, leadwire: &Leadwire, hook: &str) -> Result<f64> {
        self.flush().await?;
        let (client, started) = (Client::new()?, Instant::now());
        let accepted = client.post(hook, &json!({})).await?;
        let path = format!("/runs/{}", accepted["runs"][0].as_str().context("no run began")?);
        loop {
            let run: Value = leadwire.get(&path).await?;
            match run["status"].as_str() {
                Some("succeeded") => return Ok(started.elapsed().as_secs_f64()),
                Some("queued" | "running") => sleep(Duration::from_millis(50)).await,
                _ => bail!("the export is {}: {}", run["status"], run["reason"]),
            }
        }
    }

    /// Its seconds and its peak memory.
    async fn by_script(&self) -> Result<(f64, f64)> {
        self.flush().await?;
        let mut python = process::command(&self.options.python);
        python.args(["-c", SCRIPT, &self.org.url, self.database, THEIRS]);
        let printed =
            process::output(python.args(FIELDS.map(|(name, kind)| format!("{name}:{kind}")))).await?;
        let (seconds, memory) = printed.trim().split_once(' ').context("the script printed no figures")?;
        Ok((seconds.parse()?, memory.parse()?))
    }

    /// So that neither pays for what the other has left to write or to tidy.
    async fn flush(&self) -> Result<()> {
        self.sql("VACUUM ANALYZE").await?;
        self.sql("CHECKPOINT").await.map(drop)
    }

    async fn check_same_rows(&self) -> Result<()> {
        let columns = names().join(",");
        let same = format!("SELECT {columns} FROM {OURS} INTERSECT SELECT {columns} FROM {THEIRS}");
        let counts =
            self.sql(&format!("SELECT count(*), (SELECT count(*) FROM {OURS}) FROM ({same}) same")).await?;
        let rows = self.options.export_rows;
        ensure!(counts.trim() == format!("{rows}|{rows}"), "of {rows} rows, the same and ours are {counts}");
        Ok(())
    }

    async fn sql(&self, statement: &str) -> Result<String> {
        process::output(process::command(Path::new("psql")).args([self.database, "-XAtc", statement])).await
    }
}
