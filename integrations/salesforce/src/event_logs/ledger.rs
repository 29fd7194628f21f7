//! Which rows of each daily file the zap has been given, so that a replaced file can tell its late rows.
//!
//! The prints of a file's rows stay in the folder of the run that read it. The step keeps only where they are.

use std::{collections::BTreeMap, fs::File, pin::pin};

use bytes::BytesMut;
use futures_util::TryStreamExt;
use jiff::{SignedDuration, Timestamp};
use leadwire_sdk::{Folder, Kept, LongContext, Outcome};
use serde::{Deserialize, Serialize};
use serde_json::json;
use tokio::io::AsyncReadExt;

use super::{fetch::Scratch, file::LogFile, scratch_failure};

/// As long as Salesforce usually keeps a file.
const MEMORY: SignedDuration = SignedDuration::from_hours(30 * 24);

/// By period.
#[derive(Default, Serialize, Deserialize)]
pub struct Ledger(BTreeMap<String, Entry>);

#[derive(Serialize, Deserialize)]
struct Entry {
    owner: i64,
    prints: String,
    read_at: Timestamp,
}

fn key(org: &str, event_type: &str) -> String {
    format!("{org}/{event_type}")
}

impl Ledger {
    pub async fn kept(context: &LongContext, org: &str, event_type: &str) -> Outcome<Self> {
        Ok(context.kept(&key(org, event_type)).await?.unwrap_or_default())
    }

    /// The prints of the version that was read last, unless its run has left the history.
    pub async fn earlier(&self, folder: &Folder, file: &LogFile) -> Outcome<Option<File>> {
        let Some(entry) = self.0.get(&file.period()) else { return Ok(None) };
        let (mut prints, mut scratch) =
            (pin!(folder.sibling(entry.owner).read(&entry.prints)), Scratch::new()?);
        loop {
            match prints.try_next().await {
                Ok(Some(chunk)) => scratch.write(&chunk).await?,
                Ok(None) => return scratch.finish().await.map(Some),
                Err(failure) if &*failure.code == Folder::MISSING => return Ok(None),
                Err(failure) => return Err(failure),
            }
        }
    }

    pub async fn enter(&mut self, folder: &Folder, file: &LogFile, prints: File) -> Outcome<()> {
        let (mut prints, mut stored) = (tokio::fs::File::from_std(prints), folder.create());
        loop {
            let mut chunk = BytesMut::with_capacity(1 << 20);
            if prints.read_buf(&mut chunk).await.map_err(scratch_failure)? == 0 {
                break;
            }
            stored.write(chunk.freeze()).await?;
        }
        let entry =
            Entry { owner: folder.owner(), prints: stored.finish().await?, read_at: Timestamp::now() };
        self.0.insert(file.period(), entry);
        Ok(())
    }

    pub async fn keep(mut self, context: &LongContext, org: &str, event_type: &str) -> Outcome<()> {
        let oldest = Timestamp::now() - MEMORY;
        for entry in self.0.values().filter(|entry| entry.read_at < oldest) {
            context.files.sibling(entry.owner).remove(&entry.prints).await?;
        }
        self.0.retain(|_, entry| entry.read_at >= oldest);
        if let Some(last) = self.0.keys().next_back() {
            let (label, summary) =
                (format!("{event_type} logs"), format!("The rows of the days up to {last}"));
            context.keep(&key(org, event_type), Kept { label, summary, value: json!(self) });
        }
        Ok(())
    }
}
