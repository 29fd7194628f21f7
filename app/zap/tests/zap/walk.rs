use std::{collections::BTreeSet, sync::Arc};

use jiff::Timestamp;
use leadwire_expr::json::parse;
use leadwire_zap::{Computation, Computed, Effect, Ending, Fault, Next, Reply, Walk, place};
use serde_json::{Value, json};

use crate::catalog::{compile, with_steps};

const STEPS: &str = r#"
  - use: filter
    with: { all: [{ left: "{{ trigger.seats }}", op: greater_than, right: 9 }] }
  - id: lead
    use: salesforce.create_lead
    connection: crm
    with:
      fields: { Description: "{{ trigger.note }}", Title: "{{ trigger['Job title'] }}", PostalCode: 02134 }
  - use: http.request
    with:
      url: "https://example.com/{{ steps.lead.id }}?note={{ trigger.note }}"
      method: post
      tags: [7]
      port: "{{ trigger.port }}"
      headers: { X-Id: "{{ trigger.id }}" }
      json: { ids: ["{{ trigger.id }}"] }
"#;

fn walk(steps: &str, event: &Value) -> Walk {
    Walk::new(Arc::new(compile(&with_steps(steps)).unwrap()), event, Timestamp::UNIX_EPOCH)
}

fn outcome(walk: &mut Walk) -> Computation {
    match walk.advance() {
        Next::Computed(computed) => computed.outcome,
        other => panic!("{other:?}"),
    }
}

