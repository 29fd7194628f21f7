//! The rows for finding something in text, and for phone numbers.

use super::{PLAIN, parameter};
use crate::{
    Parameter, Takes, Transform,
    transform::{convert::DECIMAL_MARKS, extract, phone},
};

const COUNTRY: Parameter = parameter("country", "Country, if it has no +", Takes::Country);

pub(super) static ROWS: &[Transform] = &[
    Transform {
        name: "extract_email",
        title: "Find the email address",
        help: "The first email address in some text, or nothing.",
        example: "{{ 'Write to Ann <ann@example.com>.' | extract_email }}",
        result: "ann@example.com",
        apply: |input, _| Ok(extract::first_email(input).into()),
        ..PLAIN
    },
    Transform {
        name: "extract_phone",
        title: "Find the phone number",
        help: "The first thing in some text that looks like a phone number, as it is written, or nothing.",
        example: "{{ 'Since 2026-03-05, call +1 (202) 555-0100.' | extract_phone }}",
        result: "+1 (202) 555-0100",
        apply: |input, _| Ok(phone::first(input).into()),
        ..PLAIN
    },
    Transform {
        name: "phone",
        title: "Format a phone number",
        parameters: &[
            COUNTRY,
            parameter("style", "Style", Takes::Choice(phone::STYLES)),
            parameter("if_invalid", "If it is not a phone number", Takes::Choice(phone::IF_INVALID)),
        ],
        help: "Checks a phone number and writes it in a standard way. One without + needs the two letters of its country.",
        example: "{{ '020 7946 0958' | phone('GB') }}",
        result: "+442079460958",
        apply: phone::format,
        ..PLAIN
    },
    Transform {
        name: "phone_country",
        title: "Country of a phone number",
        help: "The two letters of the country of a phone number that starts with +, or nothing.",
        example: "{{ '+1 416 555 0100' | phone_country }}",
        result: "CA",
        apply: |input, _| Ok(phone::country_of(input).into()),
        ..PLAIN
    },
    Transform {
        name: "extract_url",
        title: "Find the link",
        help: "The first web address in some text, or nothing.",
        example: "{{ 'See https://example.com/pricing.' | extract_url }}",
        result: "https://example.com/pricing",
        apply: |input, _| Ok(extract::first_url(input).into()),
        ..PLAIN
    },
    Transform {
        name: "domain",
        title: "Domain",
        help: "The domain of an email address or a link, in lower case and without www.",
        example: "{{ 'https://www.Example.com/pricing' | domain }}",
        result: "example.com",
        apply: |input, _| Ok(extract::domain(input).into()),
        ..PLAIN
    },
    Transform {
        name: "extract_number",
        title: "Find the number",
        parameters: &[parameter("decimal_mark", "Decimal mark", Takes::Choice(DECIMAL_MARKS))],
        help: "The first number in some text, or nothing.",
        example: "{{ 'About 250 seats' | extract_number }}",
        result: "250",
        apply: extract::number,
        ..PLAIN
    },
    Transform {
        name: "extract_between",
        title: "Find the text between",
        parameters: &[parameter("after", "After", Takes::Text), parameter("before", "Before", Takes::Text)],
        help: "What follows some text, up to another or to the end of the line. Case is ignored.",
        example: "{{ 'Order: A-17 (paid)' | extract_between('order:', '(') }}",
        result: "A-17",
        apply: extract::between,
        ..PLAIN
    },
    Transform {
        name: "extract_pattern",
        title: "Find a pattern",
        parameters: &[parameter("pattern", "Pattern", Takes::Pattern)],
        required: 1,
        help: "The first match of a regular expression, or nothing. If it has a group in brackets, only that part.",
        example: "{{ 'Ticket #4821 is open' | extract_pattern('#([0-9]+)') }}",
        result: "4821",
        apply: extract::first_match,
    },
    Transform {
        name: "extract_all",
        title: "Find every match of a pattern",
        parameters: &[parameter("pattern", "Pattern", Takes::Pattern)],
        required: 1,
        help: "All matches of a regular expression, as a list. If it has a group in brackets, only that part of each.",
        example: "{{ '#12 and #15' | extract_all('#([0-9]+)') }}",
        result: "12, 15",
        apply: extract::all_matches,
    },
    Transform {
        name: "find",
        title: "Position of some text",
        parameters: &[parameter("text", "Find", Takes::Text)],
        required: 1,
        help: "How many characters come before some text, or -1 if it is not there. Case matters.",
        example: "{{ 'ann@example.com' | find('@') }}",
        result: "3",
        apply: extract::position,
    },
];
