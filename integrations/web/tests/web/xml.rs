use serde_json::{Value, json};

use crate::sender::{assert_refused, open, post};

const XML: &[(&str, &str)] = &[("content-type", "application/xml")];

fn bodies(with: Value, headers: &[(&str, &str)], body: impl AsRef<[u8]>) -> Value {
    let events = open(with).unwrap().receive(&post(headers, body)).unwrap().events;
    events.into_iter().map(|mut event| event.payload["body"].take()).collect()
}

#[test]
fn elements_and_attributes_become_fields() {
    let sent = r#"<c:lead xmlns:c="urn:crm" id="7" name="A &amp; B">
        <c:name> Ann </c:name><tag>a</tag><tag>b</tag><note><![CDATA[1 < 2]]></note>
        <phone type="work">0100</phone><fax xsi:nil="true"/><title/></c:lead>"#;
    let read = json!([{
        "name": "Ann", "tag": ["a", "b"], "note": "1 < 2", "phone": { "text": "0100", "type": "work" },
        "fax": null, "title": "", "id": "7", "@name": "A & B",
    }]);
    assert_eq!(bodies(json!({}), XML, sent), read);
    assert_eq!(bodies(json!({}), &[], sent), read);
}

#[test]
fn the_header_names_the_charset_before_the_declaration() {
    let latin = b"<?xml version='1.0' encoding='ISO-8859-1'?><a><name>Zo\xeb</name></a>";
    let stale = "<?xml version='1.0' encoding='ISO-8859-1'?><a><name>Zoë</name></a>";
    let untrue = "<?xml version='1.0' encoding='utf-16'?><a><name>Zoë</name></a>";
    let read = json!([{ "name": "Zoë" }]);
    assert_eq!(bodies(json!({}), XML, latin), read);
    assert_eq!(bodies(json!({}), &[("content-type", "text/xml; charset=utf-8")], stale), read);
    assert_eq!(bodies(json!({}), XML, untrue), read);
}

#[test]
fn a_split_takes_one_element_or_none_as_a_list() {
    for count in 0..3 {
        let sent = format!("<leads>{}</leads>", "<lead><id>1</id></lead>".repeat(count));
        assert_eq!(bodies(json!({ "split": "lead" }), XML, sent), json!(vec![json!({ "id": "1" }); count]));
    }
}

#[test]
fn what_claims_to_be_xml_and_is_not_is_refused() {
    assert_refused(
        &post(&[("content-type", "application/x-www-form-urlencoded")], "<a>"),
        400,
        "<a> is closed",
    );
    assert_refused(&post(XML, "<a>\n<b></a>"), 400, "line 2");
    assert_refused(&post(XML, "<!DOCTYPE a [<!ENTITY e 'x'>]><a>&e;</a>"), 400, "DOCTYPE");
    assert_refused(&post(XML, "<a>".repeat(40) + &"</a>".repeat(40)), 400, "30 deep");
    assert_eq!(bodies(json!({}), &[], "<ann@example.com> wrote"), json!(["<ann@example.com> wrote"]));
}
