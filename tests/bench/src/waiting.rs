//! What runs that wait in a delay cost in memory, on disk and at a start.

use std::time::Duration;

use anyhow::Result;
use futures_util::{StreamExt, TryStreamExt, stream};
use serde_json::json;
use tokio::time::sleep;

use crate::{
    Options,
    client::Client,
    leadwire::{Leadwire, UNINDEXED_RUNS},
    process::Process,
    salesforce::lead,
    table::{System, Table},
    wrk::CONNECTIONS,
};

const WAITING_RUNS: &str = r#"leadwire_runs{status="waiting"}"#;
const RUNS: usize = 100_000;
/// Fills the caches and the pools, which any runs would.
const FIRST_RUNS: usize = 5000;
/// Lets the allocator hand back what a burst has freed.
const REST: Duration = Duration::from_secs(15);

pub async fn measure(options: &Options, table: &mut Table) -> Result<()> {
    eprintln!("Waiting: {RUNS} runs in a delay");
    let (client, leadwire) = (Client::new()?, Leadwire::new(options).await?);
    let mut server = leadwire.serve(options).await?;
    let steps = json!([{ "use": "delay", "with": { "for": "30d" } }]);
    let zap = json!({ "name": "Wait", "trigger": { "use": "webhook.received" }, "steps": steps });
    let hook = leadwire.publish(&zap).await?;
    let at_rest = async |server: &Process, runs: usize| {
        leadwire.await_metric(WAITING_RUNS, runs as u64).await?;
        leadwire.await_metric(UNINDEXED_RUNS, 0).await?;
        sleep(REST).await;
        server.memory_mib("VmRSS")
    };
    let mut add = |label: &str, value| table.add(System::Leadwire, label, 1, value);

    add("Memory with no waiting run, MiB", at_rest(&server, 0).await?);
    for runs in [0..FIRST_RUNS, FIRST_RUNS..RUNS] {
        let (total, send) = (runs.end, async |number| client.post(&hook, &lead(number)).await.map(drop));
        stream::iter(runs).map(send).buffer_unordered(CONNECTIONS).try_collect::<()>().await?;
        add(&format!("Memory with {total} waiting runs, MiB"), at_rest(&server, total).await?);
    }
    server.stop().await?;
    let server = leadwire.serve(options).await?;
    add("The same after a restart, MiB", at_rest(&server, RUNS).await?);
    add("That restart, ms", server.start_time.as_secs_f64() * 1000.0);
    add("Disk for each waiting run, KiB", leadwire.bytes_on_disk()? as f64 / 1024.0 / RUNS as f64);
    Ok(())
}
