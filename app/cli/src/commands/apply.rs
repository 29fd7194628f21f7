use std::{collections::HashMap, path::PathBuf};

use anyhow::{Context, Result, bail, ensure};
use leadwire_engine::{CatalogView, ConnectionView, ZapState, ZapSummary, ZapView};
use leadwire_zap::{Document, Placed, Problem};
use serde_json::json;

use crate::{
    client::{Client, List, Remote},
    terminal::say,
    zap_file::{self, ZapFile},
};

/// Save zap files on a server and publish them. A file's name is its zap's slug
#[derive(clap::Args)]
pub struct Apply {
    /// Zap files, or folders of them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Save them as drafts, problems and all, and publish nothing
    #[arg(long)]
    draft: bool,
    #[command(flatten)]
    remote: Remote,
}

impl Apply {
    pub async fn run(self) -> Result<()> {
        let client = self.remote.client()?;
        let mut files = zap_file::read_all(&self.paths)?;
        let slugs = slugs(&files)?;
        check_connections(&client, &mut files).await?;
        if files.iter().any(|file| file.document.is_none() || !(self.draft || file.problems.is_empty())) {
            say(&zap_file::report(&files))?;
            bail!("Nothing was changed, because of these problems.");
        }

        let mut drafts = Vec::new();
        for (file, slug) in files.iter_mut().zip(&slugs) {
            let saved = client.put_yaml(&["zaps", slug], &file.text).await;
            let draft: ZapView = saved.with_context(|| file.path.display().to_string())?;
            file.problems = draft.problems;
            drafts.push(draft.summary);
        }
        // The server can find more, such as a reference to a secret that it doesn't have.
        let problems = zap_file::report(&files);
        say(&problems)?;
        if self.draft {
            return slugs.iter().try_for_each(|slug| say(&format!("{slug}: saved as a draft")));
        }
        ensure!(
            problems.is_empty(),
            "The drafts were saved, but nothing was published, because of these problems."
        );

        for draft in drafts {
            let published = client.post(&["zaps", &draft.slug, "publish"], json!({})).await;
            let live = published.with_context(|| format!("{} was not published", draft.slug))?;
            say(&describe(&live, draft.version))?;
        }
        Ok(())
    }
}

fn slugs(files: &[ZapFile]) -> Result<Vec<String>> {
    let mut taken = HashMap::new();
    let slug_of = |file: &ZapFile| {
        let slug = file.path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let path = file.path.display().to_string();
        ensure!(
            path != "-",
            "A zap cannot be applied from standard input, since its file's name is its slug."
        );
        ensure!(
            slug.len() <= 64 && slug.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c)),
            "{path}: A file's name is its zap's slug, which has up to 64 letters, digits, hyphens and underscores."
        );
        match taken.insert(slug.clone(), path.clone()) {
            Some(other) => bail!("{other} and {path} would both be the zap “{slug}”. Rename one of them."),
            None => Ok(slug),
        }
    };
    files.iter().map(slug_of).collect()
}

/// Adds a problem for each connection that a file needs and the server lacks.
async fn check_connections(client: &Client, files: &mut [ZapFile]) -> Result<()> {
    let connections: List<ConnectionView> = client.get(&["connections"], &[]).await?;
    let CatalogView { triggers, steps, .. } = client.get(&["catalog"], &[]).await?;
    let lacking = |at: String, uses: &str, name: &Option<String>| {
        let kind = triggers.iter().chain(&steps).find(|entry| entry.key == uses)?.connection_type.as_ref()?;
        let name = name.as_ref()?;
        let exists = connections.items.iter().any(|found| found.name == *name && found.kind == *kind);
        let message = format!("The server has no {kind} connection named “{name}”. Add it in the dashboard.");
        (!exists).then(|| Problem::new(at + "/connection", message))
    };
    for file in files {
        let Some(document @ Document { trigger, .. }) = &file.document else { continue };
        file.problems.extend(lacking("/trigger".into(), &trigger.uses, &trigger.connection));
        for Placed { step, pointer, .. } in document.all_steps() {
            file.problems.extend(lacking(pointer, &step.uses, &step.connection));
        }
    }
    Ok(())
}

fn describe(zap: &ZapSummary, version_before: Option<i64>) -> String {
    let change = if zap.version == version_before { "unchanged at" } else { "published" };
    let mut text = format!("{}: {change} version {}", zap.slug, zap.version.unwrap_or_default());
    if zap.state == ZapState::Paused {
        text += ", and still paused";
    }
    if let Some(url) = &zap.webhook_url {
        text += &format!("\n  Webhook URL: {url}");
    }
    if let Some(trouble) = zap.health.as_ref().and_then(|health| health.message.as_ref()) {
        text += &format!("\n  Its trigger is not working: {trouble}");
    }
    text
}
