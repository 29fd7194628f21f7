use std::{sync::Arc, time::Duration};

use leadwire_sdk::{Connection, Consent, Failure, Invitation, Memory, Network, Outcome, Standing};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use url::Url;

use crate::{
    account::{Login, Protocol, Security, Server, SignIn},
    protocol::{Access, Session, on_own_thread},
    rules,
};

/// A mailbox to read: Gmail, Microsoft 365 or any mail server that offers IMAP.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Settings {
    /// The name of the incoming mail server, such as imap.example.com. Google's and Microsoft's are known.
    #[schemars(title = "Mail server", extend("x-address" = true))]
    host: Option<String>,
    /// Leave it empty for the usual port: 993 with TLS, and otherwise 143.
    #[schemars(range(min = 1))]
    #[schemars(title = "Port", extend("x-advanced" = true, "x-address" = true))]
    port: Option<u16>,
    /// How the connection is encrypted. Without encryption, the password and the mail travel unprotected.
    #[schemars(title = "Encryption", extend("x-advanced" = true, "x-address" = true))]
    #[schemars(extend("default" = "tls", "x-choices" = Security::choices()))]
    security: Option<Security>,
    #[serde(flatten)]
    sign_in: SignIn,
    /// Only for a server with a private or self-signed certificate: that certificate, or its
    /// authority's, as PEM text. It is then the only one trusted.
    #[schemars(title = "Certificate", extend("x-advanced" = true, "x-address" = true))]
    #[schemars(extend("format" = "multiline", "contentMediaType" = "application/x-pem-file"))]
    ca_certificate: Option<String>,
}

#[derive(Clone, Copy, Debug)]
pub struct Timers {
    /// How long the server may take to answer a command.
    pub command: Duration,
    /// How long one IDLE lasts. Routers forget a quiet connection after about four minutes.
    pub idle: Duration,
    /// The time between checks on a server without IDLE.
    pub poll: Duration,
    /// The wait before reconnecting, which doubles up to `longest_retry`.
    pub first_retry: Duration,
    pub longest_retry: Duration,
    /// The wait after a refused password. Quick repeats get accounts locked.
    pub refused_retry: Duration,
}

impl Default for Timers {
    fn default() -> Self {
        Self {
            command: Duration::from_secs(30),
            idle: Duration::from_secs(120),
            poll: Duration::from_secs(30),
            first_retry: Duration::from_secs(1),
            longest_retry: Duration::from_secs(30),
            refused_retry: Duration::from_secs(600),
        }
    }
}

#[derive(Clone)]
pub struct Mailbox {
    pub(crate) server: Server,
    pub(crate) login: Login,
    pub timers: Timers,
}

impl Mailbox {
    /// Whose mail this is. A new port, certificate or way to sign in leaves it the same.
    pub(crate) fn account(&self) -> String {
        format!("{} at {}", self.login.username, self.server.host()).to_lowercase()
    }

    /// Signs in for one piece of work.
    pub(crate) async fn visit<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Session) -> Outcome<T> + Send + 'static,
    ) -> Outcome<T> {
        let mailbox = self.clone();
        on_own_thread(Default::default(), move |host| work(&mut Session::sign_in(&mailbox, host)?)).await
    }
}

impl Connection for Mailbox {
    const KEY: &'static str = "imap";
    const TITLE: &'static str = "Email (IMAP)";
    const QUERIES: &'static [&'static str] = &["folders", "rule"];

    type Settings = Settings;

    fn open(settings: Settings, network: &Network) -> Outcome<Self> {
        let Settings { host, port, security, sign_in, ca_certificate } = settings;
        let (host, security) = (sign_in.host(host, Protocol::Imap), security.unwrap_or(Security::Tls));
        let port = port.unwrap_or(if security == Security::Tls { 993 } else { 143 });
        let server = Server::new(&host, port, security, ca_certificate.as_deref(), network)?;
        let login = sign_in.open(Protocol::Imap, &server, network)?;
        Ok(Self { server, login, timers: Timers::default() })
    }

    fn remember_in(&mut self, memory: Arc<Memory>) {
        self.login.remember_in(memory);
    }

    fn standing(&self) -> Standing {
        self.login.standing()
    }

    async fn begin_sign_in(&self, invitation: &Invitation) -> Outcome<Url> {
        self.login.begin_sign_in(invitation)
    }

    async fn finish_sign_in(&self, consent: Consent) -> Outcome<()> {
        self.login.finish_sign_in(consent).await
    }

    async fn test(&self) -> Outcome<String> {
        // Some servers accept the sign-in and then refuse everything else.
        let count = self.visit(|session| session.open("INBOX", Access::Read)).await?.count;
        let (host, username, plural) =
            (self.server.host(), &self.login.username, if count == 1 { "" } else { "s" });
        Ok(format!("Signed in to {host} as {username}. INBOX holds {count} message{plural}."))
    }

    async fn query(&self, name: &str, params: Value) -> Outcome<Value> {
        match name {
            "folders" => {
                let folders = self.visit(Session::folders).await?;
                Ok(json!({ "items": folders.iter().map(|name| json!({ "name": name })).collect::<Vec<_>>() }))
            }
            "rule" => on_own_thread(Default::default(), move |_| rules::check(&params)).await,
            _ => Err(Failure::permanent("UNKNOWN_QUERY", format!("There is no query “{name}”."))),
        }
    }
}

#[test]
fn a_provider_fills_in_its_server() {
    let network = Network::new(Vec::new()).unwrap();
    for (auth, reads, sends) in [
        ("google", "imap.gmail.com (port 993)", "smtp.gmail.com (port 587)"),
        ("microsoft", "outlook.office365.com (port 993)", "smtp.office365.com (port 587)"),
    ] {
        let settings = json!({
            "auth": auth, "username": "ann@example.com", "tenant": "acme", "client_id": "a", "client_secret": "b",
        });
        let mailbox = Mailbox::open(leadwire_sdk::decode(&settings).unwrap(), &network).unwrap();
        let outbox = crate::smtp::Outbox::open(leadwire_sdk::decode(&settings).unwrap(), &network).unwrap();
        assert_eq!([mailbox.server.to_string(), outbox.server.to_string()], [reads, sends]);
    }
}
