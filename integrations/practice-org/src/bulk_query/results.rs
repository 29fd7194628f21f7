//! A job's rows as Salesforce writes them: every cell quoted, and large or tiny numbers with an exponent.

use std::ops::Range;

use crate::data::Value;
use crate::schema::{Field, FieldType};

pub struct Results {
    pub names: Vec<String>,
    csv: String,
    /// Where the header ends, and then each row.
    ends: Vec<usize>,
}

impl Results {
    pub fn new(names: Vec<String>) -> Self {
        let mut results = Self { names: names.clone(), csv: String::new(), ends: Vec::new() };
        results.push_line(names.into_iter());
        results
    }

    pub fn push<'a>(&mut self, cells: impl Iterator<Item = (&'a Field, Option<Value>)>) {
        self.push_line(
            cells.map(|(field, value)| value.map(|value| cell(field, &value)).unwrap_or_default()),
        );
    }

    fn push_line(&mut self, cells: impl Iterator<Item = String>) {
        for cell in cells {
            self.csv.extend(["\"", &cell.replace('"', "\"\""), "\","]);
        }
        self.csv.pop();
        self.csv.push('\n');
        self.ends.push(self.csv.len());
    }

    pub fn row_count(&self) -> usize {
        self.ends.len() - 1
    }

    /// Each page repeats the header.
    pub fn page(&self, rows: Range<usize>) -> String {
        [&self.csv[..self.ends[0]], &self.csv[self.ends[rows.start]..self.ends[rows.end]]].concat()
    }
}

fn cell(field: &Field, value: &Value) -> String {
    match value {
        Value::Instant(time) => format!("{time:.3}"),
        Value::Number(number) if field.kind != FieldType::Int => java_double(*number),
        other => other.to_string(),
    }
}

fn java_double(number: f64) -> String {
    if number == 0.0 || (1e-3..1e7).contains(&number.abs()) {
        return format!("{number:?}");
    }
    let text = format!("{number:E}");
    if text.contains('.') { text } else { text.replace('E', ".0E") }
}
