//! Decides how a column is read, and reads its cells.

use jiff::tz::TimeZone;
use leadwire_sdk::{
    Failure, Outcome,
    expr::describe,
    table::{Kind, instant_cell},
};

use super::{
    sheet::Cell,
    survey::{self, Readings, Survey, proven},
    workbook::of_serial,
};

/// Excel's numbers for the days from 1927 to 2118. Smaller ones are likelier years.
const SERIALS: std::ops::Range<f64> = 10_000.0..80_000.0;
/// The last words of names whose digits are no amounts.
const CODES: [&str; 14] = [
    "phone",
    "telephone",
    "telefon",
    "tel",
    "mobile",
    "fax",
    "zip",
    "postcode",
    "postalcode",
    "plz",
    "code",
    "id",
    "sku",
    "version",
];

/// How the whole file spells things. A reading is an index into [`Readings::only`].
pub struct Spelling {
    pub numbers: Leaning,
    pub dates: Leaning,
    /// Where points are usual, nobody means a thousand by `1.234`.
    pub points_are_decimal: bool,
    pub zone: Option<TimeZone>,
}

#[derive(Clone, Copy)]
pub struct Leaning {
    /// By the step's settings.
    pub stated: Option<usize>,
    /// By all the columns together.
    pub shown: Option<usize>,
}

pub struct Reader {
    pub kind: Kind,
    way: Way,
    /// Whether a cell that does not fit fails its row. Otherwise it stays as it is written.
    is_strict: bool,
}

enum Way {
    Text,
    Boolean,
    Number(usize),
    Date { reading: usize, has_time: bool, zone: Option<TimeZone> },
}

impl Survey {
    fn is_dated(&self) -> bool {
        self.dates.readable * 2 > self.filled
    }

    /// Whether most cells are numbers, and the column is not one of phones or postal codes.
    pub fn is_numeric(&self, name: &str) -> bool {
        self.numbers.readable * 2 > self.filled && self.codes == 0 && !names_codes(name)
    }

    /// Saving as CSV, Excel makes `4.91512E+11` of a long phone number, and its last digits are gone.
    pub fn cut_short(&self, name: &str) -> Option<Failure> {
        let (row, text) = self.first_power.as_ref().filter(|_| names_codes(name))?;
        let message = format!(
            "“{name}” has “{text}” in row {row}, so Excel has dropped some of its digits. Use the workbook, or \
             format that column as text before you save it as CSV."
        );
        Some(Failure::permanent("DIGITS_LOST", message).titled("Numbers in a spreadsheet have lost digits"))
    }
}

fn names_codes(name: &str) -> bool {
    let name = name.to_lowercase();
    let mut words =
        name.rsplit(|c: char| !c.is_alphanumeric()).filter(|word| !matches!(*word, "" | "number" | "no"));
    words.next().is_some_and(|word| CODES.contains(&word) || word.ends_with("phone"))
}

impl Reader {
    pub fn decide(name: &str, survey: &Survey, stated: Option<Kind>, spelling: &Spelling) -> Outcome<Self> {
        let is_all = |count: u64| count == survey.filled && count > 0;
        let is_dated = |kind| matches!(kind, Kind::Date | Kind::DateTime);
        let (kind, way) = if stated.map_or(survey.is_numeric(name), Kind::is_number) {
            let has_points = survey.numbers.doubt.as_ref().is_some_and(|(_, text)| text.contains('.'));
            let usual = (has_points && spelling.points_are_decimal).then_some(0);
            let leaning = Leaning { shown: spelling.numbers.shown.or(usual), ..spelling.numbers };
            let question = ("/decimal_mark", "with a decimal point or a decimal comma", "the decimal mark");
            let reading = settle(name, &survey.numbers, leaning, question)?;
            let kind = if survey.has_fraction[reading] { Kind::Decimal } else { Kind::Integer };
            (is_all(survey.numbers.readable).then_some(kind), Way::Number(reading))
        } else if stated.map_or(survey.is_dated() && !survey.has_short_years, is_dated) {
            let question = ("/date_order", "with the day or the month first", "the order of dates");
            let reading = settle(name, &survey.dates, spelling.dates, question)?;
            let has_time = stated.map_or(survey.has_time, |kind| kind == Kind::DateTime);
            let is_placed = !survey.has_local_time || spelling.zone.is_some();
            let kind = if has_time { is_placed.then_some(Kind::DateTime) } else { Some(Kind::Date) };
            if stated.is_some() && kind.is_none() {
                let message = format!("The times in “{name}” name no time zone. Choose one in this step.");
                return Err(Failure::invalid("/timezone", message));
            }
            let way = Way::Date { reading, has_time, zone: spelling.zone.clone() };
            (kind.filter(|_| is_all(survey.dates.readable)), way)
        } else if stated.map_or(is_all(survey.booleans), |kind| kind == Kind::Boolean) {
            (Some(Kind::Boolean), Way::Boolean)
        } else {
            (None, Way::Text)
        };
        let kind = stated.or(kind).unwrap_or_default();
        Ok(Self { kind, way, is_strict: !kind.is_text() })
    }

