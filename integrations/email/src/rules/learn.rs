//! From a highlight to a rule. Many rules give the highlight back. The best is the one that also finds a
//! value in mail of the same kind, by words that are neither too few to be telling nor likely to change.

use std::{collections::HashSet, ops::Range};

use super::{Rule, Takes, anchor, rule::MAX_COUNT};
use crate::mail::squeeze;

const MAX_TOKENS: usize = 5;
const MAX_LINES_DOWN: usize = 5;
/// How far from the highlight its anchors are looked for, in bytes.
const NEARBY: usize = 1000;
/// What finding a value in all similar mail is worth, against the doubts below.
const COVERAGE: f64 = 12.0;

pub fn learn(text: &str, highlight: Range<usize>, others: &[&str]) -> Option<Rule> {
    let picked = text.get(highlight.clone())?;
    let value = highlight.end - picked.trim_start().len()..highlight.start + picked.trim_end().len();
    let picked = text.get(value.clone())?;
    let own_words = words(text);
    let similar: Vec<&str> =
        others.iter().copied().filter(|other| is_like(&own_words, &words(other))).collect();

    let (kinds, ends) = (kinds(picked), ends(&text[value.end..]));
    let mut best: Option<(f64, Rule)> = None;
    for (start_doubt, start) in starts(text, value.start) {
        for (end_doubt, before) in &ends {
            // If a value below its label is left empty, only the next label keeps that from being taken for it.
            let is_label = before.ends_with(':') || (before.contains(' ') && !similar.is_empty());
            let open_end = if start.lines_down > 0 && !is_label { 2.0 } else { 0.0 };
            for &(kind_doubt, takes) in &kinds {
                let doubt = start_doubt + end_doubt + open_end + kind_doubt;
                let rule = Rule { before: before.clone(), takes, ..start.clone() };
                let can_win = best.as_ref().is_none_or(|(score, _)| COVERAGE - doubt > *score);
                if !can_win || rule.validate("").is_err() || rule.place(text) != Some(value.clone()) {
                    continue;
                }
                let found = similar.iter().filter(|other| rule.place(other).is_some()).count();
                let score = COVERAGE * (found + 1) as f64 / (similar.len() + 1) as f64 - doubt;
                if best.as_ref().is_none_or(|(best, _)| score > *best) {
                    best = Some((score, rule));
                }
            }
        }
    }
    best.map(|(_, rule)| Rule { name: name(&rule), ..rule })
}

fn words(text: &str) -> HashSet<String> {
    let words = anchor::tokens(text).into_iter().map(|token| &text[token]);
    // Short words are in any mail.
    words
        .filter(|word| word.starts_with(char::is_alphabetic) && (word.len() > 3 || !word.is_ascii()))
        .map(str::to_lowercase)
        .collect()
}

fn is_like(one: &HashSet<String>, other: &HashSet<String>) -> bool {
    one.intersection(other).count() * 3 >= one.len().min(other.len()).max(1)
}

fn kinds(value: &str) -> Vec<(f64, Takes)> {
    let fits = |takes: &Takes| {
        takes.shape().and_then(|shape| shape.find(value)).is_some_and(|it| it.len() == value.len())
    };
    let shaped = [Takes::Email, Takes::Link, Takes::Number, Takes::Phone].into_iter().filter(fits);
    // Seven digits and more, set apart by spaces, are likelier a phone number than an amount.
    let doubt = |takes| {
        if takes == Takes::Number && fits(&Takes::Phone) && !value.contains([',', '.']) { 2.0 } else { 0.0 }
    };
    let plain = if value.contains('\n') { Takes::Paragraphs } else { Takes::Text };
    shaped.map(|takes| (doubt(takes), takes)).chain([(1.0, plain)]).collect()
}

