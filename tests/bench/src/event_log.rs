//! One daily event log from the practice org, converted and uploaded to a dataset there, and then its replacement.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use axum::http::Method;
use serde_json::json;
use tokio::time::sleep;

use crate::{
    Options,
    client::Client,
    leadwire::Leadwire,
    salesforce::Org,
    table::{System, Table},
};

pub async fn measure(options: &Options, table: &mut Table) -> Result<()> {
    let (org, client, leadwire) = (Org::start(options).await?, Client::new()?, Leadwire::new(options).await?);
    let control = |path: &str| format!("{}/practice/{path}", org.url);
    client.call(Method::PATCH, &control("switches"), &json!({ "uploads": { "count_only": true } })).await?;
    let server = leadwire.serve(options).await?;
    publish(&leadwire, &org).await?;

    let (mut add, mut uploaded) = (|label: &str, sample| table.add(System::Leadwire, label, 1, sample), 0);
    let late = options.log_rows / 100;
    for (runs, rows, label) in
        [(1, options.log_rows, "Event log"), (2, options.log_rows + late, "Its replacement")]
    {
        eprintln!("{label}: {rows} rows");
        let log =
            json!({ "event_type": "URI", "log_date": "2027-01-01T00:00:00Z", "rows": rows, "new_id": true });
        client.post(&control("event-logs"), &log).await?;
        let started = Instant::now();
        await_run(&leadwire, runs).await?;
        add(&format!("{label}: {rows} rows converted and uploaded, s"), started.elapsed().as_secs_f64());
        add(&format!("{label}: peak memory, MiB"), server.memory_mib("VmHWM")?);
        uploaded += rows;
        let counted = client.get(&control("datasets/Events")).await?["row_count"].as_u64();
        ensure!(counted == Some(uploaded), "the org counted {counted:?} rows of {uploaded}");
    }
    Ok(())
}

async fn publish(leadwire: &Leadwire, org: &Org) -> Result<()> {
    let settings = json!({
        "auth": "client_credentials", "login_url": org.url, "client_id": "practice", "client_secret": "practice",
    });
    leadwire.put("/connections/crm", &json!({ "type": "salesforce", "settings": settings })).await?;
    let on_crm =
        |id: &str, key: &str, with| json!({ "id": id, "use": key, "connection": "crm", "with": with });
    let steps = [
        on_crm("logs", "salesforce.read_event_logs", json!({ "files": "{{ trigger.files }}" })),
        on_crm(
            "upload",
            "analytics.upload",
            json!({ "table": "{{ steps.logs.table }}", "dataset": "Events" }),
        ),
    ];
    let with = json!({ "event_types": ["URI"], "every": "1s" });
    let trigger = json!({ "use": "salesforce.new_event_log", "connection": "crm", "with": with });
    leadwire
        .publish_source("bench", &json!({ "name": "Event log", "trigger": trigger, "steps": steps }))
        .await?;
    Ok(())
}

async fn await_run(leadwire: &Leadwire, count: usize) -> Result<()> {
    loop {
        let listed = leadwire.get("/runs").await?;
        let runs = listed["items"].as_array().context("no list of runs")?;
        match runs.first().filter(|_| runs.len() == count) {
            Some(run) if run["status"] == "succeeded" => return Ok(()),
            Some(run) if run["status"] == "failed" || run["status"] == "held" => {
                bail!("the run stopped: {run}")
            }
            _ => sleep(Duration::from_millis(100)).await,
        }
    }
}
