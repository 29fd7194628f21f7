//! Each table has an input as JSON, what follows the bar, and then the result as JSON or `!` and a part of the error.

use leadwire_expr::{Escape, Options, Template, json::parse};
use serde_json::json;

use crate::{assert_mentions, scope, try_render};

#[track_caller]
fn check(table: &str) {
    let wrong = table.lines().filter(|line| !line.trim().is_empty()).filter_map(|line| {
        let (input, rest) = line.trim().split_once(" | ").unwrap();
        let (transform, wanted) = rest.split_once(" => ").unwrap();
        let got = try_render(&format!("{{{{ trigger | {transform} }}}}"), &parse(input).unwrap());
        let is_right = match (&got, wanted.strip_prefix('!')) {
            (Ok(got), None) => got.value == parse(wanted).unwrap(),
            (Err(error), Some(part)) => error.message.contains(part),
            _ => false,
        };
        (!is_right).then(|| format!("{}\n  gave {:?}\n", line.trim(), got.map(|got| got.value.to_string())))
    });
    let wrong: String = wrong.collect();
    assert!(wrong.is_empty(), "{wrong}");
}

#[test]
fn text() {
    check(
        r#"
        "Lee, Ann" | replace_pattern('(\\w+), (\\w+)', '$2 $1x $5 $') => "Ann Leex $5 $"
        "4111111111111234" | substring(-4) => "1234"
        "霧島" | substring(-9, 1) => "霧"
        "abcdefg hi" | chunks(3) => ["abc", "def", "g", "hi"]
        "ab cd" | chunks(0) => !cannot be 0
        "a\r\n\r\n b \n" | lines => ["a", "b"]
        "" | pad(5) => ""
        "123456" | pad(5) => "123456"
        " " | surround('(', ')') => null
        "Straße ß Æ" | ascii => "Strasse ss AE"
        "sales Person" | pluralize => "sales People"
        "box" | pluralize('1') => "box"
        "day" | pluralize(0) => "days"
        "analysis" | pluralize => "analyses"
        "#,
    );
}

#[test]
fn finding() {
    check(
        r#"
        "(see https://example.com/a_(b)?c=1)." | extract_url => "https://example.com/a_(b)?c=1"
        "no link" | extract_url => null
        "Ann <ann@Mail.Example.com>" | domain => "mail.example.com"
        "ann.lee@example.com" | domain => "example.com"
        "https://user@example.com:8443/?to=a@other.example" | domain => "example.com"
        "Ref A-17" | extract_number => 17
        "Balance: -$1,200.50." | extract_number => -1200.5
        "about 10 000 people" | extract_number => 10000
        "11-50" | extract_number => 11
        "only .5 left" | extract_number => 0.5
        "some 1,234 seats" | extract_number => !could mean 1234 or 1.234
        "some 1,234 seats" | extract_number('.') => 1234
        "budget $50k" | extract_number => !could mean
        "5 months" | extract_number => 5
        "İ Name: Ann\nCity: Oslo" | extract_between('NAME:') => "Ann"
        "a (b" | extract_between('(', ')') => null
        "søren@x" | find('@') => 5
        "#,
    );
}

#[test]
fn phone_numbers() {
    check(
        r#"
        "(202) 555-0100" | phone('US') => "+12025550100"
        2025550100 | phone('us', 'national') => "(202) 555-0100"
        "1-202-555-0100 x12" | phone('US', 'international') => "+1 202-555-0100 ext. 12"
        "+49 151 23456789" | phone('US') => "+4915123456789"
        "011 49 151 23456789" | phone('US') => "+4915123456789"
        "0039 02 1234 5678" | phone('UK') => "+390212345678"
        "+39 02 1234 5678" | phone('DE') => "+390212345678"
        "02 1234 5678" | phone('IT') => "+390212345678"
        "+44 (0)20 7946 0958" | phone(style='national') => "020 7946 0958"
        "+44 020 7946 0958" | phone(style='digits') => "442079460958"
        "+7 812 123 4567" | phone => "+78121234567"
        "8 812 123 4567" | phone('RU') => "+78121234567"
        "090-1234-5678" | phone('JP') => "+819012345678"
        "(11) 91234-5678" | phone('BR') => "+5511912345678"
        "91234 56789" | phone('IN') => "+919123456789"
        "4930901820" | phone('DE') => !could mean
        "447911123456" | phone('GB') => "+447911123456"
        "202 555 01000" | phone('US') => !is not a phone number
        "202 555 0100" | phone => !its country must be named
        "555 0100" | phone('US') => !is not a phone number
        "+999 1234567" | phone => !is not a phone number
        "n/a" | phone('US', if_invalid='keep') => "n/a"
        "n/a" | phone('US', if_invalid='empty') => null
        " " | phone('US') => null
        "+39 02 1234 5678" | phone_country => "IT"
        "+44 20 7946 0958" | phone_country => "GB"
        "On 25.03.2026 ring (030) 901820 or mail" | extract_phone => "(030) 901820"
        "Paris: 01.23.45.67.89." | extract_phone => "01.23.45.67.89"
        "(call 202-555-0100 ext. 7)" | extract_phone => "202-555-0100 ext. 7"
        "Order 12345 of 2026-03-05" | extract_phone => null
        "#,
    );
}

