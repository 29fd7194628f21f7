//! The `http` connection: one server, and the credentials that go there and nowhere else.

mod proof;
mod settings;

use std::sync::Arc;

use http::{HeaderMap, HeaderName, StatusCode};
use leadwire_sdk::{
    Connection, Consent, Failure, FailureClass, Http, Invitation, Memory, Network, OAuthApp, OAuthTokens,
    Optional, Outcome, Reply, Secret, Standing,
};
use url::Url;

use self::{
    proof::Proof,
    settings::{Auth, Settings},
};
use crate::request::{Call, Target, web_url};

pub type Web = Optional<Account>;

pub struct Account {
    pub base: Url,
    credential: Credential,
    test_path: Option<String>,
    trusted: Http,
    /// For a redirect to another server.
    pub guarded: Http,
}

enum Credential {
    Fixed(Proof),
    OAuth(OAuthTokens),
}

impl Connection for Account {
    const KEY: &'static str = "http";
    const TITLE: &'static str = "Web service";
    const CONCURRENCY: usize = 16;

    type Settings = Settings;

    fn open(settings: Settings, network: &Network) -> Outcome<Self> {
        let base = url_at("/base_url", Some(&settings.base_url))?;
        if base.query().is_some() || base.fragment().is_some() {
            let message =
                "End the base URL before its question mark. A key for the URL has a setting of its own.";
            return Err(Failure::invalid("/base_url", message));
        }
        let test_path = text(&settings.test_path).map(|path| format!("/{}", path.trim_start_matches('/')));
        let (trusted, guarded) = (network.trusted.clone(), network.guarded.clone());
        let credential = Credential::of(&settings, &base, &trusted)?;
        Ok(Self { base, credential, test_path, trusted, guarded })
    }

    fn remember_in(&mut self, memory: Arc<Memory>) {
        if let Credential::OAuth(tokens) = &mut self.credential {
            tokens.remember_in(memory);
        }
    }

    fn standing(&self) -> Standing {
        let signed_in = self.tokens().ok().and_then(OAuthTokens::signed_in);
        Standing { account: Some(self.base.authority().into()), signed_in, ..Standing::default() }
    }

    async fn begin_sign_in(&self, invitation: &Invitation) -> Outcome<Url> {
        self.tokens()?.begin_sign_in(invitation)
    }

    async fn finish_sign_in(&self, consent: Consent) -> Outcome<()> {
        self.tokens()?.finish_sign_in(consent).await
    }

    async fn test(&self) -> Outcome<String> {
        let host = self.base.authority();
        let url = Target::Path(self.test_path.clone().unwrap_or_default()).on(&self.base)?;
        let call = Call::get(url, HeaderMap::new());
        let reply = self.exchange(&call).await.map_err(|failure| match failure.pointer {
            Some(_) => failure,
            None => failure.at("/base_url"),
        })?;
        let status = reply.status;
        match &self.test_path {
            Some(path) if status.is_success() => Ok(format!("{host} accepted the credentials at {path}.")),
            None if status != StatusCode::UNAUTHORIZED && !status.is_server_error() => Ok(format!(
                "{host} answered {status}. To be sure that it accepts the credentials, give a path to test with."
            )),
            _ if status == StatusCode::UNAUTHORIZED => Err(call.refusal(&reply, true)),
            Some(_) => Err(call.refusal(&reply, true).at("/test_path")),
            None => Err(call.refusal(&reply, true).at("/base_url")),
        }
    }
}

impl Account {
    /// One request to its own server. A token that is refused is renewed once.
    pub async fn exchange(&self, call: &Call) -> Outcome<Reply> {
        let tokens = match &self.credential {
            Credential::Fixed(proof) => return self.prove(call, proof).await,
            Credential::OAuth(tokens) => tokens,
        };
        let bearer = |token: &str| {
            Proof::bearer(token, "/token_url")
                .map_err(|failure| Failure { class: FailureClass::Auth, ..failure })
        };
        let token = tokens.token().await?;
        let reply = self.prove(call, &bearer(&token)?).await?;
        if reply.status != StatusCode::UNAUTHORIZED {
            return Ok(reply);
        }
        self.prove(call, &bearer(&tokens.renew(&token).await?)?).await
    }

    async fn prove(&self, call: &Call, proof: &Proof) -> Outcome<Reply> {
        let mut call = call.clone();
        proof.add_to(&mut call.url, &mut call.headers);
        let mut reply = call.exchange(&self.trusted).await?;
        proof.hide_in(&mut reply);
        Ok(reply)
    }

    fn tokens(&self) -> Outcome<&OAuthTokens> {
        match &self.credential {
            Credential::OAuth(tokens) => Ok(tokens),
            Credential::Fixed(_) => Err(Failure::invalid("/auth", "This connection does not use OAuth.")),
        }
    }
}

impl Credential {
    fn of(settings: &Settings, base: &Url, http: &Http) -> Outcome<Self> {
        let key_name = || needed("/key_name", text(&settings.key_name));
        let key = || needed("/key", secret(&settings.key));
        Ok(Self::Fixed(match settings.auth {
            Auth::None => Proof::default(),
            Auth::Bearer => Proof::bearer(needed("/token", secret(&settings.token))?, "/token")?,
            Auth::Query => Proof::parameter(key_name()?, key()?),
            Auth::Header => {
                let name = HeaderName::try_from(key_name()?).map_err(|_| {
                    Failure::invalid(
                        "/key_name",
                        "This is not a header's name. Use letters, digits and hyphens.",
                    )
                })?;
                Proof::header(name, key()?, "/key")?
            }
            Auth::Basic => {
                let password = needed("/password", settings.password.as_ref().map(Secret::expose))?;
                Proof::basic(text(&settings.username).unwrap_or_default(), password)?
            }
            Auth::Oauth2 | Auth::ClientCredentials => {
                let tokens = OAuthTokens::new(app_of(settings)?, http.clone());
                return Ok(Self::OAuth(tokens.only_for(&base.origin().ascii_serialization())));
            }
        }))
    }
}

fn app_of(settings: &Settings) -> Outcome<OAuthApp> {
    let client_id = needed("/client_id", text(&settings.client_id))?.into();
    let authorize_url = match settings.auth {
        Auth::Oauth2 => Some(url_at("/authorize_url", text(&settings.authorize_url))?),
        _ => needed("/client_secret", secret(&settings.client_secret)).map(|_| None)?,
    };
    Ok(OAuthApp {
        client_id,
        client_secret: settings.client_secret.clone(),
        token_url: url_at("/token_url", text(&settings.token_url))?,
        authorize_url,
        scope: text(&settings.scope).unwrap_or_default().into(),
        secret_in_header: settings.secret_in_header,
    })
}

fn text(setting: &Option<String>) -> Option<&str> {
    setting.as_deref().map(str::trim).filter(|text| !text.is_empty())
}

fn secret(setting: &Option<Secret>) -> Option<&str> {
    setting.as_ref().map(|secret| secret.expose().trim())
}

fn needed<'a>(pointer: &str, text: Option<&'a str>) -> Outcome<&'a str> {
    let missing = || Failure::invalid(pointer, "This way of signing in needs this setting.");
    text.filter(|text| !text.is_empty()).ok_or_else(missing)
}

fn url_at(pointer: &str, text: Option<&str>) -> Outcome<Url> {
    web_url(Url::parse(needed(pointer, text)?)).map_err(|message| Failure::invalid(pointer, message))
}
