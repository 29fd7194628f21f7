use std::{error::Error, sync::Arc, time::Duration};

use http::{HeaderMap, Method, StatusCode, header::RETRY_AFTER};
use ipnet::IpNet;
use jiff::{Timestamp, fmt::rfc2822};
use reqwest::{RequestBuilder, redirect, retry};
use rustls_platform_verifier::BuilderVerifierExt;
use url::Url;

use crate::{Failure, Guard, Outcome, guard::Blocked};

pub const MAX_REPLY_BYTES: usize = 25 * 1024 * 1024;
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// A request can set its own.
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);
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
        // Every retry is the engine's decision, and a proxy would dial past the guard.
        let builder = || {
            reqwest::Client::builder()
                .tls_backend_preconfigured(tls.clone())
                .user_agent(concat!("Leadwire/", env!("CARGO_PKG_VERSION")))
                .connect_timeout(CONNECT_TIMEOUT)
                .timeout(DEFAULT_TIMEOUT)
                .redirect(redirect::Policy::none())
                .retry(retry::never())
                .no_proxy()
        };
        let guard = Guard::new(opened);
        Ok(Self {
            guarded: Http { client: builder().dns_resolver(guard.clone()).build()?, guard: Some(guard) },
            trusted: Http { client: builder().build()?, guard: None },
            tls: Arc::new(tls),
        })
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
        let request = request.build().map_err(classify)?;
        if let Some(guard) = &self.guard {
            guard.check_literal(request.url()).map_err(|blocked| blocked_failure(&blocked))?;
        }
        let mut response = self.client.execute(request).await.map_err(classify)?;
        let status = response.status();
        let mut body = Vec::new();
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
