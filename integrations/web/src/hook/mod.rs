mod auth;
mod body;
mod dedup;
mod form;
pub(crate) mod headers;
mod multipart;
mod page_form;
mod rate_limit;
mod settings;
mod signature;
mod split;
pub(crate) mod subject;
mod xml;

use std::time::Duration;

use encoding_rs::UTF_8;
use http::{
    Method, Response, StatusCode,
    header::{CONTENT_TYPE, X_CONTENT_TYPE_OPTIONS},
};
use leadwire_sdk::{
    Delivery, Disposition, Event, Failure, Hook, HookRequest, HourlyCeiling, Outcome, Refusal, expr,
};
use schemars::JsonSchema;
use serde_json::{Map, Value};

use self::{
    auth::Auth, body::Body, dedup::Dedup, page_form::PageForm, rate_limit::RateLimit, settings::Settings,
    signature::Signature, split::Split,
};

const DEFAULT_PATIENCE: Duration = Duration::from_secs(20);
const MAX_PATIENCE: Duration = Duration::from_secs(120);

#[derive(JsonSchema)]
#[schemars(extend("x-answers-in" = ["body", "query"]))]
pub struct Received {
    /// What was sent: the fields of JSON, a form or XML, or else text.
    body: Value,
    /// The values after the `?` in the URL.
    query: Map<String, Value>,
    /// The request's headers, by their names in lower case. Credentials are masked.
    headers: Map<String, Value>,
}

impl Received {
    fn at(&self, pointer: &str) -> Option<&Value> {
        match pointer.strip_prefix('/')?.split_once('/')? {
            ("query", name) => self.query.get(name),
            ("headers", name) => self.headers.get(name),
            _ => self.body.pointer(pointer.strip_prefix("/body")?),
        }
    }

    fn into_event(self, dedup_key: Option<String>, disposition: Disposition) -> Event {
        let subject = self.body.as_object().and_then(subject::find).or_else(|| subject::find(&self.query));
        let parts = [("body", self.body), ("query", self.query.into()), ("headers", self.headers.into())];
        Event { dedup_key, subject, disposition, ..Event::new(parts.into_iter().collect()) }
    }
}

pub struct Webhook {
    auth: Option<Auth>,
    signature: Option<Signature>,
    form: PageForm,
    dedup: Dedup,
    split: Split,
    rate_limit: Option<RateLimit>,
    hourly_ceiling: Option<HourlyCeiling>,
    patience: Duration,
}

impl Hook for Webhook {
    const KEY: &'static str = "webhook.received";
    const TITLE: &'static str = "Webhook received";

    type Settings = Settings;
    type Output = Received;

    fn open(settings: Settings) -> Outcome<Self> {
        let signature = settings.signature.map(Signature::new).transpose()?;
        let sender = signature.as_ref().map(|signature| &signature.sender);
        let patience = settings.answer_within.map_or(DEFAULT_PATIENCE, |span| span.duration);
        if patience > MAX_PATIENCE {
            return Err(Failure::invalid(
                "/answer_within",
                "A sender can be kept waiting for 2 minutes at most.",
            ));
        }
        Ok(Self {
            auth: settings.auth.map(Auth::new).transpose()?,
            form: PageForm::new(settings.form.unwrap_or_default())?,
            dedup: Dedup::new(settings.dedup_key.unwrap_or_default().trim(), sender)?,
            split: Split::new(settings.split.unwrap_or_default().trim(), sender)?,
            rate_limit: settings.rate_limit.map(RateLimit::new),
            hourly_ceiling: settings.hourly_ceiling,
            signature,
            patience,
        })
    }

    fn hourly_ceiling(&self) -> Option<HourlyCeiling> {
        self.hourly_ceiling
    }

    fn receive(&self, request: &HookRequest) -> Result<Delivery, Refusal> {
        let without_events = |reply| Ok(Delivery { reply, ..Delivery::default() });
        if matches!(request.method, Method::HEAD | Method::OPTIONS) {
            return without_events(None);
        }
        let (query, signature) = (form::parse(request.query.as_bytes(), UTF_8)?, self.signature.as_ref());
        if request.method == Method::GET && request.body.is_empty() {
            if let Some(challenge) = query.get("hub.challenge") {
                signature
                    .map(|signature| signature.check_verify_token(query.get("hub.verify_token")))
                    .transpose()?;
                return without_events(Some(reply("text/plain; charset=utf-8", expr::to_text(challenge))));
            } else if query.is_empty() {
                return without_events(None);
            }
        }

        let mut headers = headers::read(&request.headers);
        self.form.check_origin(request)?;
        self.auth.as_ref().map(|auth| auth.check(&mut headers)).transpose()?;
        let is_signed = signature.map(|signature| signature.verify(request, &mut headers)).transpose()?;
        let Body { value, files, is_xml } = body::read(request)?;
        let mut received = Received { body: value, query, headers };
        if let Some((signature, is_signed)) = signature.zip(is_signed)
            && let Some(answer) = signature.admit(&mut received, is_signed)?
        {
            return without_events(Some(answer));
        }
        // Only now, so that nobody without the secret can use up the real sender's share.
        self.rate_limit.as_ref().map(|limit| limit.take(request.at)).transpose()?;

        let mut events = self.events(received, is_xml)?;
        multipart::hand_out(files, &mut events);
        let reply = self.form.redirect(request).or_else(|| signature?.acknowledgement());
        Ok(Delivery { events, reply, patience: Some(self.patience), ..Delivery::default() })
    }
}

impl Webhook {
    fn events(&self, mut received: Received, is_xml: bool) -> Result<Vec<Event>, Refusal> {
        // Keys are read before masking, or every masked header would give the same key.
        let keys = self.dedup.keys(&received);
        headers::mask(&mut received.headers);
        let disposition = self.form.disposition(&received);
        let is_spam = disposition != Disposition::Run;
        let items = match self.split.take_items(&mut received.body, is_xml) {
            Ok(Some(items)) => items,
            // Spam has no key, so that it cannot use up that of a real lead.
            _ if is_spam => return Ok(vec![received.into_event(None, disposition)]),
            Ok(None) => return Ok(vec![received.into_event(keys.of_delivery(), disposition)]),
            // Nor has this, so that the sender can repeat it once the zap is mended.
            Err(failure) => return Ok(vec![received.into_event(None, Disposition::Fail(failure))]),
        };
        split::check_size(items.len(), &received)?;
        let keys = keys.of_items(&items);
        let event = |(body, key): (Value, Option<String>)| {
            Received { body, query: received.query.clone(), headers: received.headers.clone() }
                .into_event(key.filter(|_| !is_spam), disposition.clone())
        };
        Ok(items.into_iter().zip(keys).map(event).collect())
    }
}

/// The text may be the caller's own, so no browser may take it for a page.
fn reply(content_type: &str, body: String) -> Response<String> {
    let reply =
        Response::builder().header(CONTENT_TYPE, content_type).header(X_CONTENT_TYPE_OPTIONS, "nosniff");
    reply.body(body).expect("the headers are our own")
}

fn unauthorized(reason: &'static str, message: impl Into<String>) -> Refusal {
    Refusal::new(StatusCode::UNAUTHORIZED, reason, message)
}
