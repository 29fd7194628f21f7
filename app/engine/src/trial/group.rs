//! The draft, tested dry on the events of one group in the inbox.

use std::time::{Duration, Instant};

use leadwire_store::{RunFilter, ZapRow};
use leadwire_zap::Document;
use serde_json::{Map, Value};

use super::Case;
use crate::{
    Engine, InboxExample, InboxItem, InboxPreview, Result, RunSearch, TestStatus, TestedStep,
    journal::Journal,
};

const MAX_CHECKED: u64 = 200;
/// It is asked for again after each edit, so it must not wear out a destination or the person who waits.
const MAX_READS: usize = 20;
const PATIENCE: Duration = Duration::from_secs(5);
const EXAMPLES: usize = 10;
const STOPPED: &str = "A filter would stop it";
const AS_BEFORE: &str = "It would be sent as before, so it goes through only if the other end has changed.";

impl Engine {
    pub async fn preview_group(&self, cause: &str) -> Result<InboxPreview> {
        let group = self.inbox_item(cause).await?;
        let (zap, draft) = self.draft(&group.zap).await?;
        let search = RunSearch { cause: Some(cause.into()), ..RunSearch::default() };
        let filter = RunFilter { limit: MAX_CHECKED, ..self.run_filter(&search, "").await? };
        let (started, mut reads, mut examples) = (Instant::now(), 0, Vec::new());
        for id in self.store.run_ids(&filter).await? {
            examples.extend(self.try_again(&zap, &draft, &group, id, &mut reads).await?);
            if reads >= MAX_READS || started.elapsed() > PATIENCE {
                break;
            }
        }
        let (checked, passing) = (examples.len(), examples.iter().filter(|example| example.passes).count());
        let [filtered, unchanged] = [STOPPED, AS_BEFORE].map(|reason| {
            let whys = examples.iter().filter(|example| example.passes).flat_map(|example| &example.why);
            whys.filter(|why| why.starts_with(reason)).count()
        });
        examples.sort_by_key(|example| (example.passes, example.why.is_none()));
        examples.truncate(EXAMPLES);
        Ok(InboxPreview { total: group.count, checked, passing, filtered, unchanged, examples })
    }

    async fn try_again(
        &self,
        zap: &ZapRow,
        draft: &Document,
        group: &InboxItem,
        run_id: i64,
        reads: &mut usize,
    ) -> Result<Option<InboxExample>> {
        let Some(stored) = self.store.load(&[run_id]).await?.pop() else { return Ok(None) };
        let journal = Journal::read(&stored.pages)?;
        let sent = group.step.as_ref().and_then(|id| journal.step(id)).map(|step| step.start.input.clone());
        let case = Case::of_run(&stored.row, journal, draft);
        let (orphan, done): (_, Vec<String>) = (case.orphan.clone(), case.done.keys().cloned().collect());
        let steps = self.dry_test(zap, draft, case, None, &Map::new()).await?;

        let may_have_read = |step: &&TestedStep| match &step.error {
            Some(error) => error.pointer.is_none(),
            None => {
                step.status == TestStatus::Succeeded
                    && self.registry.actions.contains_key(step.uses.as_str())
                    && !done.contains(&step.id)
            }
        };
        *reads += steps.iter().filter(may_have_read).count();
        let at_fault = steps.iter().find(|step| Some(&step.id) == group.step.as_ref());
        let field = |input: Option<&Value>| input?.pointer(group.pointer.as_ref()?).cloned();
        let is_unchanged =
            at_fault.is_some_and(|step| step.would_write.is_some() && Some(&step.input) == sent.as_ref());
        let (passes, why) = verdict(&steps, orphan, is_unchanged);
        Ok(Some(InboxExample {
            run: run_id.to_string(),
            subject: stored.row.subject,
            passes,
            why,
            before: field(sent.as_ref()).unwrap_or_default(),
            after: field(at_fault.map(|step| &step.input)).unwrap_or_default(),
        }))
    }
}

fn verdict(steps: &[TestedStep], orphan: Option<String>, is_unchanged: bool) -> (bool, Option<String>) {
    if let Some(id) = orphan {
        let why = format!("It would be held: “{id}” has been carried out, and the draft has no such step.");
        return (false, Some(why));
    }
    if let Some(error) = steps.iter().filter(|step| !step.handled).find_map(|step| step.error.as_ref()) {
        return (false, Some(error.message.clone()));
    }
    let stop = steps
        .iter()
        .find(|step| step.status == TestStatus::Filtered && step.parent.is_none())
        .and_then(|step| step.note.as_ref());
    (true, stop.map(|why| format!("{STOPPED}: {why}")).or(is_unchanged.then(|| AS_BEFORE.into())))
}
