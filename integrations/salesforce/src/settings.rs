use leadwire_sdk::{Failure, Outcome, Secret, Span, choices};
use schemars::JsonSchema;
use serde::Deserialize;
use url::{Host, Url};

use crate::{
    api::{Credentials, Flow, PrivateKey},
    id,
};

const DEFAULT_API_SHARE: u8 = 80;
const DEFAULT_API_VERSION: u16 = 66;
/// The first version that has both `FIELDS(ALL)` and the duplicate rule header.
const OLDEST_API_VERSION: u16 = 52;

/// A Salesforce org, reached through an External Client App.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Settings {
    /// How Leadwire signs in: as the app's Run As user, as a user that a certificate vouches for, or as
    /// whoever signs in through the browser.
    #[schemars(with = "Option<String>", extend("enum" = ["client_credentials", "jwt", "browser", null]))]
    #[schemars(extend("default" = "client_credentials"))]
    #[schemars(title = "Sign-in method")]
    #[schemars(extend("x-choices" = choices([
        ("client_credentials", "Client credentials"),
        ("jwt", "Certificate (JWT)"),
        ("browser", "Sign in through the browser"),
    ])))]
    pub auth: Option<Auth>,
    /// Your org's address, such as https://acme.my.salesforce.com. It is in Setup under My Domain.
    #[schemars(title = "My Domain URL")]
    #[schemars(extend("x-address" = true))]
    pub login_url: String,
    /// The app's Consumer Key.
    #[schemars(title = "Consumer key")]
    pub client_id: String,
    /// The app's Consumer Secret.
    #[schemars(title = "Consumer secret", extend("x-only-for" = { "auth": ["client_credentials", "browser"] }))]
    pub client_secret: Option<Secret>,
    /// The Salesforce username of the user to work as.
    #[schemars(title = "Username", extend("x-only-for" = { "auth": ["jwt"] }))]
    pub username: Option<String>,
    /// The RSA key of the certificate that the app holds.
    #[schemars(title = "Private key", extend("x-only-for" = { "auth": ["jwt"] }))]
    #[schemars(extend("contentMediaType" = "application/x-pem-file"))]
    pub private_key: Option<Secret>,
    /// The only org that this connection may reach. Left empty, it keeps to the org that it has.
    /// Enter another's id to switch, as after a sandbox refresh.
    #[schemars(title = "Org id", extend("x-advanced" = true))]
    pub org_id: Option<String>,
    /// Zaps wait once the org, with all its tools, has used this percentage of its daily API calls.
    /// At 100 they go on until Salesforce refuses.
    #[schemars(title = "Share of the API allowance", extend("default" = DEFAULT_API_SHARE, "x-advanced" = true))]
    pub api_share: Option<u64>,
    /// When a create gets no answer, how long to look for its record before sending it again.
    /// Salesforce can take 10 minutes to finish a call, so a shorter time risks a duplicate.
    #[schemars(extend("default" = "11m"))]
    #[schemars(title = "Wait before sending again", extend("x-advanced" = true))]
    pub settle: Option<Span>,
    /// The API name of a text field, marked Unique and External ID, that Leadwire may fill in.
    /// On objects that have it, a create that gets no answer is sent again at once, and safely.
    #[schemars(title = "Field for Leadwire’s key", extend("x-advanced" = true))]
    pub idempotency_field: Option<String>,
    /// The version of Salesforce's API to use.
    #[schemars(extend("default" = "66.0"))]
    #[schemars(title = "API version")]
    #[schemars(extend("x-advanced" = true))]
    pub api_version: Option<String>,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Auth {
    #[default]
    ClientCredentials,
    Jwt,
    Browser,
}

impl Settings {
    pub(crate) fn credentials(&self) -> Outcome<Credentials> {
        let (login_url, client_id) = (self.login_url()?, self.client_id.trim().to_owned());
        if client_id.is_empty() {
            return Err(Failure::invalid("/client_id", "Enter the app's Consumer Key."));
        }
        let org_id = filled(&self.org_id).map(|typed| {
            let message = "An org's id has 15 or 18 characters and begins with 00D. It is in Setup under Company Information.";
            id::full(typed).filter(|id| id.starts_with("00D")).ok_or_else(|| Failure::invalid("/org_id", message))
        });
        Ok(Credentials { login_url, client_id, flow: self.flow()?, org_id: org_id.transpose()? })
    }

