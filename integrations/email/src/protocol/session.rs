use std::collections::HashMap;

use imap::Error;
use imap_proto::{NameAttribute, ResponseCode};
use jiff::{SignedDuration, Timestamp};
use leadwire_sdk::{Failure, Outcome, expr::did_you_mean};

use super::{Host, dial, folder_name, wire::SharedWire};
use crate::{Mailbox, Timers};

/// Keeps a command's line within what servers accept.
const UIDS_PER_COMMAND: usize = 500;
const REFUSED: &str = "SERVER_REFUSED";

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Access {
    Read,
    Write,
}

/// A folder as it was when it was opened.
pub(crate) struct Folder {
    pub validity: u32,
    pub count: u32,
    pub highest_uid: u32,
}

/// What is known of a message before it is downloaded.
#[derive(Clone, Copy)]
pub(crate) struct Listed {
    pub uid: u32,
    pub size: usize,
    /// By the server's clock, to the second.
    pub arrived: Option<Timestamp>,
}

pub(crate) struct Session {
    imap: imap::Session<SharedWire>,
    wire: SharedWire,
    host: Host,
    timers: Timers,
    offers: imap::types::Capabilities,
    idles: bool,
}

impl Session {
    pub fn sign_in(mailbox: &Mailbox, host: &Host) -> Outcome<Self> {
        let (mut imap, wire) = dial::sign_in(mailbox, host)?;
        let offers = imap.capabilities().map_err(failure)?;
        Ok(Self {
            imap,
            wire,
            host: host.clone(),
            timers: mailbox.timers,
            idles: offers.has_str("IDLE"),
            offers,
        })
    }

