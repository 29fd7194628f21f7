//! The rows for dates and times.

use super::{PLAIN, parameter};
use crate::{
    Takes, Transform,
    transform::{calendar, date_format, dates},
};

pub(super) static ROWS: &[Transform] = &[
    Transform {
        name: "format_date",
        title: "Format a date",
        parameters: &[
            parameter("format", "Format", Takes::DateFormat(date_format::USUAL)),
            parameter("zone", "Show in time zone", Takes::Zone),
        ],
        required: 1,
        help: "Writes a date or a time in the format that you choose, in another time zone if you name one.",
        example: "{{ '2026-03-25T18:30:00Z' | format_date('MMM D, YYYY h:mm A z', 'America/New_York') }}",
        result: "Mar 25, 2026 2:30 PM EDT",
        apply: date_format::apply,
    },
    Transform {
        name: "date",
        title: "Read as a date",
        parameters: &[parameter("order", "Order", Takes::Choice(dates::ORDERS))],
        help: "Reads a date and writes its day as year-month-day. Give the order to settle values such as 03/04/2026.",
        example: "{{ '03/04/2026' | date('dmy') }}",
        result: "2026-04-03",
        apply: dates::date,
        ..PLAIN
    },
    Transform {
        name: "datetime",
        title: "Read as a date and time",
        parameters: &[
            parameter("zone", "Written in time zone", Takes::Zone),
            parameter("order", "Order", Takes::Choice(dates::ORDERS)),
        ],
        help: "Reads a date with its time. Name the zone for a time that has none; a day alone then stands for its start.",
        example: "{{ '25.03.2026 14:30' | datetime('Europe/Berlin') }}",
        result: "2026-03-25T14:30:00+01:00",
        apply: dates::datetime,
        ..PLAIN
    },
    Transform {
        name: "in_zone",
        title: "Change the time zone",
        parameters: &[parameter("zone", "Time zone", Takes::Zone)],
        required: 1,
        help: "The same moment on the clocks of another time zone.",
        example: "{{ '2026-03-25T23:30:00Z' | in_zone('Asia/Tokyo') }}",
        result: "2026-03-26T08:30:00+09:00",
        apply: dates::in_zone,
    },
    Transform {
        name: "add_time",
        title: "Add time",
        parameters: &[
            parameter("amount", "How many", Takes::Number),
            parameter("unit", "Unit", Takes::Choice(calendar::UNITS)),
            parameter("zone", "Time zone", Takes::Zone),
        ],
        required: 2,
        help: "Moves a date forward. Business days are Monday to Friday. With a zone, days keep their time when the clocks change.",
        example: "{{ '2026-03-27' | add_time(2, 'business_days') }}",
        result: "2026-03-31",
        apply: |input, arguments| calendar::shift(input, arguments, 1),
    },
    Transform {
        name: "subtract_time",
        title: "Subtract time",
        parameters: &[
            parameter("amount", "How many", Takes::Number),
            parameter("unit", "Unit", Takes::Choice(calendar::UNITS)),
            parameter("zone", "Time zone", Takes::Zone),
        ],
        required: 2,
        help: "Moves a date back. A day that the month lacks becomes its last.",
        example: "{{ '2026-03-31' | subtract_time(1, 'months') }}",
        result: "2026-02-28",
        apply: |input, arguments| calendar::shift(input, arguments, -1),
    },
    Transform {
        name: "time_until",
        title: "Time until another date",
        parameters: &[
            parameter("other", "Other date", Takes::Any),
            parameter("unit", "Unit", Takes::Choice(calendar::UNITS)),
        ],
        required: 2,
        help: "How many whole days or other units lie from this date to another. It is negative if the other is earlier.",
        example: "{{ '2026-03-01' | time_until('25 March 2026', 'days') }}",
        result: "24",
        apply: calendar::until,
    },
    Transform {
        name: "start_of",
        title: "First day of the period",
        parameters: &[
            parameter("period", "Period", Takes::Choice(calendar::PERIODS)),
            parameter("zone", "Time zone", Takes::Zone),
        ],
        required: 1,
        help: "The first day of the week, month, quarter or year that a date is in. A week starts on Monday.",
        example: "{{ '2026-05-20' | start_of('quarter') }}",
        result: "2026-04-01",
        apply: |input, arguments| calendar::edge(input, arguments, |(first, _)| first),
    },
    Transform {
        name: "end_of",
        title: "Last day of the period",
        parameters: &[
            parameter("period", "Period", Takes::Choice(calendar::PERIODS)),
            parameter("zone", "Time zone", Takes::Zone),
        ],
        required: 1,
        help: "The last day of the week, month, quarter or year that a date is in.",
        example: "{{ '2028-02-10' | end_of('month') }}",
        result: "2028-02-29",
        apply: |input, arguments| calendar::edge(input, arguments, |(_, last)| last),
    },
    Transform {
        name: "from_unix",
        title: "Read a Unix time",
        parameters: &[parameter("unit", "Unit", Takes::Choice(dates::UNIX_UNITS))],
        help: "Reads the seconds or milliseconds since 1970 that many services send.",
        example: "{{ 1774449000 | from_unix }}",
        result: "2026-03-25T14:30:00Z",
        apply: dates::from_unix,
        ..PLAIN
    },
    Transform {
        name: "to_unix",
        title: "As a Unix time",
        parameters: &[parameter("unit", "Unit", Takes::Choice(dates::UNIX_UNITS))],
        help: "The seconds or milliseconds from 1970 to a time.",
        example: "{{ '2026-03-25T14:30:00Z' | to_unix }}",
        result: "1774449000",
        apply: dates::to_unix,
        ..PLAIN
    },
];