    fn flow(&self) -> Outcome<Flow> {
        let given =
            |secret: &Option<Secret>| secret.clone().filter(|secret| !secret.expose().trim().is_empty());
        let (secret, key) = (given(&self.client_secret), given(&self.private_key));
        Ok(match self.auth.unwrap_or_default() {
            Auth::Browser => Flow::Browser { secret },
            Auth::ClientCredentials => Flow::ClientCredentials {
                secret: secret
                    .ok_or_else(|| Failure::invalid("/client_secret", "Enter the app's Consumer Secret."))?,
            },
            Auth::Jwt => {
                let username = filled(&self.username)
                    .ok_or_else(|| Failure::invalid("/username", "Enter the user's Salesforce username."))?;
                let key = key.ok_or_else(|| Failure::invalid("/private_key", "Paste the private key."))?;
                Flow::Jwt { username: username.into(), key: Box::new(PrivateKey::parse(key.expose())?) }
            }
        })
    }

    pub(crate) fn api_share(&self) -> Outcome<u8> {
        let share = self.api_share.map_or(Ok(DEFAULT_API_SHARE), u8::try_from).ok();
        let refusal = || Failure::invalid("/api_share", "The share is a percentage, from 1 to 100.");
        share.filter(|share| (1..=100).contains(share)).ok_or_else(refusal)
    }

    fn login_url(&self) -> Outcome<Url> {
        let typed = self.login_url.trim();
        let refuse = |why: &str| Failure::invalid("/login_url", why);
        let with_scheme = if typed.contains("://") { typed.to_owned() } else { format!("https://{typed}") };
        let url = origin(&with_scheme).map_err(|why| refuse(&format!("The login URL {why}.")))?;
        let host = url.host_str().unwrap_or_default();
        let is_shared = matches!(host, "login.salesforce.com" | "test.salesforce.com");
        if is_shared && self.auth.unwrap_or_default() == Auth::ClientCredentials {
            return Err(refuse(&format!(
                "{host} does not take client credentials. Use your My Domain URL, such as \
                 https://acme.my.salesforce.com, which is in Setup under My Domain."
            )));
        }
        match [".lightning.force.com", ".my.salesforce-setup.com"]
            .iter()
            .find_map(|end| host.strip_suffix(end))
        {
            Some(name) => Err(refuse(&format!(
                "{host} serves Salesforce's pages and not its API. Use https://{name}.my.salesforce.com."
            ))),
            None => Ok(url),
        }
    }

    pub(crate) fn api_version(&self) -> Outcome<u16> {
        filled(&self.api_version).map_or(Ok(DEFAULT_API_VERSION), read_api_version)
    }
}

pub(crate) fn read_api_version(typed: &str) -> Outcome<u16> {
    let digits = typed.trim_start_matches(['v', 'V']).trim_end_matches(".0");
    digits.parse().ok().filter(|version| *version >= OLDEST_API_VERSION).ok_or_else(|| {
        let message = format!("The API version must be {OLDEST_API_VERSION}.0 or later, not “{typed}”.");
        Failure::invalid("/api_version", message).with_value(typed)
    })
}

pub(crate) fn filled(setting: &Option<String>) -> Option<&str> {
    setting.as_deref().map(str::trim).filter(|text| !text.is_empty())
}

/// The root of a server to which credentials may be sent, or the end of a sentence that says why not.
pub(crate) fn origin(text: &str) -> Result<Url, &'static str> {
    const NOT_A_URL: &str = "is not a web address such as https://acme.my.salesforce.com";
    let url = Url::parse(text).map_err(|_| NOT_A_URL)?;
    let is_local = match url.host().ok_or(NOT_A_URL)? {
        Host::Domain(name) => name == "localhost",
        Host::Ipv4(address) => address.is_loopback() || address.is_private(),
        Host::Ipv6(address) => address.is_loopback() || address.is_unique_local(),
    };
    if url.scheme() != "https" && !(url.scheme() == "http" && is_local) {
        return Err("must begin with https://, unless it is a loopback or private IP address");
    }
    Url::parse(&url.origin().ascii_serialization()).map_err(|_| NOT_A_URL)
}