    /// The folders that can be opened, INBOX first.
    pub fn folders(&mut self) -> Outcome<Vec<String>> {
        let listed = self.imap.list(None, Some("*")).map_err(failure)?;
        let mut names: Vec<String> = listed
            .iter()
            .filter(|name| !name.attributes().contains(&NameAttribute::NoSelect))
            .map(|name| folder_name::decode(&pattern!(r#"\\(["\\])"#).replace_all(name.name(), "$1")))
            .collect();
        names.sort_by_cached_key(|name| (name != "INBOX", name.to_lowercase()));
        Ok(names)
    }

    pub fn open(&mut self, name: &str, access: Access) -> Outcome<Folder> {
        let encoded = folder_name::encode(name);
        let opened =
            if access == Access::Write { self.imap.select(encoded) } else { self.imap.examine(encoded) };
        let opened = opened.map_err(|error| self.unopened(name, failure(error)))?;
        let highest_uid = match opened.uid_next {
            Some(next) => next.saturating_sub(1),
            None => self.newest(opened.exists, 1)?.pop().unwrap_or(0),
        };
        Ok(Folder { validity: opened.uid_validity.unwrap_or(0), count: opened.exists, highest_uid })
    }

    fn unopened(&mut self, name: &str, cause: Failure) -> Failure {
        if !is_refusal(&cause) {
            return cause;
        }
        let message = match self.folders() {
            Ok(known) if !known.iter().any(|folder| folder == name) => {
                let hint = did_you_mean(name, known.iter().map(String::as_str));
                format!("The mailbox has no folder “{name}”.{hint}")
            }
            _ => format!("The folder “{name}” cannot be opened. {cause}"),
        };
        Failure::permanent("FOLDER_UNAVAILABLE", message).at("/folder").with_value(name)
    }

    fn search(&mut self, query: &str) -> Outcome<Vec<u32>> {
        let mut uids = Vec::from_iter(self.imap.uid_search(query).map_err(failure)?);
        uids.sort_unstable();
        Ok(uids)
    }

    /// The last `wanted` of the folder's `count` messages, and any that came since.
    pub fn newest(&mut self, count: u32, wanted: u32) -> Outcome<Vec<u32>> {
        if count == 0 {
            Ok(Vec::new())
        } else {
            self.search(&format!("{}:*", count.saturating_sub(wanted) + 1))
        }
    }

    /// All that arrived from `time` on, and up to two days more: servers compare local dates.
    pub fn arrived_around(&mut self, time: Timestamp) -> Outcome<Vec<u32>> {
        self.search(&format!("SINCE {}", (time - SignedDuration::from_hours(24)).strftime("%d-%b-%Y")))
    }

    /// Everything that the folder holds above `uid` at this moment.
    pub fn above(&mut self, uid: u32) -> Outcome<Vec<u32>> {
        // A server searches its earlier view of the folder, which NOOP brings up to date.
        self.imap.noop().map_err(failure)?;
        self.wire.0.borrow_mut().news = false;
        drop(self.imap.take_all_unsolicited());
        let mut uids = self.search(&format!("UID {}:*", uid.saturating_add(1)))?;
        // `n:*` always takes in the newest message.
        uids.retain(|&found| found > uid);
        Ok(uids)
    }

    /// Those of `uids` that are still in the folder.
    pub fn remaining(&mut self, uids: &[u32]) -> Outcome<Vec<u32>> {
        let found = sets(uids).map(|set| self.search(&format!("UID {set} UNDELETED")));
        Ok(found.collect::<Outcome<Vec<_>>>()?.concat())
    }

    /// One entry for each of `uids`, in order, even where the server says nothing of it.
    pub fn list(&mut self, uids: &[u32]) -> Outcome<Vec<Listed>> {
        let mut known = HashMap::new();
        for set in sets(uids) {
            let fetched = self.imap.uid_fetch(set, "(UID RFC822.SIZE INTERNALDATE)").map_err(failure)?;
            known.extend(fetched.iter().filter_map(|fetch| {
                let arrived =
                    fetch.internal_date().and_then(|at| Timestamp::from_second(at.timestamp()).ok());
                Some((fetch.uid?, Listed { uid: fetch.uid?, size: fetch.size? as usize, arrived }))
            }));
        }
        Ok(uids
            .iter()
            .map(|&uid| known.remove(&uid).unwrap_or(Listed { uid, size: 0, arrived: None }))
            .collect())
    }

    /// The first `limit` bytes of each message. It leaves them unread.
    pub fn download(&mut self, uids: &[u32], limit: usize) -> Outcome<HashMap<u32, Vec<u8>>> {
        let mut messages = HashMap::new();
        for set in sets(uids) {
            let fetched =
                self.imap.uid_fetch(set, format!("(UID BODY.PEEK[]<0.{limit}>)")).map_err(failure)?;
            messages.extend(fetched.iter().filter_map(|fetch| Some((fetch.uid?, fetch.body()?.to_vec()))));
        }
        Ok(messages)
    }

    fn run(&mut self, command: &str) -> Outcome<()> {
        self.imap.run_command_and_check_ok(command).map_err(failure)
    }

    pub fn add_flag(&mut self, uids: &[u32], flag: &str) -> Outcome<()> {
        sets(uids).try_for_each(|set| self.run(&format!("UID STORE {set} +FLAGS.SILENT ({flag})")))
    }

    pub fn move_to(&mut self, uids: &[u32], folder: &str) -> Outcome<()> {
        let (folder, moves) = (folder_name::quoted(folder), self.offers.has_str("MOVE"));
        for set in sets(uids) {
            let command = format!("UID {} {set} {folder}", if moves { "MOVE" } else { "COPY" });
            match self.run(&command) {
                Err(refusal) if refusal.message.contains("TRYCREATE") => {
                    self.run(&format!("CREATE {folder}"))?;
                    // Many mail programs show only the folders that are subscribed to.
                    self.run(&format!("SUBSCRIBE {folder}"))?;
                    self.run(&command)?;
                }
                outcome => outcome?,
            }
            if !moves {
                self.run(&format!("UID STORE {set} +FLAGS.SILENT (\\Deleted)"))?;
                // A plain EXPUNGE would also remove what other people have marked.
                if self.offers.has_str("UIDPLUS") {
                    self.run(&format!("UID EXPUNGE {set}"))?;
                }
            }
        }
        Ok(())
    }

    /// Returns when there may be new mail, or when `wake` finishes.
    pub fn wait(&mut self, wake: impl Future<Output = ()>) -> Outcome<()> {
        let mut wire = self.wire.0.borrow_mut();
        let waited = if wire.news {
            Ok(())
        } else if self.idles {
            wire.idle(self.timers.idle, wake).map(|accepted| self.idles = accepted)
        } else {
            self.host.wait(async { tokio::time::timeout(self.timers.poll, wake).await.unwrap_or(()) })
        };
        waited.map_err(|error| failure(error.into()))
    }
}

fn sets(uids: &[u32]) -> impl Iterator<Item = String> {
    uids.chunks(UIDS_PER_COMMAND).map(|uids| uids.iter().map(u32::to_string).collect::<Vec<_>>().join(","))
}

/// The server turned this one command down, and the connection is still good.
pub(crate) fn is_refusal(failure: &Failure) -> bool {
    &*failure.code == REFUSED
}

/// Whether a refusal is about the server's own state, whatever was asked.
pub(super) fn is_passing(reason: &str) -> bool {
    pattern!("(?i-u)UNAVAILABLE|INUSE|LIMIT|THROTTLED|too many|try again|not connected").is_match(reason)
}

pub(super) fn failure(error: Error) -> Failure {
    let refused = |reason: &str| {
        if reason.contains("authenticated but not connected") {
            let message = format!(
                "The mail server said “{reason}”. Unless that passes, IMAP is off for this mailbox, or whoever \
                 signed in may not open it."
            );
            return Failure::retry("SERVER_BUSY", message);
        }
        let code = if is_passing(reason) { "SERVER_BUSY" } else { REFUSED };
        Failure::retry(code, format!("The mail server said “{reason}”."))
    };
    match error {
        Error::No(no) if no.code == Some(ResponseCode::TryCreate) => refused(&format!("[TRYCREATE] {no}")),
        Error::No(no) => refused(&no.information),
        Error::Bad(bad) => refused(&bad.information),
        Error::Io(cause) => {
            let cause = match cause.kind() {
                std::io::ErrorKind::UnexpectedEof => "it closed the connection".into(),
                _ => cause.to_string(),
            };
            Failure::retry("CONNECTION_LOST", format!("The connection to the mail server broke: {cause}."))
        }
        _ => Failure::retry("BAD_REPLY", "The mail server sent a reply that is not valid IMAP."),
    }
}
