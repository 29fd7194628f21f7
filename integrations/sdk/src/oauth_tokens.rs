//! Getting and renewing access tokens from any OAuth 2 service.

use std::sync::Arc;

use http::{Method, StatusCode, header::ACCEPT};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use url::{Url, form_urlencoded};

use crate::{
    Consent, Failure, Http, Invitation, Memory, OAuthError, Outcome, Reply, Secret, oauth::not_offered,
};

/// A token is renewed this long before it ends, or halfway through a shorter life.
const MARGIN_SECONDS: i64 = 120;

/// An app that is registered with a service.
pub struct OAuthApp {
    pub client_id: String,
    pub client_secret: Option<Secret>,
    pub token_url: Url,
    /// Where a person signs in. Without it, the app signs in as itself, with client credentials.
    pub authorize_url: Option<Url>,
    pub scope: String,
    /// The service wants the id and the secret by basic authentication, and not in the form.
    pub secret_in_header: bool,
}

/// One connection's tokens, which take up its whole [`Memory`].
#[derive(Clone)]
pub struct OAuthTokens {
    app: Arc<OAuthApp>,
    http: Http,
    memory: Arc<Memory>,
    /// Stands for the settings that decide where tokens go. Those of other settings are never used.
    owner: String,
}

#[derive(Default, Serialize, Deserialize)]
struct Kept {
    owner: String,
    access_token: String,
    refresh_token: Option<String>,
    renew_at: Option<i64>,
}

impl OAuthTokens {
    pub fn new(app: OAuthApp, http: Http) -> Self {
        // A person's approval outlives a change of secret. An app's own token must not hide a wrong one.
        let secret = app.client_secret.as_ref().filter(|_| app.authorize_url.is_none()).map(Secret::expose);
        let owner = digest(&json!([app.token_url.as_str(), app.client_id, app.scope, secret]));
        Self { app: Arc::new(app), http, memory: Arc::default(), owner }
    }

    /// Ties the tokens to the server that they are sent to, so that they don't follow an edit to another.
    #[must_use]
    pub fn only_for(self, server: &str) -> Self {
        Self { owner: digest(&json!([self.owner, server])), ..self }
    }

    pub fn remember_in(&mut self, memory: Arc<Memory>) {
        self.memory = memory;
    }

    pub fn signed_in(&self) -> Option<bool> {
        self.app.authorize_url.as_ref().map(|_| self.kept().is_some())
    }

    pub fn begin_sign_in(&self, invitation: &Invitation) -> Outcome<Url> {
        let page = self.app.authorize_url.clone().ok_or_else(not_offered)?;
        Ok(invitation.url(page, &self.app.client_id, &self.app.scope))
    }

    /// A failure leaves the earlier sign-in in place.
    pub async fn finish_sign_in(&self, consent: Consent) -> Outcome<()> {
        let code = consent.code.map_err(|error| self.explain(&error))?;
        let grant = [
            ("grant_type", "authorization_code"),
            ("code", code.as_str()),
            ("code_verifier", consent.verifier.as_str()),
            ("redirect_uri", consent.callback_url.as_str()),
        ];
        let kept = self.ask(&grant).await?;
        if kept.refresh_token.is_none() && kept.renew_at.is_some() {
            let message = "The service gave a sign-in that expires and cannot be renewed. \
                           Ask for lasting access, which is often the scope offline_access.";
            return Err(Failure::auth("NO_REFRESH_TOKEN", message).at("/scope"));
        }
        self.memory.turn().await.save(&kept).await
    }

    /// An access token that should work. It never fails as `Unknown`, since the caller has sent nothing yet.
    pub async fn token(&self) -> Outcome<String> {
        match self.kept().filter(Kept::is_fresh) {
            Some(kept) => Ok(kept.access_token),
            None => self.renew("").await,
        }
    }

    /// Another token than the one that was refused. Callers with the same one share a renewal.
    pub async fn renew(&self, refused: &str) -> Outcome<String> {
        // A task of its own, since a caller that gave up midway would lose a rotated refresh token.
        let (tokens, refused) = (self.clone(), refused.to_owned());
        let renewed = tokio::spawn(async move { tokens.renew_in_turn(&refused).await }).await;
        renewed.unwrap_or_else(|_| Err(Failure::retry("LOGIN_UNAVAILABLE", "Signing in was interrupted.")))
    }

    async fn renew_in_turn(&self, refused: &str) -> Outcome<String> {
        let turn = self.memory.turn().await;
        let new = match self.kept() {
            Some(kept) if kept.is_fresh() && kept.access_token != refused => return Ok(kept.access_token),
            _ if self.app.authorize_url.is_none() => {
                self.ask(&[("grant_type", "client_credentials"), ("scope", &self.app.scope)]).await?
            }
            Some(Kept { refresh_token: Some(old), .. }) => {
                let new = self.ask(&[("grant_type", "refresh_token"), ("refresh_token", &old)]).await?;
                Kept { refresh_token: new.refresh_token.or(Some(old)), ..new }
            }
            Some(_) => {
                let message = "The sign-in has ended. Reconnect on the connections page.";
                return Err(Failure::auth("SIGN_IN_ENDED", message).titled("The sign-in has ended"));
            }
            None => {
                let message =
                    "Nobody has signed in with these settings yet. Sign in on the connections page.";
                return Err(Failure::auth("NOT_SIGNED_IN", message).titled("Nobody has signed in"));
            }
        };
        turn.save(&new).await?;
        Ok(new.access_token)
    }

