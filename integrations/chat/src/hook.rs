//! An incoming webhook. Its URL is the credential, so no message names more than its host.

use http::Method;
use leadwire_sdk::{Done, Failure, FailureClass, Http, Network, Outcome, Reply, Secret, web_url};
use serde_json::Value;
use url::Url;

use crate::message::{Post, Posted};

const POINTER: &str = "/webhook_url";

pub struct Hook {
    service: &'static str,
    url: Url,
    http: Http,
}

impl Hook {
    pub fn open(service: &'static str, url: &Secret, network: &Network) -> Outcome<Self> {
        let url = web_url(url.expose().trim()).filter(|url| url.password().is_none()).ok_or_else(|| {
            Failure::invalid(
                POINTER,
                format!("Paste the whole URL that {service} gave you, from https:// on."),
            )
        })?;
        Ok(Self { service, url, http: network.trusted.clone() })
    }

    pub fn host(&self) -> &str {
        self.url.host_str().unwrap_or_default()
    }

    pub async fn call(&self, payload: &Value) -> Outcome<Reply> {
        self.http.send(self.http.request(Method::POST, self.url.clone()).json(payload)).await
    }

    /// `judge` reads the service's reply.
    pub async fn post(
        &self,
        post: &Post,
        judge: impl Fn(&Reply) -> Outcome<()>,
    ) -> Outcome<Vec<Outcome<Done<Posted>>>> {
        match judge(&self.call(&post.payload).await?) {
            Ok(()) => Ok(vec![Ok(Done { output: Posted { shortened: post.is_shortened }, written: None })]),
            Err(failure) if failure.class == FailureClass::Permanent => Ok(vec![Err(failure)]),
            Err(failure) => Err(failure),
        }
    }

    /// No message gets through until someone mends the connection, so its runs are held and not failed.
    pub fn dead(&self, why: &str) -> Failure {
        Failure::auth("WEBHOOK_REFUSED", why)
            .at(POINTER)
            .titled(format!("{} refuses the webhook", self.service))
    }

    /// What the status alone says. `code` is the service's own word for the cause.
    pub fn refusal(&self, reply: &Reply, code: &str) -> Failure {
        let (service, status) = (self.service, reply.status);
        let is_word = (1..=60).contains(&code.len())
            && code.chars().all(|c| c.is_ascii_alphabetic() || c == '_')
            && !self.url.as_str().contains(code);
        let said = format!(
            "{service} answered {status}{}.",
            if is_word { format!(" ({code})") } else { String::new() }
        );
        let class = match status.as_u16() {
            200..=399 | 401 | 403..=405 | 410 => {
                return self.dead(&format!("{said} Check the webhook's URL, or make a new one."));
            }
            429 => FailureClass::Throttled,
            408 | 503 => FailureClass::Retry,
            500.. => FailureClass::Unknown,
            _ => FailureClass::Permanent,
        };
        let failure = Failure::new(class, &format!("HTTP_{}", status.as_u16()), said);
        Failure {
            retry_after: reply.retry_after(),
            ..failure.titled(format!("{service} did not take the message"))
        }
    }
}
