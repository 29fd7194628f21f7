//! Trying a draft on an event: a `preview` calls nobody, a `dry` test only reads, and `write` starts a run.

mod action;
mod case;
mod dry;
mod first_row;
mod group;
mod preview;
mod report;
mod step;
mod write;

use leadwire_zap::{Document, Rehearsal, StepInfo};
use serde_json::{Map, Value};

use self::case::Case;
pub(crate) use self::report::Tried;
use crate::{
    Engine, Error, Result, TestReport, TestRequest,
    history::correct,
    zaps::{mask_input, step_marked_by},
};

impl Engine {
    /// Tests the saved draft. `if_match` is the revision that the caller has seen.
    pub async fn test(&self, slug: &str, request: TestRequest, if_match: Option<i64>) -> Result<TestReport> {
        let (zap, draft) = self.draft(slug).await?;
        Error::unless_current(if_match, zap.revision)?;
        let position = |id: &String| {
            let index = draft.all_steps().iter().position(|placed| placed.step.id.as_ref() == Some(id));
            index.ok_or_else(|| Error::invalid("/step", format!("The draft has no step with the id “{id}”.")))
        };
        let only = request.step.as_ref().map(position).transpose()?;
        if request.write && request.run.is_some() {
            let advice =
                "A test could write again what this run has written. Publish the draft and re-run it.";
            return Err(Error::invalid("/write", advice));
        }
        let mut case = self.case(&zap, &draft, request.run.as_deref()).await?;
        let no_sample = || Error::Conflict("Choose a sample to test with first.".into());
        correct(case.event.as_mut().ok_or_else(no_sample)?, &request.set)?;
        let outputs = if only.is_some() { request.outputs } else { Map::new() };
        if request.write {
            let run = self.start_test(&zap, draft, case, only, outputs).await?;
            return Ok(TestReport { steps: Vec::new(), run: Some(run) });
        }
        Ok(TestReport { steps: self.dry_test(&zap, &draft, case, only, &outputs).await?, run: None })
    }

    /// A step that is not computed starts with the output that the run or `outputs` has for it, or else with a placeholder.
    fn rehearse(
        &self,
        document: &Document,
        case: &mut Case,
        outputs: &Map<String, Value>,
    ) -> Result<Rehearsal> {
        let mut rehearsal =
            Rehearsal::new(document, &self.offered(), case.event.take()).map_err(Error::Invalid)?;
        rehearsal.start_at(case.started_at.unwrap_or_else(jiff::Timestamp::now));
        rehearsal.rounds.clone_from(&case.rounds);
        let real = |step: &StepInfo| {
            let given = outputs
                .get(&step.id)
                .filter(|output| !output.is_null() && **output != self.placeholder(step));
            case.done.get(&step.id).map(|effect| &effect.done.output).or(given)
        };
        rehearsal.prime(real, |step| self.placeholder(step));
        Ok(rehearsal)
    }

    /// Stands for the output of a step that was not carried out. It is always the same, so that it is
    /// known for what it is when it comes back in `outputs`.
    fn placeholder(&self, step: &StepInfo) -> Value {
        let Some(output) = self.output_schema(&step.uses) else { return Value::Null };
        let names = output["properties"].as_object().into_iter().flat_map(Map::keys);
        names.map(|name| (name.clone(), format!("‹{name} from {}›", step.id))).collect()
    }

    fn masked(&self, step: &StepInfo, mut input: Value) -> Value {
        step_marked_by(&self.registry, &step.uses, &input).for_each(|schema| mask_input(schema, &mut input));
        input
    }
}
