use leadwire_zap::{Document, Overlap, Problem, locate};
use serde_json::{Value, json};

const YAML: &str = "name: Leads
trigger:
  use: email.received
overlap: queue
steps:
  - use: filter

  - id: lead
    with:
      a/b: 1
      note: |
        one
        two
";

fn setting(written: &str) -> Value {
    Document::parse(&format!("trigger:\n  with:\n    x: {written}\n")).unwrap().trigger.with["x"].clone()
}

#[test]
fn reads_yaml_and_json_as_people_save_them() {
    let document = Document::parse(YAML).unwrap();
    assert_eq!(document.overlap, Some(Overlap::Queue));
    assert_eq!(document.steps[1].with, json!({ "a/b": 1, "note": "one\ntwo\n" }));
    let json = serde_json::to_string_pretty(&document).unwrap();
    assert_eq!(serde_json::from_str::<Document>(&json).unwrap(), document);
    for text in [
        format!("\u{feff}{}", YAML.replace('\n', "\r\n")),
        format!("# A comment\n---\n{YAML}...\n"),
        format!("{YAML}---\n"),
        format!("\u{feff}{}", json.replace("  ", "\t").replace('\n', "\r\n")),
    ] {
        assert_eq!(Document::parse(&text).as_ref(), Ok(&document), "{text}");
    }
    let text = r#"{"name":"\ud83d\ude00","trigger":{"with":{"a":12.50,"b":123456789012345678901234567890}}}"#;
    let document = Document::parse(text).unwrap();
    assert_eq!(document.name, "😀");
    assert_eq!(document.trigger.with, json!({ "a": 12.5, "b": "123456789012345678901234567890" }));
    assert_eq!(Document::parse("{name: Flow}").unwrap().name, "Flow");
}

#[test]
fn unquoted_values_are_not_changed() {
    for text in [
        "02134",
        "NO",
        "yes",
        "on",
        "+12025550100",
        "1e3",
        "12:30",
        "1.10",
        "0x1F",
        "0o17",
        "1_000",
        ".inf",
        "Null",
        "TRUE",
        "2026-03-05",
        "123456789012345678901234567890",
        "12345678901234567.89",
    ] {
        assert_eq!(setting(text), json!(text));
    }
    let typed = "[12, -1.5, 9007199254740993, true, null, ~, '12', !!str 12]";
    assert_eq!(setting(typed), json!([12, -1.5, 9007199254740993_u64, true, null, null, "12", "12"]));
    assert_eq!(setting("{ 02134: a, no: b }"), json!({ "02134": "a", "no": "b" }));
    assert_eq!(
        setting("[&a { p: 1, q: 2 }, { q: 3, <<: *a }]"),
        json!([{ "p": 1, "q": 2 }, { "p": 1, "q": 3 }])
    );
}

#[test]
fn a_draft_may_be_incomplete() {
    for text in ["", "# Nothing yet", "{}", "name:\ntrigger:\nsteps:"] {
        let draft = Document::parse(text).unwrap();
        assert_eq!((draft.name.as_str(), draft.trigger.uses.as_str(), draft.steps.len()), ("", "", 0));
        assert_eq!(Document::parse(&draft.to_yaml()), Ok(draft));
    }
}

#[test]
fn refusals_name_the_cause_and_the_line() {
    for (text, line, pointer, words) in [
        ("name: a\ntrigger:\n\tuse: x", 3, "", "indented with a tab"),
        ("trigger:\n  use: x\n\twith: {}", 3, "", "indented with a tab"),
        ("trigger:\n\u{a0}\u{a0}use: x", 2, "", "no-break space"),
        ("name:\u{a0}a\ntrigger:\n  use: x", 1, "", "no-break space"),
        ("steps:\n  - with:\n      a: {{ trigger.a }}\n      b: 1", 3, "", "Put quotes around"),
        ("steps:\n  - with:\n      a: {{ trigger.a }} and more\n      b: 1", 3, "", "Put quotes around"),
        ("steps:\n  - with:\n      a: {{ trigger.a | default('x') }}", 3, "", "Put quotes around"),
        ("steps:\n  - with: { a: Hello {{ trigger.a }} }", 2, "", "Put quotes around"),
        ("steps:\n  - with:\n      a: {% if a %}b{% endif %}", 3, "", "Put quotes around"),
        ("name: !urgent", 1, "", "starts with `!`"),
        ("name: a\nname: b", 2, "", "`name` is given twice; it is also on line 1"),
        ("{\"name\": \"a\",\n\"name\": \"b\"}", 2, "", "given twice"),
        ("name: a\n---\nname: b", 3, "", "second document"),
        ("name: Re: hello", 1, "", "not valid YAML"),
        ("{\n\"name\": \"a\",\n}", 3, "", "not valid JSON: trailing comma"),
        ("- a", 1, "", "A zap is a group of fields"),
        ("name: a\ntriger: {}", 2, "/triger", "Did you mean `trigger`?"),
        ("name: a\ntests: []", 2, "/tests", "does not support it"),
        ("steps:\n  - use: a\n    on_error: skip", 3, "/steps/0/on_error", "`stop`, `continue`"),
        (
            "steps:\n  - branches:\n      - steps: [{ url: b }]",
            3,
            "/steps/0/branches/0/steps/0/url",
            "has no `url`",
        ),
        ("steps:\n  - on_error:\n      then: retry", 3, "/steps/0/on_error/then", "`stop` or `continue`"),
        ("tests: []", 1, "/tests", "does not support it"),
        ("steps:\n  - use: a\n    url: b", 3, "/steps/0/url", "Settings go under `with`"),
        ("steps:\n  - use: a\n    with: text", 3, "/steps/0/with", "group of settings"),
        ("steps:\n  use: a", 1, "/steps", "must be a list"),
        ("overlap: never", 1, "/overlap", "not \"never\""),
    ] {
        let problem = Document::parse(text).unwrap_err();
        assert!(problem.message.contains(words), "{text}: {problem}");
        assert_eq!((problem.line, problem.pointer.as_str()), (Some(line), pointer), "{text}: {problem}");
    }
    assert!(serde_json::from_value::<Document>(json!({ "nmae": "a" })).is_err());
}

