//! A table's rows as a dataset's fields take them. A row that CRM Analytics would cut or drop is set aside.

use std::borrow::Cow;

use jiff::{Timestamp, fmt::strtime};
use leadwire_sdk::{
    Outcome,
    table::{BadRows, Column, Kind, Part, Row, Rows, Shape},
};
use rust_decimal::{Decimal, RoundingStrategy};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{
    field::{DATE_FORMAT, Digits, Field, FieldType, MAX_DIGITS, TIME_FORMAT, USUAL_TEXT, strftime_of},
    layout::{Layout, Origin},
};

const MAX_ROW_CHARACTERS: usize = 400_000;
const PLACEHOLDER: &str = "leadwire";

/// Which rows an upload takes.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Choice {
    All,
    /// Those for which this column is true.
    Marked(usize),
    Unmarked(usize),
    /// None of the table's, but one that is made up.
    Placeholder,
}

#[derive(Default)]
pub struct Encoded {
    pub rows: Rows,
    pub bad: Rows,
    pub rounded_count: u64,
}

pub fn header(layout: &Layout) -> Rows {
    let mut rows = Rows::default();
    rows.push(layout.fields.iter().map(|field| Some(&field.name)));
    rows
}

pub fn placeholder(layout: &Layout) -> Rows {
    let cell = |field: &Field| match field.kind {
        FieldType::Text => Some(format!("{PLACEHOLDER:.*}", field.precision.unwrap_or(USUAL_TEXT) as usize)),
        FieldType::Numeric => Some("0".into()),
        FieldType::Date => dated(field, "2000-01-01").ok(),
    };
    let mut rows = Rows::default();
    rows.push(layout.fields.iter().map(cell));
    rows
}

pub fn encode(part: &Part, shape: &Shape, layout: &Layout, choice: Choice) -> Outcome<Encoded> {
    let (mut encoded, mut rows) = (Encoded::default(), part.rows());
    while let Some(row) = rows.read()? {
        let is_marked = |column| row.get(column) == Some("true");
        if matches!(choice, Choice::Marked(at) if !is_marked(at))
            || matches!(choice, Choice::Unmarked(at) if is_marked(at))
        {
            continue;
        }
        match cells(&row, shape, layout, &mut encoded.rounded_count) {
            Ok(cells) => encoded.rows.push(cells),
            Err(cause) => BadRows::note(&mut encoded.bad, &row, &cause),
        }
    }
    Ok(encoded)
}

fn cells<'a>(
    row: &Row<'a>,
    shape: &Shape,
    layout: &Layout,
    rounded: &mut u64,
) -> Result<Vec<Option<Cow<'a, str>>>, String> {
    let mut cells = Vec::with_capacity(layout.fields.len());
    for (field, origin) in layout.fields.iter().zip(&layout.origins) {
        let cell = match origin {
            Origin::Column(at) => row.get(*at).map(|text| fit(field, &shape.columns[*at], text, rounded)),
            Origin::Spare(columns) => spare(row, shape, columns).map(|json| checked_text(field, json.into())),
            Origin::Nothing => None,
        };
        if field.is_unique_id && cell.is_none() {
            return Err(format!("{} is empty, and a row needs it as its key.", field.name));
        }
        cells
            .push(cell.transpose().map_err(|why| format!("{}: {}.", field.name, why.trim_end_matches('.')))?);
    }
    let length = |measure: fn(&str) -> usize| cells.iter().flatten().map(|cell| measure(cell)).sum::<usize>();
    if length(str::len) > MAX_ROW_CHARACTERS && length(characters) > MAX_ROW_CHARACTERS {
        return Err(format!(
            "It has more than the {MAX_ROW_CHARACTERS} characters that a dataset's row holds."
        ));
    }
    Ok(cells)
}

fn spare(row: &Row<'_>, shape: &Shape, columns: &[usize]) -> Option<String> {
    let member = |at: &usize| {
        Some((shape.columns[*at].name.clone(), shape.columns[*at].kind.value(Some(row.get(*at)?))))
    };
    let members: Map<_, _> = columns.iter().filter_map(member).collect();
    (!members.is_empty()).then(|| Value::Object(members).to_string())
}

fn fit<'a>(field: &Field, column: &Column, text: &'a str, rounded: &mut u64) -> Result<Cow<'a, str>, String> {
    let read_as = |kind: Kind| kind.cell(&text.into()).map(Option::unwrap_or_default);
    match (field.kind, column.kind, field.format.as_deref()) {
        (FieldType::Text, ..) => checked_text(field, text.into()),
        (FieldType::Numeric, Kind::Integer | Kind::Decimal, _) => checked_number(field, text.into(), rounded),
        (FieldType::Numeric, ..) => checked_number(field, read_as(Kind::Decimal)?.into(), rounded),
        (FieldType::Date, Kind::Date, Some(DATE_FORMAT)) => Ok(text.into()),
        (FieldType::Date, Kind::DateTime, Some(TIME_FORMAT)) if text.len() == 24 => Ok(text.into()),
        (FieldType::Date, ..) => dated(field, text).map(Cow::Owned),
    }
}

/// As Java counts them.
fn characters(text: &str) -> usize {
    text.encode_utf16().count()
}

fn checked_text<'a>(field: &Field, text: Cow<'a, str>) -> Result<Cow<'a, str>, String> {
    let most = field.precision.unwrap_or(USUAL_TEXT) as usize;
    if text.len() > most && characters(&text) > most {
        return Err(format!("it has {} characters, and the dataset takes {most}", characters(&text)));
    }
    Ok(text)
}

fn checked_number<'a>(
    field: &Field,
    mut text: Cow<'a, str>,
    rounded: &mut u64,
) -> Result<Cow<'a, str>, String> {
    let scale = field.scale.unwrap_or_default();
    let room = field.precision.unwrap_or(MAX_DIGITS).saturating_sub(scale);
    if Digits::of(&text).decimals > scale
        && let Ok(number) = text.parse::<Decimal>()
    {
        text =
            number.round_dp_with_strategy(scale, RoundingStrategy::MidpointAwayFromZero).to_string().into();
        *rounded += 1;
    }
    if Digits::of(&text).whole > room {
        return Err(format!(
            "{text:.40} has more than the {room} digits that the dataset takes before the point"
        ));
    }
    Ok(text)
}

fn dated(field: &Field, text: &str) -> Result<String, String> {
    let Some(instant) = Kind::DateTime.cell(&text.into())? else { return Ok(String::new()) };
    let format = strftime_of(field.format.as_deref().unwrap_or(TIME_FORMAT));
    instant
        .parse::<Timestamp>()
        .and_then(|time| strtime::format(format, time))
        .map_err(|error| error.to_string())
}
