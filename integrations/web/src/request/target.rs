use leadwire_sdk::{Failure, Optional, Outcome};
use serde::Deserialize;
use url::{ParseError, Position, Url, form_urlencoded};

use crate::account::Web;

/// Where a step sends its request. Messages leave it out, since it may hold a secret.
#[derive(Deserialize)]
#[serde(try_from = "String")]
pub enum Target {
    Url(Url),
    /// What follows the connection's base URL.
    Path(String),
}

impl Target {
    pub fn origin(&self) -> Option<String> {
        let Self::Url(url) = self else { return None };
        Some(origin_of(url))
    }

    pub fn resolve(&self, web: &Web) -> Outcome<Url> {
        match (self, web) {
            (_, Optional::With(account)) => self.on(&account.base),
            (Self::Url(url), _) => Ok(url.clone()),
            (Self::Path(_), _) => Err(Failure::invalid(
                "/url",
                "The URL must start with https:// or http://, or have a connection.",
            )),
        }
    }

    pub fn on(&self, base: &Url) -> Outcome<Url> {
        let url = match self {
            Self::Url(url) => url.clone(),
            Self::Path(path) => {
                web_url(Url::parse(&format!("{}{path}", base.as_str().trim_end_matches('/'))))
                    .map_err(|message| Failure::invalid("/url", message))?
            }
        };
        if url.origin() == base.origin() {
            return Ok(url);
        }
        let message = format!(
            "The URL leads to {}, but the connection is for {}, and its credentials go nowhere else. Nothing was sent.",
            origin_of(&url),
            origin_of(base)
        );
        Err(Failure::permanent("OTHER_SERVER", message)
            .at("/url")
            .titled("The URL is not on the connection's server"))
    }
}

impl TryFrom<String> for Target {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        if text.starts_with('/') { Ok(Self::Path(text)) } else { web_url(Url::parse(&text)).map(Self::Url) }
    }
}

pub fn web_url(parsed: Result<Url, ParseError>) -> Result<Url, String> {
    const NEEDS_SCHEME: &str = "The URL must start with https:// or http://.";
    match parsed {
        Err(ParseError::RelativeUrlWithoutBase) => Err(NEEDS_SCHEME.into()),
        Err(error) => Err(format!("The URL is not valid: {error}.")),
        Ok(url) if !matches!(url.scheme(), "http" | "https") => Err(NEEDS_SCHEME.into()),
        Ok(url) if !url.username().is_empty() || url.password().is_some() => {
            Err("The URL has a user name or password in it, where history would show it. \
                 Put credentials in a connection or an Authorization header, which are kept secret."
                .into())
        }
        Ok(url) => Ok(url),
    }
}

pub fn origin_of(url: &Url) -> String {
    url[..Position::BeforePath].to_owned()
}

/// The other parameters stay exactly as they were written.
pub fn set_parameter(url: &mut Url, name: &str, value: &str) {
    let is_other = |pair: &&str| form_urlencoded::parse(pair.as_bytes()).any(|(key, _)| key != name);
    let others = url.query().unwrap_or_default().split('&').filter(is_other).collect::<Vec<_>>().join("&");
    url.set_query(Some(&others));
    url.query_pairs_mut().append_pair(name, value);
}
