//! Sends one request, and follows the redirects that lose nothing.

use std::{
    borrow::Cow,
    sync::Arc,
    time::{Duration, Instant},
};

use http::{
    HeaderMap, Method, StatusCode,
    header::{CONTENT_TYPE, LOCATION},
};
use leadwire_sdk::{Failure, Http, Optional, Outcome, Reply};
use url::{Position, Url};

use super::{DEFAULT_TIMEOUT, body::Body, headers, target::web_url};
use crate::account::Web;

const MAX_REDIRECTS: usize = 5;

#[derive(Clone)]
pub struct Call {
    pub method: Method,
    pub url: Url,
    pub headers: HeaderMap,
    pub body: Option<Arc<Body>>,
    /// For the request and its redirects together.
    pub timeout: Duration,
}

impl Call {
    pub fn get(url: Url, headers: HeaderMap) -> Self {
        Self { method: Method::GET, url, headers, body: None, timeout: DEFAULT_TIMEOUT }
    }

    /// Gives a reply that is a success. With a connection, the URL must be on its server.
    pub async fn send(&self, web: &Web) -> Outcome<Reply> {
        let mut accepted = None;
        let outcome = self.follow(web, &mut accepted).await;
        // A write that was answered with 303 is done, so failing to fetch its result must not repeat it.
        outcome.or_else(|failure| accepted.ok_or(failure))
    }

    async fn follow(&self, web: &Web, accepted: &mut Option<Reply>) -> Outcome<Reply> {
        let deadline = Instant::now() + self.timeout;
        let (mut account, guarded) = match web {
            Optional::With(account) => (Some(account), &account.guarded),
            Optional::Without(direct) => (None, &direct.http),
        };
        let mut call = Cow::Borrowed(self);
        for _ in 0..=MAX_REDIRECTS {
            // Once another server has had a say in the address, the connection is left out for good.
            account = account.filter(|account| account.base.origin() == call.url.origin());
            let reply = match account {
                Some(account) => account.exchange(&call).await?,
                None => call.exchange(guarded).await?,
            };
            match reply.status.as_u16() {
                200..=299 => return Ok(reply),
                304 if call.method.is_safe() => return Ok(reply),
                301..=303 | 307 | 308 => {}
                _ => return Err(call.refusal(&reply, account.is_some())),
            }
            let next = call.redirected(&reply);
            if reply.status == StatusCode::SEE_OTHER && !call.method.is_safe() {
                *accepted = Some(reply);
            }
            call = Cow::Owned(Self { timeout: deadline.saturating_duration_since(Instant::now()), ..next? });
        }
        let message =
            format!("{} redirected the request more than {MAX_REDIRECTS} times.", self.url.authority());
        Err(Failure::permanent("TOO_MANY_REDIRECTS", message))
    }

    pub async fn exchange(&self, http: &Http) -> Outcome<Reply> {
        let request = http
            .request(self.method.clone(), self.url.clone())
            .headers(self.headers.clone())
            .timeout(self.timeout);
        match &self.body {
            Some(body) => http.send(body.add_to(request)?).await,
            // Some servers refuse a write that does not state its length.
            None if !self.method.is_safe() => http.send(request.header("content-length", 0)).await,
            None => http.send(request).await,
        }
    }

    fn redirected(&self, reply: &Reply) -> Outcome<Self> {
        let refuse = |why: &str| {
            let (host, status) = (self.url.authority(), reply.status);
            Failure::permanent("REDIRECT_REFUSED", format!("{host} answered {status}, {why}")).at("/url")
        };
        let location = reply.headers.get(LOCATION).ok_or_else(|| refuse("but named no other address."))?;
        let url = web_url(self.url.join(&String::from_utf8_lossy(location.as_bytes())))
            .map_err(|_| refuse("but the address that it named is not a plain web address."))?;
        let shown = &url[..Position::AfterPath];
        if self.url.scheme() == "https" && url.scheme() == "http" {
            return Err(refuse(&format!("pointing to {shown}, which is not encrypted.")));
        }
        let mut next = self.clone();
        match reply.status.as_u16() {
            301 | 302 if !self.method.is_safe() => {
                return Err(refuse(&format!(
                    "pointing to {shown}. Following that would drop the {} and its data. \
                     If the address has moved, put the new one in the step.",
                    self.method
                )));
            }
            303 if self.method != Method::HEAD => {
                (next.method, next.body) = (Method::GET, None);
                next.headers.remove(CONTENT_TYPE);
            }
            _ => {}
        }
        if url.origin() != self.url.origin() {
            next.headers = headers::for_strangers(&next.headers);
        }
        Ok(Self { url, ..next })
    }
}
