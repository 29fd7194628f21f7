//! A Leadwire server with a fresh data folder and default settings.

use std::{
    fs,
    net::SocketAddr,
    path::Path,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, ensure};
use axum::http::Method;
use serde_json::Value;
use tempfile::TempDir;
use tokio::time::sleep;

use crate::{
    Options,
    client::Client,
    process::{self, Process},
};

pub const SUCCEEDED_RUNS: &str = r#"leadwire_runs{status="succeeded"}"#;
pub const UNINDEXED_RUNS: &str = "leadwire_unindexed_runs";

pub struct Leadwire {
    address: SocketAddr,
    admin: Client,
    data: TempDir,
}

impl Leadwire {
    pub async fn new(options: &Options) -> Result<Self> {
        let data = TempDir::with_prefix_in("data-", &options.dir)?;
        let mut create = process::command(&options.leadwire);
        let token =
            process::output(create.args(["token", "create", "bench", "--data"]).arg(data.path())).await?;
        Ok(Self { address: process::free_address()?, admin: Client::new()?.with_token(token.trim()), data })
    }

    pub async fn serve(&self, options: &Options) -> Result<Process> {
        self.serve_until(options, async || self.admin.get(&self.url("/readyz")).await).await
    }

    pub async fn serve_until(
        &self,
        options: &Options,
        probe: impl AsyncFn() -> Result<Value>,
    ) -> Result<Process> {
        let mut serve = process::command(&options.leadwire);
        serve.args(["serve", "--listen", &self.address.to_string(), "--allow-network", "127.0.0.0/8"]);
        Process::start(serve.arg("--data").arg(self.data.path()), options.dir.join("leadwire.log"), probe)
            .await
    }

    pub async fn put(&self, path: &str, body: &Value) -> Result<Value> {
        self.admin.call(Method::PUT, &self.url(&format!("/api/v1{path}")), body).await
    }

    pub async fn get(&self, path: &str) -> Result<Value> {
        self.admin.get(&self.url(&format!("/api/v1{path}"))).await
    }

    /// Gives the zap's webhook URL.
    pub async fn publish(&self, zap: &Value) -> Result<String> {
        self.publish_as("bench", zap).await
    }

    pub async fn publish_as(&self, slug: &str, zap: &Value) -> Result<String> {
        let published = self.publish_source(slug, zap).await?;
        Ok(published["webhook_url"].as_str().context("publishing gave no webhook_url")?.to_owned())
    }

    /// For a zap that may have no webhook.
    pub async fn publish_source(&self, slug: &str, zap: &Value) -> Result<Value> {
        self.put(&format!("/zaps/{slug}"), zap).await?;
        self.admin.post(&self.url(&format!("/api/v1/zaps/{slug}/publish")), &Value::Null).await
    }

    pub async fn await_metric(&self, name: &str, expected: u64) -> Result<()> {
        let deadline = Instant::now() + Duration::from_secs(300);
        loop {
            let metrics = self.admin.get(&self.url("/metrics")).await?;
            let mut lines = metrics.as_str().unwrap_or_default().lines();
            let value = lines.find_map(|line| line.strip_prefix(name)?.trim().parse::<u64>().ok());
            if value == Some(expected) {
                return Ok(());
            }
            ensure!(Instant::now() < deadline, "{name} is {value:?}, and should be {expected}");
            sleep(Duration::from_millis(200)).await;
        }
    }

    pub fn bytes_on_disk(&self) -> Result<u64> {
        size(self.data.path())
    }

    fn url(&self, path: &str) -> String {
        format!("http://{}{path}", self.address)
    }
}

fn size(path: &Path) -> Result<u64> {
    if path.is_dir() {
        fs::read_dir(path)?.map(|entry| size(&entry?.path())).sum()
    } else {
        Ok(path.metadata()?.len())
    }
}
