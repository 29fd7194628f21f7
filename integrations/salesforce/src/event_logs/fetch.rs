//! Downloads a log into a scratch file.

use std::fs::File;

use leadwire_sdk::Outcome;
use tokio::io::{AsyncWriteExt, BufWriter};

use super::{file::LogFile, scratch_failure};
use crate::api::Api;

pub struct Scratch(BufWriter<tokio::fs::File>);

impl Scratch {
    pub fn new() -> Outcome<Self> {
        Ok(Self(BufWriter::with_capacity(1 << 20, tempfile::tempfile().map_err(scratch_failure)?.into())))
    }

    pub async fn write(&mut self, bytes: &[u8]) -> Outcome<()> {
        self.0.write_all(bytes).await.map_err(scratch_failure)
    }

    pub async fn finish(mut self) -> Outcome<File> {
        self.0.flush().await.map_err(scratch_failure)?;
        Ok(self.0.into_inner().into_std().await)
    }
}

/// `go_on` gets the number of bytes so far.
pub async fn download(api: &Api, file: &LogFile, go_on: impl Fn(u64) -> bool) -> Outcome<File> {
    let mut body = api.download(&api.path(&format!("sobjects/EventLogFile/{}/LogFile", file.id))).await?;
    let (mut scratch, mut size) = (Scratch::new()?, 0);
    while go_on(size)
        && let Some(chunk) = body.chunk().await?
    {
        scratch.write(&chunk).await?;
        size += chunk.len() as u64;
    }
    scratch.finish().await
}
