//! Reads a request's body within limits of size, time and the memory of all uploads together.

use std::time::Duration;

use axum::http::{HeaderValue, StatusCode, header};
use bytes::Bytes;
use http_body_util::BodyExt;
use hyper::body::Body;
use leadwire_sdk::{HookRequest, Refusal};
use tokio::sync::{Semaphore, SemaphorePermit};

const MAX_BYTES: usize = HookRequest::MAX_BODY_BYTES;
const TIME_LIMIT: Duration = Duration::from_secs(60);

/// A body up to this size takes no [`ROOM`], so that large uploads never crowd out ordinary events.
const SMALL_BYTES: usize = 64 * 1024;

/// Bytes that large bodies may hold between them. They pay for what has arrived, not for what they declare.
static ROOM: Semaphore = Semaphore::const_new(16 * MAX_BYTES);

#[derive(Default)]
struct Upload {
    bytes: Vec<u8>,
    room: Option<SemaphorePermit<'static>>,
}

impl AsRef<[u8]> for Upload {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

pub async fn read(body: impl Body<Data = Bytes> + Unpin) -> Result<Bytes, Refusal> {
    read_up_to(body, MAX_BYTES).await
}

pub async fn read_up_to(body: impl Body<Data = Bytes> + Unpin, most: usize) -> Result<Bytes, Refusal> {
    let time_limit = TIME_LIMIT * most.div_ceil(MAX_BYTES) as u32;
    let read = tokio::time::timeout(time_limit, collect(body, most)).await.unwrap_or_else(|_| {
        let detail = format!("The body did not arrive within {} seconds.", time_limit.as_secs());
        Err(Refusal::new(StatusCode::REQUEST_TIMEOUT, "It arrived too slowly", detail))
    });
    read.map_err(|error| error.with_header(header::CONNECTION, HeaderValue::from_static("close")))
}

async fn collect(mut body: impl Body<Data = Bytes> + Unpin, most: usize) -> Result<Bytes, Refusal> {
    if body.size_hint().lower() > most as u64 {
        return Err(too_large(most));
    }
    let mut upload = Upload::default();
    while let Some(frame) = body.frame().await {
        let broken = |_| Refusal::malformed("The body was cut off before its end.");
        let Ok(data) = frame.map_err(broken)?.into_data() else { continue };
        let length = upload.bytes.len() + data.len();
        if length > most {
            return Err(too_large(most));
        } else if length > SMALL_BYTES {
            let mut room = ROOM.try_acquire_many(data.len() as u32).map_err(|_| crowded())?;
            upload.room.take().into_iter().for_each(|earlier| room.merge(earlier));
            upload.room = Some(room);
        } else if upload.bytes.is_empty() && body.is_end_stream() {
            // Nearly every body comes in one piece, which needs no copy.
            return Ok(data);
        }
        upload.bytes.extend_from_slice(&data);
    }
    Ok(Bytes::from_owner(upload))
}

fn too_large(most: usize) -> Refusal {
    let detail = format!("The body is larger than the limit of {} MB.", most >> 20);
    Refusal::too_large(detail)
}

fn crowded() -> Refusal {
    Refusal::new(
        StatusCode::SERVICE_UNAVAILABLE,
        "The server was busy",
        "Too many large bodies are arriving at once. Send it again.",
    )
    .with_header(header::RETRY_AFTER, 5.into())
}
