//! What a `Content-Type` header says about a body.

use encoding_rs::{Encoding, UTF_8};
use http::{HeaderMap, header::CONTENT_TYPE};

pub struct MediaType<'a> {
    pub header: &'a str,
    essence: &'a str,
}

impl<'a> MediaType<'a> {
    pub fn of(headers: &'a HeaderMap) -> Self {
        let header = headers.get(CONTENT_TYPE).and_then(|value| value.to_str().ok()).unwrap_or_default();
        Self { header, essence: header.split(';').next().unwrap_or_default().trim() }
    }

    pub fn is(&self, essence: &str) -> bool {
        self.essence.eq_ignore_ascii_case(essence)
    }

    /// Such as `application/json` or `application/hal+json`.
    pub fn is_json(&self) -> bool {
        self.ends_in("json")
    }

    pub fn is_xml(&self) -> bool {
        self.ends_in("xml")
    }

    pub fn is_form(&self) -> bool {
        self.is("application/x-www-form-urlencoded") || self.is("multipart/form-data")
    }

    fn ends_in(&self, syntax: &str) -> bool {
        self.essence.rsplit(['/', '+']).next().is_some_and(|last| last.eq_ignore_ascii_case(syntax))
    }

    pub fn encoding(&self) -> &'static Encoding {
        self.charset().unwrap_or(UTF_8)
    }

    pub fn charset(&self) -> Option<&'static Encoding> {
        let mut parameters = self.header.split(';').filter_map(|parameter| parameter.split_once('='));
        let charset = parameters.find(|(name, _)| name.trim().eq_ignore_ascii_case("charset"));
        charset.and_then(|(_, label)| Encoding::for_label(label.trim_matches([' ', '"']).as_bytes()))
    }
}

pub fn looks_like_json(text: &str) -> bool {
    text.trim_start().starts_with(['{', '['])
}
