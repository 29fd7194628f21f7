//! Starting and stopping the engine and the HTTP server, for `serve` and `demo`.

use std::{
    io,
    net::{IpAddr, SocketAddr},
    time::Duration,
};

use anyhow::{Context, Result, anyhow, bail, ensure};
use ipnet::IpNet;
use leadwire_engine::{Config, Engine, SecretKey};
use leadwire_sdk::{Network, Span, web_url};
use leadwire_server::{Options, Server};
use leadwire_store::Store;
use tokio::{
    net::TcpListener,
    signal::unix::{SignalKind, signal},
};

use crate::{data::Data, registry::registry};

pub const DEFAULT_KEEP_DAYS: u16 = 90;

#[derive(clap::Args)]
pub struct Hosting {
    /// The address and port to listen on. Port 0 picks a free one
    #[arg(long, env = "LEADWIRE_LISTEN", value_name = "ADDR", default_value = "127.0.0.1:8484")]
    listen: String,
    /// Where people and webhook senders reach the server, if not at that address
    #[arg(long, env = "LEADWIRE_PUBLIC_URL", value_name = "URL", value_parser = parse_origin)]
    public_url: Option<String>,
    /// A private or local range that steps may reach, such as 10.1.0.0/16. Repeat it, or use commas
    #[arg(long, env = "LEADWIRE_ALLOW_NETWORK", value_name = "CIDR")]
    #[arg(value_delimiter = ',', value_parser = parse_range)]
    allow_network: Vec<IpNet>,
    /// How often zaps are checked for fields that their org no longer has
    #[arg(long, env = "LEADWIRE_CHECK_EVERY", value_name = "TIME", default_value = "1h")]
    check_every: Span,
    /// Megabytes that the tables of one zap's finished runs may take
    #[arg(long, env = "LEADWIRE_TABLE_SPACE", value_name = "MB", default_value_t = 1000)]
    table_space: u32,
}

/// A running engine, and a server whose port is open.
pub struct Host {
    pub address: SocketAddr,
    pub public_url: String,
    pub engine: Engine,
    pub server: Server,
    pub store: Store,
    listener: TcpListener,
}

impl Hosting {
    pub async fn start(
        self,
        store: Store,
        data: &Data,
        secret_key: SecretKey,
        keep_days: u16,
    ) -> Result<Host> {
        // The usual soft limit of 1,024 is less than one burst of senders.
        if let Err(error) = rlimit::increase_nofile_limit(u64::MAX) {
            tracing::warn!(%error, "the limit on open files could not be raised");
        }
        let listener = listen(&self.listen).await?;
        let address = listener.local_addr()?;
        let public_url = self.public_url.unwrap_or_else(|| match address.ip().is_unspecified() {
            true => format!("http://localhost:{}", address.port()),
            false => format!("http://{address}"),
        });
        let network = Network::new(self.allow_network).map_err(anyhow::Error::from_boxed)?;
        let config = Config {
            public_url: public_url.clone(),
            secret_key,
            files: data.open_files()?,
            network: Network { data_folder: Some(data.folder.canonicalize()?), ..network },
            retention: Duration::from_hours(24 * u64::from(keep_days)),
            table_space: u64::from(self.table_space) * 1_000_000,
            check_every: self.check_every.duration,
        };
        let engine = Engine::start(store.clone(), registry(), config).await?;
        let options = Options { public_url: public_url.clone(), schedule_trigger: "schedule.tick" };
        let server = Server::new(engine.clone(), store.clone(), options);
        Ok(Host { address, public_url, engine, server, store, listener })
    }
}

impl Host {
    /// Serves until `stop`, and then lets the work under way finish, unless it is told to stop again.
    pub async fn serve(self, stop: impl Future<Output = ()> + Send + 'static) -> Result<()> {
        let served = self.server.serve(self.listener, stop).await;
        tracing::info!("stopping");
        tokio::select! {
            () = self.engine.shutdown() => self.store.close().await,
            () = stop_signal()? => bail!("Stopped at once. Calls under way will be checked on the next start."),
        }
        Ok(served?)
    }
}

pub async fn listen(address: &str) -> Result<TcpListener> {
    TcpListener::bind(address).await.map_err(|error| {
        anyhow!("Cannot listen on {address}: {error}. Give --listen another address, such as 127.0.0.1:8500.")
    })
}

/// Resolves on SIGTERM or Ctrl-C, which are caught from the moment of this call.
pub fn stop_signal() -> io::Result<impl Future<Output = ()> + Send + 'static> {
    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

/// A server's address, without a trailing slash.
pub fn parse_origin(text: &str) -> Result<String> {
    let url = web_url(text);
    let url = url.context("It must begin with https:// or http://, as in https://leadwire.example.com.")?;
    let origin = url.origin().ascii_serialization();
    ensure!(
        url.as_str() == format!("{origin}/"),
        "Leadwire is served from the root of its host. Use {origin}."
    );
    Ok(origin)
}

fn parse_range(text: &str) -> Result<IpNet> {
    let range = text.trim().parse().or_else(|_| text.trim().parse::<IpAddr>().map(IpNet::from));
    range.context("It must be a range such as 10.1.0.0/16, or one IP address.")
}
