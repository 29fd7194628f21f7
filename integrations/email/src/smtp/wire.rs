//! SMTP's commands and replies (RFC 5321).

use std::{fmt, io, time::Duration};

use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};

use crate::account::{Stream, in_time};

pub(super) const PATIENCE: Duration = Duration::from_secs(30);
const MAX_REPLY_BYTES: u64 = 64 << 10;

pub(super) struct Reply {
    pub code: u16,
    pub lines: Vec<String>,
}

impl fmt::Display for Reply {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} {:.300}", self.code, self.lines.join(" "))
    }
}

pub(super) struct Wire(BufReader<Box<dyn Stream>>);

impl Wire {
    pub fn new(stream: Box<dyn Stream>) -> Self {
        Self(BufReader::new(stream))
    }

    /// Drops whatever is buffered, as STARTTLS demands.
    pub fn into_stream(self) -> Box<dyn Stream> {
        self.0.into_inner()
    }

    pub async fn ask(&mut self, command: &str) -> io::Result<Reply> {
        self.write(format!("{command}\r\n").as_bytes()).await?;
        self.reply(PATIENCE).await
    }

    pub async fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        for chunk in bytes.chunks(64 << 10) {
            in_time(PATIENCE, self.0.write_all(chunk)).await?;
        }
        in_time(PATIENCE, self.0.flush()).await
    }

    /// All of a message but the dot that ends it.
    pub async fn write_message(&mut self, message: &[u8]) -> io::Result<()> {
        let mut stuffed = Vec::with_capacity(message.len() + 1024);
        for line in message.split_inclusive(|&byte| byte == b'\n') {
            stuffed.extend(line.starts_with(b".").then_some(b'.'));
            stuffed.extend_from_slice(line);
        }
        if !stuffed.ends_with(b"\r\n") {
            stuffed.extend(b"\r\n");
        }
        self.write(&stuffed).await
    }

    pub async fn reply(&mut self, patience: Duration) -> io::Result<Reply> {
        let (mut stream, mut lines) = ((&mut self.0).take(MAX_REPLY_BYTES), Vec::new());
        in_time(patience, async {
            loop {
                let mut bytes = Vec::new();
                stream.read_until(b'\n', &mut bytes).await?;
                if !bytes.ends_with(b"\n") {
                    return Err(io::Error::other("it closed the connection"));
                }
                let line = String::from_utf8_lossy(&bytes);
                let Some(parts) = pattern!(r"^([2-5][0-9][0-9])([ -]?)(.*)").captures(line.trim_end()) else {
                    let message = format!("it said “{:.80}”, which is not SMTP", line.trim_end());
                    return Err(io::Error::other(message));
                };
                lines.push(parts[3].to_owned());
                if &parts[2] != "-" {
                    return Ok(Reply { code: parts[1].parse().expect("three digits"), lines });
                }
            }
        })
        .await
    }
}
