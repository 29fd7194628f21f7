use jiff::{
    ToSpan,
    civil::{Date, date},
};
use leadwire_expr::{
    Moment, Number, ReadError, Takes, Template, json::parse, to_text, transforms, written_key, written_text,
};
use proptest::{prelude::*, sample::select, test_runner::RngSeed};
use serde_json::{Value, json};

use crate::{render, scope, try_render};

fn days() -> impl Strategy<Value = Date> {
    (0..70_000).prop_map(|days: i32| date(1900, 1, 1) + days.days())
}

fn values() -> impl Strategy<Value = Value> {
    let text = prop_oneof!["\\PC{0,12}", "[-+0-9 .,:/TZ$()x]{0,24}", "[<>/abp&;\"\n,*\\[\\]]{0,24}"];
    let leaf = prop_oneof![
        Just(Value::Null),
        any::<i64>().prop_map(Value::from),
        (-3..30).prop_map(|small: i32| Value::from(small)),
        text.prop_map(Value::from),
        select(vec!["9999-12-31T23:59:59-12:00", "-009999-01-01", "2026-03-29"]).prop_map(Value::from),
    ];
    leaf.prop_recursive(2, 8, 4, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..4).prop_map(Value::from),
            prop::collection::vec(("[ab]", inner), 0..3).prop_map(Value::from_iter),
        ]
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_text_can_be_written_as_a_key_and_as_a_literal(text in "(\\PC|['\"\\\\{}%\n]){0,20}") {
        let event = json!({ &text: "{{ 1 + 1 }}" });
        let source = format!("{{{{ trigger{} }}}}|{{{{ {} }}}}", written_key(&json!(text)), written_text(&text));
        prop_assert_eq!(render(&source, &event), json!(format!("{{{{ 1 + 1 }}}}|{text}")));
    }

    #[test]
    fn any_run_of_tokens_gives_a_value_or_a_sentence(tokens in prop::collection::vec(select(vec![
        "{{", "}}", "{%", "%}", "trigger", ".a", "[", "]", "(", ")", "|", "lower", "round", "'é'", "'", "-1", "1e400",
        "+", "/", "~", "<", "in", "if", "else", "endif", "for x in", "endfor", "not", ",", "{", "}", ":",
    ]), 0..10), event in values()) {
        for source in [tokens.join(" "), format!("{{{{ trigger {} }}}}", tokens.join(" "))] {
            if let Err(error) = Template::compile(&source).and_then(|template| template.render(&scope(&event))) {
                prop_assert!(error.message.ends_with(['.', '?']), "{source}: {error}");
            }
        }
    }

    #[test]
    fn every_transform_takes_any_value_or_names_itself(input in values(), other in values(), pick in 0..50_usize) {
        let event = json!({ "input": input, "other": other });
        for transform in transforms() {
            let arguments = transform.parameters.iter().map(|parameter| match parameter.takes {
                Takes::Choice(all) | Takes::Suggested(all) | Takes::DateFormat(all) => written_text(all[pick % all.len()].0),
                Takes::Zone => ["none", "'Pacific/Apia'"][pick % 2].into(),
                Takes::Country => ["none", "'US'", "'DE'"][pick % 3].into(),
                Takes::Pattern => "'(a)|.?'".into(),
                _ => "trigger.other".into(),
            });
            let call = format!("{}({})", transform.name, arguments.collect::<Vec<String>>().join(", "));
            if let Err(error) = try_render(&format!("{{{{ trigger.input | {call} }}}}"), &event) {
                prop_assert!(error.message.contains(&format!("`{}` failed, because", transform.name)), "{error}");
            }
        }
    }

    #[test]
    fn a_formatted_number_is_read_back_or_called_ambiguous(
        digits in "-?(0|[1-9][0-9]{0,17})(\\.[0-9]{0,4}[1-9])?",
        (style, mark) in select(vec![("us", '.'), ("de", ','), ("fr", ','), ("ch", '.'), ("in", '.'), ("plain", '.')]),
    ) {
        let number = Number::with_decimal_mark(&digits, '.').unwrap();
        let written = to_text(&render(&format!("{{{{ trigger | format_number(style='{style}') }}}}"), &json!(digits)));
        prop_assert_eq!(Number::with_decimal_mark(&written, mark), Ok(number.clone()));
        // One point and no other mark is a decimal point, as programs write it.
        let reads_as_decimal = style == "de" && written.matches('.').count() == 1 && !written.contains(',');
        match Number::parse(&written) {
            Ok(read) => prop_assert!(read == number || reads_as_decimal, "{written} gave {read}"),
            Err(error) => prop_assert!(matches!(error, ReadError::Ambiguous(_)), "{error}"),
        }
    }

    #[test]
    fn numbers_order_as_their_values_do(a in any::<i64>(), b in any::<i64>(), shift_a in 0..5_u32, shift_b in 0..5_u32) {
        let read = |digits: i64, shift: u32| Number::parse(&format!("{digits}e-{shift}")).unwrap();
        let exact = |digits: i64, shift: u32| i128::from(digits) * 10_i128.pow(4 - shift);
        prop_assert_eq!(read(a, shift_a).cmp(&read(b, shift_b)), exact(a, shift_a).cmp(&exact(b, shift_b)));
    }

    #[test]
    fn json_keeps_every_digit(digits in "-?[1-9][0-9]{0,30}(\\.[0-9]{0,25}[1-9])?") {
        prop_assert_eq!(to_text(&parse(&format!("[{digits}]")).unwrap()[0]), digits);
    }

    #[test]
    fn a_formatted_date_is_read_back_or_called_ambiguous(day in days(), format in select(vec![
        "YYYY-MM-DD", "MMMM D, YYYY", "ddd, Do MMM YYYY", "dddd [the] Do [of] MMMM YYYY", "DD-MMM-YYYY", "YYYY/M/D",
        "MM/DD/YYYY", "D.M.YYYY",
    ])) {
        let written = render(&format!("{{{{ trigger | format_date('{format}') }}}}"), &json!(day));
        let has_two_readings = ["MM/DD/YYYY", "D.M.YYYY"].contains(&format) && day.day() <= 12 && day.day() != day.month();
        match Moment::read(&written, None) {
            Ok(read) => prop_assert!(read.date() == day && !has_two_readings, "{written} gave {read}"),
            Err(error) => prop_assert!(has_two_readings && matches!(error, ReadError::Ambiguous(_)), "{error}"),
        }
    }

    #[test]
    fn a_time_is_the_same_instant_in_any_zone_and_format(
        minutes in 5_000_000..35_000_000_i64,
        zone in select(vec!["UTC", "America/St_Johns", "Asia/Kathmandu", "Pacific/Kiritimati", "Europe/London"]),
        format in select(vec!["YYYY-MM-DDTHH:mm:ssZ", "MMM D, YYYY h:mm A Z", "ddd, D MMM YYYY HH:mm:ss ZZ"]),
    ) {
        let source = format!("{{{{ trigger | from_unix | format_date('{format}', '{zone}') | to_unix }}}}");
        prop_assert_eq!(render(&source, &json!(minutes * 60)), json!(minutes * 60));
    }

    #[test]
    fn business_days_agree_with_counting_them(day in days(), count in -30..30_i32) {
        let steps = std::iter::successors(Some(day), |day| Some(*day + count.signum().days())).skip(1);
        let mut weekdays = steps.take(60).filter(|day| day.weekday().to_monday_one_offset() <= 5);
        let counted = count.unsigned_abs().checked_sub(1).and_then(|skipped| weekdays.nth(skipped as usize)).unwrap_or(day);
        prop_assert_eq!(render(&format!("{{{{ trigger | add_time({count}, 'business_days') }}}}"), &json!(day)), json!(counted));
    }

    #[test]
    fn csv_gives_back_any_cells(rows in prop::collection::vec(["[a,\"][a,;\"\n é]{0,6}[é\"]", "[0;\"]{0,3}"], 0..5)) {
        let quoted = |cell: &String| format!("\"{}\"", cell.replace('"', "\"\""));
        let lines: String = rows.iter().map(|[a, b]| [quoted(a), ",".into(), quoted(b), "\r\n".into()].concat()).collect();
        let items: Value = rows.iter().map(|[a, b]| json!({ "a": a, "b": b })).collect();
        prop_assert_eq!(render("{{ trigger | from_csv }}", &json!(format!("a,b\r\n{lines}"))), items);
    }

    #[test]
    fn chunks_lose_nothing_but_spaces(text in "[aé霧 \n]{0,40}", length in 1..9_usize) {
        let chunks = render(&format!("{{{{ trigger | chunks({length}) }}}}"), &json!(text));
        let chunks: Vec<String> = chunks.as_array().unwrap().iter().map(to_text).collect();
        prop_assert!(chunks.iter().all(|chunk| (1..=length).contains(&chunk.chars().count())));
        prop_assert_eq!(chunks.concat().replace([' ', '\n'], ""), text.replace([' ', '\n'], ""));
    }
}
