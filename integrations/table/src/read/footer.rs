//! What stands below a table and is no data: a row of totals, and notes such as those that end a Salesforce report.

use super::{
    header::{is_address, is_figure},
    sheet::{Cell, Line},
};

const TOTALS: [&str; 7] = ["total", "totals", "grand total", "sum", "summe", "gesamt", "totaal"];
const MAX_NOTES: usize = 10;
const WORDS_OF_A_SENTENCE: usize = 5;

/// Holds back the rows that may be a footer, until more data or the end shows whether they are.
#[derive(Default)]
pub struct Footer {
    /// Whether each row of data has a separator, so that a line without one stands out.
    has_separators: bool,
    rows: u64,
    last_number: u64,
    totals: Option<Line>,
    notes: Vec<Line>,
}

impl Footer {
    pub fn new(has_separators: bool) -> Self {
        Self { has_separators, ..Self::default() }
    }

    /// Gives the earlier rows that have turned out to be data, and whether this one is held back.
    pub fn offer(&mut self, line: &Line) -> (Vec<Line>, bool) {
        let is_set_off = self.rows > 0 && line.number > self.last_number + 1;
        (self.rows, self.last_number) = (self.rows + 1, line.number);
        let is_alone = matches!(&line.cells[..], [cell] if !is_address(&cell.text)) && line.flaw.is_none();
        let may_be_note = self.has_separators && is_alone && (is_set_off || !self.notes.is_empty());
        if may_be_note && self.notes.len() < MAX_NOTES {
            self.notes.push(line.clone());
            return (Vec::new(), true);
        }
        let data = self.release();
        self.totals = (self.rows > 2 && is_totals(line)).then(|| line.clone());
        (data, self.totals.is_some())
    }

    /// At the end, gives the rows that are data after all, and a sentence for each part that is left out.
    pub fn finish(mut self) -> (Vec<Line>, Vec<String>) {
        let is_sentence = |line: &Line| line.cells[0].text.split_whitespace().count() >= WORDS_OF_A_SENTENCE;
        if !self.notes.is_empty() && !self.notes.iter().any(is_sentence) {
            return (self.release(), Vec::new());
        }
        let totals = self.totals.map(|line| format!("Row {} has totals, and is left out.", line.number));
        let notes = self.notes.first().map(|line| {
            format!(
                "The notes below the table are left out, from “{:.60}” in row {} on.",
                line.cells[0].text, line.number
            )
        });
        (Vec::new(), totals.into_iter().chain(notes).collect())
    }

    fn release(&mut self) -> Vec<Line> {
        self.totals.take().into_iter().chain(self.notes.drain(..)).collect()
    }
}

/// Whether it is a word such as “Total” and then only figures.
fn is_totals(line: &Line) -> bool {
    let mut cells = line.filled().map(|(_, cell)| cell);
    let is_word =
        |cell: &Cell| TOTALS.iter().any(|word| word.eq_ignore_ascii_case(cell.text.trim_end_matches(':')));
    cells.next().is_some_and(is_word) && cells.all(is_figure)
}