#[test]
fn numbers_and_money() {
    check(
        r#"
        "12345678901234567890.5" | format_number => "12,345,678,901,234,567,890.5"
        999.995 | format_number(2, 'de') => "1.000,00"
        12345678 | format_number(style='in') => "1,23,45,678"
        -0.001 | format_number(2) => "0.00"
        "1,234" | format_number => !could mean
        -1234.5 | money('eur', 'de') => "-1.234,50\u00a0€"
        1234.5 | money('JPY') => "¥1,235"
        1.5 | money('KWD') => "KWD\u00a01.500"
        "€5" | money('USD') => !is not an amount in USD
        "" | money('USD') => null
        -2.1 | round_down => -3
        1.231 | round_up(2) => 1.24
        "9007199254740993" | plus(2) => 9007199254740995
        1 | divided_by(0) => !divided by zero
        5 | clamp(9, 1) => !is above
        "" | bucket(2) => null
        "#,
    );
}

#[test]
fn dates() {
    check(
        r#"
        "2026-03-01T23:05:09.120+0000" | format_date('dddd Do MMM YY, hh:mm:ss.SSS a ZZ z', 'Asia/Kolkata') => "Monday 2nd Mar 26, 04:35:09.120 am +0530 IST"
        "2027-01-01" | format_date('GGGG-[W]WW [Q]Q M/D', 'America/Los_Angeles') => "2026-W53 Q1 1/1"
        "2026-03-11" | format_date('Do') => "11th"
        "2026-03-11" | format_date('HH:mm') => !has no time of day
        "03/04/2026" | format_date('YYYY') => !could mean 2026-04-03 or 2026-03-04
        "2026-03-25 14:30" | in_zone('UTC') => !has no time zone
        "03/04/2026 2pm" | datetime('America/New_York', 'mdy') => "2026-03-04T14:00:00-05:00"
        "2026-07-01" | datetime('Europe/London') => "2026-07-01T00:00:00+01:00"
        "2026-07-01T10:00:00Z" | datetime('Asia/Tokyo') => "2026-07-01T10:00:00Z"
        "25 Mar 2026 14:30 CET" | datetime => !not a date
        "Wed, 25 Mar 2026 14:30:00 +0000 (UTC)" | datetime => "2026-03-25T14:30:00Z"
        "March 25, 2026 10:00-11:00" | datetime => !not a date
        "March 25, 2026 10:00 -05:00" | datetime => "2026-03-25T10:00:00-05:00"
        "2026-03-29 02:30" | datetime('Europe/Berlin') => !skip
        "2026-10-25 02:30" | datetime('Europe/Berlin') => !comes twice
        "2026-03-28T08:00:00Z" | add_time(1, 'days', 'Europe/Berlin') => "2026-03-29T09:00:00+02:00"
        "2026-03-28T08:00:00Z" | add_time(24, 'hours', 'Europe/Berlin') => "2026-03-29T10:00:00+02:00"
        "2026-03-28T23:30:00-04:00" | add_time('45', 'minutes') => "2026-03-29T00:15:00-04:00"
        "2026-03-28" | add_time(1, 'business_days') => "2026-03-30"
        "2026-03-29" | subtract_time(1, 'business_days') => "2026-03-27"
        "2028-02-29" | add_time(1, 'years') => "2029-02-28"
        "2026-03-28" | add_time(2, 'hours') => !has no time of day
        "2026-03-28" | add_time(99999, 'years') => !out of range
        "2026-03-28" | add_time(1.5, 'days') => !cannot be 1.5
        "2026-03-28T23:00:00Z" | time_until('2026-03-29T10:30:00+09:00', 'minutes') => 150
        "2026-03-28T23:00:00Z" | time_until('2026-03-01', 'weeks') => -3
        "1990-03-29" | time_until('2026-03-28T10:00:00Z', 'years') => 35
        "2026-03-28T23:00:00Z" | time_until('2026-03-29 10:30', 'hours') => !has no time zone
        "2026-03-29" | start_of('week') => "2026-03-23"
        "2026-03-31T23:30:00Z" | end_of('quarter', 'Europe/Berlin') => "2026-06-30"
        "1774449000123" | from_unix('milliseconds') => "2026-03-25T14:30:00.123Z"
        1774449000123 | from_unix => !check its unit
        "#,
    );
}

