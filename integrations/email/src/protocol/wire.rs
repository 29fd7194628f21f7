//! The stream under the `imap` crate. It hands over one whole response at a time, so the crate
//! never holds bytes that IDLE needs, and each response is checked before its parser sees it.

use std::{
    cell::RefCell,
    io::{self, Cursor, Read, Write},
    rc::Rc,
    time::Duration,
};

use tokio::{
    io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader},
    time::{Instant, sleep, timeout_at},
};

use super::Host;
use crate::{
    account::{Stream, late},
    mail::MAX_BYTES,
};

const MAX_RESPONSE_BYTES: usize = MAX_BYTES + (1 << 20);
const MAX_NESTING: usize = 32;
/// A large message extends its command's deadline, as long as it arrives at this pace.
const SLOWEST_BYTES_PER_SECOND: f64 = 20_000.0;

pub(super) struct Wire {
    stream: BufReader<Box<dyn Stream>>,
    host: Host,
    patience: Duration,
    deadline: Instant,
    unread: Cursor<Vec<u8>>,
    /// The server has announced mail, in the response to whichever command.
    pub news: bool,
}

impl Wire {
    pub fn new(stream: Box<dyn Stream>, host: Host, patience: Duration) -> Self {
        let deadline = Instant::now() + patience;
        Self {
            stream: BufReader::new(stream),
            host,
            patience,
            deadline,
            unread: Cursor::default(),
            news: false,
        }
    }

    /// Drops whatever is buffered, as STARTTLS demands.
    pub fn into_stream(self) -> Box<dyn Stream> {
        self.stream.into_inner()
    }

    /// Sends a command, and starts the time for its answer.
    pub fn send(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.deadline = Instant::now() + self.patience;
        within(&self.host, self.deadline, async {
            self.stream.write_all(bytes).await?;
            self.stream.flush().await
        })
    }

    /// Reads one response, with the literals inside it.
    pub fn receive(&mut self) -> io::Result<Vec<u8>> {
        let (mut response, mut depth) = (Vec::new(), 0);
        loop {
            let start = response.len();
            let mut rest = (&mut self.stream).take((MAX_RESPONSE_BYTES - start) as u64);
            within(&self.host, self.deadline, rest.read_until(b'\n', &mut response))?;
            if !response[start..].ends_with(b"\n") {
                return Err(if rest.limit() == 0 { too_large() } else { closed() });
            }
            let line = String::from_utf8_lossy(&response[start..]).into_owned();
            if start == 0 && pattern!(r"(?i-u)^(\+|[!-~]+ (OK|NO|BAD|BYE|PREAUTH)\b)").is_match(&line) {
                return status(&line);
            }
            depth = nesting(&line, depth)?;
            self.news |= start == 0 && pattern!(r"(?i-u)^\* \d+ EXISTS").is_match(&line);
            // The parser panics on a missing date, which would block the folder at that message.
            response.truncate(start);
            response.extend(line.replace("INTERNALDATE NIL", "INTERNALDATE \"none\"").bytes());
            match pattern!(r"\{([0-9]+)\}\r\n$").captures(&line) {
                Some(literal) => {
                    self.read_literal(literal[1].parse().unwrap_or(usize::MAX), &mut response)?
                }
                None => return Ok(response),
            }
            if response.len() >= MAX_RESPONSE_BYTES {
                return Err(too_large());
            }
        }
    }

    fn read_literal(&mut self, length: usize, response: &mut Vec<u8>) -> io::Result<()> {
        if length > MAX_RESPONSE_BYTES.saturating_sub(response.len()) {
            return Err(too_large());
        }
        response.reserve(length + 64);
        let mut literal = (&mut self.stream).take(length as u64);
        while literal.limit() > 0 {
            let deadline = self.deadline.min(Instant::now() + self.patience);
            match within(&self.host, deadline, literal.read_buf(response))? {
                0 => return Err(closed()),
                read => self.deadline += Duration::from_secs_f64(read as f64 / SLOWEST_BYTES_PER_SECOND),
            }
        }
        Ok(())
    }

    /// Reads up to the response that starts with one of `starts`, and returns that one.
    pub fn receive_until(&mut self, starts: &[&str]) -> io::Result<String> {
        loop {
            let response = self.receive()?;
            if starts.iter().any(|start| response.starts_with(start.as_bytes())) {
                return Ok(String::from_utf8_lossy(&response).into_owned());
            }
        }
    }

    /// Idles until there is news, `wake` finishes or `longest` has passed, and then demands a
    /// sign of life. It gives false if the server refuses to idle.
    pub fn idle(&mut self, longest: Duration, wake: impl Future<Output = ()>) -> io::Result<bool> {
        self.send(b"idle IDLE\r\n")?;
        if !self.receive_until(&["+", "idle "])?.starts_with('+') {
            return Ok(false);
        }
        let mut over = std::pin::pin!(async {
            tokio::select! { () = sleep(longest) => {}, () = wake => {} }
        });
        while !self.news {
            let spoke = self.host.wait(async {
                tokio::select! { biased; () = &mut over => false, _ = self.stream.fill_buf() => true }
            })?;
            if !spoke {
                break;
            }
            self.deadline = Instant::now() + self.patience;
            self.receive()?;
        }
        self.send(b"DONE\r\n")?;
        self.receive_until(&["idle "]).map(|_| true)
    }
}

fn within<T>(host: &Host, deadline: Instant, work: impl Future<Output = io::Result<T>>) -> io::Result<T> {
    // A server that never stops talking would otherwise never be late.
    if Instant::now() >= deadline {
        return Err(late());
    }
    host.wait(async { timeout_at(deadline, work).await })?.map_err(|_| late())?
}

/// A status line is free text, of which the parser takes only ASCII.
fn status(line: &str) -> io::Result<Vec<u8>> {
    if let Some(reason) = line.strip_prefix("* BYE") {
        return Err(io::Error::other(format!("it said “{}”", reason.trim())));
    }
    // An untagged warning makes the crate fail a command that succeeded.
    let warning = line.starts_with("* NO") || line.starts_with("* BAD");
    Ok(if warning { "* OK warning\r\n".into() } else { line.replace(|c: char| !c.is_ascii(), "?").into() })
}

/// The depth of brackets after `line`. The parser recurses, and would overflow its stack.
fn nesting(line: &str, mut depth: usize) -> io::Result<usize> {
    for byte in pattern!(r#""(\\.|[^"\\])*""#).split(line).flat_map(str::bytes) {
        match byte {
            b'(' if depth == MAX_NESTING => return Err(io::Error::other("its reply is nested too deeply")),
            b'(' => depth += 1,
            b')' => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    Ok(depth)
}

fn closed() -> io::Error {
    io::Error::other("it closed the connection")
}

fn too_large() -> io::Error {
    io::Error::other("its reply is too large")
}

/// The `imap` crate's handle on the wire.
#[derive(Clone)]
pub(super) struct SharedWire(pub Rc<RefCell<Wire>>);

impl Read for SharedWire {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut wire = self.0.borrow_mut();
        if wire.unread.position() == wire.unread.get_ref().len() as u64 {
            wire.unread = Cursor::new(wire.receive()?);
        }
        Read::read(&mut wire.unread, buffer)
    }
}

impl Write for SharedWire {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.borrow_mut().send(bytes).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