    /// Why a column of mostly numbers or dates is text.
    pub fn remark(&self, name: &str, survey: &Survey) -> Option<String> {
        if self.kind.is_text() && survey.is_dated() && survey.has_short_years {
            return Some(format!(
                "“{name}” is read as text, since its years have two digits. Give it the type Date."
            ));
        }
        let is_mixed = self.kind.is_text() && !matches!(self.way, Way::Text);
        let (row, word) = survey.first_word.as_ref().filter(|_| is_mixed)?;
        Some(format!("“{name}” is read as text, since row {row} has “{word}”."))
    }

    /// The error names the value.
    pub fn read(&self, cell: &Cell) -> Result<String, String> {
        let text = cell.text.as_str();
        let read = match &self.way {
            Way::Text => return Ok(text.into()),
            Way::Boolean => self.kind.cell(&text.into())?.ok_or("a yes or a no"),
            Way::Number(reading) => match preferring(*reading, survey::numbers(cell)) {
                Some(number) if self.kind == Kind::Integer && number.to_i64().is_none() => {
                    Err("a whole number")
                }
                number => number.map(|number| number.to_string()).ok_or("a number"),
            },
            Way::Date { reading, has_time, zone } => {
                let days = text.parse().ok().filter(|days| self.is_strict && SERIALS.contains(days));
                let text = &days.map_or_else(|| text.into(), of_serial);
                let moment = preferring(*reading, survey::moments(text)).ok_or("a date");
                moment.and_then(|moment| {
                    let written = moment.date().to_datetime(moment.time().unwrap_or_default());
                    match moment.offset().map(TimeZone::fixed).as_ref().or(zone.as_ref()) {
                        _ if !has_time => Ok(moment.date().to_string()),
                        Some(zone) => zone.to_timestamp(written).map(instant_cell).map_err(|_| "a time"),
                        None if self.is_strict => Err("a time with a time zone"),
                        None => Ok(written.to_string()),
                    }
                })
            }
        };
        match read {
            Err(what) if self.is_strict => Err(format!("{} is not {what}", describe(&text.into()))),
            read => Ok(read.unwrap_or_else(|_| text.into())),
        }
    }
}

/// A cell that has only one meaning keeps it, whatever the rest of its column does.
fn preferring<T>(reading: usize, mut readings: [Option<T>; 2]) -> Option<T> {
    readings[reading].take().or(readings[1 - reading].take())
}

fn settle(
    name: &str,
    own: &Readings,
    leaning: Leaning,
    (at, ways, setting): (&str, &str, &str),
) -> Outcome<usize> {
    let known =
        leaning.stated.or(proven([own.only].into_iter())).or(leaning.shown.filter(|_| own.only == [0, 0]));
    match (known, &own.doubt) {
        (None, Some((row, text))) => {
            let message = format!(
                "“{text}” in row {row} of “{name}” can be read {ways}, and the file does not show which. \
                 Choose {setting} in this step."
            );
            Err(Failure::permanent("AMBIGUOUS_CELL", message)
                .titled("The spreadsheet can be read in two ways")
                .at(at)
                .with_value(text.as_str()))
        }
        (known, _) => Ok(known.unwrap_or(0)),
    }
}
