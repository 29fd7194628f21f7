//! The transforms: what follows a bar in `{{ name | lower }}`.

mod amount;
mod answer;
mod calendar;
mod convert;
mod date_format;
mod dates;
mod encode;
mod extract;
mod html;
mod list;
mod markdown;
mod math;
mod name;
mod numbering;
mod order;
mod parameter;
mod pattern;
mod phone;
mod rows;
mod table;
mod text;

use std::borrow::Cow;

use serde_json::Value;

pub use self::{
    answer::{answer_of, questions_of},
    parameter::{Parameter, Takes},
};
use crate::value::is_blank;

/// One value for each parameter; null where none was given.
type Arguments<'a> = [Cow<'a, Value>];
type Applied = Result<Value, String>;

#[derive(Debug)]
pub struct Transform {
    pub name: &'static str,
    /// What a menu calls it.
    pub title: &'static str,
    pub parameters: &'static [Parameter],
    /// How many of the parameters must be given.
    pub required: usize,
    pub help: &'static str,
    /// A whole template that needs no event.
    pub example: &'static str,
    /// The text that the example gives.
    pub result: &'static str,
    pub(crate) apply: fn(&Value, &Arguments) -> Applied,
}

impl Transform {
    /// How it is called, such as `split(separator, [part])`. Brackets mark what may be left out.
    pub fn signature(&self) -> String {
        let (required, optional) = self.parameters.split_at(self.required);
        let required = required.iter().map(|parameter| parameter.name.to_owned());
        let all: Vec<String> =
            required.chain(optional.iter().map(|parameter| format!("[{}]", parameter.name))).collect();
        if all.is_empty() { self.name.to_owned() } else { format!("{}({})", self.name, all.join(", ")) }
    }

    /// Any other input passes through unchanged, which is how nothing stays nothing.
    pub(crate) fn applies_to(&self, input: &Value) -> bool {
        if self.name == "default" { is_blank(input) } else { !input.is_null() }
    }
}

/// The transforms under their headings, in the order of the menu and the reference.
pub fn transform_groups() -> &'static [(&'static str, &'static [Transform])] {
    &table::GROUPS
}

pub fn transforms() -> impl Iterator<Item = &'static Transform> {
    transform_groups().iter().flat_map(|(_, rows)| *rows)
}
