use std::{error::Error, path::PathBuf, sync::Arc, time::Duration};

use bytes::Bytes;
use http::{HeaderMap, Method, StatusCode, header::RETRY_AFTER};
use ipnet::IpNet;
use jiff::{Timestamp, fmt::rfc2822};
use reqwest::{RequestBuilder, Response, redirect, retry};
use rustls_platform_verifier::BuilderVerifierExt;
use url::Url;

use crate::{Failure, Guard, Outcome, guard::Blocked, trust::trusting};

pub const MAX_REPLY_BYTES: usize = 25 * 1024 * 1024;
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// A request can set its own.
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);
const MAX_STALL: Duration = Duration::from_secs(125);
/// A pause holds up every zap that calls the destination, so a longer one is asked for again.
const MAX_PAUSE: Duration = Duration::from_secs(3600);

/// The process's ways out.
#[derive(Clone)]
pub struct Network {
    /// For URLs that are written in steps.
    pub guarded: Http,
    /// For hosts that are named in a connection, which may be private.
    pub trusted: Http,
    /// Trusts the system's certificates.
    pub tls: Arc<rustls::ClientConfig>,
    /// Leadwire's own, by its real path. No connection may write there.
    pub data_folder: Option<PathBuf>,
}

impl Network {
    pub fn new(opened: Vec<IpNet>) -> Result<Self, Box<dyn Error + Send + Sync>> {
        #[expect(deprecated, reason = "ring has no post-quantum key exchange, but sea-orm links it anyway")]
        let provider = rustls::crypto::ring::default_provider();
        // This fails only when a provider is already installed, which serves as well.
        let _ = provider.clone().install_default();
        let tls = rustls::ClientConfig::builder_with_provider(provider.into())
            .with_safe_default_protocol_versions()?
            .with_platform_verifier()?
            .with_no_client_auth();
        let guard = Guard::new(opened);
        Ok(Self {
            guarded: Http { client: builder(&tls).dns_resolver(guard.clone()).build()?, guard: Some(guard) },
            trusted: Http { client: builder(&tls).build()?, guard: None },
            tls: Arc::new(tls),
            data_folder: None,
        })
    }

    /// Trusts only the certificates in `pem`, if a connection has that setting.
    pub fn tls_trusting(&self, pem: Option<&str>) -> Outcome<Arc<rustls::ClientConfig>> {
        pem.filter(|pem| !pem.trim().is_empty()).map_or(Ok(self.tls.clone()), |pem| trusting(pem, &self.tls))
    }

    /// [`Self::trusted`], with [those certificates](Self::tls_trusting).
    pub fn trusted_with(&self, pem: Option<&str>) -> Outcome<Http> {
        let tls = self.tls_trusting(pem)?;
        if Arc::ptr_eq(&tls, &self.tls) {
            return Ok(self.trusted.clone());
        }
        Ok(Http { client: builder(&tls).build().map_err(classify)?, guard: None })
    }
}

/// Every retry is the engine's decision, and a proxy would dial past the guard.
fn builder(tls: &rustls::ClientConfig) -> reqwest::ClientBuilder {
    reqwest::Client::builder()
        .tls_backend_preconfigured(tls.clone())
        .user_agent(concat!("Leadwire/", env!("CARGO_PKG_VERSION")))
        .connect_timeout(CONNECT_TIMEOUT)
        .timeout(DEFAULT_TIMEOUT)
        .redirect(redirect::Policy::none())
        .retry(retry::never())
        .no_proxy()
}

/// A service's address in a connection. Its path ends in a slash, so that others can be joined to it.
pub fn base_url(text: &str, pointer: &str, example: &str) -> Outcome<Url> {
    let url = Url::parse(&format!("{}/", text.trim().trim_end_matches('/'))).ok();
    let url = url
        .filter(|url| matches!(url.scheme(), "http" | "https") && url.query().or(url.fragment()).is_none());
    match url {
        Some(url) if url.username().is_empty() && url.password().is_none() => Ok(url),
        Some(_) => Err(Failure::invalid(
            pointer,
            "Leave the credentials out of it. They have settings of their own.",
        )),
        None => Err(Failure::invalid(pointer, format!("Give an address such as {example}."))),
    }
}

/// An HTTP client that never retries, follows no redirect and names its failures.
#[derive(Clone)]
pub struct Http {
    client: reqwest::Client,
    guard: Option<Guard>,
}

