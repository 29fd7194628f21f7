//! The rows for numbers and money.

use rust_decimal::RoundingStrategy::{MidpointAwayFromZero, ToNegativeInfinity, ToPositiveInfinity};

use super::{PLAIN, parameter};
use crate::{
    Takes, Transform,
    template::Arithmetic,
    transform::{
        amount,
        convert::{self, DECIMAL_MARKS},
        math,
    },
};

pub(super) static ROWS: &[Transform] = &[
    Transform {
        name: "number",
        title: "Read as a number",
        parameters: &[parameter("decimal_mark", "Decimal mark", Takes::Choice(DECIMAL_MARKS))],
        help: "Reads text as a number. Give the decimal mark to settle values such as 1,234.",
        example: "{{ '1,234' | number('.') }}",
        result: "1234",
        apply: convert::number,
        ..PLAIN
    },
    Transform {
        name: "format_number",
        title: "Format a number",
        parameters: &[
            parameter("places", "Decimal places", Takes::Number),
            parameter("style", "Style", Takes::Choice(amount::STYLES)),
        ],
        help: "Writes a number for people to read, with its thousands marked.",
        example: "{{ 1234567.891 | format_number(2) }}",
        result: "1,234,567.89",
        apply: amount::number,
        ..PLAIN
    },
    Transform {
        name: "money",
        title: "Format as money",
        parameters: &[
            parameter("currency", "Currency", Takes::Suggested(amount::CURRENCIES)),
            parameter("style", "Style", Takes::Choice(amount::STYLES)),
            parameter("places", "Decimal places", Takes::Number),
        ],
        required: 1,
        help: "Writes an amount with the symbol and the decimal places of its currency, such as USD. It converts nothing.",
        example: "{{ 1234.5 | money('USD') }}",
        result: "$1,234.50",
        apply: amount::money,
    },
    Transform {
        name: "percent",
        title: "Format as a percentage",
        parameters: &[
            parameter("places", "Decimal places", Takes::Number),
            parameter("style", "Style", Takes::Choice(amount::STYLES)),
        ],
        help: "Writes a share as a percentage.",
        example: "{{ 0.256 | percent(1) }}",
        result: "25.6%",
        apply: amount::percent,
        ..PLAIN
    },
    Transform {
        name: "round",
        title: "Round",
        parameters: &[parameter("places", "Decimal places", Takes::Number)],
        help: "Rounds a number to a whole one, or to so many decimal places. Halves round away from zero.",
        example: "{{ 2.675 | round(2) }}",
        result: "2.68",
        apply: |input, arguments| math::round(input, &arguments[0], MidpointAwayFromZero),
        ..PLAIN
    },
    Transform {
        name: "round_up",
        title: "Round up",
        parameters: &[parameter("places", "Decimal places", Takes::Number)],
        help: "Rounds to the next higher whole number, or to so many decimal places.",
        example: "{{ 2.1 | round_up }}",
        result: "3",
        apply: |input, arguments| math::round(input, &arguments[0], ToPositiveInfinity),
        ..PLAIN
    },
    Transform {
        name: "round_down",
        title: "Round down",
        parameters: &[parameter("places", "Decimal places", Takes::Number)],
        help: "Rounds to the next lower whole number, or to so many decimal places.",
        example: "{{ 2.9 | round_down }}",
        result: "2",
        apply: |input, arguments| math::round(input, &arguments[0], ToNegativeInfinity),
        ..PLAIN
    },
    Transform {
        name: "plus",
        title: "Add a number",
        parameters: &[parameter("number", "Number", Takes::Number)],
        required: 1,
        help: "Adds a number or another field.",
        example: "{{ '0.1' | plus('0.2') }}",
        result: "0.3",
        apply: |input, arguments| math::calculate(Arithmetic::Add, input, &arguments[0]),
    },
    Transform {
        name: "minus",
        title: "Subtract a number",
        parameters: &[parameter("number", "Number", Takes::Number)],
        required: 1,
        help: "Subtracts a number or another field.",
        example: "{{ 100 | minus(15) }}",
        result: "85",
        apply: |input, arguments| math::calculate(Arithmetic::Subtract, input, &arguments[0]),
    },
    Transform {
        name: "times",
        title: "Multiply by",
        parameters: &[parameter("number", "Number", Takes::Number)],
        required: 1,
        help: "Multiplies by a number or another field.",
        example: "{{ '75' | times(19.99) }}",
        result: "1499.25",
        apply: |input, arguments| math::calculate(Arithmetic::Multiply, input, &arguments[0]),
    },
    Transform {
        name: "divided_by",
        title: "Divide by",
        parameters: &[parameter("number", "Number", Takes::Number)],
        required: 1,
        help: "Divides by a number or another field, to 10 decimal places.",
        example: "{{ 4999 | divided_by(100) }}",
        result: "49.99",
        apply: |input, arguments| math::calculate(Arithmetic::Divide, input, &arguments[0]),
    },
    Transform {
        name: "abs",
        title: "Drop the minus sign",
        help: "The size of a number, whether it is above or below zero.",
        example: "{{ '-12.5' | abs }}",
        result: "12.5",
        apply: |input, _| math::map(input, |number| Ok(number.abs())),
        ..PLAIN
    },
    Transform {
        name: "clamp",
        title: "Keep between",
        parameters: &[
            parameter("lowest", "Lowest", Takes::Number),
            parameter("highest", "Highest", Takes::Number),
        ],
        help: "Raises a number that is too low, and lowers one that is too high.",
        example: "{{ 130 | clamp(0, 100) }}",
        result: "100",
        apply: math::clamp,
        ..PLAIN
    },
    Transform {
        name: "bucket",
        title: "Random number for this value",
        parameters: &[parameter("highest", "From 1 to", Takes::Number)],
        required: 1,
        help: "A number that looks random, and is always the same for the same value. It splits people evenly for an A/B test.",
        example: "{{ 'ann@example.com' | bucket(2) }}",
        result: "2",
        apply: math::bucket,
    },
];
