//! Which number a row of digits stands for. The numbering plans are loaded when the first one is checked.
//!
//! The library's own parser is not used. It strips a trunk prefix or a country code without asking whether a valid
//! number is left, and so refuses +7 812… and India's 91234 56789.

use phonenumber::{NationalNumber, PhoneNumber, country::Id, metadata::DATABASE};
use serde_json::json;

fn valid(code: u16, national: &str) -> Option<PhoneNumber> {
    let national: NationalNumber = Some(national).filter(|digits| digits.len() <= 15)?.parse().ok()?;
    // Deserialising is the only other way to make one.
    let parts = json!({ "code": { "value": code, "source": "plus" }, "national": national });
    serde_json::from_value(parts).ok().filter(PhoneNumber::is_valid)
}

fn without_trunk_prefix(code: u16, digits: &str) -> Option<PhoneNumber> {
    let prefix = DATABASE.by_code(&code)?.first()?.national_prefix()?;
    valid(code, digits.strip_prefix(prefix)?)
}

/// Digits that start with a country code.
pub(super) fn international(digits: &str) -> Option<PhoneNumber> {
    (1..=3).find_map(|length| {
        let (code, national) = digits.split_at_checked(length).filter(|_| !digits.starts_with('0'))?;
        let code = code.parse().ok()?;
        valid(code, national).or_else(|| without_trunk_prefix(code, national))
    })
}

/// What digits without a + may mean in a country: one number, two, or none.
pub(super) fn dialled_in(country: Id, digits: &str) -> Vec<PhoneNumber> {
    let Some(plan) = DATABASE.by_id(country.as_ref()) else { return Vec::new() };
    let way_out =
        plan.international_prefix().and_then(|prefix| prefix.find(digits)).filter(|found| found.start() == 0);
    let abroad = way_out.and_then(|found| international(&digits[found.end()..]));
    if let Some(number) = abroad.or_else(|| international(digits.strip_prefix("00")?)) {
        return vec![number];
    }
    let code = plan.country_code();
    let at_home = without_trunk_prefix(code, digits).or_else(|| valid(code, digits));
    let lacking_its_plus = digits.strip_prefix(&code.to_string()).and_then(|national| valid(code, national));
    let mut readings: Vec<PhoneNumber> = at_home.into_iter().chain(lacking_its_plus).collect();
    readings.dedup();
    readings
}

pub(super) fn country_of(number: &PhoneNumber) -> Option<String> {
    // The library loses the leading zero of an Italian number here, and then finds no country.
    let main = || DATABASE.by_code(&number.code().value())?.first()?.id().parse::<Id>().ok();
    number.country().id().or_else(main).map(|id| id.as_ref().to_owned())
}
