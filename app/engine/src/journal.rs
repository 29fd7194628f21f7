//! What a run's journal holds. Page 0 is the event, and each later page is a list of entries.

use std::collections::{BTreeMap, HashMap};

use leadwire_sdk::{Candidate, Done, Failure, FailureClass, Nature, Written};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Correction, Result, StepStatus, long::Proposal};

const MAX_LABEL_CHARS: usize = 200;

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Entry {
    Step(Box<StepRecord>),
    /// The first entries of a re-run.
    Inherited(Box<Inherited>),
    /// A value in a re-run's event that is not the one it arrived with.
    Corrected(Correction),
    Chosen(Choice),
    /// A failure that an earlier run of the chain went on from, by its effect's place.
    Handled(String, Box<Failure>),
    /// The items for which the chain left an intent or a handled failure at this place.
    Items(String, u64),
    /// The run has been held because its paths or its loops' items are not its chain's. If it goes on, a person has allowed that.
    MayDiffer,
}

/// The record that a person picked from those that a step found.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Choice {
    pub step: String,
    pub record: String,
}

/// One thing that happened to a step. Its last record says where the step stands.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct StepRecord {
    /// The effect's [place](leadwire_zap::place).
    pub id: String,
    pub status: StepStatus,
    /// Only on the step's first record.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub start: Option<StepStart>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub attempt: Option<Attempt>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub done: Option<Done>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<Failure>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    /// What a step gave that was computed, or that `stops`. Unlike `done`, no re-run inherits it.
    #[serde(default, skip_serializing_if = "Value::is_null")]
    pub output: Value,
    /// What a core step needs when it is called again.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub state: Option<Value>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub retry_at: Option<i64>,
    /// It is an effect that ended its path, its round or its run.
    #[serde(default, skip_serializing_if = "is_default")]
    pub stops: bool,
    /// It failed, and the run went on.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_handled: bool,
    /// It took its result from an earlier run of the chain.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_reused: bool,
    /// What a long step wants to keep for later runs.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub proposals: Vec<Proposal>,
    /// What it writes, such as "lead".
    #[serde(skip)]
    pub noun: Option<String>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct StepStart {
    #[serde(rename = "use")]
    pub uses: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub parent: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub branch: Option<String>,
    /// Stands for the items of the rounds that it is in.
    #[serde(default, skip_serializing_if = "is_default")]
    pub items: u64,
    pub nature: Nature,
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_long: bool,
    pub input: Value,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub missing: Vec<String>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Attempt {
    pub at: i64,
    pub ms: u64,
}

/// An effect that an earlier run of the re-run chain carried out.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Inherited {
    pub id: String,
    #[serde(rename = "use")]
    pub uses: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub items: u64,
    /// It is a core step that has waited, which no correction makes it do again.
    #[serde(default, skip_serializing_if = "is_default")]
    pub waited: bool,
    pub nature: Nature,
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_long: bool,
    pub done: Done,
    /// Why it ended its path or its round, if it is a rejection that did.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stop: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub proposals: Vec<Proposal>,
    /// The record that the chain created at this step, even if it has since only updated it.
    pub created: Option<Written>,
    /// This run takes the result as it is, instead of carrying the effect out again.
    pub reuse: bool,
}

/// All of one step's records, folded.
#[derive(Debug)]
pub(crate) struct StepHistory {
    pub start: StepStart,
    pub last: StepRecord,
    pub attempts: Vec<(Attempt, Option<Failure>)>,
    /// The latest that any of its records had.
    pub state: Option<Value>,
}

#[derive(Debug, Default)]
pub(crate) struct Journal {
    pub event: Value,
    /// In the order in which they were reached.
    pub steps: Vec<StepHistory>,
    pub inherited: Vec<Inherited>,
    pub corrections: Vec<Correction>,
    /// The chosen records, by place.
    pub choices: HashMap<String, String>,
    pub handled: HashMap<String, Failure>,
    pub earlier_items: HashMap<String, u64>,
    pub may_differ: bool,
    positions: HashMap<String, usize>,
    /// By place. A place has several if its step has been replaced.
    inherited_at: BTreeMap<String, Vec<usize>>,
}

impl StepRecord {
    pub fn new(place: &str, status: StepStatus) -> Self {
        Self {
            id: place.into(),
            status,
            start: None,
            attempt: None,
            done: None,
            error: None,
            note: None,
            output: Value::Null,
            state: None,
            retry_at: None,
            stops: false,
            is_handled: false,
            is_reused: false,
            proposals: Vec::new(),
            noun: None,
        }
    }
}

