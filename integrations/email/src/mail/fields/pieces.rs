//! Says what each line or table row is.

use std::collections::HashSet;

use super::label::{Kind, Label, is_common};
use crate::mail::{
    clean::is_sign_off,
    lines::{Line, Starts, to_text},
};

#[derive(Debug)]
pub(super) enum Piece<'a> {
    /// A label, and the whole line that it starts.
    Label(Label<'a>, &'a str),
    /// A label and its whole value, from the cells of a table.
    Pair(String, String),
    Text(&'a str),
    Blank,
    /// A cell ends. So does a value that began in it.
    Edge,
    /// A rule or a footer, which no value reaches past.
    Stop,
}

pub(super) fn of(lines: &[Line]) -> Vec<Piece<'_>> {
    let rows: Vec<Vec<&[Line]>> = lines
        .chunk_by(|_, next| next.starts != Starts::Row)
        .map(|row| row.chunk_by(|_, next| next.starts != Starts::Cell).collect())
        .collect();
    let mut pieces = Vec::new();
    let mut rest = rows.as_slice();
    while let Some(row) = rest.split_off_first() {
        let follows_pair = matches!(pieces.last(), Some(Piece::Pair(..)));
        if is_heading(row) {
            // One row under column headings is a record. Several are a list, or pairs.
            let same_width = |other: &&Vec<&[Line]>| last_column(other) == last_column(row);
            if let (Some(record), None) = (rest.first().filter(same_width), rest.get(1).filter(same_width)) {
                pieces.extend(row.iter().filter_map(|label| pair(label, cell_under(label, record))));
                rest = &rest[1..];
            }
        } else if let Some(pairs) = pairs(row, follows_pair) {
            pieces.extend(pairs);
        } else {
            for cell in row {
                pieces.extend(cell.iter().map(piece).chain([Piece::Edge]));
            }
        }
    }
    promote_bare_labels(&mut pieces);
    pieces.truncate(signature(&pieces).unwrap_or(pieces.len()));
    pieces
}

fn last_column(row: &[&[Line]]) -> Option<usize> {
    row.last().map(|cell| cell[0].column)
}

fn cell_under<'a>(heading: &[Line], record: &[&'a [Line]]) -> &'a [Line] {
    let found = record.binary_search_by_key(&heading[0].column, |cell| cell[0].column);
    found.map_or(&[], |index| record[index])
}

fn is_bold(cell: &[Line]) -> bool {
    cell[0].bold > 0 && cell[0].bold == cell[0].text.len()
}

fn is_heading(row: &[&[Line]]) -> bool {
    let names_columns = || {
        let second = &row[1][0].text;
        row.len() > 2
            || is_common(second)
            || pattern!("(?i)^(value|answer|response|details?)s?$").is_match(second)
    };
    row.len() > 1 && row.iter().all(|cell| is_bold(cell)) && names_columns()
}

fn cell_label(cell: &[Line]) -> Option<Label<'static>> {
    Label::whole(&to_text(cell), true).filter(|_| cell[1..].iter().all(|line| line.text.is_empty()))
}

fn pair(label: &[Line], value: &[Line]) -> Option<Piece<'static>> {
    Some(Piece::Pair(cell_label(label)?.name, to_text(value)))
}

/// A row of label, value, and perhaps label, value again.
fn pairs(row: &[&[Line]], follows_pair: bool) -> Option<Vec<Piece<'static>>> {
    let is_sure =
        |cell| cell_label(cell).is_some_and(|it| it.colon || is_bold(cell) || it.kind != Kind::Other);
    let is_empty = |cell: &[Line]| cell[0].text.is_empty();
    match *row {
        // The empty cell may be a margin, with the value in the next row.
        [_, value] if is_empty(value) && !follows_pair => None,
        [label, value] => Some(vec![pair(label, value)?]),
        [label, value, margin] if is_empty(margin) => Some(vec![pair(label, value)?]),
        [label, colon, value] if colon[0].text == ":" => Some(vec![pair(label, value)?]),
        [a, first, b, second] if is_sure(a) && is_sure(b) => Some(vec![pair(a, first)?, pair(b, second)?]),
        _ => None,
    }
}

fn piece(line: &Line) -> Piece<'_> {
    let text = line.text.trim_end();
    let stop = pattern!(
        "(?i)^\\s*([-_=*─━]{3,}$|(this (e-?mail|message|form) was )?(sent|submitted) (from|via|using) [^:]*(:/.*)?$\
         |this is a notification that|powered by |unsubscribe$|if you (think|believe) this .*spam\
         |reply to this email directly|respond now$|view submissions?$|to edit your email settings|©)"
    );
    if text.is_empty() {
        Piece::Blank
    } else if stop.is_match(text) {
        Piece::Stop
    } else {
        Label::of(line).map_or(Piece::Text(text), |label| Piece::Label(label, text))
    }
}

/// Some forms put each label on a line of its own, with nothing to set it off.
fn promote_bare_labels(pieces: &mut [Piece]) {
    let is_label = |piece: &Piece| matches!(piece, Piece::Text(text) if is_common(text.trim()));
    if pieces.iter().filter(|piece| is_label(piece)).count() < 2 {
        return;
    }
    let mut last_kind = None;
    for index in 0..pieces.len() {
        let Piece::Text(text) = pieces[index] else { continue };
        // Between the well-known labels, any short line that heads a paragraph is one too.
        let heads_paragraph = last_kind.is_some_and(|kind| kind != Kind::Long)
            && matches!(pieces[index - 1..], [Piece::Blank, _, Piece::Text(_), ..]);
        if let Some(label) = Label::whole(text, false).filter(|_| heads_paragraph || is_label(&pieces[index]))
        {
            last_kind = Some(label.kind);
            pieces[index] = Piece::Label(label, text);
        }
    }
}

/// Where the sender's signature starts. Its `Phone:` is not a field.
fn signature(pieces: &[Piece]) -> Option<usize> {
    let asks_name = |piece: &Piece| match piece {
        Piece::Label(Label { name, .. }, _) | Piece::Pair(name, _) => name.to_lowercase().ends_with("name"),
        _ => false,
    };
    // No signature labels its name, so the form lasts at least that far.
    let form_lasts = pieces.iter().rposition(asks_name).unwrap_or(0);
    let (mut in_message, mut in_marked) = (false, false);
    let mut seen = HashSet::new();
    pieces.iter().enumerate().position(|(index, piece)| {
        match piece {
            Piece::Label(label, _) => {
                // Inside a message, a label that the form has already used is the visitor's text.
                let is_new = seen.insert(&label.name);
                if label.marked || !in_message || (label.kind == Kind::Short && is_new) {
                    (in_message, in_marked) = (label.kind == Kind::Long, label.marked);
                }
            }
            Piece::Text(text) if index >= form_lasts => {
                // A visitor may sign the message, with more of the form below it.
                let next_label = || {
                    pieces[index..].iter().find_map(|piece| match piece {
                        Piece::Label(label, _) => Some(label.marked),
                        _ => None,
                    })
                };
                return match text.trim() {
                    "--" => !(in_message && in_marked && next_label() == Some(true)),
                    text => !in_message && is_sign_off(text),
                };
            }
            _ => {}
        }
        false
    })
}
