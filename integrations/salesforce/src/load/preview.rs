//! What a test shows: the first rows as they would be written, checked as a run would check them.

use std::sync::Arc;

use leadwire_sdk::{Action, LongContext, Outcome, Preview};
use serde_json::Value;

use super::{
    Operation, Work,
    job::Way,
    plan::{Line, Plan},
    round::{Fate, Slot},
};
use crate::{
    Salesforce,
    actions::{CreateRecord, DeleteRecord, UpdateRecord, UpsertPerson, UpsertRecord, Writing},
    api::Record,
};

const ROWS_CHECKED: usize = 20;

pub async fn of(plan: &Arc<Plan>, salesforce: &Salesforce, context: &LongContext) -> Outcome<Preview> {
    let work = Work { plan, salesforce, context };
    if plan.step.table.row_count == 0 {
        return Ok(Preview {
            summary: "Write nothing, since the table has no rows".into(),
            values: Record::new().into(),
        });
    }
    let lines = Plan::lines(plan, &context.files, 0, 0, ROWS_CHECKED).await?;
    let (verb, checked) = match plan.step.operation {
        Operation::People => ("Add or update", work.check::<UpsertPerson>(&lines).await?),
        Operation::Create => ("Create", work.check::<Writing<CreateRecord>>(&lines).await?),
        Operation::Upsert => ("Create or update", work.check::<Writing<UpsertRecord>>(&lines).await?),
        Operation::Update => ("Update", work.check::<Writing<UpdateRecord>>(&lines).await?),
        Operation::Delete => ("Delete", work.check::<DeleteRecord>(&lines).await?),
    };
    let way = if matches!(work.way().await?, Way::Bulk { .. }) { " by the Bulk API" } else { "" };
    let campaign = plan.campaign.as_ref().map(|campaign| format!(", and add them to {}", campaign.name));
    let mut summary = format!("{verb} {}{way}{}", plan.noun(), campaign.unwrap_or_default());
    let failing = checked.iter().filter(|row| row.is_err()).count();
    if failing > 0 {
        summary += &format!(". Of the first {} rows, {failing} would fail", lines.len());
    }
    plan.left_out().into_iter().for_each(|note| context.note(note));
    let shown = lines.iter().zip(checked).map(|(line, row)| {
        (format!("Row {}", line.number), row.unwrap_or_else(|cause| format!("It would fail. {cause}").into()))
    });
    Ok(Preview { summary, values: shown.collect::<Record>().into() })
}

impl Work<'_> {
    async fn check<A: Action<Client = Salesforce>>(
        self,
        lines: &[Line],
    ) -> Outcome<Vec<Result<Value, String>>> {
        let inputs: Vec<_> = lines.iter().map(|line| self.plan.input(line)).collect();
        let mut slots: Vec<_> = (0..lines.len()).map(Slot::new).collect();
        let mut shown =
            vec![Value::from("It is about the same record as an earlier row, and follows it."); lines.len()];
        for (index, prepared) in self.prepare::<A>(&mut slots, &inputs, 0).await?.into_iter().flatten() {
            shown[index] = match A::preview(&prepared.request) {
                Some(Preview { values: Value::Object(values), .. }) if !values.is_empty() => values.into(),
                preview => preview.map(|preview| preview.summary).into(),
            };
        }
        let verdict = |(slot, values): (Slot, Value)| match slot.fate {
            Fate::Failed(cause) => Err(cause),
            _ => Ok(values),
        };
        Ok(slots.into_iter().zip(shown).map(verdict).collect())
    }
}
