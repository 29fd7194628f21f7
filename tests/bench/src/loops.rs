//! Whether a loop's time and memory grow in step with its rounds.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use serde_json::{Value, json};

use crate::{
    Options,
    client::Client,
    leadwire::{Leadwire, SUCCEEDED_RUNS},
    sink::{LEAD, Sink, mapped},
    table::{System, Table},
};

const SIZES: [u64; 2] = [1000, 10_000];
const PATIENCE: Duration = Duration::from_secs(300);

pub async fn measure(options: &Options, table: &mut Table) -> Result<()> {
    let client = Client::new()?;
    let wait = json!({ "use": "delay", "with": { "for": "2ms" } });
    for (kind, parallel, before) in
        [("one at a time", 1, None), ("50 at a time", 50, None), ("each with a wait", 1, Some(&wait))]
    {
        for rounds in SIZES.repeat(options.rounds as usize) {
            eprintln!("Loop: {rounds} rounds, {kind}");
            let (sink, leadwire) = (Sink::start()?, Leadwire::new(options).await?);
            let mut server = leadwire.serve(options).await?;
            let hook = leadwire.publish(&zap(&sink.url, parallel, before)).await?;
            let started = Instant::now();
            client.post(&hook, &json!({ "items": (0..rounds).collect::<Vec<_>>() })).await?;
            sink.settle(PATIENCE, |tally| tally.posts >= rounds).await?;
            let ended = sink.tally.lock().last_post.context("no round reached the sink")?;
            leadwire.await_metric(SUCCEEDED_RUNS, 1).await?;

            let label = format!("A loop of {rounds} requests, {kind}");
            table.add(System::Leadwire, &format!("{label}, s"), 2, (ended - started).as_secs_f64());
            table.add(
                System::Leadwire,
                &format!("{label}: peak memory, MiB"),
                1,
                server.memory_mib("VmHWM")?,
            );
            server.stop().await?;
        }
    }
    Ok(())
}

fn zap(url: &str, parallel: u64, before: Option<&Value>) -> Value {
    let lead = mapped(&LEAD["company"]);
    let post = json!({ "use": "http.request", "with": { "method": "POST", "url": url, "json": lead } });
    let steps: Vec<&Value> = before.into_iter().chain([&post]).collect();
    let with = json!({ "over": "{{ trigger.body.items }}", "parallel": parallel });
    let each = json!({ "use": "loop", "with": with, "steps": steps });
    json!({ "name": "Loop", "trigger": { "use": "webhook.received" }, "steps": [each] })
}
