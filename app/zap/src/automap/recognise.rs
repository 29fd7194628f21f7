//! Decides which value in a sample is the name, which the address, and so on.

use std::{
    cmp::Reverse,
    collections::{HashMap, HashSet},
};

use leadwire_expr::{Number, is_empty};

use super::{
    shape,
    source::Source,
    vocabulary::{Meaning, Meaning::*, OTHERS, PEOPLE, VAGUE, WHO, meaning_of},
};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Evidence {
    Shape,
    /// A word in a longer label, or a label that anything may have.
    Hint,
    Label,
}

#[derive(Clone, Copy)]
pub struct Reading<'a> {
    pub source: &'a Source<'a>,
    pub meaning: Meaning,
    pub evidence: Evidence,
}

/// The best source for each meaning.
pub fn recognise<'a>(sources: &'a [Source<'a>]) -> HashMap<Meaning, Reading<'a>> {
    let ours = sources.iter().filter(|source| !source.group.is_of_others);
    let mut readings: Vec<Reading> = ours.filter_map(read).collect();
    let mut details: HashMap<&str, HashSet<Meaning>> = HashMap::new();
    for reading in readings.iter().filter(|reading| !is_vague(reading.source)) {
        details.entry(&reading.source.group.path).or_default().insert(reading.meaning);
    }
    let has_person = |meanings: &HashSet<Meaning>| {
        [Email, Phone, Mobile, FirstName, LastName, City].iter().any(|meaning| meanings.contains(meaning))
    };
    let names_nobody = !details.values().any(has_person);
    readings.retain(|Reading { source, meaning, .. }| {
        let group = &source.group;
        let is_outermost = group.label.whole.is_empty();
        !is_vague(source)
            || group.label.mentions(&PEOPLE)
            || group.label.meaning() != Some(Company) && details.get(&*group.path).is_some_and(has_person)
            || is_outermost && (*meaning == FullName || names_nobody && *meaning == Message)
    });
    // The sort is stable, so of equals the shallowest and earliest stays first.
    readings.sort_by_cached_key(|Reading { source, evidence, .. }| {
        let neighbours = details.get(&*source.group.path).map_or(0, HashSet::len);
        (source.group.origin, Reverse((*evidence, !is_empty(&source.value), neighbours)))
    });
    let mut best = HashMap::new();
    for reading in readings {
        best.entry(reading.meaning).or_insert(reading);
    }
    complete_name(&mut best);
    best
}

fn is_vague(source: &Source) -> bool {
    VAGUE.has(&source.label.whole) && in_context(source).is_none()
}

/// What `name` means inside `company`, or `number` inside `phone`.
fn in_context(Source { group, label, .. }: &Source) -> Option<Meaning> {
    let is_nested = !group.label.bare.is_empty() && !label.bare.is_empty();
    is_nested.then(|| meaning_of(&format!("{}{}", group.label.bare, label.bare)))?
}

fn read<'a>(source: &'a Source<'a>) -> Option<Reading<'a>> {
    let text = source.text();
    let reading = |meaning, evidence| Some(Reading { source, meaning, evidence });
    match in_context(source).or(source.label.meaning()) {
        _ if source.value.is_boolean() => return None,
        Some(JobTitle) if shape::is_salutation(&text) => return reading(Salutation, Evidence::Label),
        // Whoever tries out a form may give any name.
        Some(FullName) if !is_vague(source) && !text.contains('@') => {
            return reading(FullName, Evidence::Label);
        }
        Some(meaning) if text.is_empty() || suits(meaning, &text) => {
            return reading(meaning, if is_vague(source) { Evidence::Hint } else { Evidence::Label });
        }
        _ => {}
    }
    if text.is_empty() || source.label.mentions(&OTHERS) || source.label.whole == "to" {
        return None;
    }
    if shape::is_address(&text) || source.label.whole == "from" && shape::holds_address(&text) {
        return reading(Email, Evidence::Shape).filter(|_| !shape::is_machine(&text));
    }
    if WHO.has(&source.label.whole) && text.contains(' ') && shape::is_persons_name(&text) {
        return reading(FullName, Evidence::Hint);
    }
    let is_prose = || text.split_whitespace().nth(2).is_some();
    match source.label.hinted_meanings().find(|hint| suits(*hint, &text) && (*hint != Message || is_prose()))
    {
        Some(meaning) => reading(meaning, Evidence::Hint),
        None => reading(Phone, Evidence::Shape).filter(|_| shape::is_surely_phone(&text)),
    }
}

fn suits(meaning: Meaning, text: &str) -> bool {
    let is_number = || text.len() < 40 && Number::parse(text).is_ok();
    match meaning {
        Email => shape::holds_address(text),
        Phone | Mobile | Fax => shape::is_phone(text),
        Website => shape::is_web_address(text),
        FullName => shape::is_persons_name(text),
        PostalCode => text.len() <= 12,
        Employees | Revenue => true,
        Message | Subject => !shape::is_address(text),
        State if is_stage(text) => false,
        _ => !is_number() && !shape::is_address(text) && !text.contains("://"),
    }
}

/// The other kind of state.
fn is_stage(text: &str) -> bool {
    let stages = ["new", "open", "closed", "active", "inactive", "draft", "pending", "complete"];
    stages.iter().any(|stage| text.eq_ignore_ascii_case(stage)) || text.ends_with("ed")
}

/// Beside a first name, "Name" or "Nom" is the last name. Beside a last name, "Nombre" is the first.
fn complete_name(best: &mut HashMap<Meaning, Reading>) {
    let (other, lacking) = match (best.get(&FirstName), best.get(&LastName)) {
        (Some(first), None) => (first, LastName),
        (None, Some(last)) => (last, FirstName),
        _ => return,
    };
    let other = other.source.text();
    if best.get(&FullName).is_some_and(|full| other.is_empty() || !full.source.text().contains(&other))
        && let Some(part) = best.remove(&FullName)
    {
        best.insert(lacking, Reading { meaning: lacking, ..part });
    }
}
