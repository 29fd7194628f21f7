//! Markdown as HTML that is safe to insert, whoever wrote it.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd, html::push_html};

use super::Applied;
use crate::template::check_length;

const MAX_BYTES: usize = 1_000_000;

pub(super) fn is_safe_link(address: &str) -> bool {
    let starts_with =
        |scheme: &&str| address.get(..scheme.len()).is_some_and(|start| start.eq_ignore_ascii_case(scheme));
    ["https://", "http://", "mailto:", "tel:"].iter().any(starts_with)
}

pub(super) fn to_html(markdown: &str) -> Applied {
    if markdown.len() > MAX_BYTES {
        return Err(format!("the text is longer than {} MB", MAX_BYTES / 1_000_000));
    }
    let mut kept_links = Vec::new();
    let events = Parser::new_ext(markdown, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH);
    let events = events.filter_map(|event| match event {
        Event::Html(tag) | Event::InlineHtml(tag) => Some(Event::Text(tag)),
        Event::SoftBreak => Some(Event::HardBreak),
        // An image is fetched without a click, so it becomes a link.
        Event::Start(
            Tag::Link { link_type, dest_url, title, id } | Tag::Image { link_type, dest_url, title, id },
        ) => {
            let keep = link_type == pulldown_cmark::LinkType::Email || is_safe_link(&dest_url);
            kept_links.push(keep);
            keep.then_some(Event::Start(Tag::Link { link_type, dest_url, title, id }))
        }
        Event::End(TagEnd::Link | TagEnd::Image) => kept_links.pop()?.then_some(Event::End(TagEnd::Link)),
        other => Some(other),
    });
    let mut html = String::new();
    push_html(&mut html, events);
    check_length(html.len())?;
    Ok(html.trim_end().into())
}
