//! Tells the words and marks of SQL from its quotes and comments.

use crate::dialect::Dialect;

#[derive(Clone, Copy, PartialEq)]
pub enum Token {
    Word,
    Mark,
    /// The database's own kind of mark.
    Placeholder,
    /// Spaces and comments.
    Blank,
    Other,
}

pub fn tokens(mut text: &str, dialect: Dialect) -> Vec<(Token, &str)> {
    let mut tokens: Vec<(Token, &str)> = Vec::new();
    while !text.is_empty() {
        let (token, length) = next_token(text, tokens.last().copied(), dialect);
        tokens.push((token, &text[..length]));
        text = &text[length..];
    }
    tokens
}

fn next_token(text: &str, last: Option<(Token, &str)>, dialect: Dialect) -> (Token, usize) {
    let (is_postgres, is_mysql) = (dialect == Dialect::Postgres, dialect == Dialect::MySql);
    let through =
        |from: usize, end: &str| text[from..].find(end).map_or(text.len(), |at| from + at + end.len());
    let is_letter = |c: char| c.is_alphanumeric() || c == '_';
    let word_end = |from: usize| text[from..].find(|c| !is_letter(c)).map_or(text.len(), |at| from + at);
    let follows_word = matches!(last, Some((Token::Word, _)));
    match text.as_bytes() {
        [b'-', b'-', rest @ ..] if !is_mysql || rest.first().is_none_or(u8::is_ascii_whitespace) => {
            (Token::Blank, through(2, "\n"))
        }
        [b'#', ..] if is_mysql => (Token::Blank, through(1, "\n")),
        // MySQL runs what such a comment holds.
        [b'/', b'*', b'!', ..] | [b'/', b'*', b'M', b'!', ..] if is_mysql => (
            Token::Other,
            text.len() - text[2..].trim_start_matches(['M', '!']).trim_start_matches(char::is_numeric).len(),
        ),
        [b'/', b'*', ..] => (Token::Blank, through(2, "*/")),
        [b'\'', ..] if is_postgres && matches!(last, Some((_, "e" | "E"))) => {
            (Token::Other, escaped_end(text))
        }
        [b'\'' | b'"', ..] if is_mysql => (Token::Other, escaped_end(text)),
        [b'\'' | b'"' | b'`', ..] => (Token::Other, through(1, &text[..1])),
        [b'[', ..] if dialect == Dialect::Sqlite => (Token::Other, through(1, "]")),
        [b'$', ..] if is_postgres && !follows_word && text[word_end(1)..].starts_with('$') => {
            let tag = &text[..=word_end(1)];
            (Token::Other, through(tag.len(), tag))
        }
        [b'$', b'1'..=b'9', ..] if is_postgres && !follows_word => (Token::Placeholder, word_end(1)),
        [b'?', ..] if !is_postgres => (Token::Placeholder, 1),
        [b':', b':', ..] => (Token::Other, 2),
        [b':', first, ..] if first.is_ascii_alphabetic() && !follows_word => (Token::Mark, word_end(1)),
        [space, ..] if space.is_ascii_whitespace() => (Token::Blank, 1),
        _ if text.starts_with(is_letter) => (Token::Word, word_end(0)),
        _ => (Token::Other, text.chars().next().map_or(1, char::len_utf8)),
    }
}

/// The end of quoted text in which a backslash escapes.
fn escaped_end(text: &str) -> usize {
    let (bytes, mut at) = (text.as_bytes(), 1);
    while let Some(byte) = bytes.get(at) {
        let is_quote = *byte == bytes[0];
        if is_quote && bytes.get(at + 1) != Some(byte) {
            return at + 1;
        }
        at += if is_quote || *byte == b'\\' { 2 } else { 1 };
    }
    text.len()
}