#[test]
fn lists() {
    check(
        r#"
        [{"Owner": {"Name": "Ann"}}, {}] | pluck('Owner.Name') => ["Ann", null]
        [{"n": 2}, {"n": "2.0"}, {"n": 3}] | where('n', 2) | length => 2
        [{"e": "A@x"}, {"e": "a@x"}, {"e": ""}, {"e": ""}] | unique('e') | length => 3
        ["b", "", "A", "10", "9"] | sort(order='descending') => ["b", "A", "9", "10", ""]
        ["5 March 2026", "2026-01-09"] | sort | first => "2026-01-09"
        ["1,234", "5"] | sort => !could mean
        ["5", "many"] | max => !neither a number nor a date
        ["5", "2026-01-09"] | max => !both numbers and dates
        [{"amount": 5}] | sum('Amount') => !no item has a field called "Amount"
        [0.1, "0.2", null] | sum => 0.3
        [] | sum('a') => 0
        [] | average => null
        ["a"] | item(-2) => null
        {"a": [1, 2], "b": "x"} | zip => [{"a": 1, "b": "x"}, {"a": 2, "b": "x"}]
        {"a": [1, 2], "b": [1]} | zip => !has 2 items and "b" has 1
        "\ufeffa;b\r\n\"x;\"\"y\"\"\nz\";007\r\n\r\nonly\r\n" | from_csv => [{"a": "x;\"y\"\nz", "b": "007"}, {"a": "only", "b": ""}]
        "a,b\n1,\"open\n2,3" | from_csv => !row 2 is not closed
        "a,b\n1,2,3" | from_csv => !row 2 has 3 values for 2 columns
        "sep=;\na; b;\n1; 2;\n ;;\n" | from_csv => [{"a": "1", "b": "2"}]
        "a,a\n1,2" | from_csv => !two columns
        "#,
    );
}

#[test]
fn html_and_encodings() {
    check(
        r###"
        "<style>p{}</style><h1>Hi</h1><p>a<br>b&nbsp;&lt;c&gt;</p><ol><li>x<ul><li>y</ul><li>z</ol><script>1<2</script>" | html_to_text => "Hi\n\na\nb <c>\n\n1. x\n   - y\n2. z"
        "<div style='display: none'><div>hidden</div>too</div><table><tr><td>A<td>1<tr><td>B<td>2</table>" | html_to_text => "A 1\nB 2"
        "1 < 2 & 3" | html_to_text => "1 < 2 & 3"
        "<h2>T</h2><b> bold </b><i></i><a href='https://example.com/(a)'>*go*</a> <a href='javascript:x'>no</a>" | html_to_markdown => "## T\n\n**bold** [\\*go\\*](https://example.com/%28a%29) no"
        "a <img src=x> [b](javascript:x) ![c](https://example.com/c)" | markdown_to_html => "<p>a &lt;img src=x&gt; b <a href=\"https://example.com/c\">c</a></p>"
        "%FF" | url_decode => !UTF-8
        "https://example.com/?a=1&b=x+y#b=2" | url_parameter('b') => "x y"
        "{\"id\": 9007199254740993}" | fromjson('id') => 9007199254740993
        "{" | fromjson => !is not JSON
        "Pz8_" | from_base64 => "???"
        "maybe" | boolean => !neither yes nor no
        "###,
    );
}

#[test]
fn a_written_argument_that_cannot_work_is_refused_on_saving() {
    for (source, message) in [
        ("trigger | in_zone('Europe/Berlim')", "not a time zone"),
        ("trigger | in_zone('EST')", "not a time zone"),
        ("trigger | format_date('yyyy-MM')", "“yyyy” means nothing"),
        ("trigger | add_time(1, 'fortnights')", "not 'days' or"),
        ("trigger | phone('USA')", "two letters"),
        ("trigger | extract_pattern('(')", "cannot be read"),
        ("trigger | extract_pattern(trigger.pattern)", "cannot come from a field"),
        ("now", "`run.started_at`"),
        ("run.now", "`run.started_at`"),
    ] {
        assert_mentions(Template::compile(&format!("{{{{ {source} }}}}")).unwrap_err(), message);
    }
}

#[test]
fn an_html_field_takes_formatted_markdown_except_inside_a_tag() {
    let source = "<i title={{ trigger | markdown_to_html }}>{{ trigger | markdown_to_html }}";
    let template =
        Template::compile_with(source, Options { escape: Some(Escape::Html), ..Options::default() });
    let rendered = template.unwrap().render(&scope(&json!("a <b>"))).unwrap();
    assert_eq!(rendered.value, "<i title=&lt;p&gt;a&#32;&amp;lt;b&amp;gt;&lt;/p&gt;><p>a &lt;b&gt;</p>");
}
