//! The functions that change how a selected field is shown.

use super::lexer::Token;
use super::path::Path;
use super::{Parsed, Problem};
use crate::data::{Org, Record, Value, Viewer};
use crate::schema::{FieldType, Object};

/// What one unit of any record's currency is in the user's.
const EXCHANGE_RATE: f64 = 0.5;

#[derive(Clone, Copy)]
pub enum Function {
    ConvertCurrency,
    ToLabel,
}

impl Path {
    /// Binds a selected field, or a function of one.
    pub(super) fn selected(org: &Org, root: &Object, token: &Token, alias: Option<&Token>) -> Parsed<Self> {
        let Some((name, rest)) = token.text.split_once('(') else {
            return match alias {
                Some(alias) => {
                    Err(Problem::malformed(alias.at, "only aggregate expressions use field aliasing"))
                }
                None => Self::bind(org, root, token),
            };
        };
        let path =
            Self::bind(org, root, &Token { text: rest.trim_end_matches(')').trim(), ..token.clone() })?;
        let function = match (name.trim().to_ascii_lowercase().as_str(), path.field.kind) {
            ("convertcurrency", FieldType::Currency) => Function::ConvertCurrency,
            ("tolabel", FieldType::Picklist) => Function::ToLabel,
            _ => {
                let message = format!("The practice org has no {name} of {}.", path.field.name);
                return Err(Problem::malformed(token.at, message));
            }
        };
        Ok(Self { function: Some(function), alias: alias.map(|alias| alias.text.to_owned()), ..path })
    }

    pub fn shown_value(&self, org: &Org, viewer: Viewer, record: &Record) -> Option<Value> {
        Some(match (self.function, self.read(org, viewer, record)?) {
            (Some(Function::ConvertCurrency), Value::Number(amount)) => Value::Number(amount * EXCHANGE_RATE),
            (Some(Function::ToLabel), Value::Text(text)) => {
                let place = self.field.values.iter().position(|value| **value == *text);
                Value::text(place.and_then(|place| self.field.labels.get(place)).map_or(&text, |label| label))
            }
            (_, value) => value,
        })
    }
}
