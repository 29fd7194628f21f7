//! What each of storage's actions makes of a value.

use leadwire_expr::{as_text, describe, from_decimal, is_empty, to_decimal};
use leadwire_sdk::{Failure, Outcome};
use leadwire_store::{Cell, CellKey};
use rust_decimal::Decimal;
use serde_json::{Value, json};

use super::{Action, Storage, Stored};
use crate::{
    steps::once::{Change, Receipt, content, from_now},
    to_json,
};

const MAX_BYTES: usize = 100_000;

pub(super) struct Access {
    pub step: Storage,
    pub cell: CellKey,
}

impl Change for Access {
    fn cells(&self) -> Vec<CellKey> {
        vec![self.cell.clone()]
    }

    fn apply(&self, cells: &mut [Cell]) -> Outcome<Receipt> {
        let (Storage { action, default, keep_for, .. }, cell) = (&self.step, &mut cells[0]);
        let (before, found) = (content(cell), cell.value.is_some());
        let changed = self.changed(&before, found)?;
        if let Some(value) = &changed {
            cell.value = Some(storable(value)?);
            if *action == Action::Set || !found {
                cell.expires_at = keep_for.map(|span| from_now(span.duration));
            }
        } else if *action == Action::Delete {
            *cell = Cell::default();
        }
        let value = changed.unwrap_or_else(|| if found { before.clone() } else { default.clone() });
        let (key, count) = (&self.cell.key, value.as_array().map(Vec::len));
        let note = match action {
            Action::Get | Action::Delete | Action::Remove if !found => {
                format!("Nothing is stored under “{key}”.")
            }
            Action::Get => format!("“{key}” is {}.", describe(&value)),
            Action::SetIfMissing if found => {
                format!("“{key}” is already {}, and stays so.", describe(&value))
            }
            Action::Set | Action::SetIfMissing | Action::Increment | Action::Add => {
                format!("“{key}” is now {}.", describe(&value))
            }
            Action::Append | Action::Remove if count == Some(1) => format!("“{key}” now has 1 item."),
            Action::Append | Action::Remove => {
                format!("“{key}” now has {} items.", count.unwrap_or_default())
            }
            Action::Delete => format!("“{key}” is deleted."),
        };
        let output = match action {
            // With the whole list in each step's history, filling one would take quadratic room.
            Action::Append | Action::Remove => {
                Stored { found, count: count.or(Some(0)), ..Stored::default() }
            }
            Action::Get | Action::Delete => Stored { value, found, count, ..Stored::default() },
            _ => Stored { value, found, count, previous: before },
        };
        Ok(Receipt { output: json!(output), note })
    }
}

impl Access {
    /// The value to store, if there is a new one.
    fn changed(&self, before: &Value, found: bool) -> Outcome<Option<Value>> {
        let Storage { action, value, .. } = &self.step;
        let holds = |wanted: &str| {
            let message = format!("“{}” holds {}, which is not {wanted}.", self.cell.key, describe(before));
            Failure::permanent("WRONG_KIND_OF_VALUE", message)
                .titled(format!("The stored value is not {wanted}"))
                .at("/key")
        };
        let items = || {
            if before.is_null() {
                Ok(&[][..])
            } else {
                before.as_array().map(Vec::as_slice).ok_or_else(|| holds("a list"))
            }
        };
        Ok(Some(match action {
            Action::Get | Action::Delete => return Ok(None),
            Action::SetIfMissing if found => return Ok(None),
            Action::Remove if !found => return Ok(None),
            Action::Set | Action::SetIfMissing => value.clone(),
            Action::Increment | Action::Add => {
                let count = if is_empty(before) {
                    Decimal::ZERO
                } else {
                    to_decimal(before).map_err(|_| holds("a number"))?
                };
                let sum = count.checked_add(if *action == Action::Add {
                    amount(&self.step.amount)?
                } else {
                    Decimal::ONE
                });
                from_decimal(
                    sum.ok_or_else(|| {
                        Failure::invalid("/amount", "The counter would have too many digits.")
                    })?,
                )
            }
            Action::Append if is_empty(value) => {
                return Err(Failure::invalid(
                    "/value",
                    "The value is empty, so there is nothing to add to the list.",
                ));
            }
            Action::Append => items()?.iter().chain([value]).cloned().collect(),
            Action::Remove => {
                let plain = |item: &Value| as_text(item).trim().to_lowercase();
                let unwanted = plain(value);
                items()?.iter().filter(|item| plain(item) != unwanted).cloned().collect()
            }
        }))
    }
}

pub(super) fn amount(written: &Value) -> Outcome<Decimal> {
    if is_empty(written) {
        return Err(Failure::invalid("/amount", "The amount is empty, so there is nothing to add."));
    }
    to_decimal(written)
        .map_err(|why| Failure::invalid("/amount", format!("The amount cannot be added: {why}.")))
}

pub(super) fn storable(value: &Value) -> Outcome<String> {
    let text = to_json(value);
    if text.len() <= MAX_BYTES {
        return Ok(text);
    }
    let message = format!(
        "A stored value may take {} KB, and this one would take {} KB.",
        MAX_BYTES / 1000,
        text.len().div_ceil(1000)
    );
    Err(Failure::permanent("VALUE_TOO_LARGE", message).titled("The value is too large to store").at("/value"))
}
