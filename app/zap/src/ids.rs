//! Step ids. A re-run recognises a finished write by its step's id, so giving a step another's id could skip a
//! write, while a new id only makes the re-run ask. When in doubt, a step gets a new one.

use std::collections::{BTreeSet, HashMap};

use leadwire_expr::json::pointer;
use serde_json::Value;

use crate::{Document, MAX_STEPS, Placed, Step};

pub(crate) const MAX_ID_LENGTH: usize = 40;
/// An edited step must be more alike than this to what it was, and this much more so than to any other.
const ALIKE: f64 = 0.5;
const MARGIN: f64 = 0.1;

pub(crate) fn is_valid(id: &str) -> bool {
    id.len() <= MAX_ID_LENGTH
        && id.starts_with(|c: char| c.is_ascii_alphabetic())
        && id.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

/// Gives an id to each step that has none: the one it had in `previous`, or one that is not in `ever_used`.
/// Every id of the document is then added to `ever_used`.
pub fn assign_ids(document: &mut Document, previous: Option<&Document>, ever_used: &mut BTreeSet<String>) {
    let mut ids = ids_for(document, previous, ever_used).into_iter();
    document.visit_steps_mut(|_, step| step.id = ids.next().flatten());
}

/// A step, with the id that it has so far.
struct Named<'a> {
    step: &'a Step,
    id: Option<String>,
}

/// A step keeps its id when it moves into or out of a path, since it is still the same write.
fn ids_for(
    document: &Document,
    previous: Option<&Document>,
    ever_used: &mut BTreeSet<String>,
) -> Vec<Option<String>> {
    let steps = document.all_steps().into_iter();
    let mut steps: Vec<Named> =
        steps.map(|Placed { step, .. }| Named { step, id: step.id.clone() }).collect();
    let before = previous.into_iter().flat_map(Document::all_steps).map(|placed| placed.step);
    let mut taken: BTreeSet<String> = steps.iter().filter_map(|step| step.id.clone()).collect();
    let is_free = |old: &&Step| old.id.as_ref().is_some_and(|id| is_valid(id) && taken.insert(id.clone()));
    let mut free: Vec<&Step> = before.take(MAX_STEPS).filter(is_free).collect();
    ever_used.append(&mut taken);

    for Named { step, id } in steps.iter_mut().filter(|step| step.id.is_none()) {
        let unchanged = |old: &&Step| same_kind(step, old) && step.name == old.name && step.with == old.with;
        *id = free.iter().position(unchanged).and_then(|index| free.remove(index).id.clone());
    }
    match_edited(steps.iter_mut().filter(|step| step.id.is_none()).take(MAX_STEPS).collect(), &free);

    let mut counts = HashMap::new();
    for step in steps.iter_mut().filter(|step| step.id.is_none()) {
        let stem = stem(&step.step.uses);
        let count = counts.entry(stem.clone()).or_insert(0);
        while step.id.is_none() {
            *count += 1;
            let id = if *count == 1 { stem.clone() } else { format!("{stem}_{count}") };
            step.id = ever_used.insert(id.clone()).then_some(id);
        }
    }
    steps.into_iter().map(|step| step.id).collect()
}

/// `create_lead` for `salesforce.create_lead`, with room left for a number.
fn stem(uses: &str) -> String {
    let last = uses.rsplit('.').next().filter(|last| is_valid(last)).unwrap_or("step");
    last.chars().take(MAX_ID_LENGTH - 10).collect()
}

fn same_kind(step: &Step, old: &Step) -> bool {
    step.uses == old.uses && step.connection == old.connection
}

/// Pairs a step with an old one only if each is clearly the other's best match.
fn match_edited(steps: Vec<&mut Named>, free: &[&Step]) {
    let old: Vec<Profile> = free.iter().map(|old| Profile::of(old)).collect();
    let scores: Vec<Vec<f64>> = steps
        .iter()
        .map(|named| Profile::of(named.step))
        .map(|new| old.iter().map(|old| new.likeness(old)).collect())
        .collect();
    for (index, step) in steps.into_iter().enumerate() {
        let best = clear_best(&scores[index]);
        let is_mutual = |&best: &usize| {
            clear_best(&scores.iter().map(|row| row[best]).collect::<Vec<_>>()) == Some(index)
        };
        step.id = best.filter(is_mutual).and_then(|best| free[best].id.clone());
    }
}

fn clear_best(scores: &[f64]) -> Option<usize> {
    let (index, best) = scores.iter().enumerate().max_by(|a, b| a.1.total_cmp(b.1))?;
    (*best > ALIKE && scores.iter().filter(|score| **score > best - MARGIN).count() == 1).then_some(index)
}

type Leaves<'a> = HashMap<String, &'a Value>;

struct Profile<'a> {
    step: &'a Step,
    /// The values directly under `with`, which say where a step writes: its object, its URL.
    settings: Leaves<'a>,
    /// Those further in, which say what it writes.
    content: Leaves<'a>,
}

impl<'a> Profile<'a> {
    fn of(step: &'a Step) -> Self {
        let mut leaves = Leaves::new();
        collect(&step.with, String::new(), &mut leaves);
        let (settings, content) = leaves.into_iter().partition(|(path, _)| path.matches('/').count() == 1);
        Self { step, settings, content }
    }

    /// Settings and content weigh the same, so the same fields written to another object are not enough.
    fn likeness(&self, old: &Self) -> f64 {
        if !same_kind(self.step, old.step) {
            return 0.0;
        }
        let shares = [shared(&self.settings, &old.settings, 0.0), shared(&self.content, &old.content, 0.25)];
        let shares: Vec<f64> = shares.into_iter().flatten().collect();
        let same_name = self.step.name.is_some() && self.step.name == old.step.name;
        shares.iter().sum::<f64>() / shares.len().max(1) as f64 + f64::from(same_name)
    }
}

fn collect<'a>(value: &'a Value, path: String, leaves: &mut Leaves<'a>) {
    const LONGEST_PATH: usize = 200;
    match value {
        Value::Object(fields) if path.len() < LONGEST_PATH => {
            fields.iter().for_each(|(key, value)| collect(value, pointer(&path, key), leaves));
        }
        Value::Array(items) if path.len() < LONGEST_PATH => {
            items
                .iter()
                .enumerate()
                .for_each(|(index, item)| collect(item, format!("{path}/{index}"), leaves));
        }
        leaf => drop(leaves.insert(path, leaf)),
    }
}

/// How much of the smaller side is in the other, so that adding fields does not make a step a stranger.
/// A field that is in both counts for at least `floor`, whatever its values.
fn shared(new: &Leaves, old: &Leaves, floor: f64) -> Option<f64> {
    let smaller = new.len().min(old.len());
    let alike = new.iter().filter_map(|(path, value)| Some(leaf_likeness(value, old.get(path)?).max(floor)));
    (smaller > 0).then(|| alike.sum::<f64>() / smaller as f64)
}

/// A mended typo or an added transform counts for most of a match.
fn leaf_likeness(new: &Value, old: &Value) -> f64 {
    const LONGEST_TEXT: usize = 200;
    const NEARLY: f64 = 0.85;
    match (new.as_str(), old.as_str()) {
        _ if new == old => 1.0,
        (Some(new), Some(old))
            if new.len().max(old.len()) <= LONGEST_TEXT && strsim::sorensen_dice(new, old) >= NEARLY =>
        {
            0.75
        }
        _ => 0.0,
    }
}
