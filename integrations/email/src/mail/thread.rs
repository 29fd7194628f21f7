//! A conversation as text: the ids of its emails in angle brackets, oldest first, as in `References`.

use mail_parser::Message;

/// The first and the latest ids are what mail programs go by.
const KEPT: usize = 20;

pub(super) fn of(message: &Message) -> Option<String> {
    let own = message.message_id().filter(|id| is_id(id))?;
    let earlier = message.references().as_text_list().or_else(|| message.in_reply_to().as_text_list());
    let earlier = earlier.into_iter().flatten().map(|id| &**id).filter(|id| is_id(id));
    Some(write(&earlier.chain([own]).collect::<Vec<_>>()))
}

fn is_id(text: &str) -> bool {
    pattern!("^[!-;=?-~]{1,250}$").is_match(text)
}

/// Takes a bare Message-ID too.
pub(crate) fn read(text: &str) -> Option<Vec<&str>> {
    let ids: Vec<_> = text.split([' ', '\t', '\r', '\n', '<', '>']).filter(|id| !id.is_empty()).collect();
    let is_marked = text.trim_start().starts_with('<') || ids.iter().all(|id| id.contains('@'));
    (is_marked && ids.iter().all(|id| is_id(id))).then_some(ids)
}

pub(crate) fn write(ids: &[&str]) -> String {
    let latest = ids.iter().skip(ids.len().saturating_sub(KEPT - 1).max(1));
    ids.first().into_iter().chain(latest).map(|id| format!("<{id}>")).collect::<Vec<_>>().join(" ")
}
