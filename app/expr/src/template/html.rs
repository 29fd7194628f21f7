//! Values in HTML.

/// How far back the start of a tag is looked for, so that a long text costs no more with each value.
const LONGEST_TAG: usize = 4096;

pub(super) fn is_in_tag(before: &str) -> bool {
    before.bytes().rev().take(LONGEST_TAG).find(|byte| matches!(byte, b'<' | b'>')) == Some(b'<')
}

/// `text` as it may follow `before`. Inside a tag, even a space could end an attribute that has no quotes.
pub(super) fn write(text: &str, before: &str) -> String {
    let in_tag = is_in_tag(before);
    let mut written = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '&' => written.push_str("&amp;"),
            '<' => written.push_str("&lt;"),
            '>' => written.push_str("&gt;"),
            '"' | '\'' => written.push_str(&format!("&#{};", u32::from(c))),
            _ if in_tag && (c.is_ascii_whitespace() || c == '=') => {
                written.push_str(&format!("&#{};", u32::from(c)))
            }
            '\n' => written.push_str("<br>"),
            '\r' => {}
            _ => written.push(c),
        }
    }
    written
}

/// Text as it stands between tags.
pub fn html_text(text: &str) -> String {
    write(text, "")
}