#[derive(Debug)]
pub struct Reply {
    pub status: StatusCode,
    pub headers: HeaderMap,
    pub body: Vec<u8>,
}

impl Reply {
    /// The pause that it asks for.
    pub fn retry_after(&self) -> Option<Duration> {
        let text = self.headers.get(RETRY_AFTER)?.to_str().ok()?.trim();
        let until_date =
            || rfc2822::parse(text).ok()?.timestamp().duration_since(Timestamp::now()).try_into().ok();
        text.parse().ok().map(Duration::from_secs).or_else(until_date).map(|pause| pause.min(MAX_PAUSE))
    }
}

impl Http {
    /// Begins a request. Finish it with [`Self::send`].
    pub fn request(&self, method: Method, url: Url) -> RequestBuilder {
        self.client.request(method, url)
    }

    /// Any status is a reply. A failure is `Retry` only if the request certainly never left.
    pub async fn send(&self, request: RequestBuilder) -> Outcome<Reply> {
        read_whole(self.execute(request).await?).await
    }

    /// As [`Self::send`], but the body of a success is left to be read, however large it is.
    pub async fn stream(&self, request: RequestBuilder) -> Outcome<(Reply, Option<Download>)> {
        let mut response = self.execute(request).await?;
        if !response.status().is_success() {
            return Ok((read_whole(response).await?, None));
        }
        let headers = std::mem::take(response.headers_mut());
        Ok((Reply { status: response.status(), headers, body: Vec::new() }, Some(Download(response))))
    }

    async fn execute(&self, request: RequestBuilder) -> Outcome<Response> {
        let request = request.build().map_err(classify)?;
        if let Some(guard) = &self.guard {
            guard.check_literal(request.url()).map_err(|blocked| blocked_failure(&blocked))?;
        }
        self.client.execute(request).await.map_err(classify)
    }
}

/// A body that is still arriving. Its request's timeout covers all of it.
pub struct Download(Response);

impl Download {
    pub async fn chunk(&mut self) -> Outcome<Option<Bytes>> {
        let stalled = |_| Failure::retry("TIMEOUT", "The download has stalled.");
        let chunk = tokio::time::timeout(MAX_STALL, self.0.chunk()).await.map_err(stalled)?;
        chunk.map_err(|error| classify(error).harmless())
    }
}

async fn read_whole(mut response: Response) -> Outcome<Reply> {
    let status = response.status();
    let mut body = Vec::with_capacity((response.content_length().unwrap_or(0) as usize).min(MAX_REPLY_BYTES));
    while let Some(chunk) = response.chunk().await.map_err(classify)? {
        if body.len() + chunk.len() > MAX_REPLY_BYTES {
            let limit = MAX_REPLY_BYTES >> 20;
            let message = format!("The reply ({status}) is larger than the limit of {limit} MB.");
            return Err(Failure::permanent("REPLY_TOO_LARGE", message));
        }
        body.extend_from_slice(&chunk);
    }
    Ok(Reply { status, headers: std::mem::take(response.headers_mut()), body })
}

fn blocked_failure(blocked: &Blocked) -> Failure {
    Failure::permanent("ADDRESS_BLOCKED", blocked.to_string())
}

// Messages name the host alone, since the rest of a URL may hold a secret.
fn classify(error: reqwest::Error) -> Failure {
    let host = error.url().map_or("The server", Url::authority).to_owned();
    let error = error.without_url();
    let causes = || std::iter::successors(Some(&error as &(dyn Error + 'static)), |&cause| cause.source());
    let cause = causes().last().map(ToString::to_string).unwrap_or_default();
    if let Some(blocked) = causes().find_map(|cause| cause.downcast_ref::<Blocked>()) {
        blocked_failure(blocked)
    } else if error.is_builder() {
        Failure::permanent("INVALID_REQUEST", format!("The request cannot be sent: {cause}."))
    } else if error.is_connect() {
        Failure::retry("UNREACHABLE", format!("{host} cannot be reached: {cause}."))
    } else if error.is_timeout() {
        Failure::unknown("TIMEOUT", format!("{host} did not answer in time."))
    } else {
        Failure::unknown("NO_REPLY", format!("The connection to {host} broke before it answered: {cause}."))
    }
}

/// The URL in `text`, if it is one with http or https.
pub fn web_url(text: &str) -> Option<Url> {
    Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"))
}
