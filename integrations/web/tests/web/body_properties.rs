//! The same lead gives the same body, however it is written.

use leadwire_sdk::expr::json::parse;
use proptest::{collection, prelude::*, test_runner::RngSeed};
use serde_json::{Map, Value};
use url::form_urlencoded::Serializer;

use crate::sender::{post, receive};

const FORM: &str = "application/x-www-form-urlencoded";
const MULTIPART: &str = "multipart/form-data; boundary=cut-here";

/// What every form can hold: text without outer spaces, in groups and in lists of two or more.
fn lead() -> impl Strategy<Value = Value> {
    fn group(member: BoxedStrategy<Value>) -> impl Strategy<Value = Value> {
        let list = collection::vec(member.clone(), 2..4).prop_map(Value::from);
        collection::btree_map("[a-z][a-z0-9_.]{0,5}", prop_oneof![member, list], 1..4)
            .prop_map(|fields| Map::from_iter(fields).into())
    }
    let text = "(\\PC|[&<>=+%\"\n]){0,12}".prop_map(|text| Value::from(text.trim()));
    group(text.prop_recursive(3, 24, 3, group).boxed())
}

fn flatten(name: &str, value: &Value) -> Vec<(String, String)> {
    let within = |key: &str, value| {
        flatten(&if name.is_empty() { key.into() } else { format!("{name}[{key}]") }, value)
    };
    match value {
        Value::Object(fields) => fields.iter().flat_map(|(key, value)| within(key, value)).collect(),
        Value::Array(items) => {
            items.iter().zip(0..).flat_map(|(item, at)| within(&at.to_string(), item)).collect()
        }
        text => vec![(name.into(), text.as_str().unwrap().into())],
    }
}

fn xml(name: &str, value: &Value) -> String {
    let inner: String = match value {
        Value::Array(items) => return items.iter().map(|item| xml(name, item)).collect(),
        Value::Object(fields) => fields.iter().map(|(name, value)| xml(name, value)).collect(),
        text => text.as_str().unwrap().replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;"),
    };
    format!("<{name}>{inner}</{name}>")
}

fn spellings(lead: &Value) -> [(&'static str, String); 4] {
    let fields = flatten("", lead);
    let part = |(name, text): &(String, String)| {
        format!("--cut-here\r\nContent-Disposition: form-data; name=\"{name}\"\r\n\r\n{text}\r\n")
    };
    [
        ("text/plain", lead.to_string()),
        (FORM, Serializer::new(String::new()).extend_pairs(&fields).finish()),
        (MULTIPART, fields.iter().map(part).collect::<String>() + "--cut-here--\r\n"),
        ("text/xml", xml("lead", lead)),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_lead_reads_the_same_in_every_form(lead in lead()) {
        for (label, body) in spellings(&lead) {
            let events = receive(&post(&[("content-type", label)], &body)).unwrap().events;
            prop_assert_eq!(&events[0].payload["body"], &lead, "{}", body);
        }
    }

    #[test]
    fn a_damaged_body_is_refused_or_can_be_stored(lead in lead(), at: prop::sample::Index, noise: [u8; 2]) {
        for (label, body) in spellings(&lead) {
            let (mut body, at) = (body.clone().into_bytes(), at.index(body.len()));
            body.splice(at..=at, noise);
            match receive(&post(&[("content-type", label)], body)) {
                Ok(delivery) => for event in delivery.events {
                    prop_assert_eq!(parse(&event.payload.to_string()).unwrap(), event.payload);
                },
                Err(refusal) => prop_assert_eq!(refusal.status, 400),
            }
        }
    }

    #[test]
    fn no_value_of_a_form_is_lost_whatever_its_names(names in collection::vec("[ab](\\[[ab01]?\\]){0,3}", 1..12)) {
        let pairs: Vec<_> = names.iter().zip(0..).map(|(name, at)| format!("{name}=v{at}")).collect();
        let events = receive(&post(&[("content-type", FORM)], pairs.join("&"))).unwrap().events;
        let read = events[0].payload["body"].to_string();
        for at in 0..names.len() {
            prop_assert_eq!(read.matches(&format!("\"v{at}\"")).count(), 1, "{}", read);
        }
    }
}