impl StepHistory {
    /// The records that it found, if it failed over them or asks which to use.
    pub fn matches(&self) -> &[Candidate] {
        self.last
            .error
            .as_ref()
            .and_then(|failure| failure.matches.as_ref())
            .map_or(&[], |matches| &matches.records)
    }

    /// The attempts that count toward giving up. A pause, a question or a refused sign-in is not the run's doing.
    pub fn spent_attempts(&self) -> impl Iterator<Item = &Attempt> {
        let is_free = |failure: &Failure| {
            matches!(failure.class, FailureClass::Throttled | FailureClass::Auth) || failure.asks_for_choice()
        };
        self.attempts
            .iter()
            .filter(move |(_, error)| !error.as_ref().is_some_and(is_free))
            .map(|(attempt, _)| attempt)
    }
}

impl Journal {
    pub fn read(pages: &[String]) -> Result<Self> {
        let Some((event, pages)) = pages.split_first() else { return Ok(Self::default()) };
        let mut journal = Self { event: serde_json::from_str(event)?, ..Self::default() };
        pages.iter().try_for_each(|page| journal.add_page(page))?;
        Ok(journal)
    }

    pub fn add_page(&mut self, page: &str) -> Result<()> {
        serde_json::from_str::<Vec<Entry>>(page)?.into_iter().for_each(|entry| self.add(entry));
        Ok(())
    }

    pub fn add(&mut self, entry: Entry) {
        match entry {
            Entry::Step(record) => self.fold(*record),
            Entry::Inherited(effect) => {
                self.inherited_at.entry(effect.id.clone()).or_default().push(self.inherited.len());
                self.inherited.push(*effect);
            }
            Entry::Corrected(correction) => self.corrections.push(correction),
            Entry::Chosen(choice) => drop(self.choices.insert(choice.step, choice.record)),
            Entry::Handled(place, failure) => drop(self.handled.insert(place, *failure)),
            Entry::Items(place, items) => drop(self.earlier_items.insert(place, items)),
            Entry::MayDiffer => self.may_differ = true,
        }
    }

    pub fn position(&self, place: &str) -> Option<usize> {
        self.positions.get(place).copied()
    }

    pub fn step(&self, place: &str) -> Option<&StepHistory> {
        self.steps.get(self.position(place)?)
    }

    pub fn inherited(&self, place: &str, uses: &str) -> Option<&Inherited> {
        self.inherited_at
            .get(place)?
            .iter()
            .map(|index| &self.inherited[*index])
            .find(|effect| effect.uses == uses)
    }

    /// The inherited effects of the step at `place`, its rounds and its sub-zap.
    pub fn inherited_within<'a>(&'a self, place: &str) -> impl Iterator<Item = &'a Inherited> + use<'a> {
        // What follows an id is nothing, `.`, `/` or `:`.
        let ranges = [("", "\0"), (".", "0"), (":", ";")]
            .map(|(from, to)| format!("{place}{from}")..format!("{place}{to}"));
        let indexes =
            ranges.into_iter().flat_map(|range| self.inherited_at.range(range)).flat_map(|(_, at)| at);
        indexes.map(|index| &self.inherited[*index])
    }

    /// The first step that asks which of several records to use, or else that failed the run.
    pub fn at_fault(&self) -> Option<&StepHistory> {
        let first = |status| {
            let mut steps = self.steps.iter();
            steps.find(|StepHistory { last, .. }| {
                last.status == status && !last.is_handled && last.error.is_some()
            })
        };
        first(StepStatus::Held).or_else(|| first(StepStatus::Failed))
    }

    fn fold(&mut self, mut record: StepRecord) {
        let attempt = record.attempt.map(|attempt| (attempt, record.error.clone()));
        let state = record.state.take();
        if let Some(step) = self.position(&record.id).map(|index| &mut self.steps[index]) {
            step.attempts.extend(attempt);
            step.state = state.or(step.state.take());
            step.last = record;
        } else if let Some(start) = record.start.take() {
            self.positions.insert(record.id.clone(), self.steps.len());
            self.steps.push(StepHistory {
                start,
                last: record,
                attempts: attempt.into_iter().collect(),
                state,
            });
        }
    }
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Users' text, cut to fit a row in a list.
pub(crate) fn short_label(text: &str) -> String {
    text.trim().chars().take(MAX_LABEL_CHARS).collect()
}
