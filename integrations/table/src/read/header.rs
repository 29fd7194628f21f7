//! Finds the row that names the columns, and the rows that are no data.

use std::collections::HashSet;

use leadwire_sdk::{
    Outcome,
    expr::{Moment, Number, ReadError},
};

use super::{
    sheet::{Cell, Line, Sheet},
    unreadable,
};

const ROWS_LOOKED_AT: usize = 50;
const MAX_NAME_CHARS: usize = 255;

pub struct Header {
    /// Its number is 0 if the file has none.
    pub line: Line,
    /// Whether there is text above it.
    pub has_title: bool,
}

impl Header {
    pub fn find(sheet: &mut Sheet, stated: Option<u64>) -> Outcome<Self> {
        let (mut top, mut has_title) = (Vec::new(), false);
        sheet.each(&mut |line| {
            if stated.is_some_and(|number| line.number < number) {
                has_title = true;
            } else {
                top.push(line.clone());
            }
            Ok(top.len() < ROWS_LOOKED_AT)
        })?;
        let at = match (stated, top.first()) {
            (Some(0), _) => return Ok(Self { line: Line::default(), has_title }),
            (Some(number), first) if first.is_none_or(|line| line.number != number) => {
                return Err(
                    unreadable(format!("Row {number} is empty, so it names no columns.")).at("/header_row")
                );
            }
            (Some(_), _) => 0,
            (None, None) => return Err(unreadable("The file is empty.")),
            (None, Some(_)) => likeliest(&top),
        };
        let line = top.swap_remove(at);
        let address = line.filled().find(|(_, cell)| is_address(&cell.text)).filter(|_| stated.is_none());
        if let Some((_, cell)) = address {
            let message = format!(
                "No row names the columns: row {} already has “{:.100}”. Add a header row to the file, or set this \
                 step's header row to 0.",
                line.number, cell.text
            );
            return Err(unreadable(message).at("/header_row"));
        }
        if let Some(flaw) = line.flaw {
            return Err(unreadable(format!("Row {}: {flaw}", line.number)));
        }
        Ok(Self { line, has_title: has_title || at > 0 })
    }

    /// A list that was pasted together from pages has its header more than once.
    pub fn precedes(&self, line: &Line) -> bool {
        fn texts(line: &Line) -> impl Iterator<Item = (usize, &String)> {
            line.filled().map(|(column, cell)| (column, &cell.text))
        }
        line.number > self.line.number && !(texts(line).nth(1).is_some() && texts(line).eq(texts(&self.line)))
    }

    /// A name for each of these columns, unlike the others and those that are `taken`.
    pub fn names(&self, columns: &[usize], taken: &[&str]) -> Vec<String> {
        let mut taken: HashSet<String> = taken.iter().map(|name| name.to_lowercase()).collect();
        let name = |&column: &usize| {
            let written =
                self.line.text(column).map(|text| Vec::from_iter(text.split_whitespace()).join(" "));
            let plain = written.unwrap_or_else(|| format!("Column {}", letters(column)));
            let plain: String = plain.chars().take(MAX_NAME_CHARS).collect();
            let numbered = (2..).map(|count| format!("{plain} {count}"));
            std::iter::once(plain.clone()).chain(numbered).find(|name| taken.insert(name.to_lowercase()))
        };
        columns.iter().filter_map(name).collect()
    }
}

/// The first row that is about as wide as the table.
fn likeliest(top: &[Line]) -> usize {
    let mut widths: Vec<usize> = top.iter().map(|line| line.filled().count()).collect();
    widths.sort_unstable_by(|a, b| b.cmp(a));
    // One row with stray cells does not make the table wider.
    let width = widths[usize::from(widths.len() > 2)];
    let count = |line: &Line| line.filled().count();
    let has_data = |line: &Line| line.filled().any(|(_, cell)| is_data(cell));
    let is_label = |line: &Line| {
        let mut cells = line.filled().map(|(_, cell)| cell.text.ends_with(':'));
        cells.next() == Some(true) && cells.next() == Some(false)
    };
    let at = top.iter().position(|line| count(line) * 3 > width * 2 && !is_label(line)).unwrap_or(0);
    let (own, above, below) = (&top[at], at.checked_sub(1).map(|above| &top[above]), top.get(at + 1));
    if has_data(own) && above.is_some_and(|above| !has_data(above) && count(above) > 1) {
        // That header leaves columns unnamed.
        return at - 1;
    }
    // A title can be as wide as a narrow or sparse table. Then the row below it has words where the next has data.
    let is_header = |below: &Line| {
        let is_set_off = below.number > own.number + 1 && count(below) == count(own) && count(own) <= 2;
        let is_wider = count(below) * 2 > count(own) * 3 || has_data(own) && count(below) > count(own);
        !has_data(below)
            && (is_wider || is_set_off)
            && (has_data(own) || top.get(at + 2).is_some_and(has_data))
    };
    at + usize::from(below.is_some_and(is_header))
}

pub fn is_address(text: &str) -> bool {
    text.split_once('@')
        .is_some_and(|(name, host)| !name.is_empty() && host.contains('.') && !text.contains(' '))
}

fn is_data(cell: &Cell) -> bool {
    let is_date = || !matches!(Moment::read(&cell.text.as_str().into(), None), Err(ReadError::Invalid(_)));
    is_address(&cell.text) || is_figure(cell) || is_date()
}

pub fn is_figure(cell: &Cell) -> bool {
    !matches!(Number::parse(&cell.text), Err(ReadError::Invalid(_)))
}

/// `A` for the first column, `AA` for the 27th.
fn letters(column: usize) -> String {
    let before = (column / 26).checked_sub(1).map(letters).unwrap_or_default();
    format!("{before}{}", char::from(b'A' + (column % 26) as u8))
}
