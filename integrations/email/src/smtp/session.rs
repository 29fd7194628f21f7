//! One visit to the mail server. An email counts as sent only at its final dot, so each failure before
//! that is safe to repeat, and only a missing answer to the dot leaves the outcome unknown.

use std::{io, time::Duration};

use base64::{Engine, prelude::BASE64_STANDARD};
use leadwire_sdk::{Failure, FailureClass, Outcome};
use lettre::Address;

use super::{
    Outbox,
    wire::{PATIENCE, Reply, Wire},
};
use crate::account::{Login, Proof, Security};

/// A server may scan an email before it answers, and giving up early leaves a person to find out.
const VERDICT_PATIENCE: Duration = Duration::from_secs(180);

pub(crate) struct Envelope {
    pub from: Address,
    /// Each with the setting that named it.
    pub to: Vec<(Address, &'static str)>,
}

pub(crate) struct Session {
    wire: Wire,
    /// The server's extensions, in upper case.
    offers: Vec<String>,
}

impl Session {
    /// No failure is permanent: whatever is wrong with the connection, its emails wait until it is mended.
    pub async fn open(outbox: &Outbox) -> Outcome<Self> {
        let opened = async {
            let Some(login) = &outbox.login else { return Self::greet(outbox).await };
            let proof = login.proof().await?;
            match Self::sign_in(outbox, login, &proof).await {
                Err(refusal) => {
                    Self::sign_in(outbox, login, &login.second_proof(&proof, refusal).await?).await
                }
                session => session,
            }
        };
        opened.await.map_err(|failure| match failure.class {
            FailureClass::Permanent | FailureClass::Unknown => {
                Failure { class: FailureClass::Retry, ..failure }
            }
            _ => failure,
        })
    }

    async fn greet(Outbox { server, from, .. }: &Outbox) -> Outcome<Self> {
        let mut wire = Wire::new(server.connect(PATIENCE).await?);
        let greeting = wire.reply(PATIENCE).await.map_err(|error| server.no_greeting(error))?;
        if greeting.code != 220 {
            return Err(busy(&greeting));
        }
        let mut session = Self::hello(wire, &from.email).await?;
        if server.security == Security::Starttls {
            if session.ask("STARTTLS").await?.code != 220 {
                return Err(server.no_starttls());
            }
            let stream = server.encrypt(session.wire.into_stream(), PATIENCE).await?;
            session = Self::hello(Wire::new(stream), &from.email).await?;
        }
        Ok(session)
    }

    async fn hello(mut wire: Wire, from: &Address) -> Outcome<Self> {
        let reply = wire.ask(&format!("EHLO {}", from.domain())).await.map_err(lost)?;
        if reply.code != 250 {
            return Err(busy(&reply));
        }
        Ok(Self { wire, offers: reply.lines.iter().skip(1).map(|line| line.to_uppercase()).collect() })
    }

    /// The parameters of an extension, if the server has it.
    fn offer(&self, name: &str) -> Option<Vec<&str>> {
        let mut offers = self.offers.iter().map(|line| line.split([' ', '=']));
        offers.find_map(|mut words| (words.next() == Some(name)).then(|| words.collect()))
    }

    async fn sign_in(outbox: &Outbox, login: &Login, proof: &Proof) -> Outcome<Self> {
        let mut session = Self::greet(outbox).await?;
        let (offered, (mechanism, message)) = (session.offer("AUTH").unwrap_or_default(), login.sasl(proof));
        let (mechanism, answers) = match proof {
            // A server that refuses a token explains why, and waits for an empty line.
            _ if offered.contains(&mechanism) => (mechanism, [&*message, ""]),
            Proof::Password(password) if offered.contains(&"LOGIN") => {
                ("LOGIN", [&*login.username, password])
            }
            _ => return Err(login.not_offered()),
        };
        // Microsoft's tokens are too long for a command's line, so nothing rides on AUTH itself.
        let mut reply = session.ask(&format!("AUTH {mechanism}")).await?;
        for answer in answers {
            if reply.code == 334 {
                reply = session.ask(&BASE64_STANDARD.encode(answer)).await?;
            }
        }
        match reply.code {
            235 => Ok(session),
            400..500 => Err(busy(&reply)),
            _ => Err(login.refused(&outbox.server.host(), &reply.to_string())),
        }
    }

