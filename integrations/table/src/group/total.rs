//! One total of a group. Sums are exact: one that would have to be rounded fails the step.

use leadwire_sdk::{
    Failure, Outcome,
    expr::to_decimal,
    table::{Column, Kind, Row, Table},
};
use rust_decimal::{Decimal, RoundingStrategy};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{columns, key::Key};

const AVERAGE_PLACES: u32 = 6;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Total {
    /// Empty cells are left out of each of these.
    #[schemars(title = "Work out", extend("x-choices" = [
        { "value": "count", "label": "Count" },
        { "value": "sum", "label": "Sum" },
        { "value": "average", "label": "Average" },
        { "value": "min", "label": "Lowest or earliest" },
        { "value": "max", "label": "Highest or latest" },
        { "value": "count_distinct", "label": "Count of different values" },
    ]))]
    pub function: Function,
    /// A count without one counts rows.
    #[schemars(title = "Column", extend("x-column-of" = "table"))]
    pub column: Option<String>,
    /// What the new column is called.
    #[schemars(title = "Name", extend("x-in-yaml" = "By default such as `sum_Amount`, or `count`."))]
    pub name: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Function {
    Count,
    Sum,
    Average,
    Min,
    Max,
    CountDistinct,
}

pub struct Totaller {
    function: Function,
    of: Option<(usize, Column)>,
    pub key: Key,
    pub gives: Column,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Tally {
    pub count: u64,
    /// Its digits, and how many of them follow the point.
    sum: (i128, u32),
    /// The lowest or highest cell, after the key by which it sorts.
    extreme: Option<(Vec<u8>, String)>,
}

impl Tally {
    pub fn size(&self) -> usize {
        size_of::<Self>() + self.extreme.as_ref().map_or(0, |(key, _)| 2 * key.len())
    }

    fn sum(&self) -> Decimal {
        Decimal::from_i128_with_scale(self.sum.0, self.sum.1)
    }
}

impl Total {
    pub fn resolve(&self, table: &mut Table, at: &str, exact: bool) -> Outcome<Totaller> {
        let (function, at) = (self.function, format!("{at}/column"));
        let named = self.column.as_deref().filter(|name| !name.trim().is_empty());
        let index = named.map(|name| columns::find(table, &at, name)).transpose()?;
        let of = index.map(|index| (index, table.shape.columns[index].clone()));
        let gives = match (function, of.as_ref().map(|(_, column)| column)) {
            (Function::Count, _) | (Function::CountDistinct, Some(_)) => Column::new("", Kind::Integer),
            (_, None) => return Err(Failure::invalid(at, "Choose the column to work this out for.")),
            (Function::Min | Function::Max, Some(column)) => Column { label: None, ..column.clone() },
            (_, Some(column)) if column.kind.is_number() || column.kind.is_text() => {
                Column::new("", Kind::Decimal)
            }
            (_, Some(column)) => {
                return Err(Failure::invalid(at, format!("`{}` does not hold numbers.", column.name)));
            }
        };
        let word = serde_json::to_value(function).unwrap_or_default().as_str().unwrap_or_default().to_owned();
        let name = match (self.name.as_deref().map(str::trim).filter(|name| !name.is_empty()), &of) {
            (Some(name), _) => name.into(),
            (None, Some((_, column))) => format!("{word}_{}", column.name),
            (None, None) => word,
        };
        let key = match function {
            Function::Min | Function::Max => Key::for_ranking(&table.shape, index.as_slice()),
            _ => Key::new(&table.shape, index.as_slice(), exact),
        };
        Ok(Totaller { function, of, key, gives: Column { name, ..gives } })
    }
}

impl Totaller {
    /// Its count is made from the sorted values, not from tallies.
    pub fn counts_values(&self) -> bool {
        self.function == Function::CountDistinct
    }

    pub fn of_row(&self, row: &Row<'_>) -> Result<Tally, String> {
        let one = Tally { count: 1, ..Tally::default() };
        let Some((index, column)) = &self.of else { return Ok(one) };
        let Some(cell) = row.get(*index).filter(|cell| !cell.trim().is_empty()) else {
            return Ok(Tally::default());
        };
        Ok(match self.function {
            Function::Count => one,
            Function::CountDistinct => Tally::default(),
            Function::Sum | Function::Average => {
                let plain = column.kind.is_number().then(|| Decimal::from_str_exact(cell).ok()).flatten();
                let number = plain.map_or_else(|| to_decimal(&cell.into()), Ok);
                let number = number.map_err(|cause| format!("{}: {cause}.", column.name))?.normalize();
                Tally { sum: (number.mantissa(), number.scale()), ..one }
            }
            Function::Min | Function::Max => {
                let mut key = Vec::new();
                self.key.write(row, &mut key);
                Tally { extreme: Some((key, cell.into())), ..one }
            }
        })
    }

    pub fn merge(&self, tally: &mut Tally, later: Tally) -> Outcome<()> {
        tally.count += later.count;
        if later.sum.0 != 0 {
            let (a, b) = (tally.sum(), later.sum());
            let is_exact =
                |sum: &Decimal| a.is_zero() || sum.is_zero() || sum.scale() >= a.scale().max(b.scale());
            let sum = a.checked_add(b).filter(is_exact).ok_or_else(|| {
                let message = format!(
                    "The sum for `{}` has more than 28 digits. Round the column first.",
                    self.gives.name
                );
                Failure::permanent("TOTAL_TOO_LONG", message).titled("A total has too many digits")
            })?;
            tally.sum = (sum.mantissa(), sum.scale());
        }
        let beats = |(key, _): &(Vec<u8>, String)| match &tally.extreme {
            Some((best, _)) if self.function == Function::Min => key < best,
            Some((best, _)) => key > best,
            None => true,
        };
        if later.extreme.as_ref().is_some_and(beats) {
            tally.extreme = later.extreme;
        }
        Ok(())
    }

    pub fn result(&self, tally: Tally) -> Option<String> {
        let number = match self.function {
            Function::Count | Function::CountDistinct => tally.count.into(),
            Function::Min | Function::Max => return tally.extreme.map(|(_, cell)| cell),
            Function::Sum => tally.sum(),
            Function::Average => (tally.sum().checked_div(tally.count.into())?).round_dp_with_strategy(
                AVERAGE_PLACES.max(tally.sum.1),
                RoundingStrategy::MidpointAwayFromZero,
            ),
        };
        Some(number.normalize().to_string())
    }
}