#[test]
fn walks_a_zap_to_its_end() {
    let event =
        parse(r#"{"seats":" 12","id":9007199254740993,"note":"R&D says \"hi\"\nhttps://example.org/a"}"#)
            .unwrap();
    let mut walk = walk(STEPS, &event);

    let Next::Computed(filter) = walk.advance() else { panic!() };
    assert_eq!(filter.input, json!({ "all": [{ "left": " 12", "op": "greater_than", "right": 9 }] }));
    let why = Some("Seats (\" 12\") is greater than 9.".into());
    assert_eq!(filter.outcome, Computation::Passed { why, output: Value::Null });

    let Next::Effect(lead) = walk.advance() else { panic!() };
    assert_eq!((lead.at.place.as_str(), lead.at.step.connection.as_deref()), ("lead", Some("crm")));
    assert_eq!(
        lead.input,
        json!({ "fields": { "Description": event["note"], "Title": null, "PostalCode": "02134" } })
    );
    assert_eq!(lead.missing, ["trigger['Job title']"]);
    assert_eq!(walk.advance(), Next::Idle, "an effect waits until it is completed");
    walk.ask_again();
    assert_eq!(walk.advance(), Next::Effect(lead));
    walk.complete("lead", Reply::Output(json!({ "id": "00Q1" })));

    let Next::Effect(post) = walk.advance() else { panic!() };
    let expected = json!({
        "url": "https://example.com/00Q1?note=R%26D%20says%20%22hi%22%0Ahttps%3A%2F%2Fexample.org%2Fa",
        "method": "POST",
        "tags": ["7"],
        "headers": { "X-Id": "9007199254740993" },
        "json": { "ids": [9007199254740993_u64] },
    });
    assert_eq!(post.input, expected);
    walk.complete(&post.at.place, Reply::Output(Value::Null));
    assert_eq!(walk.advance(), Next::End(Ending::Finished));
}

#[test]
fn a_filter_that_does_not_pass_ends_the_walk_and_says_why() {
    let mut stopped = walk(STEPS, &json!({ "seats": "many" }));
    assert!(
        matches!(outcome(&mut stopped), Computation::Stopped { why } if why.contains("\"many\" is not a number"))
    );
    assert!(matches!(stopped.advance(), Next::End(Ending::Stopped { .. })));

    let mut unclear = walk(STEPS, &json!({ "seats": "1,200" }));
    assert!(matches!(outcome(&mut unclear), Computation::Failed { pointer, .. } if pointer == "/all/0"));
    assert!(matches!(unclear.advance(), Next::End(Ending::Failed(_))));
}

#[test]
fn what_counts_as_empty() {
    let steps = r#"  - { use: filter, with: { all: [{ left: "{{ trigger.phone }}", op: is_empty }] } }"#;
    let is_empty = |event: Value| matches!(outcome(&mut walk(steps, &event)), Computation::Passed { .. });
    assert!(is_empty(json!({})));
    let phones = [json!(null), json!(""), json!([]), json!(0), json!(false)];
    assert_eq!(phones.map(|phone| is_empty(json!({ "phone": phone }))), [true, true, true, false, false]);
}

#[test]
fn an_input_that_cannot_be_made_fails_at_its_field() {
    for (with, at, words) in [
        ("{ url: a, json: [1, '{{ trigger.word * 2 }}'] }", "/json/1", "\"many\" is not a number"),
        ("{ url: a, port: '{{ trigger.word }}' }", "/port", "`port` must be a whole number, not \"many\"."),
        ("{ url: '{{ trigger.link }}' }", "/url", "`url` needs a value. Missing in this run: trigger.link."),
        (
            "{ url: a, headers: { Token: '{{ trigger.word * 2 }}' } }",
            "/headers/Token",
            "could reveal the secret",
        ),
    ] {
        let mut walk = walk(
            &format!("  - {{ use: http.request, with: {with} }}\n").repeat(2),
            &json!({ "word": "many" }),
        );
        let Computation::Failed { pointer, message } = outcome(&mut walk) else { panic!("{with}") };
        assert!(pointer == at && message.contains(words), "{pointer}: {message}");
        assert!(matches!(walk.advance(), Next::End(Ending::Failed(_))));
    }
}

const NESTED: &str = r#"
  - id: outer
    use: loop
    with: { over: "{{ trigger.rows }}", parallel: 2, collect: "{{ steps.inner.results }}" }
    steps:
      - id: inner
        use: loop
        with: { over: "{{ steps.outer.item }}", parallel: 3, collect: "{{ steps.post }}" }
        steps:
          - { id: post, use: http.request, with: { url: a, json: "{{ steps.inner.item }}" } }
"#;

/// Answers one open effect at a time, and fails the one for `bad`. Gives the places, the last output and the end.
fn play(pick: fn(usize) -> usize, bad: i64) -> (BTreeSet<String>, Value, Ending) {
    let mut walk = walk(NESTED, &json!({ "rows": [[1, 2, 3, 4], [5, 6], [7]] }));
    let (mut open, mut places, mut last) = (Vec::new(), BTreeSet::new(), Value::Null);
    loop {
        match walk.advance() {
            Next::Effect(effect) => open.push(effect),
            Next::Computed(Computed { outcome: Computation::Passed { output, .. }, .. }) => last = output,
            Next::Computed(_) => {}
            Next::End(ending) => return (places, last, ending),
            Next::Idle => {
                let Effect { at, input, .. } = open.remove(pick(open.len()));
                let fault = Fault { place: at.place.clone(), code: "BAD".into(), message: String::new() };
                let reply = if input["json"] == bad {
                    Reply::Failed(fault)
                } else {
                    Reply::Output(input["json"].clone())
                };
                walk.complete(&at.place, reply);
                assert!(places.insert(at.place), "an effect is given once");
            }
        }
    }
}

#[test]
fn the_order_of_answers_changes_neither_the_rounds_nor_their_results() {
    for pick in [|_| 0, |open| open - 1, |open| open / 2] as [fn(usize) -> usize; 3] {
        let (places, output, _) = play(pick, 0);
        assert_eq!((places.len(), &output["results"]), (7, &json!([[1, 2, 3, 4], [5, 6], [7]])));

        let (places, _, ending) = play(pick, 2);
        let rounds = [(1, 1), (1, 2), (1, 3), (2, 1), (2, 2)];
        assert_eq!(places, rounds.map(|(outer, inner)| format!("outer.{outer}/inner.{inner}/post")).into());
        assert!(matches!(ending, Ending::Failed(fault) if fault.place == "outer.1/inner.2/post"));
    }
}

#[test]
fn a_place_names_its_step_its_rounds_and_its_caller() {
    let effect = "each.3/call:inner.12/lead/follow-up";
    assert_eq!(place::rounds(effect).collect::<Vec<_>>(), [("each", 3), ("each.3/call:inner", 12)]);
    assert_eq!((place::own_id(effect), place::caller(effect)), ("call", Some("each.3/call")));
    assert_eq!(place::shape(effect), "each/call:inner/lead");
    assert_eq!(["ok/answer", "each.1/answer"].map(place::of_step), ["ok", "each.1/answer"]);
}
