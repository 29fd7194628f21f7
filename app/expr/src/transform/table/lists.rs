//! The rows for lists.

use super::{PLAIN, parameter};
use crate::{
    Takes, Transform, is_empty,
    transform::{answer, list, math, order, rows},
};

pub(super) static ROWS: &[Transform] = &[
    Transform {
        name: "join",
        title: "Join a list",
        parameters: &[parameter("separator", "Separator", Takes::Suggested(list::SEPARATORS))],
        help: "Joins the items of a list, by a comma and a space unless you say otherwise. Empty items are left out.",
        example: "{{ ['CRM', '', 'Billing'] | join(';') }}",
        result: "CRM;Billing",
        apply: list::join,
        ..PLAIN
    },
    Transform {
        name: "first",
        title: "First item",
        help: "The first item of a list. Any other value is its own first item.",
        example: "{{ ['CRM', 'Billing'] | first }}",
        result: "CRM",
        apply: |input, _| Ok(list::items(input).first().cloned().into()),
        ..PLAIN
    },
    Transform {
        name: "last",
        title: "Last item",
        help: "The last item of a list. Any other value is its own last item.",
        example: "{{ ['CRM', 'Billing'] | last }}",
        result: "Billing",
        apply: |input, _| Ok(list::items(input).last().cloned().into()),
        ..PLAIN
    },
    Transform {
        name: "item",
        title: "Pick an item",
        parameters: &[parameter("position", "Position", Takes::Number)],
        required: 1,
        help: "One item of a list, or nothing: 0 is the first, 1 the second and -1 the last.",
        example: "{{ ['CRM', 'Billing'] | item(1) }}",
        result: "Billing",
        apply: list::item,
    },
    Transform {
        name: "take",
        title: "Keep the first items",
        parameters: &[parameter("count", "How many", Takes::Number)],
        required: 1,
        help: "The start of a list.",
        example: "{{ ['a', 'b', 'c'] | take(2) }}",
        result: "a, b",
        apply: list::take,
    },
    Transform {
        name: "answer",
        title: "Answer to a question",
        parameters: &[parameter("question", "Question", Takes::Text)],
        required: 1,
        help: "In a list of questions with their answers, as form services send it, the answer to this question.",
        example: "{{ [{'label': 'Seats', 'value': 12}] | answer('Seats') }}",
        result: "12",
        apply: answer::answer,
    },
    Transform {
        name: "length",
        title: "Count",
        help: "How many items a list has, or how many characters some text has.",
        example: "{{ 'Søren' | length }}",
        result: "5",
        apply: |input, _| Ok(list::length(input).into()),
        ..PLAIN
    },
    Transform {
        name: "pluck",
        title: "One field of each item",
        parameters: &[parameter("field", "Field of each item", Takes::Text)],
        required: 1,
        help: "Makes a plain list of one field of each item. A dot leads into a group, as in Owner.Name.",
        example: "{{ [{'sku': 'A1'}, {'sku': 'B2'}] | pluck('sku') }}",
        result: "A1, B2",
        apply: list::pluck,
    },
    Transform {
        name: "where",
        title: "Keep matching items",
        parameters: &[
            parameter("field", "Field of each item", Takes::Text),
            parameter("value", "Equals", Takes::Any),
        ],
        required: 2,
        help: "The items whose field equals a value. Case and outer spaces are ignored.",
        example: "{{ [{'plan': 'Pro'}, {'plan': 'Free'}] | where('plan', 'pro') | length }}",
        result: "1",
        apply: list::matching,
    },
    Transform {
        name: "compact",
        title: "Remove empty items",
        help: "A list without its empty items.",
        example: "{{ ['CRM', '', none] | compact | length }}",
        result: "1",
        apply: |input, _| Ok(list::items(input).iter().filter(|item| !is_empty(item)).cloned().collect()),
        ..PLAIN
    },
    Transform {
        name: "unique",
        title: "Remove duplicates",
        parameters: &[parameter("field", "Field of each item", Takes::Text)],
        help: "Keeps the first of each item, or of the items with the same value in a field. Case and outer spaces are ignored.",
        example: "{{ ['CRM', 'crm ', 'Billing'] | unique }}",
        result: "CRM, Billing",
        apply: list::unique,
        ..PLAIN
    },
    Transform {
        name: "sort",
        title: "Sort",
        parameters: &[
            parameter("field", "Field of each item", Takes::Text),
            parameter("order", "Order", Takes::Choice(order::ORDERS)),
        ],
        help: "Sorts a list: by size if all are numbers, by time if all are dates, and otherwise as text. Empty items come last.",
        example: "{{ ['100', '9', '25'] | sort }}",
        result: "9, 25, 100",
        apply: order::sort,
        ..PLAIN
    },
    Transform {
        name: "reverse",
        title: "Reverse",
        help: "A list from its last item to its first.",
        example: "{{ ['a', 'b'] | reverse }}",
        result: "b, a",
        apply: |input, _| Ok(list::items(input).iter().rev().cloned().collect()),
        ..PLAIN
    },
    Transform {
        name: "sum",
        title: "Total",
        parameters: &[parameter("field", "Field of each item", Takes::Text)],
        help: "Adds up the numbers in a list. Empty items are left out.",
        example: "{{ [{'amount': '19.99'}, {'amount': 5}] | sum('amount') }}",
        result: "24.99",
        apply: math::sum,
        ..PLAIN
    },
    Transform {
        name: "average",
        title: "Average",
        parameters: &[parameter("field", "Field of each item", Takes::Text)],
        help: "The mean of the numbers in a list. Empty items are left out.",
        example: "{{ [4, 5, ''] | average }}",
        result: "4.5",
        apply: math::average,
        ..PLAIN
    },
    Transform {
        name: "min",
        title: "Lowest",
        parameters: &[parameter("field", "Field of each item", Takes::Text)],
        help: "The lowest number or the earliest date in a list.",
        example: "{{ ['100', '9'] | min }}",
        result: "9",
        apply: |input, arguments| order::extreme(input, arguments, false),
        ..PLAIN
    },
    Transform {
        name: "max",
        title: "Highest",
        parameters: &[parameter("field", "Field of each item", Takes::Text)],
        help: "The highest number or the latest date in a list.",
        example: "{{ ['100', '9'] | max }}",
        result: "100",
        apply: |input, arguments| order::extreme(input, arguments, true),
        ..PLAIN
    },
    Transform {
        name: "items",
        title: "Fields as a list",
        help: "A group of fields as a list to loop over. Each item has a key and a value.",
        example: "{% for field in {'Seats': 12} | items %}{{ field.key }}: {{ field.value }}{% endfor %}",
        result: "Seats: 12",
        apply: |input, _| list::fields(input),
        ..PLAIN
    },
    Transform {
        name: "zip",
        title: "Lists as line items",
        help: "Turns a group of lists into one list of line items: the first of each, then the second, and so on. A lone value goes into every item.",
        example: "{{ {'sku': ['A1', 'B2'], 'qty': [1, 3]} | zip | last | tojson }}",
        result: "{\"sku\":\"B2\",\"qty\":3}",
        apply: |input, _| rows::zip(input),
        ..PLAIN
    },
    Transform {
        name: "from_csv",
        title: "Read CSV",
        parameters: &[parameter("separator", "Separator", Takes::Choice(rows::SEPARATORS))],
        help: "Reads CSV text as a list with an item for each row. The first row names the fields, and every value is trimmed text. Blank rows are left out.",
        example: "{{ 'Name,Zip\\nAnn,02134' | from_csv | pluck('Zip') }}",
        result: "02134",
        apply: rows::from_csv,
        ..PLAIN
    },
];
