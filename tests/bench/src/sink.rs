//! The destination. It counts what it is sent, and checks each post's mapping.

use std::{
    collections::HashSet,
    net::Ipv4Addr,
    sync::{Arc, LazyLock},
    time::{Duration, Instant},
};

use anyhow::{Result, ensure};
use axum::{
    body::Bytes,
    extract::State,
    handler::Handler,
    http::{StatusCode, header::CONTENT_TYPE},
    response::{IntoResponse, Response},
};
use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::{net::TcpSocket, task::JoinHandle, time::sleep};

pub static LEAD: LazyLock<Value> =
    LazyLock::new(|| include_str!("../w1/lead.json").parse().expect("the lead is JSON"));
static MAPPED_LEAD: LazyLock<String> = LazyLock::new(|| mapped(&LEAD["company"]).to_string());

pub fn mapped(company: &Value) -> Value {
    json!({
        "FirstName": "Ada",
        "LastName": "Lovelace",
        "Email": "ada.lovelace@example.com",
        "Company": company,
        "Description": format!("Ada Lovelace: {}", LEAD["message"].as_str().unwrap_or_default()),
    })
}

#[derive(Default)]
pub struct Tally {
    pub is_down: bool,
    pub posts: u64,
    pub last_post: Option<Instant>,
    /// Tells apart the leads that are sent under another company than [`LEAD`]'s.
    pub companies: HashSet<String>,
    wrong: Option<Bytes>,
}

pub struct Sink {
    pub url: String,
    pub tally: Arc<Mutex<Tally>>,
    task: JoinHandle<std::io::Result<()>>,
}

impl Sink {
    pub fn start() -> Result<Self> {
        let socket = TcpSocket::new_v4()?;
        socket.bind((Ipv4Addr::LOCALHOST, 0).into())?;
        let url = format!("http://{}/services/data/v60.0/sobjects/Lead", socket.local_addr()?);
        let tally = Arc::<Mutex<Tally>>::default();
        let serve = axum::serve(socket.listen(4096)?, receive.with_state(tally.clone()));
        Ok(Self { url, tally, task: tokio::spawn(serve.into_future()) })
    }

    /// Waits until the sink has fallen quiet: briefly if it `has_all`, and for all of `patience` if not.
    pub async fn settle(&self, patience: Duration, has_all: impl Fn(&Tally) -> bool) -> Result<()> {
        const QUIET: Duration = Duration::from_millis(300);
        let began = Instant::now();
        loop {
            sleep(Duration::from_millis(50)).await;
            let tally = self.tally.lock();
            let wrong = tally.wrong.as_deref().map(String::from_utf8_lossy);
            ensure!(wrong.is_none(), "the sink got a wrong mapping: {}", wrong.unwrap_or_default());
            ensure!(began.elapsed() < Duration::from_secs(600), "the posts to the sink do not end");
            let quiet = tally.last_post.map_or(began, |last| last.max(began)).elapsed();
            if quiet > if has_all(&tally) { QUIET } else { patience } {
                return Ok(());
            }
        }
    }
}

impl Drop for Sink {
    fn drop(&mut self) {
        self.task.abort();
    }
}

async fn receive(State(tally): State<Arc<Mutex<Tally>>>, body: Bytes) -> Response {
    let mut tally = tally.lock();
    if tally.is_down {
        return StatusCode::SERVICE_UNAVAILABLE.into_response();
    }
    tally.posts += 1;
    tally.last_post = Some(Instant::now());
    // Under load the bytes match, which spares the sink a parse.
    if body != MAPPED_LEAD.as_bytes() {
        match serde_json::from_slice::<Value>(&body) {
            Ok(lead) if lead == mapped(&lead["Company"]) => {
                tally.companies.insert(lead["Company"].to_string());
            }
            _ => tally.wrong = Some(body),
        }
    }
    let created = r#"{"id":"00Q000000000001AAA","success":true,"errors":[]}"#;
    (StatusCode::CREATED, [(CONTENT_TYPE, "application/json")], created).into_response()
}
