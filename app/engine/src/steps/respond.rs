use http::{
    HeaderValue, Response, StatusCode,
    header::{CONTENT_TYPE, LOCATION},
};
use leadwire_sdk::{Failure, Outcome, decode, web_url};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{CoreStep, Trial, Tried};
use crate::run::core::{CoreCall, Reply};

const NOBODY_WAITS: &str = "Nothing was sent, because no sender was waiting for this run.";

/// Answer the app or the form that called this zap's webhook URL, with what earlier steps found.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Respond {
    /// The fields or the list to answer with, as JSON.
    #[schemars(title = "Data")]
    json: Option<Value>,
    /// Sends a form's visitor on to this address.
    #[schemars(title = "Or go to a page", extend("x-escape" = "url"))]
    redirect_to: Option<String>,
    /// Plain text to answer with.
    #[schemars(title = "Or text", extend("format" = "multiline", "x-advanced" = true))]
    text: Option<String>,
    /// A page to show a form's visitor. It can run no script.
    #[schemars(title = "Or HTML", extend("format" = "multiline", "x-escape" = "html", "x-advanced" = true))]
    html: Option<String>,
    /// Without it, 200, or 303 to go to a page. Many senders repeat a delivery that gets 400 or more.
    #[schemars(title = "Status", extend("x-advanced" = true))]
    status: Option<u16>,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Responded {
    /// Whether the sender was still waiting, and so was given the answer.
    sent: bool,
}

impl CoreStep for Respond {
    const KEY: &str = "webhook.respond";
    const TITLE: &str = "Answer the webhook";
    const NOT_IN_LOOP: Option<&str> =
        Some("A sender gets one answer, so put this step before or after the loop.");

    type Output = Responded;

    fn check(with: &Value) -> Outcome<()> {
        // What does not decode yet holds a template.
        decode::<Self>(with).map_or(Ok(()), |step| step.response().map(drop))
    }

    async fn rehearse(self, _: Trial<'_>) -> Outcome<Tried> {
        let status = self.response()?.status().as_u16();
        let note = Some(format!("A real run answers its sender with this, under status {status}."));
        Ok(Tried::Done { output: json!(Responded { sent: false }), note })
    }
}

impl Respond {
    fn response(self) -> Outcome<Response<String>> {
        let json = self.json.map(|json| ("/json", "application/json", json.to_string()));
        let text = self.text.map(|text| ("/text", "text/plain; charset=utf-8", text));
        let html = self.html.map(|html| ("/html", "text/html; charset=utf-8", html));
        let mut bodies = [json, text, html].into_iter().flatten();
        let body = if self.redirect_to.is_some() { None } else { bodies.next() };
        if let Some((pointer, ..)) = bodies.next() {
            return Err(Failure::invalid(
                pointer,
                "Answer with only one of data, a page to go to, text and HTML.",
            ));
        }
        let mut response = Response::new(String::new());
        if let Some((_, content_type, body)) = body {
            response.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static(content_type));
            *response.body_mut() = body;
        }
        if let Some(page) = self.redirect_to {
            response.headers_mut().insert(LOCATION, location(&page)?);
            *response.status_mut() = StatusCode::SEE_OTHER;
        }
        if let Some(status) = self.status {
            let known = StatusCode::from_u16(status).ok().filter(|_| (200..600).contains(&status));
            *response.status_mut() =
                known.ok_or_else(|| Failure::invalid("/status", "A status is a number from 200 to 599."))?;
        }
        Ok(response)
    }
}

fn location(page: &str) -> Outcome<HeaderValue> {
    web_url(page).and_then(|url| HeaderValue::from_str(url.as_str()).ok()).ok_or_else(|| {
        Failure::invalid("/redirect_to", "Give the page's whole address, starting with https://.")
            .with_value(page)
    })
}

pub(crate) fn respond(call: &CoreCall<'_>) -> Reply {
    match decode(call.input).and_then(Respond::response) {
        Ok(response) => {
            let sent = call.engine.callers.answer(call.lease.run_id, response);
            Reply::Done { output: json!(Responded { sent }), note: (!sent).then(|| NOBODY_WAITS.into()) }
        }
        Err(failure) => Reply::Failed(failure),
    }
}
