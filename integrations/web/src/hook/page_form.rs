//! A plain HTML form that posts straight to the hook.

use http::{
    HeaderValue, Response, StatusCode,
    header::{ACCEPT, LOCATION, ORIGIN, REFERER},
};
use leadwire_sdk::{Disposition, Failure, HookRequest, Outcome, Refusal, expr, web_url};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;
use url::Url;

use super::Received;
use crate::media::MediaType;

#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Settings {
    /// Where the visitor goes after sending the form. Without it, they see a plain note of thanks.
    #[schemars(title = "Thank-you page", extend("format" = "url"))]
    redirect_to: Option<String>,
    /// Only forms on these sites are accepted, such as www.example.com or *.example.com. Without any, all are.
    #[serde(default)]
    #[schemars(title = "Allowed sites")]
    allowed_origins: Vec<String>,
    /// The name of a field that your form hides from people. An event that has it filled in is kept as spam,
    /// and does not run.
    #[schemars(title = "Spam trap field")]
    honeypot: Option<String>,
}

pub struct PageForm {
    redirect_to: Option<HeaderValue>,
    sites: Vec<Site>,
    honeypot: Option<String>,
}

struct Site {
    url: Url,
    any_scheme: bool,
    with_subdomains: bool,
}

impl PageForm {
    pub fn new(Settings { redirect_to, allowed_origins, honeypot }: Settings) -> Outcome<Self> {
        let filled =
            |text: Option<String>| text.map(|text| text.trim().to_owned()).filter(|text| !text.is_empty());
        let location = |written: String| {
            web_url(&written).and_then(|url| HeaderValue::from_str(url.as_str()).ok()).ok_or_else(|| {
                Failure::invalid(
                    "/form/redirect_to",
                    "Give the page's whole address, starting with https://.",
                )
            })
        };
        let site = |(index, written): (usize, &String)| {
            Site::read(written.trim()).ok_or_else(|| {
                let message = format!("“{written}” is not a site. Write it like www.example.com.");
                Failure::invalid(format!("/form/allowed_origins/{index}"), message)
            })
        };
        Ok(Self {
            redirect_to: filled(redirect_to).map(location).transpose()?,
            sites: allowed_origins.iter().enumerate().map(site).collect::<Outcome<_>>()?,
            honeypot: filled(honeypot),
        })
    }

    pub fn check_origin(&self, request: &HookRequest) -> Result<(), Refusal> {
        if self.sites.is_empty() {
            return Ok(());
        }
        // A form that is sent by GET has no Origin.
        let page =
            [ORIGIN, REFERER].iter().find_map(|name| web_url(request.headers.get(name)?.to_str().ok()?));
        let message = match page {
            Some(page) if self.sites.iter().any(|site| site.has(&page)) => return Ok(()),
            Some(page) => {
                let origin = expr::describe(&page.origin().ascii_serialization().into());
                format!("It came from {origin}, which is not one of the allowed sites.")
            }
            None => "Only forms on the allowed sites are accepted, and this request names no site.".into(),
        };
        Err(Refusal::new(StatusCode::FORBIDDEN, "The site is not allowed", message))
    }

    /// It is kept and not dropped, since a browser's autofill can spring the trap too.
    pub fn disposition(&self, received: &Received) -> Disposition {
        let Some(name) = &self.honeypot else { return Disposition::Run };
        let keys = name.split(['[', ']']).filter(|key| !key.is_empty());
        // A script sends a box that was not ticked as false.
        let is_untouched = |value: &Value| expr::is_empty(value) || *value == false;
        let nested = keys.fold(&received.body, |group: &Value, key| &group[key]);
        if [Some(nested), received.query.get(name)].into_iter().flatten().all(is_untouched) {
            return Disposition::Run;
        }
        Disposition::Skip(format!("Taken for spam, because the hidden field “{name}” was filled in."))
    }

    /// A script or a service would take a redirect for a failure, and send the lead again.
    pub fn redirect(&self, request: &HookRequest) -> Option<Response<String>> {
        let location = self.redirect_to.clone()?;
        let accepted = request.headers.get(ACCEPT).and_then(|value| value.to_str().ok()).unwrap_or_default();
        let is_script = request.headers.contains_key(ORIGIN) || accepted.contains("json");
        if !accepted.contains("text/html") && (is_script || !MediaType::of(&request.headers).is_form()) {
            return None;
        }
        Response::builder().status(StatusCode::SEE_OTHER).header(LOCATION, location).body(String::new()).ok()
    }
}

impl Site {
    fn read(written: &str) -> Option<Self> {
        let (scheme, rest) =
            written.split_once("://").map_or((None, written), |(scheme, rest)| (Some(scheme), rest));
        let host = rest.strip_prefix("*.").unwrap_or(rest);
        let url = web_url(&format!("{}://{host}", scheme.unwrap_or("https")))?;
        let site = Self { url, any_scheme: scheme.is_none(), with_subdomains: host != rest };
        (!host.contains(['*', ','])).then_some(site)
    }

    fn has(&self, page: &Url) -> bool {
        let subdomain =
            page.host_str().zip(self.url.host_str()).and_then(|(host, own)| host.strip_suffix(own));
        subdomain.is_some_and(|name| name.is_empty() || self.with_subdomains && name.ends_with('.'))
            && page.port() == self.url.port()
            && (self.any_scheme || page.scheme() == self.url.scheme())
    }
}