    fn kept(&self) -> Option<Kept> {
        Some(self.memory.read::<Kept>()).filter(|kept| kept.owner == self.owner)
    }

    async fn ask(&self, grant: &[(&str, &str)]) -> Outcome<Kept> {
        let OAuthApp { client_id, client_secret, token_url, secret_in_header, .. } = &*self.app;
        let secret = client_secret.as_ref().map_or("", |secret| secret.expose().trim());
        let mut request =
            self.http.request(Method::POST, token_url.clone()).header(ACCEPT, "application/json");
        let mut form = grant.to_vec();
        if *secret_in_header {
            let encoded = |text: &str| form_urlencoded::byte_serialize(text.as_bytes()).collect::<String>();
            request = request.basic_auth(encoded(client_id), Some(encoded(secret)));
        } else {
            form.extend([("client_id", client_id.as_str()), ("client_secret", secret)]);
        }
        form.retain(|(_, value)| !value.is_empty());
        let reply = self.http.send(request.form(&form)).await;
        let reply =
            reply.map_err(|failure| Failure::retry(&failure.code, failure.message).at("/token_url"))?;
        self.read(&reply).map_err(|mut failure| {
            let sent = grant.iter().filter(|(name, _)| *name == "refresh_token").map(|(_, value)| *value);
            for secret in sent.chain([secret]).filter(|secret| !secret.is_empty()) {
                failure.message = failure.message.replace(secret, "********");
            }
            failure
        })
    }

    fn read(&self, reply: &Reply) -> Outcome<Kept> {
        let (host, status) = (self.app.token_url.authority(), reply.status);
        let body: Value = serde_json::from_slice(&reply.body).unwrap_or_default();
        let text = |name: &str| body[name].as_str().filter(|text| !text.is_empty()).map(String::from);
        if let Some(access_token) = text("access_token").filter(|_| status.is_success()) {
            let life = body["expires_in"].as_i64().or_else(|| text("expires_in")?.parse().ok());
            let renew_at = life
                .filter(|life| *life > 0)
                .map(|life| Timestamp::now().as_second().saturating_add(life - MARGIN_SECONDS.min(life / 2)));
            let (owner, refresh_token) = (self.owner.clone(), text("refresh_token"));
            return Ok(Kept { owner, access_token, refresh_token, renew_at });
        }
        let unavailable = format!("Sign-in at {host} is unavailable ({status}).");
        Err(match OAuthError::deserialize(&body) {
            _ if status == StatusCode::TOO_MANY_REQUESTS => {
                Failure::throttled("LOGIN_UNAVAILABLE", unavailable, reply.retry_after())
            }
            _ if status.is_server_error() => Failure::retry("LOGIN_UNAVAILABLE", unavailable),
            // Some services refuse with 200.
            Ok(refusal) => self.explain(&refusal),
            Err(_) => {
                let message =
                    format!("{host} answered {status}, and gave no token. Check the token URL and the app.");
                Failure::auth("NO_TOKEN", message).at("/token_url").titled("The sign-in was refused")
            }
        })
    }

    fn explain(&self, OAuthError { error, error_description }: &OAuthError) -> Failure {
        let said = error_description.lines().next().unwrap_or(error);
        let said: String = said.trim_end_matches('.').chars().take(300).collect();
        let (advice, pointer) = match error.as_str() {
            "temporarily_unavailable" | "server_error" => {
                return Failure::retry(
                    "LOGIN_UNAVAILABLE",
                    format!("Sign-in is unavailable just now ({said})."),
                );
            }
            "invalid_client" => ("Copy the app's id and secret again.", Some("/client_secret")),
            "unauthorized_client" | "unsupported_grant_type" => {
                ("Check that the app may sign in this way.", Some("/client_id"))
            }
            "invalid_scope" => ("Check the scopes.", Some("/scope")),
            "access_denied" => ("Sign in again, and allow the access.", None),
            _ if self.app.authorize_url.is_some() => ("Reconnect on the connections page.", None),
            _ => ("Check the app's settings.", None),
        };
        let message = format!("{} refused to sign in ({said}). {advice}", self.app.token_url.authority());
        let failure = Failure::auth("SIGN_IN_REFUSED", message).titled("The sign-in was refused");
        Failure { pointer: pointer.map(Into::into), ..failure }
    }
}

impl Kept {
    fn is_fresh(&self) -> bool {
        self.renew_at.is_none_or(|at| Timestamp::now().as_second() < at)
    }
}

fn digest(value: &Value) -> String {
    hex::encode(Sha256::digest(value.to_string()))
}
