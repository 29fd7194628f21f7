use std::collections::BTreeSet;

use leadwire_zap::{Document, assign_ids};

use crate::{
    assert_problems,
    catalog::{compile, with_steps},
};

const RULE: &str = "{ all: [{ left: 1, op: equals, right: 1 }] }";

fn call(id: &str, reads: &str) -> String {
    format!("{{ id: {id}, use: http.request, with: {{ url: 'https://example.com/{{{{ {reads} }}}}' }} }}")
}

/// Each place in it reads the template that it is given.
fn tree(take: &str, [in_path, in_round, collected, in_error_path, after]: [&str; 5]) -> String {
    let (a, b, round) = (call("a", "1"), call("b", in_path), call("round", in_round));
    let (alarm, last) = (call("alarm", in_error_path), call("last", after));
    with_steps(&format!(
        "  - id: route
    use: paths
    with: {{ take: {take} }}
    branches:
      - {{ name: A, when: {RULE}, steps: [{a}] }}
      - {{ name: B, when: {RULE}, steps: [{b}] }}
  - id: each
    use: loop
    with: {{ over: [1], collect: '{{{{ {collected} }}}}' }}
    steps: [{round}]
    on_error: {{ steps: [{alarm}], then: stop }}
  - {last}"
    ))
}

#[test]
fn steps_come_in_one_order_and_survive_yaml() {
    let document = Document::parse(&tree("first", ["1"; 5])).unwrap();
    let pointers: Vec<String> = document.all_steps().into_iter().map(|placed| placed.pointer).collect();
    let mut visited = Vec::new();
    document.clone().visit_steps_mut(|pointer, _| visited.push(pointer.to_owned()));
    assert_eq!(pointers, visited);
    assert_eq!(
        pointers[2..6],
        ["/steps/0/branches/1/steps/0", "/steps/1", "/steps/1/steps/0", "/steps/1/on_error/steps/0"]
    );
    assert_eq!(Document::parse(&document.to_yaml()).unwrap(), document);
}

#[test]
fn a_step_reads_only_what_can_have_run() {
    let allowed =
        ["steps.a.x", "steps.each.item", "steps.round.x", "steps.each.error", "steps.b.x ~ steps.alarm.x"];
    compile(&tree("all", allowed)).unwrap();
    let refused = ["steps.a.x", "steps.last.x", "steps.alarm.x", "steps.round.x", "steps.round.x"];
    assert_problems(
        &compile(&tree("first", refused)).unwrap_err(),
        &[
            ("/steps/0/branches/1/steps/0/with/url", "never taken together"),
            ("/steps/1/with/collect", "has not run yet"),
            ("/steps/1/steps/0/with/url", "has not run yet"),
            ("/steps/1/on_error/steps/0/with/url", "inside a loop"),
            ("/steps/2/with/url", "steps.each.results"),
        ],
    );
}

#[test]
fn mistakes_in_paths_and_loops_are_named() {
    let steps = format!(
        "  - use: paths
    branches:
      - {{ name: '', when: {RULE} }}
      - {{ name: Rest, fallback: true, when: {RULE} }}
      - {{ name: ' rest', fallback: true }}
      - {{ name: Ruleless }}
  - {{ use: paths, steps: [{}] }}
  - {{ id: a, use: loop, with: {{ over: text, parallel: 0 }} }}",
        call("a", "1")
    );
    assert_problems(
        &compile(&with_steps(&steps)).unwrap_err(),
        &[
            ("/steps/0/branches/0/name", "a name"),
            ("/steps/0/branches/1/when", "has no rules"),
            ("/steps/0/branches/2/name", "already called"),
            ("/steps/0/branches/2/fallback", "Only one"),
            ("/steps/0/branches/3/when", "List the rules"),
            ("/steps/1/steps", "under `branches`"),
            ("/steps/1/branches", "at least one path"),
            ("/steps/2/id", "already has the id"),
            ("/steps/2/with/parallel", "at least 1"),
            ("/steps/2/with/over", "must be a list"),
            ("/steps/2/steps", "at least one step"),
        ],
    );
}

#[test]
fn limits_count_the_whole_tree() {
    let around = |inner: String| format!("{{ use: loop, with: {{ over: [1] }}, steps: [{inner}] }}");
    let nested =
        |depth| with_steps(&format!("  - {}", (0..depth).fold(call("a", "1"), |inner, _| around(inner))));
    compile(&nested(8)).unwrap();
    assert!(compile(&nested(9)).unwrap_err()[0].message.contains("nested 8 deep"));
    let wide = with_steps(&format!("  - {}", around(["{ use: filter }"; 200].join(", "))));
    assert_problems(&compile(&wide).unwrap_err(), &[("/steps", "this one has 201")]);
}

#[test]
fn a_step_keeps_its_id_when_it_moves_into_a_path() {
    let step = "{ use: http.request, with: { url: 'https://example.com' } }";
    let (mut flat, used) =
        (Document::parse(&with_steps(&format!("  - {step}"))).unwrap(), &mut BTreeSet::new());
    assign_ids(&mut flat, None, used);
    let moved =
        format!("  - {{ use: paths, branches: [{{ name: A, steps: [{step}, {{ use: http.request }}] }}] }}");
    let mut moved = Document::parse(&with_steps(&moved)).unwrap();
    assign_ids(&mut moved, Some(&flat), used);
    let ids: Vec<_> = moved.all_steps().iter().map(|placed| placed.step.id.clone().unwrap()).collect();
    assert_eq!(ids, ["paths", "request", "request_2"]);
}