#[test]
fn bombs_are_refused() {
    let laughs: String = (1..30).map(|n| format!("a{n}: &a{n} [*a{0}, *a{0}, *a{0}]\n", n - 1)).collect();
    let tower: String = (1..100).map(|n| format!("a{n}: &a{n} [*a{}]\n", n - 1)).collect();
    for (text, words) in [
        (format!("a0: &a0 lol\n{laughs}"), "aliases copy more than"),
        (format!("a0: &a0 lol\n{tower}"), "levels deep"),
        ("a: &a [*a]".to_owned(), "alias cannot be inside"),
        (format!("a: {}", "[".repeat(100_000)), "levels deep"),
        ("- ".repeat(100_000), "levels deep"),
        ("{\"a\":".repeat(100_000), "levels deep"),
        ("#".repeat(1_000_001), "at most 1 MB"),
    ] {
        let problem = Document::parse(&text).unwrap_err();
        assert!(problem.message.contains(words), "{problem}");
    }
}

#[test]
fn yaml_round_trips() {
    let pieces = [
        "", " ", "\n", "\r", "\t", "a", "1", "#", ": ", "- ", "'", "\"", "\\", "{{", "~", "\0", "\u{85}",
        "\u{feff}", "\u{2028}",
    ];
    let mut texts = Vec::from(
        ["02134", "NO", "null", "true", "1e3", "1.5", "<<", "---", "!a", "*a", "? a", "😀"].map(String::from),
    );
    texts.extend(pieces.iter().flat_map(|a| {
        pieces.iter().flat_map(move |b| [format!("{a}{b}"), format!("{a}x\n{b}"), format!("x{a}{b}x")])
    }));
    texts.extend(["word  ".repeat(300), "word ".repeat(40) + "\n more\n\n", "{{ trigger.a }} ".repeat(20)]);
    let values = texts.iter().map(|text| json!({ text: text, "list": [text, { "in": text }] }));
    let numbers = json!([
        0,
        -1,
        1.0,
        0.1,
        -0.0,
        1e21,
        1.5e-7,
        1e15,
        1e16,
        0.00001,
        u64::MAX,
        i64::MIN,
        null,
        true,
        [],
        {},
        [[1], [[]]]
    ]);
    for with in values.chain([json!({ "numbers": numbers })]) {
        let document =
            Document::from_value(json!({ "name": "A", "steps": [{ "use": "a", "with": with }] })).unwrap();
        let yaml = document.to_yaml();
        assert_eq!(Document::parse(&yaml), Ok(document), "{yaml}");
    }
}

#[test]
fn problems_are_located_in_the_source() {
    let pointers =
        ["/overlap", "/steps/0/use", "/steps/1", "/steps/1/with/a~1b", "/steps/1/with/absent/deeper", ""];
    let mut problems = pointers.map(|pointer| Problem::new(pointer, ""));
    locate(&format!("\u{feff}{}", YAML.replace('\n', "\r\n")), &mut problems);
    assert_eq!(problems.map(|problem| problem.line.unwrap()), [4, 6, 8, 10, 9, 1]);

    let mut problems = [Problem::new("/steps/0/use", "Wrong.")];
    locate("{\n\t\"steps\": [\n\t\t{\n\t\t\t\"use\": \"a\"\n\t\t}\n\t]\n}", &mut problems);
    assert_eq!(problems[0].to_string(), "line 4: /steps/0/use: Wrong.");
}
