//! What can be told of a call to another zap before any run makes it.

use leadwire_sdk::{Failure, LongAction};
use leadwire_zap::{Document, Placed, Problem, Step};

use super::{Callee, SUB_ZAP, called::input_names, called_with, each_row::ForEachRow};
use crate::{Engine, Result, catalog::has_template, error::problem_at};

impl Engine {
    /// Adds the calls that would fail in every run, unless their steps have a problem already.
    pub(crate) async fn check_calls(
        &self,
        zap_id: i64,
        draft: &Document,
        problems: &mut Vec<Problem>,
    ) -> Result<()> {
        for Placed { step, pointer, .. } in draft.all_steps() {
            let with = format!("{pointer}/with");
            if [SUB_ZAP, ForEachRow::KEY].contains(&step.uses.as_str())
                && !has_template(&step.with["zap"])
                && !problems.iter().any(|problem| problem.pointer.starts_with(&with))
            {
                problems
                    .extend(self.refusal_of(zap_id, step).await?.map(|failure| problem_at(&with, failure)));
            }
        }
        Ok(())
    }

    async fn refusal_of(&self, zap_id: i64, step: &Step) -> Result<Option<Failure>> {
        let callee = Callee::named(&step.with);
        // A zap that calls itself will call this draft.
        if self.store.zap(callee.0).await?.is_some_and(|row| row.id == zap_id) {
            return Ok(None);
        }
        // One whose version cannot be read says so on its own page.
        let Ok(live) = callee.live(self).await else { return Ok(None) };
        // A row's columns, or a field, may supply the inputs that are not written here.
        let names_inputs = step.uses == SUB_ZAP && !step.with["inputs"].is_string();
        let checked = live.and_then(|(version, _)| {
            if names_inputs {
                called_with(&version, &step.with).map(drop)
            } else {
                input_names(&version).map(drop)
            }
        });
        Ok(checked.err())
    }
}
