//! Between a value and the one way in which a cell of each kind is written.

use std::borrow::Cow;

use jiff::{Timestamp, tz::Offset};
use leadwire_expr::{Moment, Number, as_text, describe, read_bool};
use serde_json::Value;

use super::Kind;

impl Kind {
    /// Reads a value as people write it. A time without a zone is taken as UTC. The error names the value.
    pub fn cell(self, value: &Value) -> Result<Option<String>, String> {
        let text = as_text(value);
        if text.is_empty() || !self.is_text() && text.trim().is_empty() {
            return Ok(None);
        }
        let is_not = |what: &str| format!("{} is not {what}", describe(value));
        let number = || Number::read(value).map_err(|error| error.to_string());
        let moment = || Moment::read(value, None).map_err(|error| error.to_string());
        let cell = match self {
            Self::Text | Self::Choice => text.into_owned(),
            Self::Integer => {
                number()?.to_i64().ok_or_else(|| is_not("a whole number of up to 18 digits"))?.to_string()
            }
            Self::Decimal => number()?.to_string(),
            Self::Boolean => read_bool(value).ok_or_else(|| is_not("a yes or a no"))?.to_string(),
            Self::Date => moment()?.date().to_string(),
            Self::DateTime => {
                let moment = moment()?;
                let written = moment.date().to_datetime(moment.time().unwrap_or_default());
                let instant = moment.offset().unwrap_or(Offset::UTC).to_timestamp(written);
                instant_cell(instant.map_err(|_| is_not("a time that can be stored"))?)
            }
        };
        Ok(Some(cell))
    }

    /// A number that JSON cannot hold exactly stays text.
    pub fn value(self, cell: Option<&str>) -> Value {
        match (self, cell) {
            (_, None) => Value::Null,
            (Self::Integer | Self::Decimal, Some(text)) => match text.parse::<i32>() {
                Ok(small) => small.into(),
                Err(_) => Number::with_decimal_mark(text, '.')
                    .map_or_else(|_| text.into(), |number| number.to_value()),
            },
            (Self::Boolean, Some(text @ ("true" | "false"))) => (text == "true").into(),
            (_, Some(text)) => text.into(),
        }
    }
}

/// In UTC with milliseconds, or microseconds if it has them.
pub fn instant_cell(instant: Timestamp) -> String {
    if instant.subsec_microsecond() % 1000 == 0 { format!("{instant:.3}") } else { format!("{instant:.6}") }
}

/// The time in a cell of any kind.
pub fn cell_instant(cell: &str) -> Option<Timestamp> {
    cell.parse().ok().or_else(|| Kind::DateTime.cell(&cell.into()).ok()??.parse().ok())
}

/// Makes `10000000` of `1.0E7`, and leaves anything else as it is.
pub fn plain_number(text: &str) -> Cow<'_, str> {
    let number = text.contains(['e', 'E']).then(|| Number::with_decimal_mark(text, '.').ok()).flatten();
    number.map_or(text.into(), |number| number.to_string().into())
}
