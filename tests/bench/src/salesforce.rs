//! Leads into the practice org: what a burst costs, and how long a lone one takes.

use std::{
    collections::HashSet,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, ensure};
use futures_util::{StreamExt, TryStreamExt, stream};
use serde_json::{Value, json};
use tokio::time::{sleep, timeout};

use crate::{
    Options,
    client::Client,
    leadwire::{Leadwire, SUCCEEDED_RUNS},
    process::{self, Process},
    table::{System, Table},
    wrk::CONNECTIONS,
};

pub const BURST: usize = 10_000;
const LONE_LEADS: usize = 15;
/// Long enough for a lane to fall idle.
const PAUSE: Duration = Duration::from_millis(500);

pub async fn measure(options: &Options, table: &mut Table) -> Result<()> {
    eprintln!("Salesforce: {BURST} leads at once, then {LONE_LEADS} alone");
    let mut add = |label: &str, decimals, sample| table.add(System::Leadwire, label, decimals, sample);
    let (client, org) = (Client::new()?, Org::start(options).await?);
    let leadwire = Leadwire::new(options).await?;
    let _server = leadwire.serve(options).await?;
    let hook = publish(&leadwire, &org, "salesforce.create_lead", &["LastName", "Company", "Email"]).await?;

    let (started, calls) = (Instant::now(), org.calls().await?);
    let send = async |number| client.post(&hook, &lead(number)).await.map(drop);
    stream::iter(0..BURST).map(send).buffer_unordered(CONNECTIONS).try_collect::<()>().await?;
    leadwire.await_metric(SUCCEEDED_RUNS, BURST as u64).await?;
    add(&format!("Salesforce: API calls for {BURST} webhooks"), 0, (org.calls().await? - calls) as f64);
    add("First webhook to last lead, s", 1, started.elapsed().as_secs_f64());
    org.check_one_lead_each().await?;

    for number in BURST..BURST + LONE_LEADS {
        sleep(PAUSE).await;
        add("A lone lead, webhook to org, ms", 1, org.time_to_next_call(send(number)).await?);
        sleep(PAUSE).await;
        add("A bare API call, ms", 1, org.time_to_next_call(org.create(lead(number + LONE_LEADS))).await?);
    }
    leadwire.await_metric(SUCCEEDED_RUNS, (BURST + LONE_LEADS) as u64).await
}

pub fn lead(number: usize) -> Value {
    json!({ "LastName": format!("Lead {number}"), "Company": "Analytical Engines", "Email": format!("{number}@example.com") })
}

pub async fn publish(leadwire: &Leadwire, org: &Org, action: &str, fields: &[&str]) -> Result<String> {
    let settings = json!({
        "auth": "client_credentials", "login_url": org.url, "client_id": "practice", "client_secret": "practice",
    });
    leadwire.put("/connections/crm", &json!({ "type": "salesforce", "settings": settings })).await?;
    let fields = fields.iter().map(|name| (*name, format!("{{{{ trigger.body.{name} }}}}")));
    let step = json!({ "use": action, "connection": "crm", "with": { "fields": Value::from_iter(fields) } });
    leadwire
        .publish(&json!({ "name": "Leads", "trigger": { "use": "webhook.received" }, "steps": [step] }))
        .await
}

pub struct Org {
    pub url: String,
    client: Client,
    _process: Process,
}

impl Org {
    pub async fn start(options: &Options) -> Result<Self> {
        let (address, client) = (process::free_address()?, Client::new()?);
        let url = format!("http://{address}");
        let form = "grant_type=client_credentials&client_id=practice&client_secret=practice".into();
        let sign_in = async || client.post(&format!("{url}/services/oauth2/token"), &form).await;
        let mut command = process::command(&options.leadwire);
        command.args(["practice-org", "--listen", &address.to_string()]);
        let process = Process::start(&mut command, options.dir.join("practice-org.log"), &sign_in).await?;
        let client = client.with_token(sign_in().await?["access_token"].as_str().context("no access token")?);
        Ok(Self { url, client, _process: process })
    }

    pub async fn calls(&self) -> Result<u64> {
        self.client.get(&format!("{}/practice/stats", self.url)).await?["total"]
            .as_u64()
            .context("no total of calls")
    }

    async fn create(&self, lead: Value) -> Result<()> {
        self.client.post(&format!("{}/services/data/v60.0/sobjects/Lead", self.url), &lead).await.map(drop)
    }

    /// In milliseconds. Both kinds of lead are timed this way, so both bear the cost of the polling.
    async fn time_to_next_call(&self, cause: impl Future<Output = Result<()>>) -> Result<f64> {
        let before = self.calls().await?;
        let started = Instant::now();
        cause.await?;
        let counted = async {
            while self.calls().await? == before {}
            Ok(started.elapsed().as_secs_f64() * 1000.0)
        };
        timeout(Duration::from_secs(30), counted).await.context("a lone lead never reached the org")?
    }

    /// One field of each record.
    pub async fn values(&self, object: &str, field: &str) -> Result<Vec<Value>> {
        let records =
            self.client.get(&format!("{}/practice/records/{object}?fields={field}", self.url)).await?;
        Ok(records
            .as_array()
            .context("no list of records")?
            .iter()
            .map(|record| record[field].clone())
            .collect())
    }

    async fn check_one_lead_each(&self) -> Result<()> {
        let leads = self.values("Lead", "Email").await?;
        let emails: HashSet<_> = leads.iter().collect();
        let missing = (0..BURST).filter(|&number| !emails.contains(&lead(number)["Email"])).count();
        ensure!(
            missing == 0 && leads.len() == BURST,
            "the org has {} leads, and lacks {missing}",
            leads.len()
        );
        Ok(())
    }
}
