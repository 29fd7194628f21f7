//! Reads just enough of a person's SQL to find its `:name` marks, and to tell whether it only reads.

use leadwire_sdk::{Failure, Outcome, expr::did_you_mean};
use serde_json::{Map, Value};

use crate::dialect::Dialect;

const MAX_VALUES: usize = 10_000;
const READS: [&str; 7] = ["SELECT", "WITH", "VALUES", "TABLE", "SHOW", "EXPLAIN", "DESCRIBE"];
const CHANGES_ROWS: [&str; 5] = ["INSERT", "UPDATE", "DELETE", "MERGE", "REPLACE"];
const CHANGES_MORE: [&str; 7] = ["CALL", "CREATE", "ALTER", "DROP", "TRUNCATE", "REFRESH", "ANALYZE"];
/// These reach past the database, or past the statement.
const NEVER: [&str; 4] = ["OUTFILE", "DUMPFILE", "LOAD_FILE", "PRAGMA"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Effect {
    Reads,
    ChangesRows,
    /// MySQL may commit it at once.
    ChangesMore,
}

#[derive(Debug)]
pub struct Statement {
    /// With the database's own marks.
    pub sql: String,
    pub values: Vec<Value>,
    pub effect: Effect,
}

#[derive(Clone, Copy, PartialEq)]
enum Token {
    Word,
    Mark,
    /// Spaces and comments.
    Blank,
    Other,
}

impl Statement {
    pub fn parse(text: &str, named: &Map<String, Value>, dialect: Dialect) -> Outcome<Self> {
        let tokens = tokens(text, dialect);
        let effect = effect_of(&tokens)?;
        let (mut sql, mut values) = (String::new(), Vec::new());
        for (token, text) in tokens.iter().take_while(|(_, text)| *text != ";") {
            if *token != Token::Mark {
                sql.push_str(text);
                continue;
            }
            let items = match value_of(&text[1..], named)? {
                Value::Array(items) if items.is_empty() => {
                    let message = format!("The list for {text} is empty, which SQL has no way to write.");
                    return Err(Failure::invalid(format!("/values/{}", &text[1..]), message));
                }
                Value::Array(items) => items.as_slice(),
                one => std::slice::from_ref(one),
            };
            if values.len() + items.len() > MAX_VALUES {
                return Err(Failure::invalid(
                    "/values",
                    format!("A statement takes {MAX_VALUES} values at most."),
                ));
            }
            let marks: Vec<_> =
                (1..=items.len()).map(|number| dialect.placeholder(values.len() + number)).collect();
            sql.push_str(&marks.join(", "));
            values.extend_from_slice(items);
        }
        Ok(Self { sql, values, effect })
    }
}

/// What it does, whichever database it is for. A dialect's own reading may still refuse it.
pub fn effect(text: &str) -> Outcome<Effect> {
    let [postgres, mysql] =
        [Dialect::Postgres, Dialect::MySql].map(|dialect| effect_of(&tokens(text, dialect)));
    postgres.or(mysql)
}

/// The names of its marks, each once.
pub fn marks(text: &str, dialect: Dialect) -> Vec<&str> {
    let mut names = Vec::new();
    for (token, text) in tokens(text, dialect) {
        if token == Token::Mark && !names.contains(&&text[1..]) {
            names.push(&text[1..]);
        }
    }
    names
}

fn value_of<'a>(name: &str, named: &'a Map<String, Value>) -> Outcome<&'a Value> {
    named.get(name).ok_or_else(|| {
        let hint = did_you_mean(name, named.keys().map(String::as_str));
        Failure::invalid("/values", format!("The SQL has :{name}, and there is no value of that name.{hint}"))
    })
}

fn effect_of(tokens: &[(Token, &str)]) -> Outcome<Effect> {
    let refused = |message: String| Err(Failure::invalid("/sql", message));
    let solid: Vec<_> =
        tokens.iter().filter(|(token, _)| *token != Token::Blank).map(|(_, text)| *text).collect();
    let is_among = |words: &[&str], text: &str| words.iter().any(|word| word.eq_ignore_ascii_case(text));
    let Some(first) = solid.iter().find(|text| **text != "(") else {
        return refused("There is no SQL to run.".into());
    };
    if solid.iter().skip_while(|text| **text != ";").any(|text| *text != ";") {
        return refused("This is more than one statement. Run one at a time.".into());
    }
    if let Some(word) = solid.iter().find(|text| is_among(&NEVER, text)) {
        return refused(format!("{word} is not allowed here."));
    }
    // INSERT and REPLACE are also functions on text.
    let changes =
        |pair: &[&str]| pair[1] != "(" && (is_among(&CHANGES_ROWS, pair[0]) || is_among(&["INTO"], pair[0]));
    match first {
        _ if is_among(&READS, first) && !solid.windows(2).any(changes) => Ok(Effect::Reads),
        _ if is_among(&READS, first) || is_among(&CHANGES_ROWS, first) => Ok(Effect::ChangesRows),
        _ if is_among(&CHANGES_MORE, first) => Ok(Effect::ChangesMore),
        _ => refused(format!(
            "A statement cannot begin with {first:.40} here.{}",
            did_you_mean(&first.to_uppercase(), READS.into_iter().chain(CHANGES_ROWS))
        )),
    }
}

fn tokens(mut text: &str, dialect: Dialect) -> Vec<(Token, &str)> {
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
