//! The values in a sample, each with its label and the expression that reads it.

use std::{borrow::Cow, collections::HashMap, rc::Rc};

use leadwire_expr::{answer_of, as_text, json, questions_of, written_key, written_text};
use serde_json::Value;

use super::{
    label::{Label, MAX_BYTES},
    vocabulary::{OTHERS, VAGUE, meaning_of},
};

const MAX_DEPTH: usize = 8;
/// No form has more answers. The shallowest are read first, so a bulky part of an event hides none.
const MAX_SOURCES: usize = 50_000;

pub struct Source<'a> {
    /// What reads it, inside `{{ }}`.
    pub expression: String,
    pub label: Label,
    pub value: Cow<'a, Value>,
    pub group: Rc<Group>,
}

/// The object or the list that holds some sources.
pub struct Group {
    pub path: String,
    /// Empty for the place at which the search began.
    pub label: Label,
    pub origin: Origin,
    /// It is about someone else, such as the `owner`.
    pub is_of_others: bool,
}

/// Where a value is found. Of two with one meaning, the earlier kind is proposed.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Origin {
    /// The item of a loop that the step is in.
    Round,
    Event,
    Output,
}

impl Source<'_> {
    pub fn text(&self) -> String {
        as_text(&self.value).trim().to_owned()
    }
}

#[derive(Default)]
pub struct Sources<'a> {
    pub found: Vec<Source<'a>>,
    /// Some services answer by a question's id, and list the questions' titles apart.
    titles: HashMap<&'a str, &'a str>,
}

impl<'a> Sources<'a> {
    /// Adds what is in the parts of `value` that its schema lists in `x-answers-in`.
    pub fn add(&mut self, root: &str, value: &'a Value, schema: &Value, origin: Origin) {
        let parts = schema["x-answers-in"].as_array().into_iter().flatten();
        let start = |part: &Value| {
            let path = format!("{root}{}", written_key(part));
            let group = Group { path, label: Label::default(), origin, is_of_others: false };
            Some((Rc::new(group), value.get(part.as_str()?)?))
        };
        let mut level: Vec<_> = parts.filter_map(start).collect();
        let mut answers = Vec::new();
        for _ in 0..MAX_DEPTH {
            let mut next = Vec::new();
            for (group, value) in level {
                match value {
                    Value::Array(items) if items.iter().any(is_answer) => answers.push((group, items)),
                    Value::Array(items) => self.add_list(&group, items, &mut next),
                    _ => self.add_members(&group, value, &mut next),
                }
            }
            level = next;
        }
        for (group, items) in answers {
            items.iter().for_each(|item| self.add_answer(&group, item).unwrap_or_default());
        }
    }

    fn add_list(&mut self, group: &Group, items: &'a [Value], next: &mut Vec<(Rc<Group>, &'a Value)>) {
        self.titles.extend(items.iter().filter_map(|item| item["id"].as_str().zip(item["title"].as_str())));
        // Of several items, none is the one that the event is about.
        if let [only] = items {
            next.push((group.inner(format!("{}[0]", group.path), group.label.clone()), only));
        }
    }

    fn add_members(&mut self, group: &Rc<Group>, object: &'a Value, next: &mut Vec<(Rc<Group>, &'a Value)>) {
        for (key, member) in
            object.as_object().into_iter().flatten().filter(|(key, _)| key.len() <= MAX_BYTES)
        {
            if self.found.len() + next.len() >= MAX_SOURCES {
                return;
            }
            let mut path = format!("{}{}", group.path, written_key(&key.as_str().into()));
            let (mut label, mut member) = (Label::new(key), member);
            // The rest of such a wrapper describes the question, and holds no answer.
            if let Some(part) = ["value", "answer"].into_iter().find(|part| is_wrapper(member, part)) {
                let title = questions_of(member).next().filter(|_| label.meaning().is_none());
                label = title.filter(|title| title.len() <= MAX_BYTES).map_or(label, Label::new);
                (path, member) = (format!("{path}.{part}"), &member[part]);
            }
            if is_plain(member) {
                let value = Cow::Borrowed(member);
                self.found.push(Source { expression: path, label, value, group: group.clone() });
            } else {
                next.push((group.inner(path, label), member));
            }
        }
    }

    fn add_answer(&mut self, group: &Rc<Group>, item: &'a Value) -> Option<()> {
        let value = answer_of(item).filter(|value| is_plain(value) && self.found.len() < MAX_SOURCES)?;
        let question = questions_of(item).next().filter(|question| question.len() <= MAX_BYTES)?;
        let title = questions_of(item).find_map(|id| self.titles.get(id).copied());
        let labels = title.into_iter().chain(questions_of(item)).filter(|label| label.len() <= MAX_BYTES);
        let label = labels.map(Label::new).min_by_key(|label| label.meaning().is_none())?;
        let expression = format!("{} | answer({})", group.path, written_text(question));
        self.found.push(Source { expression, label, value, group: group.clone() });
        Some(())
    }
}

impl Group {
    fn inner(&self, path: String, label: Label) -> Rc<Self> {
        let is_of_others = self.is_of_others || label.mentions(&OTHERS);
        Rc::new(Self { path, label, origin: self.origin, is_of_others })
    }
}

/// Many forms carry their answers as JSON inside one field. The same paths read them there.
pub fn unpacked(value: Value) -> Value {
    match value {
        Value::Object(fields) => fields.into_iter().map(|(key, field)| (key, unpacked(field))).collect(),
        Value::String(text) if text.trim_start().starts_with('{') => {
            json::parse(&text).unwrap_or(text.into())
        }
        other => other,
    }
}

/// A deal that has a `value` beside its contact's details is none.
fn is_wrapper(member: &Value, part: &str) -> bool {
    let is_detail = |key: &String| !VAGUE.has(key) && key != "question" && meaning_of(key).is_some();
    member.as_object().is_some_and(|parts| parts.contains_key(part) && !parts.keys().any(is_detail))
}

fn is_answer(item: &Value) -> bool {
    answer_of(item).is_some() && questions_of(item).next().is_some()
}

/// One value, or a list of them, as ticked boxes give.
fn is_plain(value: &Value) -> bool {
    let is_nested = |value: &Value| value.is_array() || value.is_object();
    value.as_array().map_or(!value.is_object(), |items| !items.iter().any(is_nested))
}
