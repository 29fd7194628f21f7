//! The connection, and what the collector's replies mean.

use std::{collections::HashMap, time::Duration};

use http::{
    HeaderValue, Method,
    header::{AUTHORIZATION, CONTENT_LENGTH, CONTENT_TYPE},
};
use leadwire_sdk::{
    Connection, Failure, FailureClass, Http, Network, Outcome, Reply, Secret, Span, base_url,
    suggest_certificate,
};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
use url::Url;

/// For calls that carry no events.
const IDLE_CHANNEL: &str = "4c656164-7769-4265-8000-000000000000";
const NO_DATA: u8 = 5;
const WRONG_INDEX: u8 = 7;

pub struct Collector {
    url: Url,
    authorization: HeaderValue,
    http: Http,
    pub confirm_within: Duration,
}

/// Splunk's HTTP Event Collector, to send events to.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Settings {
    /// The collector's address, such as https://splunk.example.com:8088.
    #[schemars(title = "URL", extend("x-address" = true))]
    url: String,
    /// The value of a token from Settings, Data inputs, HTTP Event Collector.
    #[schemars(title = "Token")]
    token: Secret,
    /// For a collector with a certificate of its own making: that certificate or its authority's, as PEM text.
    #[schemars(title = "Certificate to trust", extend("x-advanced" = true, "x-address" = true, "format" = "multiline"))]
    ca_certificate: Option<String>,
    /// If the token has indexer acknowledgment, events that are not confirmed in this time are sent again.
    /// It is 5 minutes if empty.
    #[schemars(title = "Wait for confirmation", extend("x-advanced" = true, "x-unit" = "m"))]
    confirm_within: Option<Span>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Answer {
    code: Option<u8>,
    text: String,
    #[serde(rename = "ackId", alias = "ackID")]
    receipt: Option<u64>,
    #[serde(rename = "invalid-event-number")]
    invalid_event: Option<usize>,
    acks: Option<HashMap<u64, bool>>,
}

pub enum Verdict {
    /// With a receipt to ask about, if the token has indexer acknowledgment.
    Taken(Option<u64>),
    /// The events before this position were taken, and those after it were not read.
    StoppedAt(usize, String),
    TooLarge,
}

impl Connection for Collector {
    const KEY: &'static str = "splunk";
    const TITLE: &'static str = "Splunk";

    type Settings = Settings;

    fn open(settings: Settings, network: &Network) -> Outcome<Self> {
        // People paste the whole endpoint, and the header's first word.
        let base = settings.url.split("/services/collector").next().unwrap_or_default();
        let token = settings.token.expose().trim().trim_start_matches("Splunk ");
        let mut authorization = HeaderValue::try_from(format!("Splunk {token}"))
            .map_err(|_| Failure::invalid("/token", "This has a line break in it. Paste it as one line."))?;
        authorization.set_sensitive(true);
        Ok(Self {
            url: base_url(base, "/url", "https://splunk.example.com:8088")?,
            authorization,
            http: network.trusted_with(settings.ca_certificate.as_deref())?,
            confirm_within: settings.confirm_within.map_or(Duration::from_mins(5), |span| span.duration),
        })
    }

    /// The collector checks the token before it finds that there is no event.
    async fn test(&self) -> Outcome<String> {
        let (reply, answer) =
            self.post("event", IDLE_CHANNEL, String::new()).await.map_err(Failure::harmless)?;
        if answer.code != Some(NO_DATA) {
            return Err(refusal(&reply, &answer).harmless());
        }
        Ok(format!("{} accepts this token. No event was sent.", self.url.authority()))
    }

    fn probe(&self) -> Option<impl Future<Output = Outcome<()>> + Send> {
        Some(async { self.test().await.map(drop) })
    }
}

impl Collector {
    /// `events` are JSON objects, one after another.
    pub async fn send(&self, channel: &str, events: String) -> Outcome<Verdict> {
        let (reply, answer) = self.post("event", channel, events).await?;
        match (reply.status.as_u16(), answer.code, answer.invalid_event) {
            (200, Some(_), _) => Ok(Verdict::Taken(answer.receipt)),
            (413, ..) => Ok(Verdict::TooLarge),
            (400, Some(code), Some(position)) if code != WRONG_INDEX => {
                Ok(Verdict::StoppedAt(position, format!("Splunk refused it: {:.200}.", answer.text)))
            }
            _ => Err(refusal(&reply, &answer)),
        }
    }

    /// Those of `receipts` whose events are indexed. Splunk says so only once.
    pub async fn confirmed(&self, channel: &str, receipts: &[u64]) -> Outcome<Vec<u64>> {
        let asked = json!({ "acks": receipts }).to_string();
        let (reply, answer) = self.post("ack", channel, asked).await.map_err(Failure::harmless)?;
        let acks = answer.acks.as_ref().ok_or_else(|| refusal(&reply, &answer).harmless())?;
        Ok(acks.iter().filter(|(_, is_indexed)| **is_indexed).map(|(receipt, _)| *receipt).collect())
    }

    async fn post(&self, endpoint: &str, channel: &str, body: String) -> Outcome<(Reply, Answer)> {
        let url =
            self.url.join(&format!("services/collector/{endpoint}")).expect("a relative path joins any base");
        let request = self.http.request(Method::POST, url).timeout(Duration::from_secs(120));
        let request = request
            .header(AUTHORIZATION, &self.authorization)
            .header(CONTENT_TYPE, "application/json")
            .header("x-splunk-request-channel", channel)
            .header(CONTENT_LENGTH, body.len());
        let reply = self.http.send(request.body(body)).await.map_err(suggest_certificate)?;
        let answer = serde_json::from_slice(&reply.body).unwrap_or_default();
        Ok((reply, answer))
    }
}

fn refusal(reply: &Reply, Answer { code, text, .. }: &Answer) -> Failure {
    let status = reply.status.as_u16();
    let said = match code {
        Some(_) => format!("Splunk answered {status}: {:.200}.", text.trim_end_matches('.')),
        None => format!("Splunk answered {status}."),
    };
    let failure = match (status, code) {
        (_, Some(WRONG_INDEX)) => {
            let message = "Splunk has no such index, or the token may not write to it.";
            Failure::permanent("WRONG_INDEX", message).at("/index").titled("Splunk refuses the index")
        }
        (401 | 403, _) | (_, Some(21 | 22)) => {
            Failure::auth("TOKEN_REFUSED", format!("{said} Check the token, and that it is enabled."))
                .at("/token")
                .titled("Splunk refuses the token")
        }
        (429, _) | (503, Some(_)) => Failure::throttled("SPLUNK_BUSY", said, None).titled("Splunk is busy"),
        (408 | 500.., _) => {
            let class = if matches!(status, 408 | 503) { FailureClass::Retry } else { FailureClass::Unknown };
            Failure::new(class, "SPLUNK_UNAVAILABLE", said).titled("Splunk is unavailable")
        }
        (200..=399 | 404 | 405, _) | (_, None) => {
            let message = format!(
                "This address answers {status}, and not as an HTTP Event Collector does. \
                The collector usually has port 8088, and is not Splunk's web page."
            );
            Failure::auth("NOT_A_COLLECTOR", message)
                .at("/url")
                .titled("The address is not Splunk's collector")
        }
        _ => Failure::permanent("SPLUNK_REFUSED", said).titled("Splunk refused the events"),
    };
    Failure { retry_after: reply.retry_after(), ..failure }
}
