use std::sync::Arc;

use leadwire_expr::Verdict;
use leadwire_zap::{Document, Ending, Next, Rehearsal, Reply, Walk, Zap};
use serde_json::{Map, Value, json};

use crate::{
    assert_problems,
    catalog::{catalog, compile, with_steps},
};

const CHAIN: &str = r#"
  - { id: lead, use: salesforce.create_lead, connection: crm, with: { fields: { Title: "{{ trigger.a }}" } } }
  - id: post
    use: http.request
    with: { url: "{{ steps.lead.url }}", port: "{{ steps.lead.id }}", follow: "{{ trigger.a }}" }
  - use: filter
    with:
      all:
        - { left: "{{ steps.lead.id }}", op: greater_than, right: 1 }
        - { left: "{{ trigger.a }}", op: is_true }
"#;

fn document(steps: &str) -> Document {
    Document::parse(&with_steps(steps)).unwrap()
}

fn rehearse(steps: &str, event: Option<Value>) -> Rehearsal {
    Rehearsal::new(&document(steps), &catalog(), event).unwrap()
}

#[test]
fn fills_in_a_step_as_a_run_does() {
    let (event, output) = (json!({ "a": "yes" }), json!({ "url": "https://example.com", "id": "80" }));
    let mut walk =
        Walk::new(Arc::new(compile(&with_steps(CHAIN)).unwrap()), &event, jiff::Timestamp::UNIX_EPOCH);
    let Next::Effect(first) = walk.advance() else { panic!() };
    walk.complete(&first.at.place, Reply::Output(output.clone()));
    let Next::Effect(effect) = walk.advance() else { panic!() };

    let mut rehearsal = rehearse(CHAIN, Some(event));
    rehearsal.know("lead", &output);
    let step = rehearsal.fill(1);
    assert_eq!((step.input, step.errors, step.pending), (effect.input, vec![], vec![]));
}

#[test]
fn holds_nothing_against_a_field_that_reads_the_unknown() {
    let mut rehearsal = rehearse(CHAIN, Some(json!({ "a": "maybe" })));
    rehearsal.pretend("lead", &json!({ "id": "soon" }));
    let step = rehearsal.fill(1);
    assert_eq!(step.pending.iter().map(|field| &field.pointer).collect::<Vec<_>>(), ["/url", "/port"]);
    assert_eq!((&step.input["port"], step.missing.len()), (&json!("soon"), 0));
    assert_problems(&step.errors, &[("/follow", "true or false")]);

    let step = rehearse(CHAIN, None).fill(0);
    assert!(step.missing.is_empty() && step.pending[0].awaited().contains("no sample"));
}

#[test]
fn a_pending_rule_leaves_a_filter_open_unless_another_decides() {
    let filter = |a: bool| rehearse(CHAIN, Some(json!({ "a": a }))).fill(2);
    assert_eq!(filter(false).filter.unwrap().verdict, Verdict::No("A (false) is not true.".into()));
    let open = filter(true);
    assert_eq!(open.errors, []);
    assert!(matches!(open.filter.unwrap().verdict, Verdict::Unclear { why, .. } if why.contains("“lead”")));
}

#[test]
fn reports_each_fault_once_and_fills_in_the_rest() {
    let steps = r#"
  - use: http.request
    with:
      port: "{{ trigger.a | number }}"
      follow: "{{ trigger.a }}"
      json: ["{{ trigger.", "{{ trigger.a | upper }}"]
  - use: filter
    with: { any: [{ left: "{{ trigger.", op: is_empty }, { left: "{{ trigger.b }}", op: less_than, right: 9 }] }
  - use: filter
    with: { all: [{ left: "{{ trigger.b }}", op: less_than, right: 9 }] }
"#;
    let rehearsal = rehearse(steps, Some(json!({ "a": "many", "b": "1,234" })));
    let step = rehearsal.fill(0);
    assert_problems(&step.problems, &[("/steps/0/with/url", "needs a value"), ("/steps/0/with/json/0", "")]);
    assert_problems(&step.errors, &[("/port", "not a number"), ("/follow", "true or false")]);
    assert_eq!(step.input["json"], json!([null, "MANY"]));

    let rules = rehearsal.fill(1).filter.unwrap().rules;
    assert!(rules.len() == 2 && rules.iter().all(|(_, verdict)| matches!(verdict, Verdict::Unclear { .. })));
    assert_problems(&rehearsal.fill(2).errors, &[("/all/0", "1234 or 1.234")]);
}

#[test]
fn a_test_of_one_step_minds_no_other() {
    let draft = document(&format!("{CHAIN}  - use: nothing"));
    let all = Zap::for_test(&draft, &catalog(), None, Map::new());
    assert_problems(&all.unwrap_err(), &[("/steps/3/use", "no step called")]);

    let given = Map::from_iter([("lead".into(), json!({ "url": "https://example.com" }))]);
    let zap = Zap::for_test(&draft, &catalog(), Some("post"), given).unwrap();
    let mut walk = Walk::new(Arc::new(zap), &json!({}), jiff::Timestamp::UNIX_EPOCH);
    let Next::Effect(effect) = walk.advance() else { panic!() };
    assert_eq!(effect.input, json!({ "url": "https://example.com" }));
    walk.complete(&effect.at.place, Reply::Output(Value::Null));
    assert_eq!(walk.advance(), Next::End(Ending::Finished));
}
