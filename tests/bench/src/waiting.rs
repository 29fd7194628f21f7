//! What runs that wait in a delay cost in memory and at a start. As many runs that finish come first,
//! since any traffic fills the database's caches.

use std::time::Duration;

use anyhow::Result;
use futures_util::{StreamExt, TryStreamExt, stream};
use serde_json::json;
use tokio::time::sleep;

use crate::{
    Options,
    client::Client,
    leadwire::{Leadwire, SUCCEEDED_RUNS, UNINDEXED_RUNS},
    process::Process,
    salesforce::lead,
    table::{System, Table},
    wrk::CONNECTIONS,
};

const WAITING_RUNS: &str = r#"leadwire_runs{status="waiting"}"#;
const RUNS: usize = 100_000;
/// Lets the allocator hand back what a burst has freed.
const REST: Duration = Duration::from_secs(15);

pub async fn measure(options: &Options, table: &mut Table) -> Result<()> {
    eprintln!("Waiting: {RUNS} runs that finish, and {RUNS} that wait");
    let (client, leadwire) = (Client::new()?, Leadwire::new(options).await?);
    let mut server = leadwire.serve(options).await?;
    let mut add = |label: &str, value| table.add(System::Leadwire, label, 1, value);

    add("Memory with no runs, MiB", at_rest(&leadwire, &server).await?);
    for (label, metric, with) in [
        ("Memory after 100,000 finished runs, MiB", SUCCEEDED_RUNS, json!({ "until": "2020-01-01T00:00Z" })),
        ("Memory with 100,000 waiting runs too, MiB", WAITING_RUNS, json!({ "for": "30d" })),
    ] {
        let steps = json!([{ "use": "delay", "with": with }]);
        let zap = json!({ "name": "Wait", "trigger": { "use": "webhook.received" }, "steps": steps });
        let hook = leadwire.publish(&zap).await?;
        let send = async |number: usize| client.post(&hook, &lead(number)).await.map(drop);
        stream::iter(0..RUNS).map(send).buffer_unordered(CONNECTIONS).try_collect::<()>().await?;
        leadwire.await_metric(metric, RUNS as u64).await?;
        add(label, at_rest(&leadwire, &server).await?);
    }
    server.stop().await?;
    let server = leadwire.serve(options).await?;
    leadwire.await_metric(WAITING_RUNS, RUNS as u64).await?;
    add("The same after a restart, MiB", at_rest(&leadwire, &server).await?);
    add("That restart, ms", server.start_time.as_secs_f64() * 1000.0);
    Ok(())
}

async fn at_rest(leadwire: &Leadwire, server: &Process) -> Result<f64> {
    leadwire.await_metric(UNINDEXED_RUNS, 0).await?;
    sleep(REST).await;
    server.memory_mib("VmRSS")
}
