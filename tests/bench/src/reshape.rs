//! One table through each of the table steps. A fifth of its rows repeat an earlier address.

use std::{fmt::Write, time::Duration};

use anyhow::{Context, Result, ensure};
use axum::{Router, body::Bytes, routing::get};
use serde_json::{Value, json};
use tokio::{net::TcpListener, time::sleep};

use crate::{
    Options,
    client::Client,
    leadwire::Leadwire,
    table::{System, Table},
};

pub async fn measure(options: &Options, table: &mut Table) -> Result<()> {
    let rows = options.table_rows;
    let people = rows - rows / 5;
    eprintln!("Tables: {rows} rows");
    let mut csv = String::from("Email,Company,Stage,Amount\n");
    for row in 0..rows {
        let person = row % people;
        writeln!(
            csv,
            "person{person}@example.com,\"Company {row}, Inc.\",Stage {},{}.25",
            row % 7,
            row % 1000
        )?;
    }
    let (csv, listener) = (Bytes::from(csv), TcpListener::bind("127.0.0.1:0").await?);
    let url = format!("http://{}/rows.csv", listener.local_addr()?);
    let site = Router::new().route("/rows.csv", get(move || std::future::ready(csv.clone())));
    let site = tokio::spawn(axum::serve(listener, site).into_future());

    let leadwire = Leadwire::new(options).await?;
    let server = leadwire.serve(options).await?;
    let hook = leadwire.publish(&zap(&url)).await?;
    let accepted = Client::new()?.post(&hook, &json!({})).await?;
    let path = format!("/runs/{}", accepted["runs"][0].as_str().context("no run was started")?);
    let mut run = leadwire.get(&path).await?;
    while run["status"] == "queued" || run["status"] == "running" {
        sleep(Duration::from_millis(500)).await;
        run = leadwire.get(&path).await?;
    }
    site.abort();
    ensure!(run["status"] == "succeeded", "the run is {}: {}", run["status"], run["reason"]);

    let steps = run["steps"].as_array().context("the run has no steps")?;
    let counts: Vec<_> =
        steps.iter().map(|step| step["output"]["row_count"].as_u64().unwrap_or_default()).collect();
    ensure!(counts == [rows, rows, rows, people, people, 7, rows], "the steps gave {counts:?} rows");
    let total = (0..rows).step_by(7).map(|row| (row % 1000) * 4 + 1).sum::<u64>();
    let first = &steps[5]["output"]["first"];
    ensure!(first["Total"] == total, "the first stage is {first}, and its total should be {total}");
    for step in steps {
        let label = format!("{} of {rows} rows, s", step["name"].as_str().unwrap_or_default());
        table.add(
            System::Leadwire,
            &label,
            1,
            step["attempts"][0]["duration_ms"].as_f64().unwrap_or_default() / 1000.0,
        );
    }
    table.add(System::Leadwire, "Peak memory in the table steps, MiB", 0, server.memory_mib("VmHWM")?);
    Ok(())
}

fn zap(url: &str) -> Value {
    let step = |id: &str, name: &str, verb: &str, mut with: Value, after: &str| {
        with["table"] = format!("{{{{ steps.{after}.table }}}}").into();
        json!({ "id": id, "name": name, "use": format!("table.{verb}"), "with": with })
    };
    let rules = json!({ "all": [{ "left": "{{ row.Amount }}", "op": "greater_than", "right": 0 }] });
    let columns = json!({ "columns": [{ "name": "Year", "value": "{{ row.Amount * 4 }}" }] });
    let by = |column| json!({ "by": [column], "totals": [{ "function": "sum", "column": "Year", "name": "Total" }] });
    let steps = [
        json!({ "id": "read", "name": "Reading", "use": "table.read", "with": { "url": url } }),
        step("kept", "Filtering", "filter", rules, "read"),
        step("mapped", "Mapping", "map", columns, "kept"),
        step("once", "Deduplicating", "deduplicate", json!({ "by": ["Email"] }), "mapped"),
        step("people", "Grouping by address", "group", by("Email"), "mapped"),
        step("stages", "Grouping by stage", "group", by("Stage"), "mapped"),
        step("file", "Writing", "write", json!({}), "mapped"),
    ];
    json!({ "name": "Tables", "trigger": { "use": "webhook.received" }, "steps": steps })
}
