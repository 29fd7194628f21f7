//! Streams content into the archive. The file appears whole or not at all, and until then an older one stays.

use std::{io::Write, sync::Arc};

use bytes::Bytes;
use flate2::{Compression, write::GzEncoder};
use futures_util::{TryStreamExt, stream::BoxStream};
use leadwire_sdk::{Outcome, table::blocking};
use object_store::{ObjectStore, buffered::BufWriter, path::Path};
use tokio::io::AsyncWriteExt;

use crate::connection::failure;

pub type Content<'a> = BoxStream<'a, Outcome<Bytes>>;

/// Gives the file's size.
pub async fn upload(
    store: Arc<dyn ObjectStore>,
    path: Path,
    content: Content<'_>,
    compress: bool,
) -> Outcome<u64> {
    let mut writer = BufWriter::new(store, path).with_max_concurrency(1);
    match pour(&mut writer, content, compress).await {
        Ok(size) => writer.shutdown().await.map(|()| size).map_err(|error| failure(&error)),
        Err(failure) => {
            // The first failure is the one to report.
            let _ = writer.abort().await;
            Err(failure)
        }
    }
}

async fn pour(writer: &mut BufWriter, mut content: Content<'_>, compress: bool) -> Outcome<u64> {
    const IN_MEMORY: &str = "a vector takes any bytes";
    let (mut packer, mut size) = (compress.then(|| GzEncoder::new(Vec::new(), Compression::new(4))), 0);
    while let Some(mut piece) = content.try_next().await? {
        if let Some(mut own) = packer {
            (packer, piece) = blocking(move || {
                own.write_all(&piece).expect(IN_MEMORY);
                let packed = std::mem::take(own.get_mut());
                Ok((Some(own), packed.into()))
            })
            .await?;
        }
        size += put(writer, piece).await?;
    }
    if let Some(packer) = packer {
        size += put(writer, packer.finish().expect(IN_MEMORY).into()).await?;
    }
    Ok(size)
}

async fn put(writer: &mut BufWriter, piece: Bytes) -> Outcome<u64> {
    let size = piece.len() as u64;
    writer.put(piece).await.map(|()| size).map_err(|error| failure(&error))
}
