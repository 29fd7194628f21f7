//! Signing in, with a password or with an OAuth token.

use leadwire_sdk::{
    Consent, Failure, FailureClass, Invitation, Memory, Network, OAuthApp, OAuthTokens, Outcome, Secret,
    Standing, web_url,
};
use schemars::JsonSchema;
use serde::Deserialize;
use url::Url;

use super::{
    Server,
    provider::{Auth, Protocol, Provider},
};

const BY_OAUTH: [&str; 3] = ["google", "microsoft", "microsoft_app"];

#[derive(Deserialize, JsonSchema)]
pub(crate) struct SignIn {
    /// How to sign in. Microsoft 365 takes no password.
    #[serde(default)]
    #[schemars(title = "Provider", extend("default" = "password", "x-choices" = Auth::choices()))]
    #[schemars(extend("x-address" = true))]
    auth: Auth,
    /// The name to sign in with, which is usually the mailbox's address.
    #[schemars(title = "Username")]
    username: Option<String>,
    /// The mailbox's password. Gmail needs an app password.
    #[schemars(title = "Password", extend("x-only-for" = { "auth": ["password"] }))]
    password: Option<Secret>,
    /// The Directory (tenant) ID on the app's overview page.
    #[schemars(title = "Tenant ID", extend("x-only-for" = { "auth": ["microsoft", "microsoft_app"] }))]
    tenant: Option<String>,
    /// The ID of the app that you registered with the provider.
    #[schemars(title = "Client ID", extend("x-only-for" = { "auth": BY_OAUTH }))]
    client_id: Option<String>,
    /// The app's secret.
    #[schemars(title = "Client secret", extend("x-only-for" = { "auth": BY_OAUTH }))]
    client_secret: Option<Secret>,
    /// Only to replace the provider's own sign-in page, as in a government cloud.
    #[schemars(title = "Sign-in URL", extend("x-only-for" = { "auth": ["google", "microsoft"] }))]
    #[schemars(extend("x-advanced" = true))]
    authorize_url: Option<String>,
    /// Only to replace the provider's own address for tokens.
    #[schemars(title = "Token URL", extend("x-only-for" = { "auth": BY_OAUTH }))]
    #[schemars(extend("x-advanced" = true, "x-address" = true))]
    token_url: Option<String>,
    /// Only to replace the permissions that are asked for.
    #[schemars(title = "Scope", extend("x-only-for" = { "auth": BY_OAUTH }, "x-advanced" = true))]
    scope: Option<String>,
}

#[derive(Clone)]
pub(crate) struct Login {
    pub username: String,
    means: Means,
}

#[derive(Clone)]
enum Means {
    Password(Secret),
    OAuth { tokens: Box<OAuthTokens>, advice: &'static str },
}

/// What one attempt shows to the server.
pub(crate) enum Proof {
    Password(String),
    Token(String),
}

fn given(text: &Option<String>) -> Option<&str> {
    text.as_deref().map(str::trim).filter(|text| !text.is_empty())
}

fn one_line<'a>(text: Option<&'a str>, setting: &str, name: &str) -> Outcome<&'a str> {
    text.filter(|text| !text.is_empty() && !text.contains(char::is_control))
        .ok_or_else(|| Failure::invalid(format!("/{setting}"), format!("Enter the {name}, on one line.")))
}

impl SignIn {
    /// The server that was named, or else the provider's own.
    pub fn host(&self, named: Option<String>, protocol: Protocol) -> String {
        let usual = self.auth.provider(protocol).map(|provider| provider.host);
        given(&named).or(usual).unwrap_or_default().into()
    }

    pub fn is_blank(&self) -> bool {
        let no_password = self.password.as_ref().is_none_or(|password| password.expose().is_empty());
        self.auth == Auth::Password && given(&self.username).is_none() && no_password
    }

    pub fn open(self, protocol: Protocol, server: &Server, network: &Network) -> Outcome<Login> {
        let username = one_line(given(&self.username), "username", "username")?.to_owned();
        let means = match self.auth.provider(protocol) {
            Some(provider) => {
                let tokens = OAuthTokens::new(self.app(&provider, &username)?, network.trusted.clone())
                    .only_for(&server.to_string());
                Means::OAuth { tokens: Box::new(tokens), advice: provider.advice }
            }
            None => {
                one_line(self.password.as_ref().map(Secret::expose), "password", "password")?;
                Means::Password(self.password.expect("it was just read"))
            }
        };
        Ok(Login { username, means })
    }

