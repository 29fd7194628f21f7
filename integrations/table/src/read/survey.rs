//! What the cells of one column say about its type and its spelling.

use std::borrow::Cow;

use leadwire_sdk::expr::{First, Moment, Number};

use super::sheet::Cell;

/// More digits than a spreadsheet keeps make an id, not an amount.
const MAX_DIGITS: usize = 15;
const MAX_VALUE_BYTES: usize = 60;

#[derive(Clone, Default)]
pub struct Survey {
    pub filled: u64,
    pub booleans: u64,
    /// With a decimal point, or else a comma.
    pub numbers: Readings,
    pub has_fraction: [bool; 2],
    /// Digits with a leading zero or a plus, or very many of them.
    pub codes: u64,
    /// With the day first, or else the month.
    pub dates: Readings,
    pub has_time: bool,
    pub has_local_time: bool,
    pub has_short_years: bool,
    /// The first cell that is neither a number nor a date, and its row.
    pub first_word: Option<(u64, String)>,
    /// The first number with an exponent, and its row.
    pub first_power: Option<(u64, String)>,
}

/// How the cells fare under each of two readings.
#[derive(Clone, Default)]
pub struct Readings {
    pub readable: u64,
    /// How many fit only the one, and only the other.
    pub only: [u64; 2],
    /// The first that fits both with different results, and its row.
    pub doubt: Option<(u64, String)>,
}

impl Readings {
    fn add<T: PartialEq>(&mut self, row: u64, text: &str, readings: &[Option<T>; 2]) {
        match readings {
            [None, None] => return,
            [Some(_), None] => self.only[0] += 1,
            [None, Some(_)] => self.only[1] += 1,
            [one, other] if one != other && self.doubt.is_none() => self.doubt = Some((row, text.into())),
            _ => {}
        }
        self.readable += 1;
    }
}

/// Which of two readings the evidence allows, if it is only one.
pub fn proven(only: impl Iterator<Item = [u64; 2]>) -> Option<usize> {
    match only.fold([0, 0], |sum, own| [sum[0] + own[0], sum[1] + own[1]]) {
        [one, 0] if one > 0 => Some(0),
        [0, other] if other > 0 => Some(1),
        _ => None,
    }
}

impl Survey {
    pub fn add(&mut self, row: u64, cell: &Cell) {
        let text = cell.text.as_str();
        self.filled += 1;
        self.booleans += u64::from(text.eq_ignore_ascii_case("true") || text.eq_ignore_ascii_case("false"));
        if text.len() > MAX_VALUE_BYTES || !text.chars().any(char::is_numeric) {
            return self.add_word(row, text);
        }
        let numbers = numbers(cell);
        if numbers.iter().all(Option::is_none) {
            return self.add_date(row, text);
        }
        if self.first_power.is_none() && text.contains("E+") {
            self.first_power = Some((row, text.into()));
        }
        if is_code(&narrow(text)) {
            self.codes += 1;
            return;
        }
        self.numbers.add(row, text, &numbers);
        for (reading, has_fraction) in self.has_fraction.iter_mut().enumerate() {
            let number = numbers[reading].as_ref().or(numbers[1 - reading].as_ref());
            *has_fraction |= number.is_some_and(|number| !number.is_integer());
        }
    }

    fn add_word(&mut self, row: u64, text: &str) {
        self.first_word.get_or_insert_with(|| (row, format!("{text:.60}")));
    }

    fn add_date(&mut self, row: u64, text: &str) {
        let moments = moments(text);
        self.dates.add(row, text, &moments.map(|moment| moment.map(Moment::date)));
        if let Some(moment) = moments[0].or(moments[1]) {
            self.has_short_years |= with_century(text).is_some();
            let is_midnight = moment.time().unwrap_or_default() == jiff::civil::Time::midnight();
            self.has_time |= !is_midnight || moment.offset().is_some();
            self.has_local_time |= moment.offset().is_none();
        } else {
            self.add_word(row, text);
        }
    }
}

pub fn numbers(cell: &Cell) -> [Option<Number>; 2] {
    // Accounts show a loss in brackets, or with the minus after it.
    let bracketed = cell.text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
    let negative = bracketed.or(cell.text.strip_suffix('-')).map(|figures| format!("-{figures}"));
    let text = &narrow(negative.as_deref().unwrap_or(&cell.text));
    if text.bytes().any(|byte| byte.is_ascii_alphabetic() && !matches!(byte, b'e' | b'E')) {
        return [None, None];
    }
    let by_point = Number::with_decimal_mark(text, '.').ok();
    let is_settled = cell.is_number || !text.contains(['.', ',']);
    let by_comma = if is_settled { by_point.clone() } else { Number::with_decimal_mark(text, ',').ok() };
    [by_point, by_comma]
}

pub fn moments(text: &str) -> [Option<Moment>; 2] {
    // With points, the day always comes first.
    let is_dotted = text.split(' ').next().is_some_and(|date| date.matches('.').count() == 2);
    let text = with_century(text).map_or_else(|| narrow(text), Cow::Owned);
    // Trying every spelling is slow, and most text with a digit has no day and year.
    let figures =
        || text.as_bytes().split(|byte| !byte.is_ascii_digit()).map(<[u8]>::len).filter(|run| *run > 0);
    let has_year = figures().any(|run| run >= 4) || text.contains(':');
    if !has_year || figures().nth(1).is_none() && figures().next() != Some(8) || text.contains('@') {
        return [None, None];
    }
    let (is_year_first, text) = (figures().next() >= Some(4), text.as_ref().into());
    let day_first = Moment::read(&text, Some(First::Day)).ok();
    [
        day_first,
        if is_dotted || is_year_first { day_first } else { Moment::read(&text, Some(First::Month)).ok() },
    ]
}

/// Makes `1/25/2027` of `1/25/27`, and `1/25/1968` of `1/25/68`.
fn with_century(text: &str) -> Option<String> {
    let date = text.split(' ').next()?;
    let [first, _, year] = date.split(['/', '.', '-']).collect::<Vec<_>>()[..] else { return None };
    let short: u8 = year.parse().ok().filter(|_| year.len() == 2 && first.len() <= 2)?;
    let (before, after) = text.split_at(date.len() - 2);
    Some(format!("{before}{}{after}", if short < 50 { 20 } else { 19 }))
}

/// East Asian keyboards type digits and their marks at full width.
fn narrow(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return text.into();
    }
    let plain =
        |c: char| if ('！'..='～').contains(&c) { char::from((c as u32 - 0xfee0) as u8) } else { c };
    text.chars().map(plain).collect()
}

fn is_code(text: &str) -> bool {
    let is_padded = matches!(text.as_bytes(), [b'0', b'0'..=b'9', ..] | [b'+', ..]);
    let is_long = text.len() > MAX_DIGITS && text.bytes().all(|byte| byte.is_ascii_digit());
    // A number's exponent has a sign, and a part number such as 12E3 has none.
    let has_letter = text.contains(['e', 'E']) && !text.trim_start_matches('-').contains(['+', '-']);
    is_padded || is_long || has_letter
}
