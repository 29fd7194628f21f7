//! The rows for changing text.

use super::{PLAIN, parameter};
use crate::{
    Takes, Transform, as_text,
    transform::{list, name, text},
};

pub(super) static ROWS: &[Transform] = &[
    Transform {
        name: "default",
        title: "If empty, use",
        parameters: &[parameter("value", "Fallback", Takes::Any)],
        required: 1,
        help: "Uses another value in place of one that is missing, null or blank. 0 and false are kept.",
        example: "{{ '' | default('Unknown') }}",
        result: "Unknown",
        apply: |_, arguments| Ok(arguments[0].clone().into_owned()),
    },
    Transform {
        name: "lower",
        title: "Lower case",
        help: "Puts text in lower case.",
        example: "{{ 'Ann@Example.COM' | lower }}",
        result: "ann@example.com",
        apply: |input, _| Ok(as_text(input).to_lowercase().into()),
        ..PLAIN
    },
    Transform {
        name: "upper",
        title: "Upper case",
        help: "Puts text in upper case.",
        example: "{{ 'gb' | upper }}",
        result: "GB",
        apply: |input, _| Ok(as_text(input).to_uppercase().into()),
        ..PLAIN
    },
    Transform {
        name: "title",
        title: "Capitalise each word",
        help: "Starts each word with a capital. A word that has capitals inside it, such as McKay, is left alone.",
        example: "{{ 'MARY-JO o’neil McKay' | title }}",
        result: "Mary-Jo O’Neil McKay",
        apply: |input, _| Ok(text::title(&as_text(input)).into()),
        ..PLAIN
    },
    Transform {
        name: "capitalize",
        title: "Capitalise the first word",
        help: "Starts text with a capital and puts the rest in lower case.",
        example: "{{ 'CALL ME back' | capitalize }}",
        result: "Call me back",
        apply: |input, _| Ok(text::capitalize(&as_text(input)).into()),
        ..PLAIN
    },
    Transform {
        name: "trim",
        title: "Trim spaces",
        help: "Removes spaces and line breaks from both ends.",
        example: "{{ '  Acme ' | trim }}",
        result: "Acme",
        apply: |input, _| Ok(as_text(input).trim().into()),
        ..PLAIN
    },
    Transform {
        name: "squish",
        title: "Tidy spaces",
        help: "Puts text on one line, with single spaces between its words.",
        example: "{{ '  Acme   Trading  Ltd ' | squish }}",
        result: "Acme Trading Ltd",
        apply: |input, _| Ok(as_text(input).split_whitespace().collect::<Vec<_>>().join(" ").into()),
        ..PLAIN
    },
    Transform {
        name: "first_name",
        title: "First name",
        help: "The given names in a full name, without titles. A name of one word has none.",
        example: "{{ 'Dr. Anna van der Berg' | first_name }}",
        result: "Anna",
        apply: |input, _| Ok(name::split(&as_text(input)).first.into()),
        ..PLAIN
    },
    Transform {
        name: "last_name",
        title: "Last name",
        help: "The family name in a full name, with particles such as van der and without suffixes such as Jr. A name of one word is a last name.",
        example: "{{ 'Lindqvar, Soren' | last_name }}",
        result: "Lindqvar",
        apply: |input, _| Ok(name::split(&as_text(input)).last.into()),
        ..PLAIN
    },
    Transform {
        name: "replace",
        title: "Replace text",
        parameters: &[parameter("old", "Find", Takes::Text), parameter("new", "Replace with", Takes::Text)],
        required: 2,
        help: "Replaces every occurrence of some text. Case matters.",
        example: "{{ '202-555-0100' | replace('-', ' ') }}",
        result: "202 555 0100",
        apply: text::replace,
    },
    Transform {
        name: "replace_pattern",
        title: "Replace a pattern",
        parameters: &[
            parameter("pattern", "Pattern", Takes::Pattern),
            parameter("new", "Replace with", Takes::Text),
        ],
        required: 1,
        help: "Replaces or removes every match of a regular expression. $1 stands for its first group.",
        example: "{{ '(202) 555-0100' | replace_pattern('[^0-9]') }}",
        result: "2025550100",
        apply: text::replace_pattern,
    },
    Transform {
        name: "truncate",
        title: "Shorten",
        parameters: &[
            parameter("length", "Most characters", Takes::Number),
            parameter("ending", "Ending", Takes::Text),
        ],
        required: 1,
        help: "Cuts text to at most this many characters. An ending is added only to text that was cut, and counts towards the length.",
        example: "{{ 'Please call me back' | truncate(12, '…') }}",
        result: "Please call…",
        apply: text::truncate,
    },
    Transform {
        name: "split",
        title: "Split",
        parameters: &[
            parameter("separator", "Separator", Takes::Text),
            parameter("part", "Part", Takes::Number),
        ],
        help: "Splits text at a separator, or at spaces, into a list of trimmed parts. A part number picks one: 0 is the first, 1 the second and -1 the last.",
        example: "{{ 'ann@example.com' | split('@', -1) }}",
        result: "example.com",
        apply: list::split,
        ..PLAIN
    },
    Transform {
        name: "lines",
        title: "Split into lines",
        help: "The lines of some text as a list, trimmed and without the blank ones.",
        example: "{{ 'CRM\\nBilling' | lines | last }}",
        result: "Billing",
        apply: list::lines,
        ..PLAIN
    },
    Transform {
        name: "substring",
        title: "Take some characters",
        parameters: &[
            parameter("start", "From character", Takes::Number),
            parameter("length", "How many", Takes::Number),
        ],
        required: 1,
        help: "A part of some text. 0 is the first character, and -4 the fourth from the end.",
        example: "{{ 'SW1A 1AA' | substring(0, 4) }}",
        result: "SW1A",
        apply: text::substring,
    },
    Transform {
        name: "chunks",
        title: "Split into chunks",
        parameters: &[parameter("length", "Most characters", Takes::Number)],
        required: 1,
        help: "Splits long text into a list of pieces of at most this length, between words where it can.",
        example: "{{ 'Please call me back' | chunks(12) | join(' / ') }}",
        result: "Please call / me back",
        apply: text::chunks,
    },
    Transform {
        name: "pad",
        title: "Pad at the start",
        parameters: &[
            parameter("length", "Length", Takes::Number),
            parameter("character", "Character", Takes::Text),
        ],
        required: 1,
        help: "Fills text up to a length, with zeros unless you say otherwise.",
        example: "{{ 2134 | pad(5) }}",
        result: "02134",
        apply: text::pad,
    },
    Transform {
        name: "surround",
        title: "Add text around it",
        parameters: &[parameter("before", "Before", Takes::Text), parameter("after", "After", Takes::Text)],
        help: "Adds text before and after a value, unless the value is empty.",
        example: "{{ 'Acme' | surround('(', ')') }}",
        result: "(Acme)",
        apply: text::surround,
        ..PLAIN
    },
    Transform {
        name: "ascii",
        title: "Remove accents",
        help: "Writes text in unaccented Latin letters.",
        example: "{{ 'Søren Müller-Łęcki' | ascii }}",
        result: "Soren Muller-Lecki",
        apply: text::ascii,
        ..PLAIN
    },
    Transform {
        name: "pluralize",
        title: "Make plural",
        parameters: &[parameter("count", "Unless this count is 1", Takes::Number)],
        help: "The plural of an English noun. Given a count of 1, it stays singular.",
        example: "{{ 'opportunity' | pluralize(3) }}",
        result: "opportunities",
        apply: text::pluralize,
        ..PLAIN
    },
    Transform {
        name: "word_count",
        title: "Count words",
        help: "How many words some text has, going by its spaces.",
        example: "{{ 'Please call me back' | word_count }}",
        result: "4",
        apply: |input, _| Ok(as_text(input).split_whitespace().count().into()),
        ..PLAIN
    },
];
