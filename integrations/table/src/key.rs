//! Cells as bytes that are equal when the cells count as the same, and that sort as the cells do.

use leadwire_sdk::{
    expr::Number,
    table::{Kind, Row, Shape},
};

pub struct Key {
    columns: Vec<(usize, Kind)>,
    exact: bool,
    reads_numbers: bool,
}

impl Key {
    pub fn new(shape: &Shape, columns: &[usize], exact: bool) -> Self {
        Self {
            columns: columns.iter().map(|index| (*index, shape.columns[*index].kind)).collect(),
            exact,
            reads_numbers: false,
        }
    }

    /// For finding the highest or the lowest. Text that reads as a number counts as one, so 9 is below 10.
    pub fn for_ranking(shape: &Shape, columns: &[usize]) -> Self {
        Self { reads_numbers: true, ..Self::new(shape, columns, false) }
    }

    /// Appends the row's key, which is never the start of another. Gives whether any of its cells has a value.
    pub fn write(&self, row: &Row<'_>, to: &mut Vec<u8>) -> bool {
        let mut has_value = false;
        for (index, kind) in &self.columns {
            let cell = row.get(*index).map(|text| if self.exact { text } else { text.trim() });
            match cell.filter(|text| !text.is_empty()) {
                Some(text) => {
                    has_value = true;
                    self.write_cell(*kind, text, to);
                }
                None => to.push(u8::MAX),
            }
        }
        has_value
    }

    fn write_cell(&self, kind: Kind, text: &str, to: &mut Vec<u8>) {
        let number = match kind {
            Kind::Integer | Kind::Decimal => Number::with_decimal_mark(text, '.').ok(),
            Kind::Text | Kind::Choice if self.reads_numbers => Number::parse(text).ok(),
            _ => None,
        };
        if let Some(number) = number {
            let digits = number.to_string();
            // The nearest float gives the order, and the digits keep close numbers apart.
            let bits = digits.parse::<f64>().unwrap_or_default().to_bits();
            to.push(0);
            to.extend((if digits.starts_with('-') { !bits } else { bits | 1 << 63 }).to_be_bytes());
            return write_text(&digits, to);
        }
        to.push(1);
        if self.exact || is_record_id(text) {
            write_text(text, to)
        } else {
            write_text(&text.to_lowercase(), to)
        }
    }
}

/// Two short Salesforce ids may differ in nothing but their capitals.
fn is_record_id(text: &str) -> bool {
    text.len() == 15
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric())
        && text.contains(|c: char| c.is_ascii_digit())
}

/// No byte of UTF-8 is 255, so each can be raised by one to leave 0 for the end.
fn write_text(text: &str, to: &mut Vec<u8>) {
    to.extend(text.bytes().map(|byte| byte + 1));
    to.push(0);
}
