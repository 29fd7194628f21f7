//! Every transform, with the words that menus and the reference use for it.

mod dates;
mod extract;
mod lists;
mod numbers;
mod text;
mod web;

use super::{Parameter, Takes, Transform};

const fn parameter(name: &'static str, title: &'static str, takes: Takes) -> Parameter {
    Parameter { name, title, takes }
}

/// The defaults for a row of the table: no parameters, and no change.
const PLAIN: Transform = Transform {
    name: "",
    title: "",
    parameters: &[],
    required: 0,
    help: "",
    example: "",
    result: "",
    apply: |input, _| Ok(input.clone()),
};

/// The transforms under the headings of a menu.
pub(super) static GROUPS: [(&str, &[Transform]); 6] = [
    ("Text", text::ROWS),
    ("Addresses, phone numbers and patterns", extract::ROWS),
    ("Numbers and money", numbers::ROWS),
    ("Dates and times", dates::ROWS),
    ("Lists", lists::ROWS),
    ("HTML, links and data", web::ROWS),
];
