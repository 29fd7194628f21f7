use std::time::Duration;

use anyhow::{Context, Result};
use http::Method;
use leadwire_engine::{Engine, SecretKey};
use leadwire_practice_org::{CLIENT_ID, CLIENT_SECRET, PracticeOrg};
use leadwire_sdk::HookRequest;
use leadwire_store::Opener;
use leadwire_zap::Document;
use serde_json::{Value, json};
use tokio::time::{sleep, timeout};

use crate::{
    data::Data,
    host::{DEFAULT_KEEP_DAYS, Hosting, listen, stop_signal},
    terminal::say,
};

macro_rules! example {
    ($path:literal) => {
        include_str!(concat!("../../../../examples/", $path))
    };
}

/// Try Leadwire with a practice org and example zaps. Nothing is kept when it stops
#[derive(clap::Args)]
pub struct Demo {
    #[command(flatten)]
    hosting: Hosting,
}

impl Demo {
    pub async fn run(self) -> Result<()> {
        let stop = stop_signal()?;
        let folder = tempfile::Builder::new().prefix("leadwire-demo-").tempdir()?;
        let data = Data { folder: folder.path().into(), database: None };
        let store = data.open_store(Opener::Server).await?;
        let host = self.hosting.start(store, &data, SecretKey::generate(), DEFAULT_KEEP_DAYS).await?;
        let engine = &host.engine;

        let org_url = connect_practice_org(engine).await?;
        let form_url = publish(engine, "web-form-to-lead", example!("web-form-to-lead.yaml")).await?;
        deliver(engine, &form_url, example!("samples/web-form-to-lead.json")).await?;
        let notify_url = publish(engine, "find-then-notify", example!("find-then-notify.yaml")).await?;
        deliver(engine, &notify_url, example!("samples/find-then-notify.json")).await?;
        publish(engine, "schedule-to-task", example!("schedule-to-task.yaml")).await?;

        let (address, public_url) = (host.address, &host.public_url);
        let link = host.server.demo_sign_in_link().await?;
        let token = leadwire_server::create_token(&host.store, "demo").await?;
        say(&format!(
            "\nThe Leadwire demo is listening on http://{address}\n\n\
             Open this link, which signs you in:\n  {link}\n\n\
             Press Run on “Web form to lead”, and follow the run's link to its lead in the practice org:\n  {org_url}\n\n\
             Or send a lead as a web form would:\n  \
             curl {form_url} -d 'name=Ada Moreno' -d email=ada@example.com -d company=Brightwell\n\n\
             For the other commands, such as `leadwire runs`:\n  \
             export LEADWIRE_URL={public_url} LEADWIRE_TOKEN={token}\n\n\
             Ctrl-C stops the demo. Nothing is kept."
        ))?;
        host.serve(stop).await
    }
}

async fn connect_practice_org(engine: &Engine) -> Result<String> {
    let listener = listen("127.0.0.1:0").await?;
    let url = format!("http://{}", listener.local_addr()?);
    tokio::spawn(PracticeOrg::new().serve(listener));
    let settings =
        json!({ "login_url": url, "client_id": CLIENT_ID, "client_secret": CLIENT_SECRET, "settle": "5s" });
    engine.put_connection("crm", "salesforce", settings).await?;
    Ok(url)
}

/// Gives the zap's webhook URL, which is empty if it has none.
async fn publish(engine: &Engine, slug: &str, yaml: &str) -> Result<String> {
    engine.save_draft(slug, Document::parse(yaml)?, None).await?;
    Ok(engine.publish(slug, None).await?.summary.webhook_url.unwrap_or_default())
}

/// Gives a zap a first run, whose event the Run button then offers. It waits for that run, so that
/// the next example finds the lead.
async fn deliver(engine: &Engine, webhook_url: &str, sample: &str) -> Result<()> {
    let token = webhook_url.rsplit('/').next().unwrap_or_default();
    let body = serde_json::from_str::<Value>(sample)?["body"].to_string();
    let request = HookRequest { method: Method::POST, body: body.into(), ..Default::default() };
    let runs = engine.receive(token, request).await??.runs;
    let finished = async {
        for id in &runs {
            while !engine.run(id).await?.summary.status.is_finished() {
                sleep(Duration::from_millis(10)).await;
            }
        }
        Ok(())
    };
    timeout(Duration::from_secs(30), finished).await.context("The demo's first run did not finish")?
}
