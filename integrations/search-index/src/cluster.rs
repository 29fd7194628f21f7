//! The connection, and one call to it.

use std::time::Duration;

use base64::{Engine, engine::general_purpose::STANDARD};
use http::{
    HeaderValue, Method,
    header::{AUTHORIZATION, CONTENT_TYPE},
};
use leadwire_sdk::{
    Connection, Failure, Http, Network, Outcome, Secret, base_url, choices, suggest_certificate,
    table::blocking,
};
use schemars::JsonSchema;
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::Value;
use url::Url;

use crate::refusal;

/// Longer than the minute for which a cluster waits for a shard.
const TIMEOUT: Duration = Duration::from_secs(120);

pub struct Cluster {
    url: Url,
    authorization: Option<HeaderValue>,
    http: Http,
}

/// An Elasticsearch or OpenSearch cluster, to load records into.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Settings {
    /// The cluster's own address, such as https://search.example.com:9200, and not that of Kibana or Dashboards.
    #[schemars(title = "URL", extend("x-address" = true))]
    url: String,
    /// How the cluster knows who is calling.
    #[serde(default)]
    #[schemars(title = "How to sign in", extend("default" = "basic", "x-choices" = choices([
        ("basic", "User name and password"),
        ("api_key", "Elasticsearch API key"),
        ("bearer", "Bearer token"),
        ("none", "No credentials"),
    ])))]
    auth: Auth,
    /// A user who may create, manage, read and write the indexes.
    #[schemars(title = "User name", extend("x-only-for" = { "auth": ["basic"] }))]
    username: Option<String>,
    /// That user's password.
    #[schemars(title = "Password", extend("x-only-for" = { "auth": ["basic"] }))]
    password: Option<Secret>,
    /// The encoded key that Kibana shows, or its id and key with a colon between them.
    #[schemars(title = "API key", extend("x-only-for" = { "auth": ["api_key"] }))]
    api_key: Option<Secret>,
    /// A service account's token, or another that the cluster accepts.
    #[schemars(title = "Token", extend("x-only-for" = { "auth": ["bearer"] }))]
    token: Option<Secret>,
    /// For a cluster with a certificate of its own making: that certificate or its authority's, as PEM text.
    #[schemars(title = "Certificate to trust", extend("x-advanced" = true, "x-address" = true, "format" = "multiline"))]
    ca_certificate: Option<String>,
}

#[derive(Clone, Copy, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Auth {
    #[default]
    Basic,
    ApiKey,
    Bearer,
    None,
}

impl Settings {
    fn authorization(&self) -> Outcome<Option<HeaderValue>> {
        let missing = |pointer| Failure::invalid(pointer, "Fill this in, or choose another way to sign in.");
        let given = |secret: &Option<Secret>, pointer| {
            secret.as_ref().map(|secret| secret.expose().to_owned()).ok_or_else(|| missing(pointer))
        };
        let (text, pointer) = match self.auth {
            Auth::None => return Ok(None),
            Auth::Basic => {
                let name = self.username.as_deref().ok_or_else(|| missing("/username"))?.trim();
                let pair = format!("{name}:{}", given(&self.password, "/password")?);
                (format!("Basic {}", STANDARD.encode(pair)), "/password")
            }
            Auth::ApiKey => {
                let key = given(&self.api_key, "/api_key")?.trim().to_owned();
                let encoded = if key.contains(':') { STANDARD.encode(key) } else { key };
                (format!("ApiKey {encoded}"), "/api_key")
            }
            Auth::Bearer => (format!("Bearer {}", given(&self.token, "/token")?.trim()), "/token"),
        };
        let mut value = HeaderValue::try_from(text)
            .map_err(|_| Failure::invalid(pointer, "This has a line break in it. Paste it as one line."))?;
        value.set_sensitive(true);
        Ok(Some(value))
    }
}

impl Connection for Cluster {
    const KEY: &'static str = "search_index";
    const TITLE: &'static str = "Elasticsearch or OpenSearch";

    type Settings = Settings;

    fn open(settings: Settings, network: &Network) -> Outcome<Self> {
        Ok(Self {
            url: base_url(&settings.url, "/url", "https://search.example.com:9200")?,
            authorization: settings.authorization()?,
            http: network.trusted_with(settings.ca_certificate.as_deref())?,
        })
    }

    async fn test(&self) -> Outcome<String> {
        let about: Value = match self.call(Method::GET, "", &Value::Null).await {
            // A user with rights to indexes alone may not read the version.
            Err(failure) if &*failure.code == refusal::NOT_ALLOWED => {
                return Ok("The cluster knows this user, and does not say more about itself.".into());
            }
            about => about?,
        };
        let version = about["version"]["number"].as_str().ok_or_else(refusal::not_a_cluster)?;
        let is_open = about["version"]["distribution"] == "opensearch";
        let product = if is_open { "OpenSearch" } else { "Elasticsearch" };
        let name = about["cluster_name"].as_str().unwrap_or_default();
        Ok(format!("Reached the cluster “{name:.100}”, which runs {product} {version:.20}."))
    }

    fn probe(&self) -> Option<impl Future<Output = Outcome<()>> + Send> {
        Some(async { self.test().await.map(drop) })
    }
}

impl Cluster {
    /// Null is no body. `path` may have a query, and its index has a [checked name](crate::mapping::index_name).
    pub async fn call<T>(&self, method: Method, path: &str, body: &Value) -> Outcome<T>
    where
        T: DeserializeOwned + Send + 'static,
    {
        let body = if body.is_null() { String::new() } else { body.to_string() };
        self.exchange(method, path, "application/json", body).await
    }

    /// Every write is safe to repeat, so no outcome is unknown.
    pub async fn exchange<T>(&self, method: Method, path: &str, kind: &str, body: String) -> Outcome<T>
    where
        T: DeserializeOwned + Send + 'static,
    {
        let url = self.url.join(&format!("./{path}")).expect("a relative path joins any base");
        let mut request = self.http.request(method, url).timeout(TIMEOUT);
        if !body.is_empty() {
            request = request.header(CONTENT_TYPE, kind).body(body);
        }
        if let Some(authorization) = &self.authorization {
            request = request.header(AUTHORIZATION, authorization);
        }
        let reply =
            self.http.send(request).await.map_err(|failure| suggest_certificate(failure).harmless())?;
        if !reply.status.is_success() {
            return Err(refusal::of_reply(&reply));
        }
        blocking(move || serde_json::from_slice(&reply.body).map_err(|_| refusal::not_a_cluster())).await
    }
}
