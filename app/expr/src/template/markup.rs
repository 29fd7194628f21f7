//! Values in XML and in Slack's messages.

use super::html::is_in_tag;

/// Text as Slack shows it: it can mention nobody, and hide no link.
pub fn slack_text(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

/// Between angle brackets a value may be a link's address, or the id after a written `@` or `#`.
pub(super) fn slack(text: &str, before: &str) -> Result<String, String> {
    if before.ends_with('<') && text.trim_start().starts_with(['!', '@', '#']) {
        return Err("this value would turn a link into a mention".into());
    }
    Ok(if is_in_tag(before) { slack_text(text).replace('|', "%7C") } else { slack_text(text) })
}

/// XML has no way to write most control characters, so they are left out.
pub(super) fn xml(text: &str) -> String {
    let is_allowed = |c: &char| matches!(c, '\t' | '\n' | '\r' | ' '..='\u{FFFD}' | '\u{10000}'..);
    let text: String = text.chars().filter(is_allowed).collect();
    slack_text(&text).replace('"', "&quot;").replace('\'', "&apos;")
}
