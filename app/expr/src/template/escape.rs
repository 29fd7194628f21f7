//! Keeps inserted values from changing the meaning of the text around them.

use std::borrow::Cow;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde_json::Value;

use super::{
    html, markup, soql,
    tree::{Expr, Node},
};

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');
/// The host has ended at the third slash of `https://host/`.
const PAST_HOST: usize = 3;

/// The language that a template's text is written in. A value that ends with `| raw` is not escaped, and
/// nor is a template that is exactly one `{{ }}`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Escape {
    /// Each value is percent-encoded, so it stays inside its own path segment or query value.
    Url,
    /// SOQL or SOSL. Each value is written as a literal, or as a part of one.
    Soql,
    /// As `Url` without a host, and the parameter `q` is `Soql` too.
    SalesforcePath,
    /// Each value is text, with its line breaks, even if it is the whole template.
    Html,
    /// Each value is text, even if it is the whole template.
    Xml,
    /// Each value is text that mentions nobody, even if it is the whole template.
    Slack,
}

impl Escape {
    /// The escape that a schema's `x-escape` names.
    pub fn from_name(name: &str) -> Option<Self> {
        match name {
            "url" => Some(Self::Url),
            "html" => Some(Self::Html),
            "xml" => Some(Self::Xml),
            "slack" => Some(Self::Slack),
            "soql" => Some(Self::Soql),
            "salesforce-path" => Some(Self::SalesforcePath),
            _ => None,
        }
    }

    /// Refuses a template that inserts a value where no escaping could make it safe.
    pub(super) fn check(self, nodes: &[Node]) -> Result<(), String> {
        match self {
            Self::Url if matches!(nodes, [Node::Insert(_)]) => Ok(()),
            // A path has no host of its own.
            Self::Url if matches!(nodes, [Node::Text(text), ..] if text.starts_with('/')) => Ok(()),
            Self::Html | Self::Xml | Self::Slack => Ok(()),
            Self::Url => check_host(nodes, 0).map(drop),
            Self::Soql | Self::SalesforcePath => match nodes {
                [Node::Insert(expr)] if !expr.ends_with("raw") => {
                    Err("This value would decide the whole request. If you trust it to, add `| raw`."
                        .to_owned())
                }
                _ => Ok(()),
            },
        }
    }

    /// The form in which `text`, the value of `expr`, may follow `before`.
    pub(super) fn apply<'a>(
        self,
        expr: &Expr,
        value: &Value,
        text: &'a str,
        before: &str,
    ) -> Result<Cow<'a, str>, String> {
        match self {
            _ if expr.ends_with("raw") => Ok(text.into()),
            // URL parsers resolve these even when they are percent-encoded.
            Self::Url if matches!(text, "." | "..") && !before.contains(['?', '#']) => {
                Err(format!("\"{text}\" would change the path of the URL"))
            }
            Self::Url if expr.ends_with("url_encode") => Ok(text.into()),
            Self::Url => Ok(url_encode_after(text, before)),
            Self::Html if expr.ends_with("markdown_to_html") && !html::is_in_tag(before) => Ok(text.into()),
            Self::Html => Ok(html::write(text, before).into()),
            Self::Xml => Ok(markup::xml(text).into()),
            Self::Slack => markup::slack(text, before).map(Cow::Owned),
            Self::Soql => soql::write(value, before).map(Cow::Owned),
            Self::SalesforcePath => match query_so_far(before) {
                Some(query) => Ok(url_encode_after(&soql::write(value, &query)?, before).into_owned().into()),
                None if text.is_empty() && !before.contains('?') => Err("a part of the path is empty".into()),
                None => Self::Url.apply(expr, value, text, before),
            },
        }
    }
}

/// The decoded text of the parameter `q`, if the path ends inside it.
fn query_so_far(path: &str) -> Option<String> {
    let encoded = path.split_once('?')?.1.rsplit('&').next()?.strip_prefix("q=")?;
    Some(percent_decode_str(&encoded.replace('+', " ")).decode_utf8_lossy().into())
}

pub(crate) fn url_encode(text: &str) -> Cow<'_, str> {
    utf8_percent_encode(text, RESERVED).into()
}

/// After a bare `%`, as in `LIKE '%`, a value that begins with hex digits would complete an escape.
fn url_encode_after<'a>(text: &'a str, before: &str) -> Cow<'a, str> {
    match (before.as_bytes(), text.as_bytes()) {
        ([.., b'%'] | [.., b'%', _], [first, ..]) if first.is_ascii_hexdigit() => {
            format!("%{first:02X}{}", url_encode(&text[1..])).into()
        }
        _ => url_encode(text),
    }
}

/// Returns the fewest slashes that the URL can have after these nodes.
fn check_host(nodes: &[Node], mut slashes: usize) -> Result<usize, String> {
    for node in nodes {
        slashes = match node {
            _ if slashes >= PAST_HOST => break,
            Node::Text(text) if text.contains(['?', '#']) => PAST_HOST,
            Node::Text(text) => slashes + text.matches('/').count(),
            // It may bring the scheme and the host, but what follows could still lengthen that host.
            Node::Insert(expr) if expr.ends_with("raw") => PAST_HOST - 1,
            Node::Insert(_) => {
                return Err("A value here would decide which server is called. If you trust it to, add `| raw`, \
                            as in `{{ trigger.body.base | raw }}/leads`; otherwise put it after the `/` that ends the host."
                    .to_owned());
            }
            Node::If { then: body, otherwise, .. } | Node::For { body, otherwise, .. } => {
                check_host(body, slashes)?.min(check_host(otherwise, slashes)?)
            }
        };
    }
    Ok(slashes)
}
