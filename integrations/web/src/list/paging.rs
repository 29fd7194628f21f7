//! The ways in which services point to their next page.

use http::{HeaderMap, header::LINK};
use leadwire_sdk::{
    Failure, Outcome, choices,
    expr::{is_empty, to_text},
};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;
use url::Url;

use crate::{
    path,
    request::{origin_of, set_parameter, web_url},
};

const USUAL_NEXT: [&str; 10] = [
    "next",
    "next_page",
    "next_cursor",
    "nextPageToken",
    "@odata.nextLink",
    "has_more",
    "hasMore",
    "paging.next",
    "links.next",
    "_links.next",
];

#[derive(Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Paging {
    /// How the service leads to its next page. Its API's manual says.
    #[schemars(title = "Next page by", extend("x-choices" = choices([
        ("link", "A Link header"),
        ("next_url", "An address in the reply"),
        ("cursor", "A cursor in the reply"),
        ("last_item", "The last item's id"),
        ("page", "Page number"),
        ("offset", "Number of items to skip"),
        ("none", "Read only the first page"),
    ])))]
    by: By,
    /// For an address or a cursor, the reply's field that holds it, such as paging.next. For the last item, its field: usually id.
    #[serde(default)]
    #[schemars(title = "Paging field")]
    field: String,
    /// The URL's parameter that takes the cursor, the id or the number. For numbers it is usually page or offset.
    #[serde(default)]
    #[schemars(title = "Paging parameter")]
    parameter: String,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum By {
    Link,
    NextUrl,
    Cursor,
    LastItem,
    Page,
    Offset,
    None,
}

impl Paging {
    pub fn check(&self) -> Outcome<()> {
        if matches!(self.by, By::NextUrl | By::Cursor) && self.field.trim().is_empty() {
            return Err(Failure::invalid(
                "/paging/field",
                "Name the reply's field that leads to the next page.",
            ));
        }
        if matches!(self.by, By::Cursor | By::LastItem) && self.parameter.trim().is_empty() {
            return Err(Failure::invalid(
                "/paging/parameter",
                "Name the parameter that asks for the next page.",
            ));
        }
        path::check(self.field.trim(), "/paging/field")
    }

    pub fn reads_on(&self) -> bool {
        self.by != By::None
    }

    /// Nothing says whether there is a next page, so it is asked for and may not exist.
    pub fn counts(&self) -> bool {
        matches!(self.by, By::Page | By::Offset)
    }

    /// The page after the one at `url`, if there is one.
    pub fn next(
        &self,
        url: &Url,
        headers: &HeaderMap,
        body: &Value,
        items: &[Value],
    ) -> Outcome<Option<Url>> {
        let or = |setting: &str, usual: &str| {
            if setting.trim().is_empty() { usual } else { setting.trim() }.to_owned()
        };
        let field = or(&self.field, "id");
        let read = |within: &Value| filled(within, &field);
        let parameter = or(&self.parameter, if self.by == By::Page { "page" } else { "offset" });
        let number = |first: usize| match url.query_pairs().find(|(name, _)| *name == parameter) {
            None => Ok(first),
            Some((_, text)) => text.parse::<u32>().map(|number| number as usize).map_err(|_| {
                Failure::invalid(
                    "/paging/parameter",
                    format!("In the URL, “{parameter}” is not a whole number."),
                )
            }),
        };
        let value = match (self.by, items.last()) {
            (By::Link, _) => return next_link(headers).map(|link| follow(url, link)).transpose(),
            (By::NextUrl, _) => return read(body).map(|link| follow(url, &link)).transpose(),
            (By::Cursor, _) => read(body),
            (By::None, _) | (_, None) => None,
            (By::LastItem, Some(last)) => Some(read(last).ok_or_else(|| {
                Failure::invalid("/paging/field", format!("The page's last item has no “{field}”."))
            })?),
            (By::Page, _) => Some((number(1)? + 1).to_string()),
            (By::Offset, _) => Some((number(0)? + items.len()).to_string()),
        };
        Ok(value.map(|value| {
            let mut next = url.clone();
            set_parameter(&mut next, &parameter, &value);
            next
        }))
    }
}

/// Whether a reply says, in one of the usual ways, that its list goes on.
pub fn points_on(headers: &HeaderMap, body: &Value) -> bool {
    next_link(headers).is_some() || USUAL_NEXT.iter().any(|field| filled(body, field).is_some())
}

fn filled(within: &Value, field: &str) -> Option<String> {
    path::read(within, field).filter(|value| !is_empty(value) && **value != false).map(to_text)
}

/// The next page gets the first one's credentials, so it must be on the same server.
fn follow(url: &Url, link: &str) -> Outcome<Url> {
    let refuse = |why: String| {
        Failure::permanent("NEXT_PAGE_REFUSED", why).at("/paging").titled("The next page cannot be followed")
    };
    if !link.starts_with(['/', '?']) && !link.contains(['?', ':']) {
        return Err(refuse(
            "The reply leads to its next page by something that is not an address. It may be a cursor."
                .into(),
        ));
    }
    let next =
        web_url(url.join(link)).map_err(|why| refuse(format!("The next page cannot be read. {why}")))?;
    if next.origin() != url.origin() {
        return Err(refuse(format!(
            "The next page is at {}, and not at {}.",
            origin_of(&next),
            origin_of(url)
        )));
    }
    Ok(next)
}

/// An address may hold commas and semicolons, so links are told apart by their angle brackets.
fn next_link(headers: &HeaderMap) -> Option<&str> {
    let is_next = |parameter: &str| {
        parameter.split_once('=').is_some_and(|(name, relations)| {
            name.trim().eq_ignore_ascii_case("rel")
                && relations.split([' ', '"', ',']).any(|relation| relation.eq_ignore_ascii_case("next"))
        })
    };
    let values = headers.get_all(LINK).iter().filter_map(|value| str::from_utf8(value.as_bytes()).ok());
    let mut links = values.flat_map(|value| value.split('<')).filter_map(|link| link.split_once('>'));
    links.find(|(_, parameters)| parameters.split(';').any(is_next)).map(|(address, _)| address)
}
