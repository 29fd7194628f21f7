//! From a host name to a signed-in connection.

use std::{
    cell::{Cell, RefCell},
    rc::Rc,
};

use leadwire_sdk::{Failure, Outcome};

use super::{
    Host,
    session::{failure, is_passing},
    wire::{SharedWire, Wire},
};
use crate::{
    Mailbox,
    account::{Proof, Security},
};

type SignedIn = (imap::Session<SharedWire>, SharedWire);

pub(super) fn sign_in(mailbox: &Mailbox, host: &Host) -> Outcome<SignedIn> {
    let proof = finish(host, mailbox.login.proof())?;
    attempt(mailbox, host, &proof).or_else(|refusal| {
        attempt(mailbox, host, &finish(host, mailbox.login.second_proof(&proof, refusal))?)
    })
}

fn finish<T>(host: &Host, work: impl Future<Output = Outcome<T>>) -> Outcome<T> {
    host.wait(work).map_err(|error| failure(error.into()))?
}

fn connect(mailbox: &Mailbox, host: &Host) -> Outcome<SharedWire> {
    let (server, patience) = (&mailbox.server, mailbox.timers.command);
    let mut wire = Wire::new(finish(host, server.connect(patience))?, host.clone(), patience);
    let greeting = wire.receive().map_err(|error| server.no_greeting(error))?;
    if !greeting.starts_with(b"* OK") {
        let greeting: String = String::from_utf8_lossy(&greeting).trim().chars().take(80).collect();
        let message = format!("The server {server} does not offer an IMAP sign-in. It said “{greeting}”.");
        return Err(Failure::permanent("NOT_IMAP", message).at("/port"));
    }
    if server.security == Security::Starttls {
        let answer = wire.send(b"tls STARTTLS\r\n").and_then(|()| wire.receive_until(&["tls "]));
        if !answer.map_err(|error| server.unreachable(error))?.starts_with("tls OK") {
            return Err(server.no_starttls());
        }
        wire = Wire::new(finish(host, server.encrypt(wire.into_stream(), patience))?, host.clone(), patience);
    }
    Ok(SharedWire(Rc::new(RefCell::new(wire))))
}

/// Says its message once. A server that refuses a token explains why, and waits for an empty line.
struct Sasl(Cell<String>);

impl imap::Authenticator for Sasl {
    type Response = String;

    fn process(&self, _challenge: &[u8]) -> String {
        self.0.take()
    }
}

fn attempt(mailbox: &Mailbox, host: &Host, proof: &Proof) -> Outcome<SignedIn> {
    let (wire, login) = (connect(mailbox, host)?, &mailbox.login);
    let mut client = imap::Client::new(wire.clone());
    let offers = client.capabilities().map_err(failure)?;
    let (mechanism, message) = login.sasl(proof);
    let session = match proof {
        // LOGIN can carry only ASCII, so it comes second.
        _ if offers.has_str(format!("AUTH={mechanism}")) => {
            client.authenticate(mechanism, &Sasl(message.into()))
        }
        Proof::Password(password) if !offers.has_str("LOGINDISABLED") => {
            client.login(&login.username, password)
        }
        _ => return Err(login.not_offered()),
    };
    let session = session.map_err(|(error, _)| match error {
        imap::Error::No(no) if !is_passing(&no.information) => {
            login.refused(&mailbox.server.host(), &no.to_string())
        }
        error => failure(error),
    })?;
    Ok((session, wire))
}
