//! Puts lists in order.

use serde_json::Value;

use super::{
    Applied, Arguments,
    list::{column, items},
    parameter::{Choices, choice},
};
use crate::{Moment, Number, ReadError, describe, is_empty, value::comparable};

pub(super) const ORDERS: Choices = &[("ascending", "Lowest first"), ("descending", "Highest first")];

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Number(Number),
    Time(jiff::SignedDuration),
    Text(String),
}

/// The positions of the values that are not empty, from the lowest. Equal ones keep their order.
fn ranked(values: &[&Value], descending: bool) -> Result<Vec<usize>, String> {
    let filled: Vec<usize> = (0..values.len()).filter(|&at| !is_empty(values[at])).collect();
    let all_as = |read: fn(&Value) -> Result<Rank, ReadError>| {
        let is_other = |rank: &Result<Rank, ReadError>| matches!(rank, Err(ReadError::Invalid(_)));
        let ranks = filled.iter().map(|&at| Some(read(values[at])).filter(|rank| !is_other(rank)));
        ranks.collect::<Option<Result<Vec<Rank>, ReadError>>>()
    };
    let ranks = all_as(|value| Number::read(value).map(Rank::Number))
        .or_else(|| all_as(|value| Moment::read(value, None).map(|moment| Rank::Time(moment.since_1970()))))
        .unwrap_or_else(|| {
            Ok(filled.iter().map(|&at| Rank::Text(comparable(values[at], false).into())).collect())
        });
    let mut pairs: Vec<(Rank, usize)> =
        ranks.map_err(|doubt| doubt.to_string())?.into_iter().zip(filled).collect();
    pairs.sort_by(|(a, _), (b, _)| if descending { b.cmp(a) } else { a.cmp(b) });
    Ok(pairs.into_iter().map(|(_, at)| at).collect())
}

pub(super) fn sort(input: &Value, arguments: &Arguments) -> Applied {
    let keys = column(input, &arguments[0])?;
    let order = ranked(&keys, choice(&arguments[1], ORDERS, "order")? == "descending")?;
    let empty = (0..keys.len()).filter(|&at| is_empty(keys[at]));
    Ok(order.into_iter().chain(empty).map(|at| items(input)[at].clone()).collect())
}

pub(super) fn extreme(input: &Value, arguments: &Arguments, highest: bool) -> Applied {
    let values = column(input, &arguments[0])?;
    let is_invalid = |error: Option<ReadError>| matches!(error, Some(ReadError::Invalid(_)));
    let no_number = |value: &&&Value| !is_empty(value) && is_invalid(Number::read(value).err());
    let no_date = |value: &&&Value| !is_empty(value) && is_invalid(Moment::read(value, None).err());
    if let Some(other) = values.iter().filter(no_number).find(no_date) {
        return Err(format!("{} is neither a number nor a date", describe(other)));
    }
    if values.iter().find(no_number).and_then(|_| values.iter().find(no_date)).is_some() {
        return Err("the list has both numbers and dates".into());
    }
    Ok(ranked(&values, highest)?.first().map(|&at| values[at].clone()).into())
}
