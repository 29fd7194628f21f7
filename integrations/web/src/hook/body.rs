//! Turns a request's bytes into the event's `body`.

use std::{borrow::Cow, io::Read};

use bytes::Bytes;
use encoding_rs::{Encoding, UTF_8};
use flate2::read::{MultiGzDecoder, ZlibDecoder};
use http::header::CONTENT_ENCODING;
use leadwire_sdk::{File, HookRequest, Refusal, expr::json};
use serde_json::Value;

use super::{form, multipart, xml};
use crate::media::{MediaType, looks_like_json};

#[derive(Default)]
pub struct Body {
    pub value: Value,
    pub files: Vec<File>,
    /// XML cannot tell a list of one item from that item.
    pub is_xml: bool,
}

pub fn read(request: &HookRequest) -> Result<Body, Refusal> {
    let plain = |value| Body { value, ..Body::default() };
    let bytes = unpack(request)?;
    let media = MediaType::of(&request.headers);
    if media.is("multipart/form-data") && !matches!(bytes.trim_ascii_start(), [] | [b'{' | b'[', ..]) {
        let mut files = Vec::new();
        let value = multipart::parse(bytes, media.header, &mut files)?.into();
        return Ok(Body { value, files, is_xml: false });
    }
    let declared = media.charset().or_else(|| xml::declared_encoding(&bytes));
    let (text, encoding) = decode(&bytes, declared.unwrap_or(UTF_8))?;
    let start = text.trim_start();
    if start.is_empty() {
        return Ok(Body::default());
    }
    let is_form = media.is("application/x-www-form-urlencoded");
    let has_json = looks_like_json(start) || is_form && starts_with_json_name(start);
    if start.starts_with('<') && !media.is("text/html") || media.is_xml() && !has_json {
        let must_be_xml = media.is_xml() || media.is_json() || is_form || start.starts_with("<?xml");
        match xml::parse(&text) {
            Ok(value) => return Ok(Body { is_xml: true, ..plain(value) }),
            Err(cause) if must_be_xml => {
                return Err(Refusal::malformed(format!("The body cannot be read as XML: {cause}.")));
            }
            Err(_) => {}
        }
    }
    if media.is_json() || has_json {
        // Many tools label JSON as a form.
        let must_be_json =
            media.is_json() || is_form && (start.starts_with('{') || starts_with_json_name(start));
        match json::parse(&text) {
            Ok(value) => return Ok(plain(value)),
            Err(error) if error.is_too_deep() => {
                return Err(Refusal::malformed(format!("The body is {error}.")));
            }
            Err(error) if must_be_json => {
                return Err(Refusal::malformed(format!("The body is not valid JSON: {error}.")));
            }
            Err(_) => {}
        }
    }
    if is_form {
        // A form's escapes stand for bytes in its own charset.
        let (bytes, encoding, _) = encoding.encode(text.trim());
        return form::parse(&bytes, encoding).map(|fields| plain(fields.into()));
    }
    Ok(plain(text.into()))
}

/// JSON behind a stray quote or other junk, which read as a form would be the name of one empty field.
fn starts_with_json_name(form: &str) -> bool {
    let name = form.split(['=', '&']).next().unwrap_or_default();
    name.split_once('{').is_some_and(|(_, inside)| inside.contains(':'))
}

/// Decodes by the byte order mark if there is one. Also gives the encoding that was used.
pub fn decode<'a>(
    bytes: &'a [u8],
    declared: &'static Encoding,
) -> Result<(Cow<'a, str>, &'static Encoding), Refusal> {
    match declared.decode(bytes) {
        (text, used, false) => Ok((text, used)),
        (_, used, true) => Err(Refusal::malformed(format!(
            "The request is not valid {} text. Send UTF-8, or name the body's charset in Content-Type.",
            used.name()
        ))),
    }
}

pub fn unpack(request: &HookRequest) -> Result<Bytes, Refusal> {
    let packed = &request.body[..];
    let coding = request.headers.get(CONTENT_ENCODING).and_then(|coding| coding.to_str().ok());
    match coding.filter(|_| !packed.is_empty()).unwrap_or_default().to_ascii_lowercase().trim() {
        "gzip" | "x-gzip" => inflate(MultiGzDecoder::new(packed), "gzip"),
        "deflate" => inflate(ZlibDecoder::new(packed), "deflate"),
        coding @ ("br" | "compress" | "zstd") => {
            Err(Refusal::malformed(format!("The body is packed with {coding}. Send it plain, or with gzip.")))
        }
        _ => Ok(request.body.clone()),
    }
}

fn inflate(decoder: impl Read, coding: &str) -> Result<Bytes, Refusal> {
    const LIMIT: usize = HookRequest::MAX_BODY_BYTES;
    let mut body = Vec::new();
    match decoder.take(LIMIT as u64 + 1).read_to_end(&mut body) {
        Ok(..=LIMIT) => Ok(body.into()),
        Ok(_) => Err(Refusal::too_large(format!(
            "The unpacked body is larger than the limit of {} MB.",
            LIMIT >> 20
        ))),
        Err(error) => Err(Refusal::malformed(format!("The body is not valid {coding}: {error}."))),
    }
}
