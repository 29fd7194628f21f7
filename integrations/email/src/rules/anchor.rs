//! The words that stand around a value.

use std::ops::Range;

/// Chinese and Japanese put no space between words.
fn is_letter(c: char) -> bool {
    c.is_alphanumeric() && c < '\u{2e80}'
}

/// The first place from `from` on that has these whole words, in any case and with any white space.
pub(super) fn find(text: &str, from: usize, anchor: &str) -> Option<Range<usize>> {
    let words: Vec<&str> = anchor.split_whitespace().collect();
    text[from..].char_indices().map(|(at, _)| from + at).find_map(|start| {
        let mut rest = &text[start..];
        for (index, word) in words.iter().enumerate() {
            rest = without_word(if index == 0 { rest } else { rest.trim_start() }, word)?;
        }
        let end = text.len() - rest.len();
        (end > start && !splits_word(text, start) && !splits_word(text, end)).then_some(start..end)
    })
}

fn without_word<'a>(text: &'a str, word: &str) -> Option<&'a str> {
    let mut chars = text.chars();
    let is_next = |wanted: char| {
        chars.next().is_some_and(|found| match found.is_ascii() {
            true => found.eq_ignore_ascii_case(&wanted),
            false => found.to_lowercase().eq(wanted.to_lowercase()),
        })
    };
    word.chars().all(is_next).then_some(chars.as_str())
}

/// A number may touch a word, as in “25kg”.
fn splits_word(text: &str, at: usize) -> bool {
    let around = text[..at].chars().next_back().zip(text[at..].chars().next());
    around.is_some_and(|(a, b)| is_letter(a) && is_letter(b) && a.is_numeric() == b.is_numeric())
}

/// Where each word, number and mark of `text` is.
pub(super) fn tokens(text: &str) -> Vec<Range<usize>> {
    let mut tokens: Vec<Range<usize>> = Vec::new();
    for (at, c) in text.char_indices().filter(|(_, c)| !c.is_whitespace()) {
        match tokens.last_mut().filter(|_| splits_word(text, at)) {
            Some(last) => last.end = at + c.len_utf8(),
            None => tokens.push(at..at + c.len_utf8()),
        }
    }
    tokens
}
