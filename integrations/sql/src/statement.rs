//! Reads just enough of a person's SQL to find its `:name` marks, and to tell whether it only reads.

use std::collections::HashMap;

use leadwire_sdk::{Failure, Outcome, expr::did_you_mean};
use serde_json::{Map, Value};

use crate::{
    dialect::Dialect,
    lexer::{Token, tokens},
};

const MAX_VALUES: usize = 10_000;
const READS: [&str; 7] = ["SELECT", "WITH", "VALUES", "TABLE", "SHOW", "EXPLAIN", "DESCRIBE"];
const CHANGES_ROWS: [&str; 5] = ["INSERT", "UPDATE", "DELETE", "MERGE", "REPLACE"];
const CHANGES_MORE: [&str; 7] = ["CALL", "CREATE", "ALTER", "DROP", "TRUNCATE", "REFRESH", "ANALYZE"];
const MYSQL_FILES: [&str; 3] = ["OUTFILE", "DUMPFILE", "LOAD_FILE"];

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

impl Statement {
    pub fn parse(text: &str, named: &Map<String, Value>, dialect: Dialect) -> Outcome<Self> {
        let tokens = tokens(text, dialect);
        let effect = effect_of(&tokens)?;
        if dialect == Dialect::MySql {
            refuse_files(text)?;
        }
        let (mut sql, mut values) = (String::new(), Vec::new());
        let mut written = HashMap::<&str, String>::new();
        for (token, text) in tokens.iter().take_while(|(_, text)| *text != ";") {
            if *token == Token::Placeholder {
                let message =
                    format!("Write a name such as :email in place of {text}, and give it under Values.");
                return Err(Failure::invalid("/sql", message));
            }
            // PostgreSQL learns a value's type from any one of its places.
            if let Some(marks) = written.get(text).filter(|_| dialect == Dialect::Postgres) {
                sql.push_str(marks);
                continue;
            }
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
            written.insert(text, marks.join(", "));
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

/// Also in quotes and comments, since a server's version and mode decide where those end.
fn refuse_files(text: &str) -> Outcome<()> {
    let mut words = text.split(|c: char| !c.is_ascii_alphabetic() && c != '_');
    match words.find(|word| MYSQL_FILES.iter().any(|never| never.eq_ignore_ascii_case(word))) {
        Some(word) => Err(Failure::invalid("/sql", format!("{word} is not allowed here, even in quotes."))),
        None => Ok(()),
    }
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
    if let Some(word) = solid.iter().find(|text| is_among(&MYSQL_FILES, text) || is_among(&["PRAGMA"], text))
    {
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