/// The ways to say where the value starts.
fn starts(text: &str, value: usize) -> Vec<(f64, Rule)> {
    let from = text.ceil_char_boundary(value.saturating_sub(NEARBY));
    let (mut starts, mut end, mut lines_down) = (Vec::new(), value, 0);
    for line in text[from..value].rsplit('\n') {
        let line_start = end - line.len();
        end = line_start.saturating_sub(1);
        let tokens = anchor::tokens(line);
        if lines_down > 0 && tokens.is_empty() {
            continue;
        }
        for count in 1..=tokens.len().min(MAX_TOKENS) {
            // A line may end with its label, or start with it and go on with another value.
            let (tail, head) = (tokens[tokens.len() - count].start..line.len(), 0..tokens[count - 1].end);
            for (place, distance) in [(tail, 0.0), (head, 0.6)] {
                let is_label = line[..place.start].trim().is_empty()
                    && line[place.clone()].trim().ends_with([':', '：']);
                let after = squeeze(&line[place.clone()]);
                let Some(skip) = places_before(text, &after, line_start + place.end) else { continue };
                let doubt = if is_label { 0.0 } else { doubt(&after) };
                let remoteness = distance + lines_down as f64 + 2.0 * skip.min(3) as f64;
                starts.push((doubt + remoteness, Rule { after, skip, lines_down, ..Rule::default() }));
            }
        }
        lines_down += 1;
        if lines_down > MAX_LINES_DOWN {
            break;
        }
    }
    // Counting from the top finds something in any mail at all.
    let above = text[..value].rsplit_once('\n').map(|(above, _)| above.lines().skip(1));
    let lines_down = above.map_or(0, |lines| 1 + lines.filter(|line| !line.trim().is_empty()).count());
    starts.push((if lines_down == 0 { 7.0 } else { 10.0 }, Rule { lines_down, ..Rule::default() }));
    starts.sort_by(|a, b| a.0.total_cmp(&b.0));
    starts
}

/// How often `words` stand in the text before the place that ends at `end`.
fn places_before(text: &str, words: &str, end: usize) -> Option<usize> {
    let next = |place: &Range<usize>| anchor::find(text, place.end, words);
    let places = std::iter::successors(anchor::find(text, 0, words), next);
    let count = places.take_while(|place| place.end <= end).take(MAX_COUNT + 1).count();
    count.checked_sub(1).filter(|_| !leadwire_sdk::expr::is_template(words))
}

/// The ways to say where the value ends, given what follows it.
fn ends(rest: &str) -> Vec<(f64, String)> {
    let rest = &rest[..rest.floor_char_boundary(NEARBY)];
    let ends_line = rest.lines().next().is_none_or(|line| line.trim().is_empty());
    let end_doubt = |words: &str| match ends_line {
        true if words.ends_with(':') => 1.0,
        true => 1.0 + doubt(words) / 2.0,
        false => 0.2 + doubt(words) / 2.0,
    };
    let line = rest.trim_start().lines().next().unwrap_or_default();
    let anchors = anchor::tokens(line).into_iter().take(MAX_TOKENS).map(|token| squeeze(&line[..token.end]));
    let anchors = anchors.filter(|words| !leadwire_sdk::expr::is_template(words));
    anchors.map(|words| (end_doubt(&words), words)).chain([(0.0, String::new())]).collect()
}

/// How likely these words are to change from mail to mail, or to stand somewhere else too.
fn doubt(words: &str) -> f64 {
    let tokens: Vec<&str> = anchor::tokens(words).into_iter().map(|token| &words[token]).collect();
    let changing = tokens.iter().enumerate().map(|(index, token)| match token {
        _ if token.starts_with(|c: char| c.is_numeric() || c == '@') => 5.0,
        _ if token.starts_with(char::is_uppercase) => {
            if index == 0 {
                0.5
            } else {
                1.5
            }
        }
        _ => 0.0,
    });
    // A Chinese character tells as much as a few letters.
    let letters: usize = words.chars().filter(|c| c.is_alphabetic()).map(char::len_utf8).sum();
    let vagueness = [8.0, 8.0, 7.0, 6.5, 2.5, 1.5, 1.0, 0.5].get(letters).unwrap_or(&0.0);
    changing.sum::<f64>() + vagueness + 0.1 * tokens.len() as f64
}

/// A name to offer, if the rule suggests one.
fn name(rule: &Rule) -> String {
    let label = rule.after.strip_suffix([':', '：']).filter(|label| label.starts_with(char::is_alphabetic));
    let by_kind = match rule.takes {
        Takes::Email => "Email",
        Takes::Phone => "Phone",
        Takes::Link => "Link",
        _ => "",
    };
    if by_kind.is_empty() { label.unwrap_or_default().trim() } else { by_kind }.into()
}