    async fn ask(&mut self, command: &str) -> Outcome<Reply> {
        self.wire.ask(command).await.map_err(lost)
    }

    pub async fn begin(&mut self, from: &Address, is_utf8: bool) -> Outcome<()> {
        let reply =
            self.ask(&format!("MAIL FROM:<{from}>{}", if is_utf8 { " SMTPUTF8" } else { "" })).await?;
        let refused =
            |reply| refusal(reply, "SENDER_REFUSED", &format!("to send as {from}"), "The sender is refused");
        if reply.code == 250 { Ok(()) } else { Err(refused(&reply).at("/from")) }
    }

    /// Sends to all the recipients or to none, so that a re-run repeats nothing.
    pub async fn send(&mut self, Envelope { from, to }: &Envelope, message: &[u8]) -> Outcome<()> {
        let limit = self.offer("SIZE").and_then(|size| size.first()?.parse::<usize>().ok());
        if let Some(limit) = limit.filter(|&limit| (1..message.len()).contains(&limit)) {
            let (size, limit) = (message.len().div_ceil(1024), limit / 1024);
            let message =
                format!("The email is {size} KB as it is sent, and the mail server takes {limit} KB.");
            return Err(Failure::permanent("EMAIL_TOO_LARGE", message).titled("The email is too large"));
        }
        let addresses = to.iter().map(|(address, setting)| (address, *setting)).chain([(from, "/from")]);
        let foreign = addresses.into_iter().find(|(address, _)| !address.user().is_ascii());
        if let (Some((address, setting)), None) = (foreign, self.offer("SMTPUTF8")) {
            let message =
                format!("The mail server takes only plain letters in an address, so not {address}.");
            return Err(Failure::permanent("RECIPIENT_REFUSED", message)
                .at(setting)
                .titled("An address is refused"));
        }
        self.begin(from, foreign.is_some()).await?;
        for (address, setting) in to {
            let reply = self.ask(&format!("RCPT TO:<{address}>")).await?;
            if reply.code / 100 != 2 {
                let what = format!("the address {address}, so the email went to nobody");
                let failure = refusal(&reply, "RECIPIENT_REFUSED", &what, "An address is refused");
                return Err(failure.at(*setting).with_value(address.to_string()));
            }
        }
        let mut reply = self.ask("DATA").await?;
        if reply.code == 354 {
            self.wire.write_message(message).await.map_err(lost)?;
            let verdict = async {
                self.wire.write(b".\r\n").await?;
                self.wire.reply(VERDICT_PATIENCE).await
            };
            reply = verdict.await.map_err(|error| unanswered(&error.to_string()))?;
            match reply.code {
                200..300 => return Ok(()),
                // A server in front of another has lost its link to that one, which may have taken the email.
                400..500 if reply.lines[0].starts_with("4.4.") => {
                    return Err(unanswered(&format!("it said “{reply}”")));
                }
                _ => {}
            }
        }
        Err(refusal(&reply, "EMAIL_REFUSED", "the email", "The mail server refuses the email"))
    }

    pub async fn quit(mut self) {
        // The verdict is in, and waiting for a goodbye would only delay storing it.
        let _ = self.wire.write(b"QUIT\r\n").await;
    }
}

fn lost(error: io::Error) -> Failure {
    Failure::retry("CONNECTION_LOST", format!("The connection to the mail server broke: {error}."))
}

fn unanswered(cause: &str) -> Failure {
    Failure::unknown("NO_REPLY", format!("The mail server got the email, but gave no verdict: {cause}."))
}

fn busy(reply: &Reply) -> Failure {
    Failure::retry("SERVER_BUSY", format!("The mail server takes no email now. It said “{reply}”."))
}

fn refusal(reply: &Reply, code: &str, what: &str, title: &str) -> Failure {
    let message = format!("The mail server refused {what}. It said “{reply}”.");
    match reply.code {
        530 => Failure::auth(
            "SIGN_IN_NEEDED",
            format!("The mail server wants a sign-in or encryption. It said “{reply}”."),
        ),
        // Gmail's daily limit, which passes although its code says otherwise.
        550 if reply.lines[0].starts_with("5.4.5") => {
            Failure::throttled("SENDING_LIMIT", message, Some(Duration::from_secs(1800)))
        }
        500.. => Failure::permanent(code, message).titled(title),
        _ => Failure::retry(code, message).titled(title),
    }
}
