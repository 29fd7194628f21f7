use leadwire_email::{mail::Mail, rules::learn};
use proptest::{
    collection::vec,
    prelude::*,
    sample::{Index, select},
    test_runner::RngSeed,
};
use serde_json::json;

use crate::support::sample;

const LABELS: [&str; 6] = ["Name", "Email", "Company", "Phone", "Job title", "Country"];
const VALUE: &str = "[A-Z][a-zé]{2,8}[0-9]( [a-zß&<>0-9]{1,8}){0,3}";

fn mail(subject: &str, kind: &str, body: &str) -> Mail {
    let headers =
        format!("From: ann@example.org\r\nSubject: {subject}\r\nContent-Type: text/{kind}; charset=utf-8");
    Mail::read(format!("{headers}\r\n\r\n{body}").as_bytes())
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;")
}

fn line() -> impl Strategy<Value = String> {
    let meaningful = select(vec![
        "",
        "-- ",
        "--",
        "> quoted",
        "Thanks,",
        "From: Bo <bo@example.com>",
        "Subject: Fwd: x",
        "Name: Ann",
        "wrote:",
        "On 4 Jan, bo@example.com",
        "---------- Forwarded message ---------",
        "<td>",
        "<b>Email</b>",
        "</table>",
    ]);
    prop_oneof![meaningful.prop_map(String::from), "\\PC{0,20}"]
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 96,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_form_gives_the_same_fields_in_each_layout_and_when_forwarded(values in vec(VALUE, 2..=6)) {
        let pairs = || LABELS.iter().zip(&values);
        let expected: serde_json::Map<_, _> = pairs().map(|(label, value)| (label.to_string(), json!(value))).collect();
        let each = |write: fn(&str, &str) -> String| pairs().map(|(label, value)| write(label, value)).collect::<String>();
        let plain = each(|label, value| format!("{label}: {value}\r\n"));
        let table = each(|label, value| format!("<tr><td>{label}</td><td>{}</td></tr>", escaped(value)));
        let forward = "See below.\r\n\r\nBegin forwarded message:\r\n\r\nFrom: bo@example.com\r\nSubject: Form\r\n\r\n";
        for (subject, kind, body) in [
            ("Form", "plain", plain.clone()),
            ("Form", "plain", each(|label, value| format!("{label}:\r\n{value}\r\n\r\n"))),
            ("Form", "html", format!("<table>{table}</table>")),
            ("Form", "html", each(|label, value| format!("<p><b>{label}:</b> {}</p>", escaped(value)))),
            ("Fwd: Form", "plain", format!("{forward}{plain}")),
        ] {
            prop_assert_eq!(&mail(subject, kind, &body).email.fields, &expected, "{}", body);
        }
    }

    #[test]
    fn any_body_is_read_and_cleaning_only_leaves_lines_out(
        lines in vec(line(), 0..25),
        subject in select(vec!["Hi", "Re: Hi", "Fwd: Hi"]),
        kind in select(vec!["plain", "html"]),
    ) {
        let Mail { email, problem, .. } = mail(subject, kind, &lines.join("\r\n"));
        prop_assert_eq!(problem, None);
        let mut rest = email.text.as_str();
        for line in email.clean_text.lines() {
            let behind = rest.split_once(line);
            prop_assert!(behind.is_some(), "{:?} is not in {:?}", line, email.text);
            rest = behind.unwrap().1;
        }
    }

    #[test]
    fn flowed_text_is_joined_to_what_was_written(words in vec(("[a-zé]{1,9}", any::<bool>()), 1..30)) {
        let wrapped: String = words.iter().map(|(word, wraps)| format!("{word} {}", if *wraps { "\r\n" } else { "" })).collect();
        let written: String = words.iter().map(|(word, _)| format!("{word} ")).collect();
        let text = mail("Hi", "plain; format=flowed", &format!("{wrapped}end")).email.text;
        prop_assert_eq!(text.trim_end(), format!("{written}end"));
    }

    #[test]
    fn a_message_that_is_cut_short_keeps_its_subject(
        name in select(vec!["02-html-only-table.eml", "09-forwarded-rfc822.eml", "10-attachment-rfc2231.eml"]),
        cut in any::<Index>(),
    ) {
        let raw = sample(name);
        let blank = |at: &usize| raw[*at..].starts_with(b"\n\n") || raw[*at..].starts_with(b"\n\r\n");
        let body = (0..raw.len()).find(blank).unwrap() + 3;
        let short = Mail::read(&raw[..body + cut.index(raw.len() - body)]);
        prop_assert_eq!(short.email.subject, Mail::read(&raw).email.subject);
    }

    #[test]
    fn a_learned_rule_gives_its_highlight_back(
        before in vec(line(), 0..4),
        value in "[A-Za-zé0-9@.]{1,12}",
        after in vec(line(), 0..4),
    ) {
        let start = format!("{} ", before.join("\n"));
        let text = format!("{start}{value} {}", after.join("\n"));
        if let Some(rule) = learn(&text, start.len()..start.len() + value.len(), &[&after.join("\n")]) {
            prop_assert_eq!(rule.value(&text), Some(value));
        }
    }
}
