use jiff::{Timestamp, ToSpan, tz::TimeZone};
use proptest::{prelude::*, sample::select, test_runner::RngSeed};

use super::Crontab;

/// A field as it is written, and the values that it means.
fn field(min: i8, max: i8) -> impl Strategy<Value = (String, Vec<i8>)> {
    let part = (min..=max, min..=max, 1..=4_usize, 0..4).prop_map(move |(a, b, step, form)| {
        let (low, high) = (a.min(b), a.max(b));
        match form {
            0 => (a.to_string(), vec![a]),
            1 => (format!("{low}-{high}"), (low..=high).collect()),
            2 => (format!("{low}-{high}/{step}"), (low..=high).step_by(step).collect()),
            _ => (format!("*/{step}"), (min..=max).step_by(step).collect()),
        }
    });
    prop::collection::vec(part, 1..3).prop_map(|parts| {
        let (texts, values): (Vec<String>, Vec<Vec<i8>>) = parts.into_iter().unzip();
        (texts.join(","), values.concat())
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn the_next_time_is_the_first_that_a_search_of_the_calendar_finds(
        fields in [field(0, 59), field(0, 23), field(1, 31), field(1, 12), field(0, 7)],
        seconds in 1_700_000_000..1_900_000_000_i64,
    ) {
        let expression = fields.iter().map(|(text, _)| text.as_str()).collect::<Vec<_>>().join(" ");
        let [(_, minutes), (_, hours), (day_text, days), (_, months), (weekday_text, weekdays)] = &fields;
        let after = Timestamp::from_second(seconds).unwrap();
        let start = TimeZone::UTC.to_datetime(after);
        let calendar = std::iter::successors(Some(start.date()), |day| Some(*day + 1.days()));
        let searched = calendar.take(15_000).filter(|day| months.contains(&day.month())).find_map(|day| {
            let by_month = days.contains(&day.day());
            let by_week = weekdays.iter().any(|weekday| weekday % 7 == day.weekday().to_sunday_zero_offset());
            let has_star = day_text.starts_with('*') || weekday_text.starts_with('*');
            let is_due = if has_star { by_month && by_week } else { by_month || by_week };
            let times = hours.iter().flat_map(|&hour| minutes.iter().map(move |&minute| day.at(hour, minute, 0, 0)));
            is_due.then(|| times.filter(|time| *time > start).min())?
        });
        let next = Crontab::parse(&expression).unwrap().next_after(&TimeZone::UTC, after);
        prop_assert_eq!(next.map(|next| TimeZone::UTC.to_datetime(next)), searched, "{}", expression);
    }

    #[test]
    fn times_only_go_forward_across_clock_changes(
        (minute, _) in field(0, 59),
        (hour, _) in field(0, 3),
        (zone, eve) in select(vec![
            ("Europe/Berlin", "2026-03-28T22:00:00Z"),
            ("Europe/London", "2026-10-24T22:00:00Z"),
            ("Australia/Lord_Howe", "2026-04-04T13:00:00Z"),
        ]),
    ) {
        let (crontab, zone) = (Crontab::parse(&format!("{minute} {hour} * * *")).unwrap(), TimeZone::get(zone).unwrap());
        let mut last: Timestamp = eve.parse().unwrap();
        for _ in 0..40 {
            let next = crontab.next_after(&zone, last).unwrap();
            prop_assert!(next > last && next <= last + 49.hours(), "{last} then {next}");
            last = next;
        }
    }

    #[test]
    fn any_five_fields_are_read_or_refused_in_a_sentence(expression in "((\\*|[0-9]{1,2}|[-*/,?0-9lwé]{1,4}) ){5}") {
        if let Err(message) = Crontab::parse(&expression) {
            prop_assert!(message.starts_with("The ") && message.ends_with('.'), "{message}");
        }
    }
}
