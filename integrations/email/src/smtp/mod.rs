//! The connection for sending.

mod session;
mod wire;

use std::sync::Arc;

use leadwire_sdk::{
    Connection, Consent, Failure, FailureClass, Invitation, Memory, Network, Outcome, Standing,
};
use lettre::message::Mailbox;
use schemars::JsonSchema;
use serde::Deserialize;
pub(crate) use session::{Envelope, Session};
use url::Url;

use crate::{
    account::{Login, Protocol, Security, Server, SignIn},
    send::address,
};

/// An account to send email from: Gmail, Microsoft 365 or any mail server that offers SMTP.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Settings {
    /// The name of the outgoing mail server, such as smtp.example.com. Google's and Microsoft's are known.
    #[schemars(title = "Mail server", extend("x-address" = true))]
    host: Option<String>,
    /// Leave it empty for the usual port: 587 with STARTTLS, 465 with TLS, and otherwise 25.
    #[schemars(range(min = 1))]
    #[schemars(title = "Port", extend("x-advanced" = true, "x-address" = true))]
    port: Option<u16>,
    /// How the connection is encrypted. Without encryption, the password and the mail travel unprotected.
    #[schemars(title = "Encryption", extend("x-advanced" = true, "x-address" = true))]
    #[schemars(extend("default" = "starttls", "x-choices" = Security::choices()))]
    security: Option<Security>,
    #[serde(flatten)]
    sign_in: SignIn,
    /// The sender that people see, such as Acme Sales <sales@example.com>. Without one, it is the username.
    #[schemars(title = "Send as")]
    from: Option<String>,
    /// Only for a server with a private or self-signed certificate: that certificate, or its
    /// authority's, as PEM text. It is then the only one trusted.
    #[schemars(title = "Certificate", extend("x-advanced" = true, "x-address" = true))]
    #[schemars(extend("format" = "multiline", "contentMediaType" = "application/x-pem-file"))]
    ca_certificate: Option<String>,
}

pub struct Outbox {
    pub(crate) server: Server,
    /// None for a relay that knows Leadwire by its address.
    login: Option<Login>,
    pub(crate) from: Mailbox,
}

impl Outbox {
    fn login(&self) -> Outcome<&Login> {
        self.login.as_ref().ok_or_else(|| Failure::invalid("/auth", "This connection does not sign in."))
    }
}

impl Connection for Outbox {
    const KEY: &'static str = "smtp";
    const TITLE: &'static str = "Outgoing email (SMTP)";
    /// Microsoft 365 allows three.
    const CONCURRENCY: usize = 2;

    type Settings = Settings;

    fn open(settings: Settings, network: &Network) -> Outcome<Self> {
        let Settings { host, port, security, sign_in, from, ca_certificate } = settings;
        let (port, security) = match (port, security.unwrap_or(Security::Starttls)) {
            // That port never greets without TLS.
            (Some(465), Security::Starttls) | (None, Security::Tls) => (465, Security::Tls),
            (Some(port), security) => (port, security),
            (None, Security::Starttls) => (587, Security::Starttls),
            (None, Security::None) => (25, Security::None),
        };
        let host = sign_in.host(host, Protocol::Smtp);
        let server = Server::new(&host, port, security, ca_certificate.as_deref(), network)?;
        let login =
            (!sign_in.is_blank()).then(|| sign_in.open(Protocol::Smtp, &server, network)).transpose()?;
        let from = from.filter(|from| !from.trim().is_empty());
        let from = from.as_deref().or(login.as_ref().map(|login| &*login.username)).and_then(address::one);
        let from = from.ok_or_else(|| {
            Failure::invalid("/from", "Enter the address to send as, like Acme Sales <sales@example.com>.")
        })?;
        Ok(Self { server, login, from })
    }

    fn remember_in(&mut self, memory: Arc<Memory>) {
        if let Some(login) = &mut self.login {
            login.remember_in(memory);
        }
    }

    fn standing(&self) -> Standing {
        self.login.as_ref().map(Login::standing).unwrap_or_default()
    }

    async fn begin_sign_in(&self, invitation: &Invitation) -> Outcome<Url> {
        self.login()?.begin_sign_in(invitation)
    }

    async fn finish_sign_in(&self, consent: Consent) -> Outcome<()> {
        self.login()?.finish_sign_in(consent).await
    }

    async fn test(&self) -> Outcome<String> {
        let mut session = Session::open(self).await?;
        session.begin(&self.from.email, false).await?;
        session.quit().await;
        Ok(format!("{} is ready to send as {}. Nothing was sent.", self.server.host(), self.from.email))
    }

    fn probe(&self) -> Option<impl Future<Output = Outcome<()>> + Send> {
        Some(async {
            match self.test().await {
                // A step may name another sender.
                Err(failure) if failure.class != FailureClass::Permanent => Err(failure),
                _ => Ok(()),
            }
        })
    }
}
