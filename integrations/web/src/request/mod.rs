mod answer;
mod body;
mod call;
mod files;
pub mod headers;
mod prepare;
mod reply;
mod target;

use std::{collections::BTreeMap, num::NonZeroUsize, time::Duration};

use leadwire_sdk::{
    Action, Done, EffectContext, FailureClass, Nature, Outcome, Prepared, Preview, Repeat, Route, Span,
    choices,
};
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer};
use serde_json::{Map, Value, json, value::RawValue};

use self::answer::{Answer, Wanted};
pub use self::{
    call::Call,
    reply::body_of,
    target::{Target, origin_of, set_parameter, web_url},
};
use crate::{account::Web, credential, hook, list::Paging};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);
const METHODS: [&str; 6] = ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD"];
const FILES: [&str; 4] = ["string", "array", "object", "null"];

/// Sends a request to any web address, and gives the reply to later steps.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct HttpRequest {
    /// The kind of request. Without it, POST if there is data to send, and GET if there is none.
    #[schemars(title = "Method")]
    #[schemars(extend("x-choices" = choices(METHODS.map(|name| (name, name)))))]
    method: Option<Method>,
    /// Where to send it, starting with https:// or http://. With a connection, the part after its base URL is enough, such as /contacts.
    #[schemars(with = "String", extend("x-escape" = "url", "x-secret-query" = credential::WORDS))]
    #[schemars(title = "URL", extend("x-address" = true))]
    url: Target,
    /// Extra headers. Those that hold credentials, such as Authorization, are kept secret.
    #[serde(default)]
    #[schemars(extend("x-secret-keys" = credential::WORDS))]
    #[schemars(title = "Headers", extend("x-advanced" = true))]
    headers: BTreeMap<String, String>,
    /// The fields or the list to send, as JSON.
    #[schemars(with = "Option<Value>")]
    #[schemars(title = "Data")]
    json: Option<Box<RawValue>>,
    /// Fields to send as a web form does, in place of Data.
    #[schemars(title = "Form fields", extend("x-advanced" = true))]
    form: Option<Map<String, Value>>,
    /// Files to upload with the form, each under the name that the service expects.
    #[schemars(title = "Form files", extend("x-advanced" = true, "additionalProperties" = { "type": FILES }))]
    files: Option<Map<String, Value>>,
    /// One file to send as the whole request, in place of Data.
    #[schemars(title = "Send one file", extend("x-advanced" = true, "type" = FILES, "x-keep-blank" = true))]
    #[serde(default, deserialize_with = "even_if_null")]
    file: Option<Value>,
    /// A document to send in place of Data. Inserted values stay text.
    #[schemars(title = "XML", extend("x-advanced" = true, "x-escape" = "xml", "format" = "multiline"))]
    xml: Option<String>,
    /// Reads every page of a list, and gives all their items.
    #[schemars(title = "Pages", extend("x-advanced" = true))]
    paging: Option<Paging>,
    /// The reply's field that holds the list, such as data.contacts. Leave it empty if there is only one list.
    #[serde(default)]
    #[schemars(title = "List", extend("x-advanced" = true))]
    items: String,
    /// Stops reading the list after this many items. Without it, a list of over 10,000 fails the step.
    #[schemars(title = "Most items", range(max = 10_000), extend("x-advanced" = true))]
    max_items: Option<NonZeroUsize>,
    /// Keeps the reply as a file, which a later step can attach or upload.
    #[serde(default)]
    #[schemars(title = "Download as a file", extend("x-advanced" = true))]
    download: bool,
    /// How long to wait for the reply, up to 2m. Without it, 30s.
    #[schemars(title = "Time limit", extend("x-advanced" = true))]
    timeout: Option<Span>,
    /// What to do when a request may or may not have arrived.
    #[serde(default)]
    #[schemars(extend("default" = "at_least_once"))]
    #[schemars(title = "If there is no answer", extend("x-advanced" = true))]
    #[schemars(extend("x-choices" = choices([
        ("at_least_once", "Send it again"),
        ("at_most_once", "Hold the run for a person to decide"),
    ])))]
    #[schemars(extend("x-in-yaml" = "`at_least_once` sends it again, and `at_most_once` holds the run."))]
    delivery: Delivery,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "UPPERCASE")]
enum Method {
    Get,
    Post,
    Put,
    Patch,
    Delete,
    Head,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Delivery {
    #[default]
    AtLeastOnce,
    AtMostOnce,
}

/// A file that turns out to be missing must fail the step, and not make an empty upload.
fn even_if_null<'de, D: Deserializer<'de>>(input: D) -> Result<Option<Value>, D::Error> {
    Value::deserialize(input).map(Some)
}

impl HttpRequest {
    fn method(&self) -> http::Method {
        match self.method.unwrap_or(if self.bodies().next().is_some() { Method::Post } else { Method::Get }) {
            Method::Get => http::Method::GET,
            Method::Post => http::Method::POST,
            Method::Put => http::Method::PUT,
            Method::Patch => http::Method::PATCH,
            Method::Delete => http::Method::DELETE,
            Method::Head => http::Method::HEAD,
        }
    }
}

impl Action for HttpRequest {
    const KEY: &'static str = "http.request";
    const TITLE: &'static str = "Send an HTTP request";

    type Client = Web;
    type Request = (Call, Wanted);
    type Output = Answer;

    fn route(&self) -> Outcome<Route> {
        self.check()?;
        let nature = if self.method().is_safe() { Nature::Read } else { Nature::Message };
        Ok(Route { nature, origin: self.url.origin(), ..Route::default() })
    }

    async fn prepare(mut self, web: &Web, effect: &EffectContext) -> Outcome<Prepared<Self::Request>> {
        let call = self.take_call(web, effect).await?;
        let repeat = match self.delivery {
            Delivery::AtMostOnce if !call.method.is_safe() => Repeat::Once {
                scope: origin_of(&call.url),
                intent: json!({ "method": call.method.as_str() }),
            },
            _ => Repeat::Safe,
        };
        Ok(Prepared { request: (call, self.wanted(effect)), repeat, call_key: String::new() })
    }

    fn preview((call, _): &Self::Request) -> Option<Preview> {
        let mut headers = hook::headers::read(&call.headers);
        hook::headers::mask(&mut headers);
        let mut values = Map::from_iter([("headers".to_owned(), headers.into())]);
        if let Some(Value::Object(body)) = call.body.as_ref().map(|body| body.shown()) {
            values.extend(body);
        }
        let summary = format!("{} {}", call.method, credential::masked_url(&call.url));
        Some(Preview { summary, values: values.into() })
    }

    async fn send(web: &Web, batch: &[&Self::Request]) -> Outcome<Vec<Outcome<Done<Answer>>>> {
        let (call, wanted) = batch[0];
        match wanted.fetch(call, web).await {
            Ok(output) => Ok(vec![Ok(Done { output, written: None })]),
            // These concern one request. Every other failure tells the lane about the destination.
            Err(failure) if failure.class == FailureClass::Permanent || &*failure.code == "HTTP_408" => {
                Ok(vec![Err(failure)])
            }
            Err(failure) if call.method.is_safe() => Err(failure.harmless()),
            Err(failure) => Err(failure),
        }
    }
}