    fn app(&self, provider: &Provider, username: &str) -> Outcome<OAuthApp> {
        let tenant =
            given(&self.tenant).filter(|tenant| pattern!(r"^[A-Za-z0-9][A-Za-z0-9.-]*$").is_match(tenant));
        let url = |own: &Option<String>, usual: &str, pointer: &str| {
            let text = match (given(own), tenant) {
                (Some(own), _) => own.to_owned(),
                (None, None) if usual.contains("{tenant}") => {
                    let message = "Enter the Directory (tenant) ID from the app's overview page.";
                    return Err(Failure::invalid("/tenant", message));
                }
                (None, tenant) => usual.replace("{tenant}", tenant.unwrap_or_default()),
            };
            web_url(&text).ok_or_else(|| {
                Failure::invalid(pointer, format!("“{text}” is not a web address. It starts with https://."))
            })
        };
        let page = provider.authorize_url.map(|usual| url(&self.authorize_url, usual, "/authorize_url"));
        let mut authorize_url = page.transpose()?;
        if let Some(url) = &mut authorize_url {
            url.query_pairs_mut().extend_pairs(provider.authorize_query).append_pair("login_hint", username);
        }
        let token_url = url(&self.token_url, provider.token_url, "/token_url")?;
        let client_id = one_line(given(&self.client_id), "client_id", "client ID")?.into();
        one_line(self.client_secret.as_ref().map(Secret::expose), "client_secret", "client secret")?;
        Ok(OAuthApp {
            client_id,
            client_secret: self.client_secret.clone(),
            token_url,
            authorize_url,
            scope: given(&self.scope).unwrap_or(provider.scope).into(),
            secret_in_header: false,
        })
    }
}

impl Login {
    fn tokens(&self) -> Outcome<&OAuthTokens> {
        match &self.means {
            Means::OAuth { tokens, .. } => Ok(tokens),
            Means::Password(_) => Err(Failure::invalid("/auth", "This connection signs in with a password.")),
        }
    }

    pub fn remember_in(&mut self, memory: std::sync::Arc<Memory>) {
        if let Means::OAuth { tokens, .. } = &mut self.means {
            tokens.remember_in(memory);
        }
    }

    pub fn standing(&self) -> Standing {
        Standing { signed_in: self.tokens().ok().and_then(OAuthTokens::signed_in), ..Standing::default() }
    }

    pub fn begin_sign_in(&self, invitation: &Invitation) -> Outcome<Url> {
        self.tokens()?.begin_sign_in(invitation)
    }

    pub async fn finish_sign_in(&self, consent: Consent) -> Outcome<()> {
        self.tokens()?.finish_sign_in(consent).await
    }

    pub async fn proof(&self) -> Outcome<Proof> {
        match &self.means {
            Means::Password(password) => Ok(Proof::Password(password.expose().into())),
            Means::OAuth { tokens, .. } => tokens.token().await.map(Proof::Token),
        }
    }

    /// What to try once more with. A token can end before its time, and a password can't.
    pub async fn second_proof(&self, first: &Proof, failure: Failure) -> Outcome<Proof> {
        match first {
            Proof::Token(token) if failure.class == FailureClass::Auth => {
                self.tokens()?.renew(token).await.map(Proof::Token)
            }
            _ => Err(failure),
        }
    }

    /// The SASL mechanism that carries a proof in one message, and that message.
    pub fn sasl(&self, proof: &Proof) -> (&'static str, String) {
        let username = &self.username;
        match proof {
            Proof::Password(password) => ("PLAIN", format!("\0{username}\0{password}")),
            Proof::Token(token) => ("XOAUTH2", format!("user={username}\x01auth=Bearer {token}\x01\x01")),
        }
    }

    pub fn not_offered(&self) -> Failure {
        let what = if self.tokens().is_ok() { "OAuth sign-in" } else { "password" };
        let message =
            format!("The mail server takes no {what} on this connection. It may need tls or starttls.");
        Failure::auth("LOGIN_DISABLED", message).at("/security")
    }

    pub fn refused(&self, host: &str, said: &str) -> Failure {
        let (what, advice, pointer) = match &self.means {
            Means::OAuth { advice, .. } => ("its sign-in", *advice, "/username"),
            Means::Password(_) => ("its password", password_advice(host), "/password"),
        };
        let message = format!(
            "The mail server refused the username “{}” or {what}. It said “{said}”. {advice}",
            self.username
        );
        Failure::auth("SIGN_IN_REFUSED", message.trim_end()).at(pointer)
    }
}

fn password_advice(host: &str) -> &'static str {
    match host.to_ascii_lowercase().split_once('.').map_or("", |(_, domain)| domain) {
        "gmail.com" => "Gmail needs an app password, not the account's own.",
        "office365.com" | "outlook.com" => "Choose Microsoft 365 as the provider, which needs no password.",
        _ => "",
    }
}
