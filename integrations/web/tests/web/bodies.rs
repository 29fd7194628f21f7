use std::io::Write;

use flate2::{Compression, write::GzEncoder};
use leadwire_sdk::{
    HookRequest,
    expr::{Scope, Template},
};
use serde_json::{Value, json};

use crate::sender::{assert_refused, post, receive};

const JSON: &str = "application/json";
const FORM: &str = "application/x-www-form-urlencoded";
const MULTIPART: &str = "multipart/form-data; boundary=X";

fn typed(content_type: &str, body: impl AsRef<[u8]>) -> HookRequest {
    post(&[("content-type", content_type)], body)
}

fn body_of(request: HookRequest) -> Value {
    let mut events = receive(&request).unwrap().events;
    assert_eq!(events.len(), 1);
    events[0].payload["body"].take()
}

fn gzipped(body: &[u8]) -> HookRequest {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(body).unwrap();
    post(&[("content-encoding", "GZIP")], encoder.finish().unwrap())
}

#[test]
fn json_is_read_whatever_it_is_labelled() {
    let (sent, expected) = (r#" {"phone":"+1 202 555 0100"}"#, json!({ "phone": "+1 202 555 0100" }));
    for label in [JSON, "Application/HAL+JSON; charset=UTF-8", "text/plain", FORM, MULTIPART, "nonsense"] {
        assert_eq!(body_of(typed(label, sent)), expected, "{label}");
    }
    assert_eq!(body_of(post(&[], sent)), expected);
}

#[test]
fn other_text_is_kept() {
    for text in ["hello", "[urgent] call Ann", "{name}", "02134", "<3 your product"] {
        assert_eq!(body_of(post(&[], text)), text);
    }
    assert_eq!(body_of(typed(JSON, "")), Value::Null);
}

#[test]
fn digits_survive() {
    let body = body_of(typed(JSON, r#"{"id":9007199254740993,"sum":12345678901234567.89}"#));
    assert_eq!(body.to_string(), r#"{"id":9007199254740993,"sum":"12345678901234567.89"}"#);
}

#[test]
fn a_dotted_name_and_a_nested_one_are_both_reachable() {
    let mut scope = Scope::new();
    scope.set_member("trigger", "body", &body_of(post(&[], r#"{"user.name":"A","user":{"name":"B"}}"#)));
    let template = Template::compile("{{ trigger.body['user.name'] }}{{ trigger.body.user.name }}").unwrap();
    assert_eq!(template.render(&scope).unwrap().value, "AB");
}

#[test]
fn forms_nest_and_lose_nothing() {
    for (sent, expected) in [
        (
            "zip=02134&name=Ann+Lee&sum=1%2B1=2&bare\n",
            json!({ "zip": "02134", "name": "Ann Lee", "sum": "1+1=2", "bare": "" }),
        ),
        ("data%5Bmerges%5D[FNAME]=Ann", json!({ "data": { "merges": { "FNAME": "Ann" } } })),
        (r#"data={"a":1}"#, json!({ "data": r#"{"a":1}"# })),
        ("a=1&a=2&a=3&b[]=1", json!({ "a": ["1", "2", "3"], "b": ["1"] })),
        ("a[1][n]=y&a[0][n]=x", json!({ "a": [{ "n": "x" }, { "n": "y" }] })),
        ("a[][x]=1&a[][y]=2&a[][x]=3", json!({ "a": [{ "x": "1", "y": "2" }, { "x": "3" }] })),
        ("field[999999999]=x", json!({ "field": { "999999999": "x" } })),
        ("a=1&a[b]=2&c[d]=3&c=4", json!({ "a": ["1", { "b": "2" }], "c": [{ "d": "3" }, "4"] })),
        ("[a]=1&b[=2&c=100%", json!({ "[a]": "1", "b[": "2", "c": "100%" })),
    ] {
        assert_eq!(body_of(typed(FORM, sent)), expected, "{sent}");
    }
}

#[test]
fn multipart_gives_fields_and_describes_files() {
    let part = |headers: &str, content: &str| {
        format!("--X\r\nContent-Disposition: form-data; {headers}\r\n\r\n{content}\r\n")
    };
    let sent = [
        part("name=\"name\"", "Ånn"),
        part("name=\"tags[]\"", "crm"),
        part("name=\"brief\"; filename=\"brief.txt\"\r\nContent-Type: text/plain", "hello"),
        part("name=\"photo\"; filename=\"\"", ""),
    ]
    .concat();
    let file = leadwire_sdk::File::new("hello".into()).id;
    let brief = json!({ "name": "brief.txt", "type": "text/plain", "size": 5, "file": file });
    let expected = json!({ "name": "Ånn", "tags": ["crm"], "brief": brief, "photo": "" });
    assert_eq!(body_of(typed(MULTIPART, format!("{sent}--X--\r\n"))), expected);
    assert_refused(&typed(MULTIPART, &sent), 400, "not a valid multipart form");
    assert_refused(&typed("multipart/form-data", &sent), 400, "boundary");
}

#[test]
fn the_byte_order_mark_or_the_charset_decides_the_text() {
    let utf16 =
        |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    for request in [
        typed(JSON, "\u{feff}{\"name\":\"Søren\"}"),
        typed(JSON, utf16("{\"name\":\"Søren\"}")),
        typed("application/json; Charset=\"ISO-8859-1\"", b"{\"name\":\"S\xf8ren\"}"),
        typed(FORM, "\u{feff}name=S%C3%B8ren"),
        typed(FORM, utf16("name=Søren")),
        typed(&format!("{FORM}; charset=windows-1252"), "name=S%F8ren"),
        typed(&format!("{FORM}; charset=windows-1252"), b"name=S\xf8ren"),
    ] {
        assert_eq!(body_of(request), json!({ "name": "Søren" }));
    }
}

#[test]
fn gzip_is_unpacked_up_to_the_limit() {
    assert_eq!(body_of(gzipped(br#"{"a":1}"#)), json!({ "a": 1 }));
    assert_refused(&gzipped(&vec![b' '; HookRequest::MAX_BODY_BYTES + 1]), 413, "limit of 10 MB");
    assert_refused(&post(&[("content-encoding", "gzip")], "this is plain text"), 400, "not valid gzip");
    assert_refused(&post(&[("content-encoding", "br")], "x"), 400, "packed with br");
}

#[test]
fn a_malformed_body_is_refused_with_the_cause() {
    assert_refused(&typed(JSON, "{\"a\":\n1,}"), 400, "line 2");
    assert_refused(&typed(JSON, "name=Ann"), 400, "not valid JSON");
    assert_refused(&typed(FORM, "{name: Ann}"), 400, "not valid JSON");
    for sent in ["'{name:Ann}'", r#")]}'{"site":"a?b=c"}"#, r#"[{"name":"Ann"}"#] {
        assert_refused(&typed(FORM, sent), 400, "not valid JSON");
    }
    assert_refused(&typed("application/xml", "Ann"), 400, "cannot be read as XML");
    assert_refused(&typed(JSON, b"{\"name\":\"S\xf8ren\"}"), 400, "not valid UTF-8");
    assert_refused(&typed(FORM, "name=S%F8ren"), 400, "charset");
}

#[test]
fn nesting_is_bounded() {
    let nested = |depth: usize| format!("{}1{}", "{\"a\":".repeat(depth), "}".repeat(depth));
    assert!(body_of(typed(JSON, nested(64))).is_object());
    assert_refused(&typed(JSON, nested(65)), 400, "more than 64 levels");
    assert_refused(&post(&[], "[".repeat(100_000)), 400, "more than 64 levels");
    assert_refused(&typed(FORM, format!("a{}=1", "[b]".repeat(100_000))), 400, "more than 30 levels");
}
