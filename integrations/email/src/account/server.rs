//! Reaching a mail server, with a plain reason for each way that fails.

use std::{fmt, io, sync::Arc, time::Duration};

use leadwire_sdk::{Failure, Network, Outcome, choices};
use rustls::{ClientConfig, pki_types::ServerName};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;
use tokio::{
    io::{AsyncRead, AsyncWrite},
    net::TcpStream,
    time::timeout,
};
use tokio_rustls::TlsConnector;

pub(crate) trait Stream: AsyncRead + AsyncWrite + Unpin + Send {}
impl<S: AsyncRead + AsyncWrite + Unpin + Send> Stream for S {}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Security {
    Tls,
    Starttls,
    None,
}

impl Security {
    pub fn choices() -> Value {
        choices([("tls", "TLS"), ("starttls", "STARTTLS"), ("none", "None")])
    }
}

#[derive(Clone)]
pub(crate) struct Server {
    name: ServerName<'static>,
    port: u16,
    pub security: Security,
    tls: Arc<ClientConfig>,
}

impl Server {
    pub fn new(
        host: &str,
        port: u16,
        security: Security,
        certificate: Option<&str>,
        network: &Network,
    ) -> Outcome<Self> {
        let name = ServerName::try_from(host.trim().to_owned()).map_err(|_| {
            let message = match host.trim() {
                "" => "Enter the name of the mail server.".into(),
                _ => format!("“{host}” is not a server name. Write the name alone, like mail.example.com."),
            };
            Failure::invalid("/host", message).with_value(host)
        })?;
        let tls = network.tls_trusting(certificate)?;
        Ok(Self { name, port, security, tls })
    }

    pub fn host(&self) -> String {
        self.name.to_str().into()
    }

    /// The stream on which the server will greet.
    pub async fn connect(&self, patience: Duration) -> Outcome<Box<dyn Stream>> {
        let socket = in_time(patience, TcpStream::connect((self.host(), self.port)))
            .await
            .and_then(|socket| socket.set_nodelay(true).map(|()| Box::new(socket)))
            .map_err(|error| self.unreachable(error).at("/host"))?;
        if self.security == Security::Tls { self.encrypt(socket, patience).await } else { Ok(socket) }
    }

    pub async fn encrypt(&self, stream: Box<dyn Stream>, patience: Duration) -> Outcome<Box<dyn Stream>> {
        let handshake = TlsConnector::from(self.tls.clone()).connect(self.name.clone(), stream);
        let stream = in_time(patience, handshake).await.map_err(|error| {
            match error.get_ref().and_then(|cause| cause.downcast_ref()) {
                Some(rustls::Error::InvalidCertificate(cause)) => self.untrusted(cause),
                Some(rustls::Error::InvalidMessage(_)) => self.wrong_security(
                    "does not start with TLS. Set security to starttls, or use its TLS port.",
                ),
                _ => self.unreachable(error),
            }
        })?;
        Ok(Box::new(stream))
    }

    pub fn unreachable(&self, error: io::Error) -> Failure {
        Failure::retry("UNREACHABLE", format!("The mail server {self} cannot be reached: {error}."))
    }

    pub fn no_greeting(&self, error: io::Error) -> Failure {
        if error.kind() == io::ErrorKind::TimedOut && self.security != Security::Tls {
            self.wrong_security("sent no greeting. If this port starts with TLS, set security to tls.")
        } else {
            self.unreachable(error)
        }
    }

    pub fn no_starttls(&self) -> Failure {
        self.wrong_security("refuses STARTTLS, so nothing was sent to it. Try security tls.")
    }

    fn wrong_security(&self, problem: &str) -> Failure {
        Failure::permanent("WRONG_SECURITY", format!("The server {self} {problem}")).at("/security")
    }

    fn untrusted(&self, cause: &rustls::CertificateError) -> Failure {
        use rustls::CertificateError::{BadSignature, Other, UnknownIssuer};
        let problem = match cause {
            UnknownIssuer | BadSignature | Other(_) => {
                "no trusted authority issued it. If the server is your \
                own, paste its certificate or its authority's into ca_certificate"
                    .into()
            }
            _ => cause.to_string(),
        };
        let message = format!("The certificate of {} is not trusted: {problem}.", self.host());
        Failure::permanent("CERTIFICATE_NOT_TRUSTED", message).at("/ca_certificate")
    }
}

impl fmt::Display for Server {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} (port {})", self.host(), self.port)
    }
}

pub(crate) fn late() -> io::Error {
    io::Error::new(io::ErrorKind::TimedOut, "it did not answer in time")
}

pub(crate) async fn in_time<T>(
    patience: Duration,
    work: impl Future<Output = io::Result<T>>,
) -> io::Result<T> {
    timeout(patience, work).await.map_err(|_| late())?
}
