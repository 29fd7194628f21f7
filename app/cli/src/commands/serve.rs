use anyhow::Result;
use leadwire_store::Opener;

use crate::{
    data::Data,
    host::{DEFAULT_KEEP_DAYS, Hosting, stop_signal},
    terminal::say,
};

/// Run the server: triggers, webhooks, the REST API and the dashboard
#[derive(clap::Args)]
pub struct Serve {
    #[command(flatten)]
    data: Data,
    #[command(flatten)]
    hosting: Hosting,
    /// How long to keep finished runs. Failures stay until they are dealt with
    #[arg(long, env = "LEADWIRE_KEEP_DAYS", value_name = "DAYS", default_value_t = DEFAULT_KEEP_DAYS)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..))]
    keep_days: u16,
}

impl Serve {
    pub async fn run(self) -> Result<()> {
        let _lock = self.data.lock()?;
        let secret_key = self.data.secret_key()?;
        let store = self.data.open_store(Opener::Server).await?;
        let stop = stop_signal()?;
        let host = self.hosting.start(store, &self.data, secret_key, self.keep_days).await?;
        let next = match host.server.setup_link().await? {
            Some(link) => format!("Choose the admin's password within 30 minutes at {link}"),
            None => format!("Sign in at {}", host.public_url),
        };
        say(&format!("Leadwire is listening on http://{}\n{next}", host.address))?;
        host.serve(stop).await
    }
}
