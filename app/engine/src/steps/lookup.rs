use std::collections::HashMap;

use leadwire_expr::{Number, ReadError, as_text, describe, is_empty, is_template};
use leadwire_sdk::{Failure, Outcome, decode};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::CoreStep;

const MAX_ROWS: usize = 5000;
/// Bounds the work of looking for each row's text inside the value.
const MAX_SEARCHED_BYTES: usize = 100_000;

/// Turn one value into another by a table, such as a country into its sales region.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Lookup {
    /// The value to find in the table's first column. Capitals and outer spaces are ignored.
    #[schemars(title = "Look up")]
    #[serde(default)]
    value: Value,
    /// How a row is chosen.
    #[schemars(title = "Use the row that it", extend("x-choices" = [
        { "value": "equals", "label": "Equals" },
        { "value": "starts_with", "label": "Starts with (the longest)" },
        { "value": "ends_with", "label": "Ends with (the longest)" },
        { "value": "contains", "label": "Contains (the first)" },
        { "value": "at_least", "label": "Is at least (the highest number)" },
    ]))]
    #[serde(default, rename = "match")]
    rule: Rule,
    /// Each row has the value to match, and then what it gives.
    #[schemars(title = "Table", extend("x-unrecorded" = true, "x-in-yaml" = "A list of rows such as `[DE, Europe]`, 5,000 at most."))]
    table: Vec<Vec<Value>>,
    /// Names for the columns after the first, if a row gives several values.
    #[schemars(title = "Columns")]
    #[serde(default)]
    columns: Vec<String>,
    /// What to give when no row matches.
    #[schemars(title = "Otherwise", extend("x-in-yaml" = "With `columns`, a list with a value for each."))]
    #[serde(default)]
    fallback: Value,
    /// Fails the step in place of giving the fallback.
    #[schemars(title = "Fail if no row matches")]
    #[serde(default)]
    must_match: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Rule {
    #[default]
    Equals,
    StartsWith,
    EndsWith,
    Contains,
    AtLeast,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Found {
    /// The second column of the row that matched, or the fallback.
    value: Value,
    /// Whether a row matched.
    found: bool,
    /// The first column of the row that matched.
    matched: Value,
    /// The row's values by the names of their columns.
    row: Map<String, Value>,
}

impl CoreStep for Lookup {
    const KEY: &str = "lookup";
    const TITLE: &str = "Look up in a table";
    const COMPUTE: Option<fn(Self) -> Outcome<Self::Output>> = Some(Self::look_up);

    type Output = Found;

    fn check(with: &Value) -> Outcome<()> {
        if is_empty(&with["value"]) {
            return Err(Failure::invalid("/value", "Choose the value to look up."));
        }
        // A table that comes from a template is checked in the run.
        decode::<Self>(with).map_or(Ok(()), |lookup| lookup.check_shape().and_then(|()| lookup.check_keys()))
    }
}

fn key_text(value: &Value) -> String {
    let number = value.is_number().then(|| Number::read(value).ok()).flatten();
    number.map_or_else(|| as_text(value).trim().to_lowercase(), |number| number.to_string())
}

fn threshold(index: usize, key: &Value) -> Outcome<Number> {
    Number::read(key).map_err(|error| {
        Failure::invalid(format!("/table/{index}/0"), format!("In row {}, {error}.", index + 1))
    })
}

impl Lookup {
    fn check_shape(&self) -> Outcome<()> {
        if self.table.len() > MAX_ROWS {
            return Err(Failure::invalid(
                "/table",
                format!("A table may have {MAX_ROWS} rows, and this has {}.", self.table.len()),
            ));
        }
        let is_unusable =
            |(at, name): (usize, &String)| name.trim().is_empty() || self.columns[..at].contains(name);
        if self.columns.iter().enumerate().any(is_unusable) {
            return Err(Failure::invalid("/columns", "Give each column a name of its own."));
        }
        let width = 1 + self.columns.len().max(1);
        match self.table.iter().position(|row| row.is_empty() || row.len() > width) {
            Some(index) => {
                let message = format!(
                    "Row {} has {} values, and the table has {width} columns.",
                    index + 1,
                    self.table[index].len()
                );
                Err(Failure::invalid(format!("/table/{index}"), message))
            }
            None => Ok(()),
        }
    }

    fn check_keys(&self) -> Outcome<()> {
        if self.table.is_empty() {
            return Err(Failure::invalid("/table", "Add a row, or paste some from a spreadsheet."));
        }
        let mut seen = HashMap::new();
        for (index, key) in self.keys().filter(|(_, key)| !key.as_str().is_some_and(is_template)) {
            let text =
                if self.rule == Rule::AtLeast { threshold(index, key)?.to_string() } else { key_text(key) };
            let message = match seen.insert(text, index) {
                _ if is_empty(key) => format!("Row {} has nothing to match.", index + 1),
                Some(twin) => format!("Rows {} and {} are both for {}.", twin + 1, index + 1, describe(key)),
                None => continue,
            };
            return Err(Failure::invalid(format!("/table/{index}/0"), message));
        }
        Ok(())
    }

    fn keys(&self) -> impl Iterator<Item = (usize, &Value)> {
        self.table.iter().enumerate().filter_map(|(index, row)| Some((index, row.first()?)))
    }

    fn position(&self) -> Outcome<Option<usize>> {
        let text = key_text(&self.value);
        let mut keys =
            self.keys().map(|(index, key)| (index, key_text(key))).filter(|(_, key)| !key.is_empty());
        let found = match self.rule {
            Rule::Equals => keys.find(|(_, key)| *key == text),
            Rule::Contains if text.len() > MAX_SEARCHED_BYTES => {
                let message =
                    format!("The value is longer than {} KB. Shorten it first.", MAX_SEARCHED_BYTES / 1000);
                return Err(Failure::invalid("/value", message));
            }
            Rule::Contains => keys.find(|(_, key)| text.contains(key.as_str())),
            Rule::StartsWith => {
                keys.filter(|(_, key)| text.starts_with(key.as_str())).max_by_key(|(_, key)| key.len())
            }
            Rule::EndsWith => {
                keys.filter(|(_, key)| text.ends_with(key.as_str())).max_by_key(|(_, key)| key.len())
            }
            Rule::AtLeast => return self.tier(),
        };
        Ok(found.map(|(index, _)| index))
    }

    fn tier(&self) -> Outcome<Option<usize>> {
        let number = match Number::read(&self.value) {
            Ok(number) => number,
            Err(ReadError::Invalid(_)) => return Ok(None),
            Err(doubt) => {
                return Err(Failure::invalid(
                    "/value",
                    format!("{doubt}. Read it as a number first, and give its decimal mark."),
                ));
            }
        };
        let tiers: Outcome<Vec<_>> =
            self.keys().map(|(index, key)| Ok((threshold(index, key)?, index))).collect();
        Ok(tiers?.into_iter().filter(|(lowest, _)| *lowest <= number).max().map(|(_, index)| index))
    }

    fn look_up(mut self) -> Outcome<Found> {
        self.check_shape()?;
        let position = self.position()?;
        let (matched, values) = match (position, self.fallback) {
            (Some(index), _) => {
                let mut row = self.table.swap_remove(index);
                (row.remove(0), row)
            }
            (None, _) if self.must_match => {
                return Err(Failure::invalid(
                    "/value",
                    format!("No row of the table matches {}.", describe(&self.value)),
                ));
            }
            (None, Value::Array(values)) if !self.columns.is_empty() => (Value::Null, values),
            (None, value) => (Value::Null, vec![value]),
        };
        let cell = |at: usize| values.get(at).cloned().unwrap_or_default();
        let row = self.columns.into_iter().enumerate().map(|(at, name)| (name, cell(at))).collect();
        Ok(Found { value: cell(0), found: position.is_some(), matched, row })
    }
}
