use leadwire_expr::{to_text, transforms};
use serde_json::{Value, json};

use crate::{assert_mentions, render, try_render};

fn apply(transform: &str, input: impl Into<Value>) -> Value {
    render(&format!("{{{{ trigger | {transform} }}}}"), &input.into())
}

#[test]
fn every_example_gives_its_result() {
    for transform in transforms() {
        assert!(
            transform.example.contains(&format!("| {}", transform.name)) && transform.help.ends_with('.')
        );
        assert_eq!(to_text(&render(transform.example, &json!({}))), transform.result, "{}", transform.name);
    }
}

#[test]
fn nothing_stays_nothing_through_every_transform() {
    for transform in transforms().filter(|transform| transform.name != "default") {
        let call = format!("{}({})", transform.name, vec!["1"; transform.required].join(", "));
        for path in ["trigger.null", "trigger.absent"] {
            assert_eq!(
                render(&format!("{{{{ {path} | {call} }}}}"), &json!({ "null": null })),
                Value::Null,
                "{call}"
            );
        }
    }
}

#[test]
fn an_answer_is_found_by_its_question_wherever_it_stands() {
    let options = json!([{ "id": "o1", "text": "CRM" }, { "id": "o2", "text": "Billing" }]);
    let list = json!([
        { "name": "city", "values": ["Oslo"] },
        { "type": "choice", "choice": { "label": "Gold" }, "field": { "id": "x1", "ref": "tier" } },
        { "label": "Interests", "value": ["o2", "o1"], "options": options },
    ]);
    assert_eq!(apply("answer(' City')", list.clone()), "Oslo");
    assert_eq!(apply("answer('tier')", list.clone()), "Gold");
    assert_eq!(apply("answer('Interests')", list.clone()), json!(["Billing", "CRM"]));
    assert_eq!(apply("answer('skipped')", list), Value::Null);
}

#[test]
fn default_replaces_only_null_and_blank() {
    for input in [Value::Null, json!(""), json!(" \n")] {
        assert_eq!(apply("default('x')", input), "x");
    }
    for input in [json!(0), json!(false), json!([]), json!(" a")] {
        assert_eq!(apply("default('x')", input.clone()), input);
    }
}

#[test]
fn names() {
    for (full, first, last) in [
        ("Soren Lindqvar", "Soren", "Lindqvar"),
        ("Lindqvar, Soren", "Soren", "Lindqvar"),
        ("  Mary Ann\u{a0} Smith-Jones ", "Mary Ann", "Smith-Jones"),
        ("Prof. Dr. Anna van der Berg", "Anna", "van der Berg"),
        ("van der Berg, Dr. Anna", "Anna", "van der Berg"),
        ("Van der Berg", "", "Van der Berg"),
        ("Mr van Dijk", "", "van Dijk"),
        ("Van Nguyen", "Van", "Nguyen"),
        ("al smith", "al", "smith"),
        ("Minh Le", "Minh", "Le"),
        ("Juan de la Cruz Jr.", "Juan", "de la Cruz"),
        ("Ann Lee, Ph.D., MBA", "Ann", "Lee"),
        ("Okafor, Jr., Sam", "Sam", "Okafor"),
        ("Okafor III, Sam", "Sam", "Okafor"),
        ("Naoko Ii", "Naoko", "Ii"),
        ("\"Lee, Ann\" <ann@example.com>", "Ann", "Lee"),
        ("Ann Lee (Acme)", "Ann", "Lee"),
        ("Madonna", "", "Madonna"),
        ("Dr.", "", "Dr."),
        ("霧島 花音", "花音", "霧島"),
        ("佐々木\u{3000}花音", "花音", "佐々木"),
        ("김 민준", "민준", "김"),
        ("ジョン・スミス", "ジョン", "スミス"),
        (" , ", "", ""),
    ] {
        let split = ["first_name", "last_name"].map(|transform| to_text(&apply(transform, full)));
        assert_eq!(split, [first, last], "{full}");
    }
}

#[test]
fn email_addresses() {
    for (text, address) in [
        ("Mail ann.lee+crm@mail.example.co.uk.", "ann.lee+crm@mail.example.co.uk"),
        ("'o'brien@example.ie', b@example.com", "o'brien@example.ie"),
        ("[mailto:jörg@bücher.example]", "jörg@bücher.example"),
        ("連絡はkanon@example.jpまで", "kanon@example.jp"),
        ("@ann or ann@localhost", ""),
    ] {
        assert_eq!(to_text(&apply("extract_email", text)), address);
    }
    assert_eq!(apply("extract_email", json!({ "name": "Ann", "address": "a@example.com" })), "a@example.com");
}

#[test]
fn edge_cases() {
    for (transform, input, expected) in [
        ("upper", json!(true), json!("TRUE")),
        ("title", json!("ann's ÉCOLE (paris) d'arcy"), json!("Ann's École (Paris) D'Arcy")),
        ("capitalize", json!(" éCOLE"), json!(" École")),
        ("replace('', 'x')", json!("ab"), json!("ab")),
        ("truncate(2)", json!("霧島花音"), json!("霧島")),
        ("truncate(4, '…')", json!("霧島花音"), json!("霧島花音")),
        ("truncate(2, '...')", json!("abcdef"), json!("..")),
        ("split", json!(" a  b\nc"), json!(["a", "b", "c"])),
        ("split(',')", json!("a, b,,c"), json!(["a", "b", "", "c"])),
        ("split(',')", json!(""), json!([])),
        ("split(part=1)", json!("a b"), json!("b")),
        ("split(',', 5)", json!("a,b"), Value::Null),
        ("first", json!("CRM"), json!("CRM")),
        ("last", json!([]), Value::Null),
        ("number(',')", json!("1.234"), json!(1234)),
        ("number(',')", json!(1.234), json!(1.234)),
        ("number", json!(" "), Value::Null),
        ("round", json!("-2.5"), json!(-3)),
        ("date", json!("Thu, 5 Mar 2026 23:30:00 -0800"), json!("2026-03-05")),
        ("date", json!("March 5, 2026"), json!("2026-03-05")),
        ("date", json!("5 mar 2026"), json!("2026-03-05")),
        ("date", json!("Thursday, the 5th of March 2026"), json!("2026-03-05")),
        ("date", json!("Sept. 3, 2026 at 11:30 p.m."), json!("2026-09-03")),
        ("date", json!("25.03.2026"), json!("2026-03-25")),
        ("date('mdy')", json!("3/4/2026"), json!("2026-03-04")),
    ] {
        assert_eq!(apply(transform, input), expected, "{transform}");
    }
}

#[test]
fn failures_name_the_transform_and_the_value() {
    for (source, message) in [
        ("{{ 'many' | number }}", "`number` failed, because \"many\" is not a number"),
        ("{{ '03/04/2026' | date }}", "could mean 2026-04-03 or 2026-03-04"),
        ("{{ '25/03/2026' | date('mdy') }}", "is not a date"),
        ("{{ '25/03/26' | date }}", "is not a date"),
        ("{{ 'Friday 5 March 2026' | date }}", "is a Thursday"),
        ("{{ '2026-02-30' | date }}", "is not a date"),
        ("{{ 'abc' | truncate(-1) }}", "its length cannot be -1"),
    ] {
        assert_mentions(try_render(source, &json!({})).unwrap_err(), message);
    }
}
